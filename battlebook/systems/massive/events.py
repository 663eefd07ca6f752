"""What events mean in a Massive Battle."""

from battlebook.engine.events.rules import EventRules, Marks, round_end
from battlebook.engine.verbs import rule
from battlebook.systems.massive import combat, turns
from battlebook.systems.massive.objectives import is_seen_in
from battlebook.systems.massive.state import Area, Circumstance, Massive, Power, Status, Unit
from battlebook.systems.massive.terrain import inside


@rule
def lost(battle: Massive, side: int) -> tuple[int, int]:
    gone = whole = 0
    for unit in battle.sides[side].units:
        if unit.status != Status.AWAITED and unit.status != Status.CALLED_OFF:
            whole += unit.size
        if unit.status == Status.ROUTED or unit.status == Status.LEFT:
            gone += unit.size
    return gone, whole


def seen_lost(battle: Massive, side: int) -> tuple[int, int]:
    known = [unit for unit in battle.sides[side].units if unit.is_known]
    gone = [unit for unit in known if unit.status in (Status.ROUTED, Status.LEFT)]
    return sum(unit.size for unit in gone), sum(unit.size for unit in known)


@rule
def holds(battle: Massive, area: int, side: int) -> bool:
    present = False
    for army in battle.sides:
        for unit in army.units:
            if unit.status == Status.ON_THE_FIELD and inside(battle.terrain[area], unit.x, unit.y):
                if unit.side != side:
                    return False
                present = True
    return present


@rule
def seen_holds(battle: Massive, area: int, side: int) -> bool:
    ground = battle.terrain[area]
    return is_seen_in(ground, battle.sides[side].units) and not is_seen_in(ground, battle.sides[1 - side].units)


@rule
def follow(battle: Massive) -> None:
    """No event gives a unit an attack that it lacks. One that takes the last of its rating routs it."""
    for side in battle.sides:
        for unit in side.units:
            if not unit.has_melee:
                unit.melee = 0
            if not unit.range:
                unit.ranged = 0
            spent = battle.rout_at_zero and unit.fresh_rating > 0 and combat.strength(unit) == 0
            if unit.removing and unit.status == Status.AWAITED:
                unit.status = Status.CALLED_OFF
            elif unit.removing and unit.status == Status.ON_THE_FIELD:
                unit.status = Status.REMOVED
            elif spent and unit.status == Status.ON_THE_FIELD:
                combat.rout(unit)
            unit.removing = False


EVENTS = EventRules(
    lost=lost,
    follow=follow,
    end=turns.end_fighting,
    holds=holds,
    seen_holds=seen_holds,
    marks={
        Unit: Marks(fallen=("routed", True), removed=("removing", True), awaited=("status", Status.AWAITED)),
        Area: Marks(removed=("removed", True)),
        Circumstance: Marks(removed=("retired", True)),
        Power: Marks(removed=("uses", 0)),
    },
    areas=lambda battle: battle.terrain,
    fixed=frozenset({"size", "fresh_rating", "fresh_morale", "round"}),
    seen_lost=seen_lost,
    is_seen=lambda unit: not unit.hidden,
)
play_event = round_end(EVENTS)
