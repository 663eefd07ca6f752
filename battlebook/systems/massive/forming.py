"""Forms creatures into units of sensible ratings, splits and merges units, and finds each a place on the field.

Units go in and come out as a scenario's data, with only the keys that were given.
"""

import math
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import count, product
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import MAX_LIST, Model
from battlebook.engine.system import Row
from battlebook.systems.massive import muster
from battlebook.systems.massive import scenario as spec
from battlebook.systems.massive.bestiary import look_up, plural
from battlebook.systems.massive.outlines import Spot
from battlebook.systems.massive.ratings import TABLE
from battlebook.systems.massive.state import Going
from battlebook.systems.massive.terrain import inside

SENSIBLE_RATING = 20  # A d20 still matters between this and any weaker unit.
MOST_UNITS = 20  # A larger army has stronger units instead.
LONGEST_NAME = 190  # It leaves room for a number.
TYPED = ("size", "melee", "ranged")
ONE_UNIT_ONLY = ("commander", "powers", "reported")

Table = dict[str, str]
Listed = tuple[spec.Creature, Row]  # With whatever was said of its unit.


def as_data(model: Model) -> Row:
    return model.model_dump(mode="json", exclude_unset=True)


def worth(creatures: list[spec.Creature], table: Table) -> Fraction:
    """What they would add to a rating, before it is rounded."""
    return sum((kind.count * Fraction((TABLE | table)[kind.counts_as]) for kind in creatures), Fraction())


def sensible_rating(creatures: list[spec.Creature], table: Table) -> int:
    return max(SENSIBLE_RATING, math.ceil(worth(creatures, table) / MOST_UNITS))


def form(listed: list[Listed], table: Table, largest: int, taken: Collection[str]) -> list[Row]:
    """Each kind makes as few equal units as keep within the `largest` rating. Characters stay together."""
    bands = [([kind], keys) for kind, keys in listed if keys or not kind.level]
    if party := [kind for kind, keys in listed if kind.level and not keys]:
        bands.append((party, {}))
    strongest = min(Fraction(largest), max(worth(creatures, table) for creatures, _ in bands))
    units: list[Row] = []
    strays: list[tuple[int, spec.Creature]] = []
    for creatures, keys in bands:
        first = creatures[0]
        rating = worth(creatures, table)
        if not keys and not first.level and rating < strongest / 2 and (first.count == 1 or rating < 1):
            strays.append((len(units), first))
        elif first.level:
            units.append({"name": "The party" if creatures is party else first.name, "creatures": creatures} | keys)
        else:
            most = max(1, largest * first.count // rating) if rating else first.count
            pieces = math.ceil(first.count / most)
            if len(units) + pieces > MAX_LIST:
                raise BattlebookError(f"That would make over {MAX_LIST:,} units. Allow each a larger rating.")
            units += [_unit_of(first, share) | keys for share in _shares(first.count, pieces)]
    for before, stray in strays:
        _attach(stray, [*reversed(units[:before]), *units[before:]], units)
    names = _numbered([unit["name"] for unit in units], taken)
    return [
        unit | {"name": name, "creatures": [as_data(kind) for kind in unit["creatures"]]}
        for unit, name in zip(units, names, strict=True)
    ]


def split(unit: spec.Unit, taken: Collection[str]) -> list[Row]:
    """Two halves. The first keeps the name, the commander and the powers."""
    first = as_data(unit)
    second = {key: value for key, value in first.items() if key not in ONE_UNIT_ONLY}
    second["name"] = _free(unit.name.rstrip("0123456789").rstrip() or unit.name, taken, 2)
    if unit.commander:
        second.pop("leader", None)
    if (unit.size or sum(kind.count for kind in unit.creatures)) < 2:
        raise BattlebookError(f"{unit.name} is a single creature, so it cannot be split.")
    for key in TYPED:
        if (value := getattr(unit, key)) is not None:
            first[key], second[key] = _shares(value, 2)
    if unit.creatures:
        first["creatures"], second["creatures"] = _halves(unit)
    return [first, second]


def merge(first: spec.Unit, second: spec.Unit) -> Row:
    """The first keeps its name, place and Morale."""
    both = f"{first.name} and {second.name} cannot be merged"
    if bool(first.creatures) != bool(second.creatures):
        raise BattlebookError(f"{both}: one has typed ratings, and the other is made of creatures.")
    if (first.arrives, first.hidden) != (second.arrives, second.hidden):
        raise BattlebookError(f"{both}: they arrive at different times, or only one is hidden.")
    merged = as_data(first)
    if second.commander and not first.commander:
        merged |= {"commander": second.commander, "leader": second.leader}
    if second.player and not first.player:
        merged["player"] = second.player
    for key, amount in (("creatures", "count"), ("powers", "uses"), ("circumstances", "")):
        if getattr(second, key):
            merged[key] = _pooled(getattr(first, key), getattr(second, key), amount, both)
    return merged if first.creatures else merged | _typed_together(first, second)


class Ground:
    """Where there is room on a scenario's field. The units of the side `leaving` are about to be replaced."""

    def __init__(self, scenario: spec.MassiveScenario, leaving: int | None = None) -> None:
        battle = scenario.start()
        self.width, self.height = muster.extent(battle)
        self.gap = min(self.width, self.height) / 12
        self.blocked = [area for area in battle.terrain if area.going == Going.BLOCKED]
        self.taken = [(unit.x, unit.y) for unit in battle.units if unit.side != leaving]

    def line_up(self, side: int, ranges: list[int]) -> list[list[int]]:
        """A place for each unit at its side's end: in up to three ranks, with the longest ranges at the back."""
        order = sorted(range(len(ranges)), key=lambda index: ranges[index])
        places = {}
        for rank, files in enumerate(_shares(len(order), min(3, math.ceil(len(order) / 5)))):
            depth = 0.24 - 0.08 * rank
            stagger = 0 if len(ranges) == files else 0.25 if rank % 2 else -0.25
            for file in range(files):
                x = self.width * (1 - depth if side else depth)
                y = self.height * (0.5 + (file - (files - 1) / 2 + stagger) * min(0.2, 0.85 / files))
                places[order.pop(0)] = self.near((x, y))
        return [places[index] for index in range(len(ranges))]

    def near(self, wanted: Spot) -> list[int]:
        """Takes the nearest free place or, on a crowded field, the very one."""
        x, y = next(filter(self._is_free, self._around(wanted)), wanted)
        self.taken.append((x, y))
        return [round(x), round(y)]

    def _around(self, spot: Spot) -> Iterator[Spot]:
        for east, south in sorted(product(range(-3, 4), repeat=2), key=lambda step: (math.hypot(*step), abs(step[0]))):
            yield spot[0] + east * self.gap, spot[1] + south * self.gap

    def _is_free(self, spot: Spot) -> bool:
        x, y = spot
        if not (0 <= x <= self.width and 0 <= y <= self.height) or any(inside(area, x, y) for area in self.blocked):
            return False
        return all(math.dist(spot, other) > 0.9 * self.gap for other in self.taken)


def _shares(total: int, parts: int) -> list[int]:
    return [(total + parts - 1 - part) // parts for part in range(parts)]


def _unit_of(kind: spec.Creature, number: int) -> Row:
    """A lone creature is its own commander."""
    unit = {"name": kind.name if kind.count == 1 else plural(kind.name)}
    leader = {"leader": _charisma_modifier(kind)} if number == 1 else {}
    return unit | leader | {"creatures": [kind.model_copy(update={"count": number})]}


def _charisma_modifier(creature: spec.Creature) -> int:
    kind = look_up(creature.name)
    return max(0, (kind.charisma - 10) // 2) if kind else 0


def _attach(stray: spec.Creature, hosts: list[Row], units: list[Row]) -> None:
    """Too weak to stand alone, it joins the first unit that it would not hold back. One by itself takes command."""
    for host in hosts:
        if not host.keys() & {"arrives", "hidden"} and all(_keeps_up(stray, kind) for kind in host["creatures"]):
            host["creatures"] = [*host["creatures"], stray]
            if stray.count == 1 and "leader" not in host:
                host |= {"commander": stray.name, "leader": _charisma_modifier(stray)}
            return
    units.append(_unit_of(stray, stray.count))


def _keeps_up(stray: spec.Creature, kind: spec.Creature) -> bool:
    shortens_range = stray.range and kind.range and stray.range < kind.range
    moves_alike = set(kind.modes) <= set(stray.modes) and ("fly" in stray.modes) == ("fly" in kind.modes)
    is_namesake = stray.name.casefold() == kind.name.casefold()
    return stray.speed >= kind.speed and moves_alike and not (shortens_range or is_namesake or kind.level)


def _numbered(names: list[str], taken: Collection[str]) -> list[str]:
    used = {name.casefold() for name in taken}
    found = []
    for name in names:
        is_alone = names.count(name) == 1
        found.append(name if is_alone and name.casefold() not in used else _free(name, used, 2 if is_alone else 1))
        used.add(found[-1].casefold())
    return found


def _free(name: str, taken: Collection[str], first: int) -> str:
    used = {other.casefold() for other in taken}
    names = (f"{name[:LONGEST_NAME]} {number}" for number in count(first))
    return next(free for free in names if free.casefold() not in used)


def _halves(unit: spec.Unit) -> list[list[Row]]:
    """Odd ones go to each half in turn, beginning with the commander."""
    halves: list[list[Row]] = [[], []]
    odd = [kind.name for kind in unit.creatures if kind.count % 2]
    odd.sort(key=lambda name: name.casefold() != (unit.commander or "").casefold())
    for kind in unit.creatures:
        shares = _shares(kind.count, 2)
        if kind.name in odd[1::2]:
            shares.reverse()
        for half, share in zip(halves, shares, strict=True):
            if share:
                half.append(as_data(kind) | {"count": share})
    return halves


def _pooled(mine: list[Any], theirs: list[Any], amount: str, refusal: str) -> list[Row]:
    """Namesakes become one entry, with their `amount` added up."""
    pool = {entry.name.casefold(): entry for entry in mine}
    for entry in theirs:
        twin = pool.setdefault(entry.name.casefold(), entry)
        if twin is entry or not amount:
            continue
        if twin.model_dump(exclude={"name", amount}) != entry.model_dump(exclude={"name", amount}):
            raise BattlebookError(f"{refusal}: each has its own figures for {entry.name}. Rename one first.")
        pool[entry.name.casefold()] = twin.model_copy(update={amount: getattr(twin, amount) + getattr(entry, amount)})
    return [as_data(entry) for entry in pool.values()]


def _typed_together(*units: spec.Unit) -> Row:
    """As with creatures: ratings add up, and the shortest range and the slowest speed count."""
    keys: Row = {}
    for key in TYPED:
        if values := [getattr(unit, key) for unit in units if getattr(unit, key) is not None]:
            keys[key] = sum(values)
    if ranges := [unit.range for unit in units if unit.range]:
        keys["range"] = min(ranges)
    keys["speed"] = min(muster.USUAL_SPEED if unit.speed is None else unit.speed for unit in units)
    keys["modes"] = [mode for mode in units[0].modes if mode in units[1].modes]
    return keys
