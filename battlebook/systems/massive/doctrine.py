"""What a unit does when nobody says otherwise: the suggestion at the table, and the tactics of the odds.

It never looks at an enemy's order, which is sealed.
"""

from battlebook.engine.state import words
from battlebook.engine.system import Chosen
from battlebook.engine.verbs import rule
from battlebook.systems.massive.combat import BOTH, MELEE, RANGED, defends_with, in_range, rating, strength
from battlebook.systems.massive.movement import enemies, gap, nearest, route
from battlebook.systems.massive.state import Massive, Order, Status, Unit
from battlebook.systems.massive.terrain import FAR, SLACK

STEADY = 5  # With Leader Rating + Morale this high, a unit cannot rout.
WAVERING = -2  # With it this low, a unit routs on more than one check in three.
OUTMATCHED = 5
THROWN = 120  # A javelin's range. Those who carry nothing better would rather close in.
SPENT = 1 << 40  # Puts enemies with no rating left behind all the others.


@rule
def is_archer(unit: Unit) -> bool:
    if not unit.has_melee:
        return unit.range > 0
    return unit.ranged > unit.melee or (0 < unit.ranged == unit.melee and unit.range > THROWN)


@rule
def is_broken(unit: Unit, foe: Unit) -> bool:
    shattered = 4 * strength(unit) <= unit.fresh_rating
    wavering = unit.morale < unit.fresh_morale and unit.leader + unit.morale <= WAVERING
    return (shattered or wavering) and strength(foe) >= strength(unit) + OUTMATCHED


@rule
def stand_off(battle: Massive, unit: Unit) -> float:
    """How near to its target it goes."""
    keeps_back = unit.standing == Order.NONE and is_archer(unit)
    return float(max(unit.range, battle.reach) if keeps_back else battle.reach)


@rule
def held_back(unit: Unit) -> float:
    """How much of the way it leaves for a charge, since marching into contact gives the enemy the first blow."""
    return unit.speed / 2 if unit.order == Order.MARCH and unit.standing == Order.NONE and not is_archer(unit) else 0.0


@rule
def order(battle: Massive, unit: Unit) -> Order:
    if unit.standing != Order.NONE:
        return unit.standing
    index, feet = nearest(enemies(battle, unit), unit.x, unit.y)
    foe = enemies(battle, unit)[index]
    if unit.speed > 0 and (is_broken(unit, foe) or not (unit.has_melee or unit.range)):
        return Order.RETREAT
    attacks = in_range(battle, unit, feet)
    if attacks == BOTH and unit.melee >= foe.melee and unit.ranged > rating(foe, defends_with(battle, foe, RANGED)):
        return Order.ATTACK
    if attacks & RANGED and is_archer(unit):
        return Order.HOLD
    if attacks & MELEE:
        return Order.CHARGE
    short = stand_off(battle, unit)
    # An enemy that fights hand to hand can be expected to come part of the way.
    within = unit.speed + (0 if is_archer(foe) else foe.speed) + SLACK
    way = feet - short if feet - short > within else route(battle, unit, foe.x, foe.y, short)
    if unit.speed > 0 and way <= unit.speed + SLACK:
        return Order.CHARGE
    if attacks:
        return Order.CHARGE if unit.speed > 0 and way < FAR else Order.HOLD
    if unit.speed == 0 or (unit.morale < unit.fresh_morale and WAVERING <= unit.leader + unit.morale < STEADY):
        return Order.RALLY
    return Order.CHARGE if way <= within else Order.MARCH


@rule
def target(battle: Massive, unit: Unit) -> int:
    """The enemy that is easiest to hit from where the unit stands; failing that, the nearest."""
    foes = enemies(battle, unit)
    found, feet = nearest(foes, unit.x, unit.y)
    if unit.standing != Order.NONE or unit.order == Order.MARCH:
        return found
    kind = weapon(unit, in_range(battle, unit, feet))
    if not kind or (kind == RANGED and unit.order == Order.CHARGE and not battle.moved and not is_archer(unit)):
        return found
    best, best_feet = 2 * SPENT, FAR
    for index, foe in enumerate(foes):
        if foe.status == Status.ON_THE_FIELD:
            defence = rating(foe, defends_with(battle, foe, kind)) if strength(foe) else SPENT
            if defence <= best:
                feet = gap(unit, foe)
                if in_range(battle, unit, feet) & kind and (defence < best or feet < best_feet - SLACK):
                    found, best, best_feet = index, defence, feet
    return found


@rule
def weapon(unit: Unit, attacks: int) -> int:
    """Of the attacks in range, the one that its order favours."""
    if attacks != BOTH:
        return attacks
    return RANGED if unit.order == Order.HOLD else MELEE


def tactics(battle: Massive, chosen: Chosen) -> list[str]:
    fielded = [unit for unit in battle.units if unit.status == Status.ON_THE_FIELD]
    lines = []
    for side in battle.sides:
        fixed = [f"{unit.name} {words(unit.standing)}" for unit in fielded if unit.side == side.side and unit.standing]
        if fixed:
            named = ", ".join(fixed[:12]) + (f" and {len(fixed) - 12:,} more" if len(fixed) > 12 else "")
            lines.append(f"{side.name}: standing orders, against the nearest enemy: {named}.")
    if any(not unit.standing for unit in fielded):
        lines += [
            "Archers come within range, then hold and shoot. Others close in by the quickest route, and charge.",
            "A unit attacks the enemy in range that is easiest to hit.",
            "A unit that has lost Morale rallies when it has nobody to attack; one that is broken withdraws.",
        ]
    return [*lines, "Orders that are already sealed are carried out."]
