"""A Massive Battle between two steps."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from typing import Annotated, NamedTuple

from pydantic import Field

from battlebook.engine.events.state import Eventful, Test
from battlebook.engine.model import MAX_LIST
from battlebook.engine.state import MAX_COUNT, UNDECIDED, Actor, Playable, editable
from battlebook.systems.massive.outlines import Spot, juts_out, widened
from battlebook.systems.massive.scenario import MAX_MORALE
from battlebook.systems.massive.switches import Switches

NOBODY = -1
FOR_GOOD = 0
# Movement modes, as bits. Every unit can walk.
MODES = {"fly": 1, "swim": 2, "climb": 4, "burrow": 8}
START, FINISH = 0, 1  # The waypoints that stand for the ends of a route.
# The next waypoints lie round the finish, in these directions.
COMPASS = tuple((math.cos(math.radians(angle)), math.sin(math.radians(angle))) for angle in range(0, 360, 30))
CLEARANCE = 10  # How wide of an area a route passes, in feet.


def mode_names(bits: int) -> list[str]:
    return [mode for mode, bit in MODES.items() if bits & bit]


class Phase(IntEnum):
    COMMAND = 0
    INITIATIVE = 1
    ACTION = 2
    MORALE = 3
    DEAD = 4
    ROLL_OFF = 5  # The end of the Initiative phase.
    EVENTS = 6  # The end of a round, in a battle that has events or arrivals.


class Order(IntEnum):
    NONE = 0
    CHARGE = 1
    ATTACK = 2
    HOLD = 3
    MARCH = 4
    RALLY = 5
    RETREAT = 6


class Status(IntEnum):
    ON_THE_FIELD = 0
    LEFT = 1
    ROUTED = 2
    AWAITED = 3
    REMOVED = 4  # By an event, so it loses nobody.
    CALLED_OFF = 5  # Removed before it had arrived.


class Attacks(IntEnum):
    """Kinds of attack, as bits."""

    NEITHER = 0
    MELEE = 1
    RANGED = 2
    BOTH = 3


class Going(IntEnum):
    NORMAL = 0
    DOUBLE = 1
    BLOCKED = 2


class Creature(NamedTuple):
    """One kind of creature in a unit. Rules never look at these."""

    name: str
    number: int
    cr: str  # Empty in a unit that was typed as ratings.
    commander: bool = False
    attacks: Attacks = Attacks.NEITHER  # The ratings that it adds to.
    level: int = 0  # A player character's.


@dataclass(kw_only=True, eq=False)
class Circumstance(Actor):
    applies: Attacks = editable("applies to")
    round: int = FOR_GOOD  # The one round in which it counts.
    retired: bool = editable("retired", default=False)
    name_number: Annotated[int, Field(exclude=True)] = 0  # Stands for its name, which compiled rules cannot read.


@dataclass(kw_only=True, eq=False)
class Power(Actor):
    uses: int = editable("uses left", 0, result=True)
    rating: int = editable("change to ratings")
    morale: int = editable("change to Morale", -2 * MAX_MORALE, 2 * MAX_MORALE)
    range: int = editable("range", 0)
    targets: int = editable("units struck", 1, MAX_LIST)


@dataclass(kw_only=True, eq=False)
class Unit(Playable):
    x: float = editable("feet east", result=True)
    y: float = editable("feet south", result=True)
    status: Status = editable("status", default=Status.ON_THE_FIELD, result=True)
    melee: int = editable("Melee Rating", 0)
    ranged: int = editable("Ranged Rating", 0)
    leader: int = editable("Leader Rating")
    morale: int = editable("Morale", -MAX_MORALE, MAX_MORALE)
    has_melee: bool = editable("has a melee attack")
    range: int = editable("range", 0)  # 0 if it has no ranged attack.
    speed: int = editable("feet a round", 0)
    size: int = editable("headcount", 1, MAX_COUNT)
    standing: Order = editable("standing order", overrules="order")
    # Last round's, until the next is sealed.
    order: Order = editable("this round's order", default=Order.NONE, overrules="order")
    expected: Order = Order.NONE  # What plain tactics would have ordered, which is the other side's best guess.
    ordered: int = 0  # The latest round in which the GM typed its order.
    modes: int
    commander: str
    creatures: list[Creature]
    working: list[str]  # How its creatures gave its ratings.
    circumstances: list[Circumstance]
    powers: list[Power] = field(default_factory=list)
    hidden: bool = editable("hidden from the players", default=False, result=True)
    removing: bool = False  # An event has just taken it away, and its status has yet to follow.
    fresh_rating: int = editable("better rating when fresh", 0)
    fresh_morale: int = editable("Morale when fresh", -MAX_MORALE, MAX_MORALE)
    fresh: dict[str, int] = field(default_factory=dict)  # Both its ratings at that time, for a campaign.
    readied: int = 0  # The round of its latest initiative roll.
    initiative: int = 0
    rank: int = 0  # What the queue is sorted by: `turns.rank_of`, or its die in a roll-off.
    tied: bool = False  # With the next in the queue.
    worn: bool = False  # It has lost rating this round.
    checked: int = 0  # The round of its latest morale check.
    routed: bool = False
    counted: bool = False  # Its dead have been rolled for.
    dead: int = 0

    def fallen(self, dead: int | None = None) -> list[tuple[Creature, int]]:
        """How many of each kind of creature are among its dead, or among that many."""
        shares = []
        left = self.dead if dead is None else dead
        for creature in self.creatures:
            shares.append((creature, min(left, creature.number)))
            left -= shares[-1][1]
        return shares

    def favoured(self, round_: int) -> dict[str, Circumstance]:
        """Its own circumstances that count in that round, by name."""
        current = (favour for favour in self.circumstances if favour.round in (FOR_GOOD, round_))
        return {favour.name: favour for favour in current if not favour.retired}

    @property
    def characters(self) -> list[str]:
        return [creature.name for creature in self.creatures if creature.level]

    @property
    def has_come(self) -> bool:
        return self.status not in (Status.AWAITED, Status.CALLED_OFF)

    @property
    def is_known(self) -> bool:
        """Whether the players know that it exists."""
        return self.side == 0 or (self.has_come and not self.hidden)

    @property
    def mode_names(self) -> list[str]:
        return mode_names(self.modes)


@dataclass(kw_only=True, eq=False)
class Side(Actor):
    units: list[Unit]


@dataclass
class Corner:
    x: float
    y: float


@dataclass(kw_only=True, eq=False)
class Area(Actor):
    kind: str
    going: Going = editable("cost of crossing it")
    open_to: int  # The movement modes that it does not hinder.
    grants: list[Circumstance]
    x: float  # Its middle.
    y: float
    half_width: float
    half_height: float
    cos: float
    sin: float
    oval: bool
    outline: list[Corner] = field(default_factory=list)  # Clockwise. With none, it is a box or an oval.
    cover: int = editable("cover", 0, default=0)
    is_wall: bool = False
    manned_by: int = NOBODY  # The side whose wall it is.
    removed: bool = editable("removed", default=False, result=True)
    # A box that holds all of it, which is quick to test.
    left: Annotated[float, Field(exclude=True)] = 0.0
    top: Annotated[float, Field(exclude=True)] = 0.0
    right: Annotated[float, Field(exclude=True)] = 0.0
    bottom: Annotated[float, Field(exclude=True)] = 0.0
    # Which of the battle's waypoints are its corners, and the latest search for a route that ran into it.
    first_waypoint: Annotated[int, Field(exclude=True)] = 0
    waypoints: Annotated[int, Field(exclude=True)] = 0
    searched: Annotated[int, Field(exclude=True)] = 0

    def __post_init__(self) -> None:
        xs, ys = zip(*self.corners(), *self.ring, strict=True)
        self.left, self.right = min(xs), max(xs)
        self.top, self.bottom = min(ys), max(ys)

    @property
    def ring(self) -> list[Spot]:
        return [(corner.x, corner.y) for corner in self.outline]

    def corners(self) -> list[Spot]:
        """Where a route may turn to get round it, clockwise."""
        if self.outline:
            return widened(self.ring, CLEARANCE)
        wide, high = self.half_width + CLEARANCE, self.half_height + CLEARANCE
        cut = math.sqrt(2) - 1
        half = [(1, cut), (cut, 1), (-cut, 1), (-1, cut)] if self.oval else [(1.0, 1.0), (-1.0, 1.0)]
        offsets = [(u * wide * way, v * high * way) for way in (1, -1) for u, v in half]
        return [(self.x + u * self.cos - v * self.sin, self.y + u * self.sin + v * self.cos) for u, v in offsets]


@dataclass
class Objective:
    """An event that a side wants, and can bring about by holding an area, or by lasting until a round."""

    event: int
    side: int
    area: int = NOBODY


@dataclass(eq=False)
class Waypoint:
    """A corner of an area, with scratch space for finding a route."""

    x: float
    y: float
    # The offsets to the corners on either side of it.
    before_x: float = 0.0
    before_y: float = 0.0
    after_x: float = 0.0
    after_y: float = 0.0
    cost: float = 0.0  # Of the best way here that has been surveyed, and the waypoint before it on that way.
    back: int = NOBODY
    hope: float = 0.0  # The same, for the best that has not.
    via: int = NOBODY
    left: float = 0.0  # As the crow flies.
    close: bool = False  # The route starts so near to its area that the first leg need not graze it.
    onward: int = NOBODY


@dataclass
class Search:
    """Scratch space for finding a route."""

    known: list[int] = field(default_factory=list)  # The first `count` are in use, and the first `reached` are settled.
    count: int = 0
    reached: int = 0
    short: float = 0.0
    number: int = 0


@dataclass
class Crossing:
    """How far along a line it enters an area, and leaves it."""

    area: int = NOBODY
    enter: float = 0.0
    leave: float = 0.0


@dataclass(kw_only=True, eq=False)
class Massive(Eventful, Switches):
    sides: list[Side]
    terrain: list[Area]
    width: int  # 0 if the field has no edges.
    height: int
    rating_table: dict[str, str]
    reach: int = editable("reach", 1)
    phase: Phase = Phase.COMMAND
    # Seats (see `turns.seat_of`) in initiative order; the first `queued` of them count.
    queue: list[int]
    queued: int = 0
    turn: int = 0  # The side that gives orders, the place in the queue, or the seat that checks morale.
    # The seat from which to look for the next unit to roll initiative or its dead. In a roll-off, a place in the queue.
    roller: int = 0
    # The action under way.
    begun: bool = False
    moved: bool = False  # By hand.
    from_x: float = 0.0
    from_y: float = 0.0
    aimed: int = NOBODY  # The enemy that it set out for. Another becomes its target by being in the way.
    target: int = NOBODY
    attacks: int = 0  # Still to be made, as bits.
    struck: bool = False  # The first of those has been rolled, and awaits the defence.
    offence: int = 0  # That roll's total.
    attack_die: int = 0
    power: int = NOBODY  # The one that is being aimed.
    winner: int = NOBODY
    # Worked out from the terrain, so never saved.
    waypoints: Annotated[list[Waypoint], Field(exclude=True)] = field(default_factory=list)
    # Worked out for the doctrine. The earliest deadline comes first.
    places: Annotated[list[Objective], Field(exclude=True)] = field(default_factory=list)
    deadlines: Annotated[list[Objective], Field(exclude=True)] = field(default_factory=list)
    # So that a battle pays nothing for what it does not have.
    has_walls: Annotated[bool, Field(exclude=True)] = False
    has_aims: Annotated[bool, Field(exclude=True)] = False
    has_cover: Annotated[bool, Field(exclude=True)] = False
    has_hidden: Annotated[bool, Field(exclude=True)] = False
    search: Annotated[Search, Field(exclude=True)] = field(default_factory=Search)
    # Scratch space: the first `crossed` are those of the line that was last surveyed.
    crossings: Annotated[list[Crossing], Field(exclude=True)] = field(default_factory=list)
    crossed: Annotated[int, Field(exclude=True)] = 0
    # Scratch space: a running number for each hit, and the latest in which each name of a circumstance counted.
    hits: Annotated[int, Field(exclude=True)] = 0
    counted_in: Annotated[list[int], Field(exclude=True)] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.survey()

    def survey(self) -> None:
        """Works out the fields that are not saved."""
        self._number_circumstances()
        self._find_waypoints()
        self._find_objectives()
        self.has_walls = any(area.is_wall for area in self.terrain)
        self.has_aims = self.has_walls or bool(self.places or self.deadlines)
        self.has_cover = bool(self.events) or any(area.cover for area in self.terrain)  # An event can add some.
        self.has_hidden = any(unit.hidden for unit in self.units)

    def _number_circumstances(self) -> None:
        numbers: dict[str, int] = {}
        for held in chain((unit.circumstances for unit in self.units), (area.grants for area in self.terrain)):
            for circumstance in held:
                circumstance.name_number = numbers.setdefault(circumstance.name.casefold(), len(numbers))
        self.counted_in = [0] * len(numbers)

    def _find_waypoints(self) -> None:
        self.waypoints = [Waypoint(0.0, 0.0) for _ in (START, FINISH, *(COMPASS if self.terrain else ()))]
        for area in self.terrain:
            area.first_waypoint = len(self.waypoints)
            ring = area.corners() if area.going != Going.NORMAL else []
            for at, (x, y) in enumerate(ring):
                before, after = ring[at - 1], ring[(at + 1) % len(ring)]
                if self.holds(x, y) and juts_out(before, (x, y), after):
                    self.waypoints.append(Waypoint(x, y, before[0] - x, before[1] - y, after[0] - x, after[1] - y))
            area.waypoints = len(self.waypoints) - area.first_waypoint
        self.search = Search([0] * len(self.waypoints), number=self.search.number)
        self.crossings = [Crossing() for _ in self.terrain]

    def _find_objectives(self) -> None:
        """Of the events that win nothing, only one that removes an obstacle is taken to be wanted: it opens a way."""
        obstacles = {area.key for area in self.terrain if area.going != Going.NORMAL and not area.removed}
        self.places = []
        self.deadlines = []
        for index, event in enumerate(self.events):
            tests = {condition.test: condition for condition in event.conditions}
            opens = any(effect.cell.key in obstacles and effect.cell.field == "removed" for effect in event.effects)
            if (held := tests.get(Test.HOLDS)) and (event.win == held.side or (event.win == UNDECIDED and opens)):
                self.places.append(Objective(index, held.side, held.area))
            elif set(tests) == {Test.ROUND} and not event.falls and event.win in (0, 1):
                self.deadlines.append(Objective(index, event.win))
        self.deadlines.sort(key=lambda deadline: self.events[deadline.event].conditions[0].value)

    def holds(self, x: float, y: float) -> bool:
        return not self.width or (0 <= x <= self.width and 0 <= y <= self.height)

    @property
    def units(self) -> list[Unit]:
        return [unit for side in self.sides for unit in side.units]
