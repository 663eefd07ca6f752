"""Plays on from a stored state. A step runs with the answers so far and stops when they run out."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from battlebook.battle.dice import on_die
from battlebook.battle.slips import without_slips
from battlebook.battle.timeline import Step, Timeline, difference, patched
from battlebook.engine.edits import Change, Edit, Narrate
from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import insist_on_rules
from battlebook.engine.interpreter import Interpreter, Question, round_of, split_key
from battlebook.engine.keyed_dice import salt, stream
from battlebook.engine.log import Line, Said
from battlebook.engine.secrets import Reveal
from battlebook.engine.state import Actor
from battlebook.engine.system import Row, System

HUGE = 200  # Troop types, units, characters and the like.
Answerer = Callable[[Question], int | None]


@dataclass
class Pace:
    """How much the kit may do unasked."""

    faces: deque[int] = field(default_factory=deque)
    checks: float = math.inf  # How many checks it may roll.
    choices: float = 0  # For how many choices that are not quiet it may take the suggestion.
    tape: bool = False  # Whether spare faces play on through every later stage.

    def __call__(self, question: Question) -> int | None:
        if roll := question.roll:
            if self.faces:
                return on_die(self.faces.popleft(), roll.dice.sides, f"{roll.name}, {question.label}")
            if self.checks < 1:
                return None
            if len(roll.faces) == roll.dice.number - 1:
                self.checks -= 1
        elif not question.quiet:
            if self.choices < 1:
                return None
            self.choices -= 1
        return question.suggestion


@dataclass
class Outlook:
    """What the current stage is waiting for."""

    question: Question | None = None  # The next die, or a choice that play stops for.
    need: str = ""
    choices: list[Question] = field(default_factory=list)
    so_far: list[int] = field(default_factory=list)  # The faces of a roll that needs more dice.
    # Every choice and die that is still open, in order. Those after `question` assume the kit's own dice.
    asked: list[Question] = field(default_factory=list)


class _Pause(Exception):
    pass


class Run:
    """Plays on after the first `keep` steps, on its own copy of the state, so an error leaves the battle as it was."""

    def __init__(self, system: System[Any], seed: int, timeline: Timeline, keep: int, answers: Row, drafts: Row):
        self.system, self.timeline, self.keep = system, timeline, keep
        self.luck = stream(salt(str(seed)), 0)
        self.snapshot = timeline.snapshot(keep)
        self.state = system.restore(self.snapshot)
        self.answers: dict[str, int] = dict(answers)
        self.drafts: dict[str, int] = dict(drafts)
        self.steps: list[Step] = []

    @property
    def stage(self) -> tuple[int, str]:
        return self.state.round, self.system.stage(self.state).name

    @property
    def exchange(self) -> tuple[int, str, int]:
        stage = self.system.stage(self.state)
        return self.state.round, stage.name, stage.exchange

    def advance(self, answerer: Answerer, most: float = math.inf, mixed: bool = False) -> bool:
        """Plays up to `most` steps, and stores them as one. False if it stopped at a question.

        It keeps to one exchange or, if `mixed`, to one round.
        """
        insist_on_rules(self.state)
        stage, exchange = self.stage, self.exchange
        entered: list[str] = []
        committed: dict[str, int] = {}

        def ask(question: Question) -> int:
            own = question.suggestion
            if (answer := self._answer(question, answerer)) is None:
                raise _Pause
            if answer != own:
                entered.append(question.key)
            if not question.quiet:
                # Quiet choices stay open until a later die or choice builds on them.
                committed.update(islice(reversed(table.answers.items()), len(table.answers) - len(committed)))
                committed[question.key] = answer
            return answer

        table = self.state.interpreter = Interpreter(self.system.wording, self.luck, ask)
        played = 0
        try:
            while played < most and not self.state.over and self.state.round == stage[0]:
                self.system.step(self.state)
                table.log_rolls(stage[0])
                played += 1
                if not mixed and self.exchange != exchange:
                    break
        except _Pause:
            self.state = self.system.restore(self.snapshot)
            self._set_aside(committed)
            # The step that stopped has left its marks on the state, so those before it are played again.
            if played:
                self.advance(Pace(checks=0), played, mixed)
            return False
        for key in table.answers:
            self.answers.pop(key, None)
            self.drafts.pop(key, None)
        self._record(Step(*stage, table.lines, {}, table.answers, entered, span=played, mixed=mixed))
        if self.stage != stage:
            self._set_aside({})
        if self.state.round != stage[0]:
            self.drafts = {key: value for key, value in self.drafts.items() if round_of(key) > stage[0]}
        return True

    def finish_round(self, pace: Pace, last_round: int) -> None:
        """Plays to the end of that round, at a pace that never stops."""
        # Storing a state takes time in proportion to its size, so a huge battle is stored less often.
        huge = len(self.state.every(Actor)) > HUGE
        while not self.state.over and self.state.round <= last_round:
            self.advance(pace, mixed=huge)

    def finish_stage(self, pace: Pace, last_round: int) -> None:
        """Plays to the end of the stage, and on into any that is automatic, or that spare dice may enter."""
        stage = self.stage
        while not self.state.over and self.state.round <= last_round:
            if self.stage != stage:
                following = self.system.stage(self.state)
                if pace.faces and (pace.tape or following.takes_spare_dice):
                    pace.checks = 0
                elif following.automatic:
                    pace = Pace(checks=0)
                else:
                    return
                stage = self.stage
            if not self.advance(pace):
                return

    def use_answers(self) -> None:
        """Plays whatever the dice given so far are enough for, as when an edit leaves a roll needing fewer."""
        while self.answers and not self.state.over and self.advance(Pace(checks=0), 1):
            pass

    def edit(self, edit: Edit) -> None:
        if type(edit) not in edit_kinds(self.system).values():
            raise BattlebookError(f"'{edit.label}' is not part of {self.system.rulebook.title}.")
        stage = self.stage
        edit = edit.exact(self.state)
        said = self._apply(edit)
        text = f"{said.text} ({edit.reason})" if edit.reason else said.text
        what = "narration" if isinstance(edit, Narrate) else "edit"
        line = Line(stage[0], what, edit.rule, "", None, text, said.public, tells=said.tells, moments=said.moments)
        self._record(Step(*stage, [line], {}, edit=(type(edit).__name__, edit.model_dump(mode="json"))))
        if self.stage != stage:
            self._set_aside({})
        if overruled := edit.overrules(self.state):
            for key in [key for key in self.drafts if split_key(key)[:2] == overruled and round_of(key) <= stage[0]]:
                del self.drafts[key]

    def remark(self, text: str) -> None:
        """A line for the GM that is neither a rule's nor an edit's."""
        self._record(Step(*self.stage, [Line(self.state.round, "remark", "", "", None, text)], {}, span=0))

    def hear(self, text: str, side: int, answers: dict[str, int]) -> None:
        """Records what a player has answered from a seat. Only the GM is told."""
        self._record(
            Step(*self.stage, [Line(self.state.round, "seat", "", "", side, text)], {}, span=0, seated=answers)
        )

    def outlook(self) -> Outlook:
        """Plays the stage in thought, to see what it will ask. The run is spent afterwards."""
        seen, stage = Outlook(), self.stage

        def look(question: Question) -> int | None:
            if roll := question.roll:
                # The roll itself goes on to hold the kit's dice, and what house rules make of them.
                question.roll = replace(roll, faces=list(roll.faces), terms=list(roll.terms))
            if not question.quiet and not seen.question:
                seen.question = question
                if roll:
                    seen.need = self.system.wording.rolls[roll.what].need(self.state, question.who, roll)
                    seen.so_far = [face for part in [*table.rolls, roll] for face in part.faces]
            seen.asked.append(question)
            if question.quiet or (question.options and question is seen.question):
                seen.choices.append(question)
            return question.suggestion if question.quiet or question.roll else None

        def ask(question: Question) -> int:
            if (answer := self._answer(question, look)) is None:
                raise _Pause
            return answer

        try:
            while not self.state.over and self.stage == stage:
                table = self.state.interpreter = Interpreter(self.system.wording, self.luck, ask)
                self.system.step(self.state)
        except _Pause:
            pass
        except BattlebookError:
            # A house rule that fails says so when the step is played. Until then the screen must still draw.
            if not self.state.own_rules:
                raise
        return seen

    def _apply(self, edit: Edit) -> Said:
        start = self.snapshot
        if isinstance(edit, Change):
            steps = [*self.timeline.steps[: self.keep], *self.steps]
            start = without_slips(edit, self.state, self.timeline.start, steps)
        state, was = self.system.restore(start), self.system.restore(start)
        said = edit.apply(state)
        self.system.settle(state, was)
        said = edit.settled(said, self.state, state)
        self.state = state
        return said

    def _answer(self, question: Question, answerer: Answerer) -> int | None:
        if question.key in self.answers and question.allows(self.answers[question.key]):
            return self.answers[question.key]
        if question.key in self.drafts and question.allows(self.drafts[question.key]):
            question.suggestion = self.drafts[question.key]
            question.drafted = True
        return answerer(question)

    def _set_aside(self, standing: dict[str, int]) -> None:
        """Any other answer is kept as a draft, in case its question comes up after all."""
        self.drafts |= {key: value for key, value in self.answers.items() if key not in standing}
        self.answers = standing

    def _record(self, step: Step) -> None:
        step.changes = difference(self.snapshot, self.system.snapshot(self.state))
        step.snapshot = self.snapshot = patched(self.snapshot, step.changes)
        self.steps.append(step)


def edit_kinds(system: System[Any]) -> dict[str, type[Edit]]:
    kinds: list[type[Edit]] = [Change, Narrate, Reveal, *system.edits]
    return {kind.__name__: kind for kind in kinds}


def edit_of(system: System[Any], step: Step) -> Edit:
    assert step.edit
    name, values = step.edit
    return edit_kinds(system)[name].model_validate(values)
