"""A battle that can be played, edited, undone and saved."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from battlebook.battle import amending
from battlebook.battle.commander import Commander, Verdict, open_choices, side_number
from battlebook.battle.dice import Faces, read_faces
from battlebook.battle.replay import Replay, answers_of
from battlebook.battle.run import Pace, Run, edit_of
from battlebook.battle.saving import SavedBattle
from battlebook.battle.timeline import Action, Step
from battlebook.engine.edits import Change, Edit, Narrate
from battlebook.engine.errors import BattlebookError, Gone, did_you_mean
from battlebook.engine.interpreter import Question
from battlebook.engine.secrets import Reveal
from battlebook.engine.state import Actor

FROM_A_SEAT = "A player's answer"  # The label of that kind of action.


class Battle(SavedBattle):
    """Each call that changes the battle is one action: it is saved whole and undone whole."""

    _grouping = False  # Inside `as_one_action`.

    # Playing

    def next(self, dice: Faces = (), one_roll: bool = False) -> list[int]:
        """Plays one stage, as the main button does: given dice first, then the kit's. Returns unused dice."""
        with self.lock:
            pace = Pace(read_faces(dice), choices=1 if self.question and self.question.options else 0)
            if one_roll:
                pace.checks = 0 if pace.faces else 1
            with self._acting(self.stage.action) as run:
                run.finish_stage(pace, self.last_round)
            return list(pace.faces)

    def enter(self, dice: Faces, one_stage: bool = False) -> list[int]:
        """Plays as far as these dice go, and rolls none. Returns any that a choice or the end kept waiting.

        With `one_stage`, as in the dice box, they also wait unless a die is being asked for, and when the stage ends.
        """
        pace = Pace(read_faces(dice), checks=0, tape=not one_stage)
        with self._acting("Typed dice") as run:
            if pace.faces and (pace.tape or (self.question and self.question.roll)):
                run.finish_stage(pace, self.last_round)
        return list(pace.faces)

    def play(self, rounds: int | None = None, dice: Faces = ()) -> Battle:
        """Plays that many rounds, or to the end, with the suggested choices. Given dice are used first."""
        self.play_through(self.last_round if rounds is None else self.now.rounds_played + rounds, dice)
        return self

    def play_through(self, last_round: int, dice: Faces = ()) -> list[int]:
        """Plays to the end of that round, with the suggested choices. Returns unused dice."""
        pace = Pace(read_faces(dice), choices=math.inf)
        with self._acting("Play on") as run:
            run.finish_round(pace, last_round)
        return list(pace.faces)

    def finish_round(self, dice: Faces = ()) -> list[int]:
        return self.play_through(self.round, dice)

    def choose(self, who: str, option: str | int, what: str | None = None) -> None:
        """Settles an open choice of `who`, by an option's label or value. `what` tells two choices apart."""
        with self.lock:
            actor = self.now.find(who, Actor)
            questions = [each for each in self.choices if each.who.key == actor.key and what in (None, each.what)]
            options = [(question, each) for question in questions for each in question.options]
            found = [
                (question, each.value)
                for question, each in options
                if (each.label.casefold() == option.casefold() if isinstance(option, str) else each.value == option)
            ]
            if len({question.key for question, _ in found}) > 1:
                raise BattlebookError(f"Say which choice: what={' or '.join(repr(each.what) for each, _ in found)}.")
            if not found:
                hint = did_you_mean(str(option), (each.label for _, each in options)) if options else ""
                raise BattlebookError(f"{actor.name} cannot choose '{option}' now. {hint}".strip())
            self.pick({found[0][0].key: found[0][1]})

    def pick(self, picks: dict[str, int]) -> None:
        """Settles open choices, by question key. A quiet one can be changed until its turn comes."""
        with self._acting("Choice") as run:
            open_ = {question.key: question for question in self.choices}
            for key, value in picks.items():
                _insist(open_.get(key), value)
            run.drafts |= picks
            if any(not open_[key].quiet for key in picks):
                run.finish_stage(Pace(checks=0, choices=1), self.last_round)

    def command(self, side: str | None = None, keep_picks: bool = False) -> None:
        """The commander settles a side's open choices, and any that open at once, and logs its reasons.

        The side is the players' unless it is named. With `keep_picks`, it leaves alone what has been picked by hand.
        """
        with self.as_one_action():
            number = side_number(self.system.sides(self.now), side)
            if not self.system.command:
                raise BattlebookError(f"{self.system.rulebook.title} has no commander.")
            last = None
            while last is not self.timeline.last and open_choices(self, number, picked_too=not keep_picks):
                last = self.timeline.last
                self.obey(Commander(self, number, keep_picks).verdicts())
                keep_picks = True

    def obey(self, verdicts: dict[str, Verdict]) -> None:
        """Takes the commander's verdicts in their order, since one choice can open the next."""
        with self.as_one_action():
            for key, verdict in verdicts.items():
                question = next((question for question in self.choices if question.key == key), None)
                if question and question.allows(verdict.value):
                    with self._acting("Commander") as run:
                        run.remark(f"Commander: {verdict.reason(question)}")
                    self.pick({key: verdict.value})

    # The players' hands

    @property
    def from_seats(self) -> dict[str, int]:
        """The latest answers that players have given in this round, by key."""
        with self.lock:
            steps = self.steps[self.timeline.through(self.round - 1) :]
            return {key: value for step in steps for key, value in step.seated.items()}

    def hear(self, text: str, side: int, answers: dict[str, int]) -> None:
        """Logs what a player says that settles no question, such as that they are ready."""
        with self._acting(FROM_A_SEAT) as run:
            run.hear(text, side, answers)

    def answer(self, text: str, question: Question, value: int) -> None:
        """Logs a player's choice or die. It is played at once only if that settles nothing for anyone else."""
        with self._acting(FROM_A_SEAT) as run:
            run.hear(text, question.who.side, {question.key: value})
            run.drafts[question.key] = value
            if not self.question or self.question.key != question.key:
                return
            if not question.roll:
                run.finish_stage(Pace(checks=0, choices=1), self.last_round)
                return
            earlier = takewhile(lambda asked: asked.key != question.key, self.outlook.asked)
            if all(choice.who.key == question.who.key for choice in earlier):
                pace = Pace(read_faces([value]), checks=0)
                while pace.faces and run.advance(pace, 1):
                    pass

    # The GM's hand

    def do(self, *edits: Edit) -> None:
        with self._acting(edits[0].label) as run:
            for edit in edits:
                run.edit(edit)
            run.use_answers()

    def edit(self, who: str, /, reason: str = "", **values: bool | int | float | str) -> None:
        """Changes any numbers of anyone: `battle.edit("Archers", count=15, reason="Plague")`."""
        with self.lock:
            key = self.now.find(who, Actor).key
            changes = [Change(who=key, field=name, value=value, reason=reason) for name, value in values.items()]
            if changes:
                # A result such as a count follows its maximum, so it is set after that.
                self.do(*sorted(changes, key=lambda change: not change.counts_late(self.now)))

    def narrate(self, text: str, secret: bool = False) -> None:
        self.do(Narrate(text=text, secret=secret))

    def reveal(self, who: str, what: str = "", reported: str | None = None) -> None:
        """Tells the players one secret, or `reported` in its place: `battle.reveal("Orcs", "number")`."""
        self.do(Reveal(who=who, what=what, reported=reported))

    def hide(self, who: str, what: str = "") -> None:
        self.do(Reveal(who=who, what=what, hide=True))

    @property
    def last_edits(self) -> list[Edit]:
        """The last action's edits, if edits are all that it was."""
        last = self.timeline.last
        only_edits = all(step.edit for step in last.steps)
        return [edit_of(self.system, step) for step in last.steps] if only_edits else []

    def revise(self, *edits: Edit) -> None:
        """Puts these in place of `last_edits`: a slider that is still moving, or a reason given afterwards."""
        with self.lock:
            if not self.last_edits:
                raise BattlebookError("The last action was not an edit.")
            last = self.timeline.last
            run = self.run_from(last.keep, last.answers, last.drafts)
            for edit in edits:
                run.edit(edit)
            self.timeline.undo()
            self._add(last.label, run)

    @property
    def cannot_amend(self) -> str:
        """Why `amend` would be refused, if it would."""
        try:
            amending.latest_roll(self)
        except BattlebookError as why:
            return str(why)
        return ""

    def amend(self) -> str:
        """Counts the changes made since the latest roll in that roll, with the same dice. Returns what it did."""
        with self.lock:
            run = amending.amended(self)
            self._add("Forgotten modifier", run)
            return run.steps[-1].lines[0].text

    @contextmanager
    def as_one_action(self) -> Iterator[None]:
        """The calls inside are saved and undone together. If one fails, none is made."""
        with self.lock:
            timeline, grouping = self.timeline, self._grouping
            scratch = self.timeline = timeline.copy()
            self._grouping = True
            try:
                yield
            finally:
                self.timeline, self._grouping = timeline, grouping
                self._now = self._outlook = None
            if actions := scratch.actions[timeline.cursor :]:
                keep, last = min(action.keep for action in actions), actions[-1]
                self._take(Action(actions[0].label, keep, scratch.steps[keep:], last.answers, last.drafts))

    # Going back

    @property
    def can_undo(self) -> bool:
        return self.timeline.cursor > 0

    @property
    def can_redo(self) -> bool:
        return self.timeline.cursor < len(self.timeline.actions)

    def undo(self) -> None:
        with self.lock:
            if self.can_undo:
                self.timeline.undo()
                self._changed()

    def redo(self) -> None:
        with self.lock:
            if self.can_redo:
                self.timeline.redo()
                self._changed()

    def branch(self, steps: int | None = None) -> Battle:
        """An unsaved copy, cut back to that many steps. Played on, it meets the same dice and choices."""
        with self.lock:
            if steps is not None and not 0 <= steps <= len(self.steps):
                raise BattlebookError(f"There is no step {steps}; this battle has {len(self.steps)}.")
            other, last = Battle(self.scenario, self.seed), self.timeline.last
            timeline = other.timeline = self.timeline.copy()
            if steps is not None:
                while len(timeline.steps) > steps or timeline.steps != self.steps[: len(timeline.steps)]:
                    timeline.undo()
                keep = len(timeline.steps)
                entered = {key: step.answers[key] for step in self.steps[steps:] for key in step.entered}
                timeline.add(Action("Branch", keep, self.steps[keep:steps], {}, entered | last.answers))
            return other

    def replay(self, steps: list[Step], last_round: int) -> list[str]:
        """Plays through that round with another line's dice and choices, and each of its edits in its own stage.

        Returns a sentence for each edit that no longer fits, and so was left out.
        """
        with self._acting("Replay") as run:
            steps = [step for step in steps if step.round >= self.round]
            run.drafts = answers_of(steps) | run.drafts
            replay = Replay(run, steps)
            replay.play_through(last_round)
        return replay.left_out

    @contextmanager
    def _acting(self, label: str) -> Iterator[Run]:
        with self.lock:
            run, last = self._run(), self.timeline.last
            yield run
            if run.steps or run.answers != last.answers or run.drafts != last.drafts:
                self._add(label, run)

    def _add(self, label: str, run: Run) -> None:
        self._take(Action(label, run.keep, run.steps, run.answers, run.drafts))

    def _take(self, action: Action) -> None:
        self.timeline.add(action)
        if self._grouping:
            self._now = self._outlook = None
        else:
            self._changed()


def _insist(question: Question | None, value: int) -> None:
    if not question:
        raise Gone("That choice is no longer open.")
    if not question.allows(value):
        locks = [f"{each.label}: {each.locked}" for each in question.options if each.value == value]
        raise BattlebookError(locks[0] if locks else f"That is not an option for {question.who.name}.")
