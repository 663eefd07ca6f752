"""A few simple changes, any one of which makes a battle easy, even or desperate."""

from contextlib import suppress
from functools import partial

import pandas as pd

from battlebook.battle.commander import played_well_from
from battlebook.battle.position import Position
from battlebook.battle.simulation import Tally, check_battles
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.whatif.clock import Clock
from battlebook.whatif.knob import Knob
from battlebook.whatif.playing_well import stoppably
from battlebook.whatif.trials import SLICE, Chance, Goal, Progress, chance_of, no_progress
from battlebook.whatif.variants import Source, Subject

LEVELS = {"easy": 0.8, "even": 0.5, "desperate": 0.25}  # The players' chance.
TOLERANCE = 0.05
MOST_OFFERS = 4
NEARLY = 0.12
FEW_OFFERS = 3  # With fewer, two changes are tried together, and near misses are offered too.
MOST_LEVERS = 12
REACH = 4  # How far an ordinary number may be moved.

Turned = tuple[tuple[str, int], ...]  # Knobs' names and values.


def fair_fight(
    source: Source,
    level: str = "even",
    battles: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
    played_well: bool = False,
    seconds: float | None = 60,
) -> pd.DataFrame:
    """Up to four offers, each of which brings the players' chance within 5 points of the level's.

    Give a row's `changes` to `variant`. One that only comes near has `fits` false. `attrs["verdict"]` sums up.
    An offer's figure rests on 2,000 `battles`, or 200 if `played_well`. After `seconds`, it gives what it has.
    """
    if level not in LEVELS:
        raise BattlebookError(f"A fight cannot be made '{level}'. {did_you_mean(level, LEVELS)}")
    subject = Subject.of(source)
    if subject.baseline.over:
        raise BattlebookError("This battle is over. Go back to an earlier step of it, or to its scenario.")
    battles = (200 if played_well else 2000) if battles is None else check_battles(battles)
    clock = Clock(subject.baseline, played_well, seconds, progress)
    hunt = Hunt(subject, LEVELS[level], battles, seed, progress, played_well, clock)
    with suppress(TimeoutError):
        hunt.run()
    if () not in hunt.found:
        raise BattlebookError("Time ran out before the odds were known. This battle is too large to balance that way.")

    offers = hunt.shortlist()
    rows = [(hunt.described(offer), dict(offer), *hunt.found[offer], hunt.fits(offer)) for offer in offers]
    frame = pd.DataFrame(rows, columns=["offer", "changes", "chance", "margin", "fits"])
    now = hunt.found[()]
    tactics = "Played well" if played_well else "As things stand"
    verdict = f"{tactics}: {hunt.goal.name} {now.roughly} (±{100 * now.margin:.0f})."
    if hunt.fits(()):
        verdict += f" That is {level} already."
    elif hunt.offers():
        nearly = "" if all(map(hunt.fits, offers)) else ", or nearly"
        verdict += f" {'Any one of these makes' if offers[1:] else 'This makes'} it {level}{nearly}."
    else:
        verdict += f" No simple change that was tried makes it {level}.{' These come nearest.' if offers else ''}"
    if clock.ran_out:
        verdict += " Time ran out before everything was tried."
    frame.attrs = {"outcome": hunt.goal.name, "wanted": LEVELS[level], "battles": battles, "verdict": verdict}
    return frame


def levers(subject: Subject) -> list[Knob]:
    """The knobs that a GM would reach for, with those of the players' own side last."""
    order = subject.words["levers"]
    numbers = [knob for knob in subject.listed.values() if knob.ranked and type(knob.value) is int]
    if not order:
        return numbers[:MOST_LEVERS]
    # A 0 is something that is not in use.
    found = [knob for knob in numbers if knob.field in order and (knob.parts or knob.value)]
    players = subject.baseline.outcomes[0]
    found.sort(key=lambda knob: order.index(knob.field))
    # Each kind of change on each side has a turn before any has a second.
    turns = {knob.name: sum(_alike(knob, other) for other in found[:at]) for at, knob in enumerate(found)}
    return sorted(found, key=lambda knob: (turns[knob.name], knob.section == players))[:MOST_LEVERS]


def _alike(knob: Knob, other: Knob) -> bool:
    return (knob.section, knob.field) == (other.section, other.field)


class Hunt:
    """Follows each lever towards the wanted chance by halving. A variant is fought only while it is in doubt."""

    def __init__(
        self,
        subject: Subject,
        wanted: float,
        battles: int,
        seed: int,
        progress: Progress,
        played_well: bool,
        clock: Clock,
    ) -> None:
        self.subject = subject
        self.goal = Goal.of(subject.baseline, None)
        self.wanted = wanted
        self.battles = battles
        self.seed = seed
        self.progress = progress
        self.played_well = played_well
        self.clock = clock
        self.levers = levers(subject)
        self.followed = 0
        self.found: dict[Turned, Chance] = {}

    def run(self) -> None:
        self._allows((), in_full=not self.played_well)
        if self.fits(()):
            return
        for lever in self.levers:
            if len(self.offers()) < MOST_OFFERS:
                self._follow((), lever)
        short = [turned for turned in self.found if turned and not self._is_past(turned, ())]
        self._in_pairs(self._nearest_misses(short))
        # As a last resort, one change goes too far and another takes some of it back.
        if not self.offers():
            self._in_pairs(self._nearest_misses([turned for turned in self.found if len(turned) == 1]))

    def shortlist(self) -> list[Turned]:
        if self.fits(()):
            return []
        offers, misses = self.offers(), self._nearest_misses([*filter(None, self.found)])
        if not offers:
            return [turned for turned in misses if self._miss(turned) < self._miss(())][:2]
        near = [turned for turned in misses if len(turned) == 1 and self._miss(turned) <= NEARLY]
        return offers[:MOST_OFFERS] if len(offers) >= FEW_OFFERS else [*offers, *near][:FEW_OFFERS]

    def offers(self) -> list[Turned]:
        return [turned for turned in self._best([*filter(None, self.found)]) if self.fits(turned)]

    def fits(self, turned: Turned) -> bool:
        return self._miss(turned) <= TOLERANCE

    def described(self, turned: Turned) -> str:
        return "; and ".join(self.subject.knobs[name].change_to(value) for name, value in turned)

    def _in_pairs(self, bases: list[Turned]) -> None:
        """Each base is topped up with one more change, unless that one is enough by itself."""
        for base in bases[:FEW_OFFERS]:
            had = self.offers()
            spent = {name for offer in (base, *had) if offer is base or len(offer) == 1 for name, _ in offer}
            for lever in self.levers:
                if len(self.offers()) == len(had) < FEW_OFFERS and lever.name not in spent:
                    self._follow(base, lever)

    def _nearest_misses(self, tried: list[Turned]) -> list[Turned]:
        """Of levers that make no offer but clearly help, the nearest first."""
        offered = [dict(offer).keys() for offer in self.offers()]
        helping = [
            turned
            for turned in self._best(tried)
            if self._miss(turned) + self.found[turned].margin < self._miss(()) or self._is_past(turned, ())
        ]
        return sorted((turned for turned in helping if dict(turned).keys() not in offered), key=self._miss)

    def _is_past(self, turned: Turned, start: Turned) -> bool:
        """Whether the two lie on opposite sides of the wanted chance."""
        return (self.found[turned].chance < self.wanted) != (self.found[start].chance < self.wanted)

    def _best(self, tried: list[Turned]) -> list[Turned]:
        """For each lever, or pair of them, the values that came nearest."""
        by_levers: dict[frozenset[str], list[Turned]] = {}
        for turned in tried:
            by_levers.setdefault(frozenset(dict(turned)), []).append(turned)
        return [min(values, key=self._miss) for values in by_levers.values()]

    def _miss(self, turned: Turned) -> float:
        return abs(self.found[turned].chance - self.wanted)

    def _follow(self, base: Turned, lever: Knob) -> None:
        def at(value: int) -> Turned:
            return base if value == lever.value else (*base, (lever.name, value))

        near = start = int(lever.value)
        for far in self._outwards(base, lever) if self.played_well else _ends(lever):
            # Whatever fell short on the way out is where the halving starts from.
            near = near if (far - start) * (near - start) > 0 else start
            while far != near and not self._allows(at(far)):
                far = _between(near, far, lever) if abs(far - near) > 1 else near
            if self.played_well and far != near and self.fits(at(far)):
                break
            if not self._is_past(at(far), base):
                near = far
                continue
            while abs(far - near) > 1 and self._allows(at(middle := _between(near, far, lever))):
                if self._miss(at(middle)) <= TOLERANCE / 2:
                    break
                near, far = (near, middle) if self._is_past(at(middle), base) else (middle, far)
            break
        self.followed += 1

    def _outwards(self, base: Turned, lever: Knob) -> list[int]:
        """Commanded battles are dear, so plain ones show which way to go, and the small steps come first."""
        plain = {}
        for end in _ends(lever):
            with suppress(BattlebookError):
                position = self.subject.position(dict(base) | {lever.name: end})
                plain[end] = chance_of(self.goal, position, 100, self.seed).chance
        if len(set(plain.values())) < 2:
            return _ends(lever)
        pick = max if self.found[base].chance < self.wanted else min
        steps = [pick(plain, key=lambda end: plain[end])]
        start = int(lever.value)
        while abs(steps[-1] - start) > (30 if lever.scales else 2):
            steps.append(_between(start, steps[-1], lever))
        return steps[::-1]

    def _allows(self, turned: Turned, in_full: bool = False) -> bool:
        """Measures the variant, unless the scenario forbids it."""
        self._pulse()
        if turned in self.found:
            return True
        try:
            variant = self.subject.variant(dict(turned))
        except BattlebookError:
            return False
        tally = Tally(played_well_from(variant) if self.played_well else Position.of(variant), self.seed)
        batch = 20 if self.played_well else 100
        while tally.battles < self.battles:
            self.found[turned] = chance = self._fight(tally, min(self.battles, max(batch, 2 * tally.battles)))
            if not in_full and self._miss(turned) > max(chance.margin, TOLERANCE + chance.margin / 2):
                break
        return True

    def _fight(self, tally: Tally, until: int) -> Chance:
        """In slices, so that it can be cancelled."""
        while True:
            self._pulse()
            work = partial(tally.fight_for, SLICE, until)
            odds = stoppably(tally.position, work, self._pulse) if self.played_well else work()
            if tally.battles >= until:
                return self.goal.chance_in(odds)

    def _pulse(self) -> None:
        self.clock.check()
        done = max(self.clock.share, len(self.offers()) / MOST_OFFERS, self.followed / (len(self.levers) + 3))
        self.progress(min(99, round(100 * done)), 100)


def _ends(lever: Knob) -> list[int]:
    if lever.parts:
        return [int(lever.low), int(lever.high)]
    value = int(lever.value)
    # A bonus stays a bonus, and a penalty a penalty.
    low = max(0, value - REACH) if value >= 0 else value - REACH
    high = value + REACH if value >= 0 else min(0, value + REACH)
    return [int(lever.within(low)), int(lever.within(high))]


def _between(near: int, far: int, lever: Knob) -> int:
    """Halfway. For a percentage that is by ratio, and a round number if there is one."""
    if lever.scales:
        rounded = 5 * round((near * far) ** 0.5 / 5)
        if min(near, far) < rounded < max(near, far):
            return int(rounded)
    return (near + far) // 2
