"""Reading a battle: where it stands, what it waits for, and its history."""

import threading
from typing import Any

lazy import pandas as pd

from battlebook.battle.run import Outlook, Run
from battlebook.battle.timeline import Step, Timeline
from battlebook.engine.interpreter import Question
from battlebook.engine.log import Line
from battlebook.engine.markup import render
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import Row, Stage


class ReadableBattle:
    """The half of `Battle` that changes nothing."""

    def __init__(self, scenario: Scenario, seed: int, timeline: Timeline) -> None:
        self.scenario, self.seed, self.timeline = scenario, seed, timeline
        self.system = scenario.rule_system
        # JupyterLab can run two callbacks at once.
        self.lock = threading.RLock()
        self._now: Any = None
        self._outlook: Outlook | None = None

    @property
    def state(self) -> Any:
        """The system's dataclasses as they stand. A copy: change the battle with `edit`."""
        with self.lock:
            return self.state_after(len(self.steps))

    @property
    def now(self) -> Any:
        """The same, but shared by everything that shows the battle, so never alter it."""
        with self.lock:
            self._now = self._now or self.state
            return self._now

    @property
    def steps(self) -> list[Step]:
        return self.timeline.steps

    @property
    def round(self) -> int:
        return int(self.now.round)

    @property
    def over(self) -> bool:
        return bool(self.now.over)

    @property
    def outcome(self) -> str | None:
        return self.system.outcomes(self.now)[self.now.outcome] if self.over else None

    @property
    def stage(self) -> Stage:
        return self.system.stage(self.now)

    @property
    def outlook(self) -> Outlook:
        with self.lock:
            self._outlook = self._outlook or self._run().outlook()
            return self._outlook

    @property
    def question(self) -> Question | None:
        """The next die of this stage, or the choice that play has stopped for."""
        return self.outlook.question

    @property
    def choices(self) -> list[Question]:
        """The choices that are open now. Each one's `suggestion` is what will be taken."""
        return self.outlook.choices

    @property
    def prompt(self) -> str:
        """What happens next, and what is needed."""
        question, need = self.question, self.outlook.need
        if self.over or not question:
            return self.stage.hint
        if not question.roll:
            return f"{question.who.name}: {question.label}"
        asked = f"{question.who.name}, {question.label}"
        return f"{asked}: {need}" if need else asked

    @property
    def given(self) -> dict[str, int]:
        """The dice and choices, by question key, that are settled although their step is not."""
        last = self.timeline.last
        return {each.key: each.suggestion for each in self.choices if each.key in last.drafts} | last.answers

    @property
    def last_round(self) -> int:
        """Where simulations and playing to the end give up."""
        limit = self.scenario.max_rounds
        return limit if self.round <= limit else self.round - 1 + limit

    def state_after(self, steps: int) -> Any:
        return self.system.restore(self.timeline.snapshot(steps))

    def rounds(self, most: int | None = None) -> dict[int, int]:
        """Each round's number, and how many steps lead to its end; 0 is the start. Thinned to about `most`."""
        last = self.steps[-1].round if self.steps else 0
        stride = 1 << (last // most).bit_length() if most else 1
        return {round_: self.timeline.through(round_) for round_ in [*range(0, last, stride), last]}

    @property
    def lines(self) -> list[Line]:
        return [line for step in self.steps for line in step.lines]

    @property
    def forces(self) -> pd.DataFrame:
        """A row for each troop type, unit or character, as they stand."""
        return _frame(self.system.rows(self.now))

    @property
    def history(self) -> pd.DataFrame:
        """`forces` at the start (round 0) and after each round."""
        rounds = self.rounds().items()
        return _frame(
            [{"round": at} | row for at, steps in rounds for row in self.system.rows(self.state_after(steps))]
        )

    @property
    def log(self) -> pd.DataFrame:
        """A row for each line of the log."""
        rows = [
            {"round": line.round, "rule": line.rule, "text": line.text}
            | {"arithmetic": "; ".join(roll.arithmetic for roll in line.rolls), "secret": line.secret}
            for line in self.lines
        ]
        return _frame(rows, ["round", "rule", "text", "arithmetic", "secret"])

    @property
    def rolls(self) -> pd.DataFrame:
        """A row for each check."""
        columns = ["round", "name", "roll", "sides", "faces", "bonus", "total"]
        rows = [
            (line.round, roll.name, roll.what, roll.dice.sides, tuple(roll.faces), roll.bonus, roll.total)
            for line in self.lines
            for roll in line.rolls
        ]
        return _frame(rows, columns)

    def summary(self) -> Row:
        return {"round": self.now.rounds_played, "outcome": self.outcome} | self.system.summary(self.now)

    def run_from(self, steps: int, answers: Row, drafts: Row) -> Run:
        return Run(self.system, self.seed, self.timeline, steps, answers, drafts)

    def _run(self) -> Run:
        last = self.timeline.last
        return self.run_from(len(self.steps), last.answers, last.drafts)

    def __repr__(self) -> str:
        return f"<{self.scenario.title}: {self.system.round_word} {self.round}, {self.outcome or self.stage.name}>"

    def _repr_html_(self) -> str:
        standing = f"outcome: {self.outcome}" if self.over else self.stage.name
        subtitle = f"{self.system.round_word} {self.round}, {standing}"
        rows = self.system.rows(self.now)
        return render("engine/summary.html", title=self.scenario.title, subtitle=subtitle, text=self.prompt, rows=rows)


def _frame(rows: list[Any], columns: list[str] | None = None) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns)
