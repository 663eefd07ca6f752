"""A battle that can be played, edited, undone and saved."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from battlebook.battle.dice import Faces, read_faces
from battlebook.battle.run import Pace, Run, edit_of
from battlebook.battle.saving import SavedBattle
from battlebook.battle.timeline import Action, Step, Timeline
from battlebook.engine.edits import Change, Edit, Narrate, Reveal
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.state import Actor
from battlebook.engine.table import Question


class Battle(SavedBattle):
    """Each call that changes the battle is one action: it is saved whole and undone whole."""

    # Playing

    def next(self, dice: Faces = (), one_roll: bool = False) -> list[int]:
        """Plays one stage, as the main button does: given dice first, then the kit's. Returns unused dice."""
        with self.lock:
            pace = Pace(read_faces(dice), choices=bool(self.question and self.question.options))
            if one_roll:
                pace.checks = not pace.faces
            with self._acting(self.stage.action) as run:
                run.finish_stage(pace, self.last_round)
            return list(pace.faces)

    def enter(self, dice: Faces) -> list[int]:
        """Plays as far as these dice go, and rolls none. Returns any that a choice or the end kept waiting."""
        pace = Pace(read_faces(dice), checks=0)
        if pace.faces:
            with self._acting("Typed dice") as run:
                run.finish_stage(pace, self.last_round)
        return list(pace.faces)

    def play(self, rounds: int | None = None, dice: Faces = ()) -> "Battle":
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

    # The GM's hand

    def do(self, *edits: Edit) -> None:
        with self._acting(edits[0].label) as run:
            for edit in edits:
                run.edit(edit)

    def edit(self, who: str, /, reason: str = "", **values: bool | int | float | str) -> None:
        """Changes any numbers of anyone: `battle.edit("Archers", count=15, reason="Plague")`."""
        with self.lock:
            key = self.now.find(who, Actor).key
            if values:
                self.do(*(Change(who=key, field=name, value=value, reason=reason) for name, value in values.items()))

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
            run = self._run_from(last.keep, last.answers, last.drafts)
            for edit in edits:
                run.edit(edit)
            self.timeline.undo()
            self._add(last.label, last.keep, run)

    @property
    def amendable(self) -> int | None:
        """The step from which `amend` would count the last edits, if it can."""
        edits, under_way = self.last_edits, {roll.what for line in self.outlook.lines for roll in line.rolls}
        if not edits or not all(edit.amends for edit in edits) or under_way & set(self.system.amends):
            return None
        for at in reversed(range(self.timeline.through(self.round - 2), len(self.steps))):
            if any(roll.what in self.system.amends for line in self.steps[at].lines for roll in line.rolls):
                return at if self.steps[at].span == 1 else None
        return None

    def amend(self) -> None:
        """Counts the last edit, a forgotten modifier, in the roll that missed it. All dice are kept."""
        with self.lock:
            if (at := self.amendable) is None:
                raise BattlebookError("Make the edit first; then it can be counted in the latest roll.")
            last = self.timeline.last
            run = self._run_from(at, {}, last.drafts)
            run.replay([*last.steps, *self.steps[at : last.keep]], last.answers)
            self._add("Forgotten modifier", at, run)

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

    def branch(self, steps: int | None = None) -> "Battle":
        """An unsaved copy, cut back to that many steps. Played on, it meets the same dice and choices."""
        with self.lock:
            if steps is not None and not 0 <= steps <= len(self.steps):
                raise BattlebookError(f"There is no step {steps}; this battle has {len(self.steps)}.")
            other, last = Battle(self.scenario, self.seed), self.timeline.last
            other.timeline = Timeline(self.timeline.start)
            if steps is None:
                other.timeline.add(Action("Branch", 0, self.steps[:], last.answers, last.drafts))
            else:
                entered = {key: step.answers[key] for step in self.steps[steps:] for key in step.entered}
                other.timeline.add(Action("Branch", 0, self.steps[:steps], {}, entered | last.answers))
            return other

    def replay(self, steps: list[Step]) -> None:
        """Goes through another line's steps, with its dice, choices and edits, until the two part ways."""
        with self._acting("Replay") as run:
            run.replay(steps, {})

    @contextmanager
    def _acting(self, label: str) -> Iterator[Run]:
        with self.lock:
            run, last = self._run(), self.timeline.last
            yield run
            if run.steps or run.answers != last.answers or run.drafts != last.drafts:
                self._add(label, len(self.steps), run)

    def _add(self, label: str, keep: int, run: Run) -> None:
        self.timeline.add(Action(label, keep, run.steps, run.answers, run.drafts))
        self._changed()


def _insist(question: Question | None, value: int) -> None:
    if not question:
        raise BattlebookError("That choice is no longer open.")
    if not question.allows(value):
        locks = [f"{each.label}: {each.locked}" for each in question.options if each.value == value]
        raise BattlebookError(locks[0] if locks else f"That is not an option for {question.who.name}.")
