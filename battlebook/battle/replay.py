"""Goes through old steps again from a changed state, with the same dice and choices, and each edit in its place."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

from battlebook.battle.run import Answerer, Pace, Run, edit_of
from battlebook.battle.timeline import Step
from battlebook.engine.errors import BattlebookError
from battlebook.engine.interpreter import Question

Place = tuple[int, str]  # A round and a stage.


@dataclass(frozen=True)
class Depth:
    """How far a stage has been played."""

    steps: int = 0
    rolls: int = 0

    def after(self, step: Step) -> Depth:
        if not step.played:
            return self
        return Depth(self.steps + step.span, self.rolls + sum(len(line.rolls) for line in step.lines))

    def reaches(self, other: Depth) -> bool:
        return self.steps >= other.steps and self.rolls >= other.rolls


class Due(NamedTuple):
    step: Step
    depth: Depth


def answers_of(steps: list[Step]) -> dict[str, int]:
    return {key: value for step in steps for key, value in step.answers.items()}


class Replay:
    """The run's drafts should hold the steps' answers."""

    def __init__(self, run: Run, steps: list[Step]) -> None:
        self.run, self.steps = run, steps
        self.left_out: list[str] = []  # A sentence for each edit that no longer fits.
        self._known = answers_of(steps)
        self._then = defaultdict[Place, Depth](Depth)
        self._now = defaultdict[Place, Depth](Depth)
        self._due = defaultdict[Place, deque[Due]](deque)
        for step in steps:
            place = step.round, step.stage
            self._then[place] = self._then[place].after(step)
            if step.edit:
                self._due[place].append(Due(step, self._then[place]))

    def play_through(self, last_round: int) -> None:
        """Plays to the end of that round. The kit rolls and chooses whatever did not come up before."""
        pace = Pace(choices=math.inf)
        while self.run.state.round <= last_round:
            self._make_due_edits()
            if self.run.state.over:
                break
            self._advance(pace)
        for step in self._waiting():
            if step.round <= last_round:
                self._leave_out(step, "That moment never came.")

    def retrace(self, end: Place) -> bool:
        """Plays no further than the old steps did, which was into the stage `end`. False if it had to stop sooner.

        Then the edits that were still to come are made where it stopped.
        """

        def as_before(question: Question) -> int | None:
            return question.suggestion if question.quiet or question.key in self._known else None

        while True:
            self._make_due_edits()
            place = self.run.stage
            arrived = place == end and self._now[place].reaches(self._then[place])
            if arrived or self.run.state.over or not self._then[place].steps:
                break
            if not self._advance(as_before, one_step=place == end):
                break
        for step in self._waiting():
            self._make(step)
        return self.run.stage == end

    def _advance(self, answerer: Answerer, one_step: bool = False) -> bool:
        place, before = self.run.stage, len(self.run.steps)
        went_on = self.run.advance(answerer, 1 if one_step or self._due[place] else math.inf)
        for step in self.run.steps[before:]:
            self._now[place] = self._now[place].after(step)
        # The stage may be shorter than it was.
        while self.run.stage != place and self._due[place]:
            self._make(self._due[place].popleft().step)
        return went_on

    def _make_due_edits(self) -> None:
        while (due := self._due[self.run.stage]) and self._now[self.run.stage].reaches(due[0].depth):
            self._make(due.popleft().step)

    def _waiting(self) -> list[Step]:
        waiting = {due.step for queue in self._due.values() for due in queue}
        return [step for step in self.steps if step in waiting]

    def _make(self, step: Step) -> None:
        try:
            self.run.edit(edit_of(self.run.system, step))
        except BattlebookError as error:
            self._leave_out(step, str(error))

    def _leave_out(self, step: Step, why: str) -> None:
        when = f"{self.run.system.round_name(step.round)}, {step.stage}"
        self.left_out.append(f"{when}: “{step.lines[0].text.rstrip('.')}” was left out. {why}")
