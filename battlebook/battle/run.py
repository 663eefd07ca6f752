"""Plays on from a stored state. A step runs with the answers so far and stops when they run out."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from battlebook.battle.dice import on_die
from battlebook.battle.timeline import Step, difference, patched
from battlebook.engine.edits import Change, Edit, Narrate, Reveal
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Line
from battlebook.engine.state import Actor
from battlebook.engine.system import Row, System
from battlebook.engine.table import Question, Table, round_of

HUGE = 200  # Troop types, units, characters and the like.
Answerer = Callable[[Question], int | None]


@dataclass
class Pace:
    """How much the kit may do unasked."""

    faces: deque[int] = field(default_factory=deque)
    checks: float = math.inf  # How many checks it may roll.
    choices: float = 0  # For how many choices that are not quiet it may take the suggestion.

    def __call__(self, question: Question) -> int | None:
        if roll := question.roll:
            if self.faces:
                return on_die(self.faces.popleft(), roll.dice.sides, f"{roll.name}, {question.label}")
            if self.checks < 1:
                return None
            self.checks -= len(roll.faces) == roll.dice.number - 1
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
    lines: list[Line] = field(default_factory=list)  # Of the step that is under way.


class _Pause(Exception):
    pass


class Run:
    """Works on its own copy of the state, so an error on the way leaves the battle as it was."""

    def __init__(self, system: System[Any], luck: int, snapshot: Row, answers: Row, drafts: Row) -> None:
        self.system, self.luck, self.snapshot = system, luck, snapshot
        self.state = system.restore(snapshot)
        self.answers: dict[str, int] = dict(answers)
        self.drafts: dict[str, int] = dict(drafts)
        self.steps: list[Step] = []

    @property
    def stage(self) -> tuple[int, str]:
        return self.state.round, self.system.stage(self.state).name

    def step(self, answerer: Answerer, span: int = 1) -> bool:
        """Plays one step, or up to `span` of one round as one. False if it stopped at a question."""
        stage, entered, committed, played = self.stage, [], dict[str, int](), 0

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

        table = self.state.table = Table(self.system.wording, self.luck, ask)
        try:
            while played < span and not self.state.over and self.state.round == stage[0]:
                self.system.step(self.state)
                table.lines, table.rolls, played = table.log(stage[0]), [], played + 1
        except _Pause:
            self.state, self.answers = self.system.restore(self.snapshot), committed
            return False
        self.answers = {}
        for key in table.answers:
            self.drafts.pop(key, None)
        self._record(Step(*stage, table.lines, {}, table.answers, entered, span=played))
        if self.state.round != stage[0]:
            self.drafts = {key: value for key, value in self.drafts.items() if round_of(key) > stage[0]}
        return True

    def finish_round(self, pace: Pace, last_round: int) -> None:
        """Plays to the end of that round, at a pace that never stops."""
        # Storing a state takes time in proportion to its size, so a huge battle is stored less often.
        actors = len(self.state.every(Actor))
        while not self.state.over and self.state.round <= last_round:
            self.step(pace, actors // 10 if actors > HUGE else 1)

    def finish_stage(self, pace: Pace, last_round: int) -> None:
        """Plays to the end of the stage, and on through later ones while typed dice remain."""
        stage = self.stage
        while not self.state.over and self.state.round <= last_round and (pace.faces or self.stage == stage):
            stage = self.stage
            if not self.step(pace):
                return

    def edit(self, edit: Edit) -> None:
        if type(edit) not in edit_kinds(self.system).values():
            raise BattlebookError(f"'{edit.label}' is not part of {self.system.rulebook.title}.")
        stage = self.stage
        text, public = edit.apply(self.state)
        self.system.settle(self.state, self.system.restore(self.snapshot))
        text += f" ({edit.reason})" if edit.reason else ""
        what = "narration" if isinstance(edit, Narrate) else "edit"
        line = Line(stage[0], what, edit.rule, "", None, text, public)
        self._record(Step(*stage, [line], {}, edit=(type(edit).__name__, edit.model_dump(mode="json"))))
        if self.stage != stage:
            self.drafts, self.answers = self.drafts | self.answers, {}

    def replay(self, steps: list[Step], answers: dict[str, int]) -> None:
        """Goes through old steps again with their dice and edits, as far as the same questions come up."""
        known = {key: value for step in steps for key, value in step.answers.items()} | answers
        self.drafts = known | self.drafts

        def as_before(question: Question) -> int | None:
            return question.suggestion if question.quiet or question.key in known else None

        going = True
        for step in steps:
            if step.edit:
                self.edit(edit_of(self.system, step))
            elif going and not self.state.over:
                going = self.step(as_before, step.span)
        if going and answers and not self.state.over:
            self.step(as_before)

    def outlook(self) -> Outlook:
        """Plays the stage in thought, to see what it will ask. The run is spent afterwards."""
        seen, stage = Outlook(), self.stage

        def look(question: Question) -> int | None:
            if not question.quiet and not seen.question:
                seen.question = question
                seen.lines = table.log(stage[0]) if self.answers and table is first else []
                if roll := question.roll:
                    seen.need = self.system.wording.rolls[roll.what].need(self.state, question.who, roll)
                    question.roll = replace(roll, faces=list(roll.faces))
            if question.quiet or (question.options and question is seen.question):
                seen.choices.append(question)
            return question.suggestion if question.quiet or question.roll else None

        def ask(question: Question) -> int:
            if (answer := self._answer(question, look)) is None:
                raise _Pause
            return answer

        table = first = Table(self.system.wording, self.luck, ask)
        try:
            while not self.state.over and self.stage == stage:
                self.state.table = table
                self.system.step(self.state)
                table = Table(self.system.wording, self.luck, ask)
        except _Pause:
            pass
        return seen

    def _answer(self, question: Question, answerer: Answerer) -> int | None:
        if question.key in self.answers and question.allows(self.answers[question.key]):
            return self.answers[question.key]
        if question.key in self.drafts and question.allows(self.drafts[question.key]):
            question.suggestion = self.drafts[question.key]
        return answerer(question)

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
