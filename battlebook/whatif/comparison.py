"""A variant beside its baseline, and every knob ranked by its effect."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from battlebook.battle.position import MEASURES, OUTCOME, ROUNDS, Position
from battlebook.battle.simulation import Trial, check_battles, in_batches
from battlebook.engine.errors import BattlebookError
from battlebook.whatif.trials import Goal, Progress, Pulse, Yardstick, no_progress, paired_margin, unlike
from battlebook.whatif.variants import Changes, Source, Subject


class Comparison(Trial[pd.DataFrame]):
    """Two positions on the same dice. `known` is the baseline's first battles, if they were fought before."""

    def __init__(self, baseline: Position, variant: Position, seed: int, known: Any = None) -> None:
        super().__init__(baseline, seed)
        self.variant, self._known = variant, known
        theirs = _figures(variant)
        self._figures = [figure for figure in _figures(baseline) if figure in theirs or figure[1] == "outcome"]
        # For each figure, the summed products of: its value and whether that counts, before and after.
        self._products = np.zeros((len(self._figures), 4, 4))

    def fight(self, battles: int) -> pd.DataFrame:
        for products in in_batches(self._batch, self.battles, battles, self.position):
            self._products += products
        self.battles += battles
        rows = []
        for (name, kind), products in zip(self._figures, self._products, strict=True):
            before, after, margin = _means(products, self.battles)
            never_seen = name == "undecided" and not before and not after
            if not never_seen and not (math.isnan(before) and math.isnan(after)):
                title = name if kind == "outcome" else unlike(name, self.position.outcomes)
                rows.append((title, kind, before, after, after - before, margin))
        frame = pd.DataFrame(rows, columns=["figure", "kind", "baseline", "variant", "difference", "margin"])
        frame.attrs["battles"] = self.battles
        return frame

    def _batch(self, first: int, count: int) -> Any:
        if self._known is not None and first + count <= self._known.shape[1]:
            before = self._known[:, first : first + count]
        else:
            before = self.position.fight(self.seed, first, count)
        after = before if self.variant is self.position else self.variant.fight(self.seed, first, count)
        series = np.stack([*self._series(self.position, before), *self._series(self.variant, after)], axis=1)
        return series @ series.transpose(0, 2, 1)

    def _series(self, position: Position, results: Any) -> tuple[Any, Any]:
        """Each figure's value in each battle, and whether it counts: only an outcome does in an undecided one."""
        rows = [*(results[OUTCOME] == at for at in range(len(position.outcomes))), results[ROUNDS], *results[MEASURES:]]
        by_figure = dict(zip(_figures(position), rows, strict=True))
        never = np.zeros(results.shape[1])
        values = np.array([by_figure.get(figure, never) for figure in self._figures], float)
        counts = np.array([[kind == "outcome"] for _, kind in self._figures]) | position.decided(results)
        return values * counts, counts


def _means(products: Any, battles: int) -> tuple[float, float, float]:
    """A figure before and after, and the margin of the difference. It is NaN where no battle counts."""
    counted_before, counted_after = products[1, 1] or math.nan, products[3, 3] or math.nan
    before, after = products[0, 1] / counted_before, products[2, 3] / counted_after
    # Each mean is a ratio of two sums, so this is the delta method: how far each battle pulls the difference.
    pull = battles * np.array([-1, before, 1, -after]) / [counted_before, counted_before, counted_after, counted_after]
    squares = pull @ products @ pull
    return before, after, math.nan if math.isnan(squares) else paired_margin(0, squares, battles)


def _figures(position: Position) -> list[tuple[str, str]]:
    measures = [(name, "chance" if chance else "mean") for name, chance in position.measures]
    return [*((name, "outcome") for name in position.outcomes), ("Rounds", "mean"), *measures]


def compare(source: Source, changes: Changes, battles: int = 100_000, seed: int = 0) -> pd.DataFrame:
    """Outcomes, battle length, casualties and risks, before and after the changes, with each difference's margin.

    All but the outcomes count only the battles that were decided.
    """
    subject = Subject.of(source)
    return Comparison(subject.baseline, subject.position(changes), seed).fight(check_battles(battles))


def what_matters(
    source: Source, outcome: str | None = None, battles: int = 10_000, seed: int = 0, progress: Progress = no_progress
) -> pd.DataFrame:
    """A row for each small change of each knob, the knobs with the largest effect first.

    `verdict` is `matters`, `too small to tell`, or `no effect` where not one battle ended differently.
    """
    subject = Subject.of(source)
    goal = Goal.of(subject.baseline, outcome)
    progress = Pulse(progress)
    yardstick = Yardstick(subject.baseline, battles, seed, progress)
    knobs, rows = [knob for knob in subject.knobs.values() if knob.ranked], []
    for done, knob in enumerate(knobs):
        progress(done, len(knobs))
        effects = {}
        for value in knob.nudged():
            # The scenario may forbid it: thresholds out of order, say.
            with suppress(BattlebookError):
                effects[value] = yardstick.effect(goal, subject.position({knob.name: value}))
        clear = any(abs(each.difference) > each.margin for each in effects.values())
        verdict = "too small to tell" if any(each.changed for each in effects.values()) else "no effect"
        size = max((abs(each.difference) for each in effects.values()), default=0)
        for value, each in effects.items():
            move = "switched" if knob.options else "lower" if value < knob.value else "higher"  # type: ignore[operator]
            rows.append((knob.name, knob.value, value, move, *each[:3], "matters" if clear else verdict, size))
    progress(len(knobs), len(knobs))
    rows.sort(key=lambda row: (row[-2] != "matters", row[-2] == "no effect", -row[-1]))
    columns = ["knob", "value", "tried", "move", "chance", "difference", "margin", "verdict"]
    frame = pd.DataFrame([row[:-1] for row in rows], columns=columns)
    frame.attrs = {"outcome": goal.name, "battles": battles, "titles": {knob.name: knob.title for knob in knobs}}
    return frame
