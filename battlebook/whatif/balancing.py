"""The value of a knob that gives the odds you want, as things stand or played well."""

from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd

from battlebook.battle.commander import played_well_from
from battlebook.battle.simulation import Tally, check_battles
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.whatif.clock import Clock
from battlebook.whatif.idle import why_idle
from battlebook.whatif.knob import Knob, setting
from battlebook.whatif.playing_well import BATTLES, stoppably
from battlebook.whatif.sweeps import GRID, grid, measure_points
from battlebook.whatif.trials import Chance, Goal, Progress, no_progress
from battlebook.whatif.variants import Source, Subject


def balance(
    source: Source,
    knob: str,
    chance: float,
    outcome: str | None = None,
    between: tuple[float, float] | None = None,
    tolerance: float = 0.03,
    battles: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
    played_well: bool = False,
    seconds: float | None = 120,
) -> pd.DataFrame:
    """Looks for the value of a knob at which the outcome has that chance, give or take `tolerance`.

    More need not be better, so the whole range is tried. `attrs["value"]` is the answer, or None if there is
    none, and `attrs["verdict"]` says so in words. Each value gets 10,000 `battles` by default.
    With `played_well`, the commander plays for the players, and `battles` is the most that a value gets: 400.
    That search gives the best that it has after `seconds`.
    """
    if not 0 < chance < 1:
        raise BattlebookError(f"The wanted chance should be between 0 and 1, such as 0.6, not {chance:g}.")
    subject = Subject.of(source)
    turned = subject.knob(knob)
    goal = Goal.of(subject.baseline, outcome)
    kind = CommandedSearch if played_well else PlainSearch
    battles = kind.usual_battles if battles is None else check_battles(battles)
    clock = Clock(subject.baseline, played_well, seconds if played_well else None, progress)
    search = kind(subject, turned, goal, chance, tolerance, battles, seed, progress, clock)
    try:
        search.survey(*((0, 0) if turned.options else between or turned.span()))
        best, fought = search.close_in()
    except TimeoutError:
        best, fought = search.so_far()

    found = search.found
    rows = [(value, *found[value], search.fits(value)) for value in (found if turned.options else sorted(found))]
    frame = pd.DataFrame(rows, columns=[turned.name, "chance", "margin", "fits"])
    figure = f"{found[best].shown(fought)} (±{100 * found[best].margin:.1f}){', played well' if played_well else ''}"
    verdict = f"{turned.title}: {setting(best)} gives {goal.name} {figure}."
    note = ""
    if not search.fits(best):
        near = f"comes within {100 * tolerance:g} points of {chance:.0%}"
        verdict = f"No {_searched(turned, list(found))} {near}. The nearest is {verdict}"
        edge = min(search.refused, key=lambda value: 0 if turned.options else abs(value - best), default=None)
        # A few commanded battles have margins so wide that they would make any curve pass for flat.
        curve = frame.assign(margin=0) if played_well else frame
        note = why_idle(subject, [turned], curve) or search.refused.get(edge, "")
    if clock.ran_out:
        note = f"Time ran out after {seconds:g} seconds, so this rests on only {counted(fought, 'battle')}."
    frame.attrs = {
        "outcome": goal.name,
        "played_well": played_well,
        "battles": battles,
        "titles": {turned.name: turned.title},
        "wanted": chance,
        "value": best if search.fits(best) else None,
        "verdict": verdict,
        "note": note,
    }
    return frame


class Search:
    usual_battles: int
    points: int  # How many values the survey tries.

    def __init__(
        self,
        subject: Subject,
        knob: Knob,
        goal: Goal,
        wanted: float,
        tolerance: float,
        battles: int,
        seed: int,
        progress: Progress,
        clock: Clock,
    ) -> None:
        self.subject = subject
        self.knob = knob
        self.goal = goal
        self.wanted = wanted
        self.tolerance = tolerance
        self.battles = battles
        self.seed = seed
        self.progress = progress
        self.clock = clock
        self.found: dict[Any, Chance] = {}
        self.refused: dict[Any, str] = {}  # Why the scenario forbids a value.

    def attempt(self, values: list[Any]) -> None:
        raise NotImplementedError

    def close_in(self) -> tuple[Any, int]:
        """The best value, and how many battles its figure rests on."""
        raise NotImplementedError

    def so_far(self) -> tuple[Any, int]:
        """The same, when time has run out."""
        raise NotImplementedError

    def survey(self, low: float, high: float) -> None:
        values: list[Any] = grid(self.knob, low, high, self.points)
        # The values allowed may be so few that the grid misses them all.
        if not self.knob.options and low <= self.knob.value <= high:  # type: ignore[operator]
            values.append(self.knob.value)
        self.attempt([*dict.fromkeys(values)])
        if not self.found:
            raise BattlebookError(next(iter(self.refused.values())))

    def miss(self, value: Any) -> float:
        return abs(self.found[value].chance - self.wanted)

    def fits(self, value: Any) -> bool:
        return self.miss(value) <= self.tolerance

    def crosses(self, a: Any, b: Any) -> bool:
        sides = {self.found[value].chance < self.wanted for value in (a, b) if value in self.found}
        return len(sides) == 2

    def gaps(self) -> list[tuple[Any, Any]]:
        """Neighbours among the values tried that have others between them."""
        tried = [] if self.knob.options else sorted([*self.found, *self.refused])
        return [(a, b) for a, b in pairwise(tried) if b - a > 1.5 * self.knob.step]

    def untried(self, a: Any, b: Any, points: int) -> list[Any]:
        return [value for value in grid(self.knob, a, b, points) if value not in self.found | self.refused]


class PlainSearch(Search):
    usual_battles = 10_000
    points = GRID

    def attempt(self, values: list[Any], times: int = 1) -> None:
        axis = {self.knob.name: values}
        rows = measure_points(self.subject, axis, self.goal, times * self.battles, self.seed, self.progress)
        for value, *measured, problem in rows:
            if problem:
                self.refused[value] = problem
            else:
                self.found[value] = Chance(*measured)

    def close_in(self) -> tuple[Any, int]:
        # A wide range was only sampled: look closer wherever the curve crosses the mark, and round its nearest point.
        for _ in range(6):
            best = min(self.found, key=self.miss)
            gaps = [gap for gap in self.gaps() if best in gap or self.crosses(*gap)]
            self.attempt([value for a, b in gaps[:6] for value in self.untried(a, b, 11)])
        # The nearest of many estimates flatters itself, so the finalists are measured again with more battles.
        finalists = sorted(self.found, key=self.miss)[:3]
        self.attempt(finalists, times=10)
        return min(finalists, key=self.miss), 10 * self.battles


class CommandedSearch(Search):
    """Commanded battles are dear, so a value gets more only while it might be the answer."""

    usual_battles = BATTLES
    points = 7
    handful = 20

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._tallies: dict[Any, Tally] = {}

    def attempt(self, values: list[Any]) -> None:
        for value in values:
            try:
                variant = self.subject.variant({self.knob.name: value})
            except BattlebookError as error:
                self.refused[value] = str(error)
            else:
                self._tallies[value] = Tally(played_well_from(variant), self.seed)
                self._fight(value)

    def close_in(self) -> tuple[Any, int]:
        while True:
            best = min(self.found, key=self.miss)
            if self.fits(best) and self._finished(best):
                break
            gaps = [gap for gap in self.gaps() if self.crosses(*gap) or (best in gap and set(gap) & set(self.refused))]
            middles = [value for a, b in gaps for value in self.untried(a, b, 3)]
            doubtful = [value for value in self.found if self._doubtful(value)]
            if doubtful and not (middles and self._far_off(min(doubtful, key=self.miss))):
                self._fight(min(doubtful, key=self.miss))
            elif middles:
                self.attempt(middles[:1])
            elif self._finished(best):
                break
            else:
                self._fight(best)
        return best, self.battles

    def so_far(self) -> tuple[Any, int]:
        if not self.found:
            raise BattlebookError("Time ran out before any value was measured. Balance it as things stand instead.")
        # A near figure from a handful of battles is worth less than a sure one.
        best = min(self.found, key=lambda value: self.miss(value) + self.found[value].margin / 2)
        return best, self._tallies[best].battles

    def _finished(self, value: Any) -> bool:
        return self._tallies[value].battles == self.battles

    def _doubtful(self, value: Any) -> bool:
        """Whether it may yet prove to lie on either side of the mark."""
        return not self._finished(value) and self.miss(value) <= max(self.found[value].margin, self.tolerance)

    def _far_off(self, value: Any) -> bool:
        """Whether a new value, where the curve crosses the mark, is a better bet."""
        return self.miss(value) > max(self.found[value].margin / 2, self.tolerance)

    def _fight(self, value: Any) -> None:
        tally = self._tallies[value]
        fought = sum(other.battles for other in self._tallies.values())
        # How long the search will be is not known, but it always ends with a value that is fought in full.
        expected = max(3 * self.battles, fought + self.battles - tally.battles)

        def pulse() -> None:
            self.clock.check()
            self.progress(max(fought, int(self.clock.share * expected)), expected)

        work = partial(tally.fight, min(self.handful, self.battles - tally.battles))
        self.found[value] = self.goal.chance_in(stoppably(tally.position, work, pulse))


def _searched(knob: Knob, values: list[Any]) -> str:
    if knob.options:
        return "setting"
    low, high = min(values), max(values)
    sampled = len(values) < (high - low) / knob.step
    return f"value from {low:g} to {high:g}{' that was tried' if sampled else ''}"
