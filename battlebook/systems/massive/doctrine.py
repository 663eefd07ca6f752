"""What a unit does when nobody says otherwise: the suggestion at the table, and the tactics of the odds.

It never looks at an enemy's order, which is sealed, or at a hidden unit.
"""

from battlebook.engine.state import words
from battlebook.engine.system import Chosen
from battlebook.engine.verbs import rule
from battlebook.systems.massive import objectives, powers
from battlebook.systems.massive.combat import (
    BOTH,
    MELEE,
    RANGED,
    defence,
    defends_with,
    in_range,
    open_attacks,
    rating,
    strength,
)
from battlebook.systems.massive.movement import can_run_at, enemies, gap, is_cut_off, is_within, nearest
from battlebook.systems.massive.moves import Way
from battlebook.systems.massive.objectives import Stance
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import NOBODY, Massive, Order, Power, Status, Unit
from battlebook.systems.massive.terrain import FAR, SLACK
from battlebook.systems.massive.walls import walled_off

STEADY = 5  # With Leader Rating + Morale this high, a unit cannot rout.
WAVERING = -2  # With it this low, a unit routs on more than one check in three.
OUTMATCHED = 5
LOST = 1.5  # The day is lost when the enemy's ratings come to this many times a side's own.
HOPELESS = 10  # A unit with an objective spends no rating on a shot at a defence this much higher.
MOST_NAMED = 12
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
def might(units: list[Unit]) -> int:
    total = 0
    for unit in units:
        if is_seen(unit):
            total += strength(unit)
    return total


@rule
def gives_up(battle: Massive, unit: Unit, foe: Unit) -> bool:
    """Even a broken unit tires those who attack it, so it stays while its side has a chance."""
    return is_broken(unit, foe) and might(enemies(battle, unit)) >= LOST * might(battle.sides[unit.side].units)


@rule
def is_free(battle: Massive, unit: Unit, foe: Unit) -> bool:
    """Whether it has a Charge to use as it likes, with no standing order, post or wall to keep to."""
    if unit.order != Order.CHARGE or unit.standing != Order.NONE or battle.moved or len(battle.places) > 0:
        return False
    return objectives.stance(battle, unit, foe) == Stance.FIGHT


@rule
def manner(battle: Massive, unit: Unit, foe: Unit) -> Way:
    """Archers who are already in range use a Charge to open the distance."""
    if is_archer(unit) and is_free(battle, unit, foe) and gap(unit, foe) < unit.range - SLACK:
        return Way.BACK
    return Way.USUAL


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
def quarry(battle: Massive, unit: Unit) -> tuple[int, float]:
    """The nearest enemy, and how far it is; but one within a move comes before one across a wall."""
    foes = enemies(battle, unit)
    found, feet = nearest(foes, unit.x, unit.y)
    within = unit.speed + battle.reach + SLACK
    if battle.has_walls and unit.standing == Order.NONE and feet < within and walled_off(battle, unit, foes[found]):
        for index, foe in enumerate(foes):
            if is_seen(foe) and gap(unit, foe) < within and not walled_off(battle, unit, foe):
                found = index
                feet = within = gap(unit, foe)
    return found, feet


@rule
def wants_to_rally(unit: Unit) -> bool:
    return unit.morale < unit.fresh_morale and WAVERING <= unit.leader + unit.morale < STEADY


@rule
def order(battle: Massive, unit: Unit) -> Order:
    if unit.standing != Order.NONE:
        return unit.standing
    index, feet = quarry(battle, unit)
    if index == NOBODY:
        return Order.MARCH if objectives.destination(battle, unit) != NOBODY else Order.HOLD
    foe = enemies(battle, unit)[index]
    stance = objectives.stance(battle, unit, foe)
    if unit.speed > 0 and stance != Stance.STAY and (gives_up(battle, unit, foe) or not (unit.has_melee or unit.range)):
        return Order.RETREAT
    walled = walled_off(battle, unit, foe)
    attacks = in_range(battle, unit, feet) & (RANGED if walled else BOTH)
    holds_fire = stance != Stance.FIGHT and attacks == RANGED and not has_a_fair_shot(battle, unit)
    if attacks == BOTH and unit.melee >= foe.melee and unit.ranged > rating(foe, defends_with(battle, foe, RANGED)):
        return Order.ATTACK
    if attacks & RANGED and is_archer(unit) and not holds_fire:
        return Order.HOLD
    if attacks & MELEE:
        return Order.CHARGE
    short = stand_off(battle, unit)
    # The enemy may come part of the way, and a March could not strike it.
    within = unit.speed + foe.speed + SLACK
    way = feet - short
    if stance != Stance.FIGHT and (stance == Stance.STAY or is_archer(unit) or walled):
        way = FAR
    elif way <= within and (stance != Stance.FIGHT or walled or is_cut_off(battle, unit, foe, short)):
        way = route(battle, unit, foe.x, foe.y, short, FAR if attacks else within)
    if unit.speed > 0 and way <= unit.speed + SLACK:
        return Order.CHARGE
    if stance == Stance.GO and unit.speed > 0:
        return Order.MARCH
    if stance != Stance.FIGHT:
        return Order.RALLY if holds_fire or (wants_to_rally(unit) and not attacks) else Order.HOLD
    if attacks:
        return Order.CHARGE if unit.speed > 0 and way < FAR else Order.HOLD
    if unit.speed > 0 and way <= within:
        return Order.CHARGE
    return Order.RALLY if unit.speed == 0 or wants_to_rally(unit) else Order.MARCH


@rule
def has_a_fair_shot(battle: Massive, unit: Unit) -> bool:
    for foe in enemies(battle, unit):
        reached = is_seen(foe) and is_within(unit, foe, float(unit.range))
        if reached and defence(battle, unit, foe, RANGED) < unit.ranged + HOPELESS:
            return True
    return False


@rule
def target(battle: Massive, unit: Unit) -> int:
    """The enemy that is easiest to hit, of those in range or that it can run at; failing that, the nearest.

    A March with no target makes for the unit's post.
    """
    foes = enemies(battle, unit)
    found, feet = quarry(battle, unit)
    if unit.standing != Order.NONE or found == NOBODY:
        return found
    if unit.order == Order.MARCH:
        return found if objectives.destination(battle, unit) == NOBODY else NOBODY
    runs = not is_archer(unit) and is_free(battle, unit, foes[found])
    kind = MELEE if runs else weapon(unit, open_attacks(battle, unit, foes[found], feet))
    if not kind or (kind == RANGED and unit.order == Order.CHARGE and not battle.moved and not is_archer(unit)):
        return found
    best = 2 * SPENT
    best_feet = FAR
    reach = float(battle.reach if kind == MELEE else unit.range) + (unit.speed if runs else 0)
    for index, foe in enumerate(foes):
        if is_within(unit, foe, reach) and is_seen(foe) and (kind == RANGED or not walled_off(battle, unit, foe)):
            needed = defence(battle, unit, foe, kind) if strength(foe) else SPENT
            if needed <= best and (not runs or can_run_at(battle, unit, foe)):
                feet = gap(unit, foe)
                if needed < best or feet < best_feet - SLACK:
                    found = index
                    best = needed
                    best_feet = feet
    return found


@rule
def leaves(battle: Massive, unit: Unit) -> bool:
    """A side that wins by lasting keeps everyone on the field."""
    return unit.standing != Order.NONE or objectives.time_favours(battle, unit.side) != unit.side


@rule
def worth(power: Power, other: Unit) -> int:
    """Harm is best done to the strong, and help given to those who have lost most of what it gives."""
    if powers.harms(power):
        return 1 + strength(other)
    return other.fresh_rating - strength(other) if power.rating > 0 else other.fresh_morale - other.morale


@rule
def power_target(battle: Massive, unit: Unit, power: Power) -> int:
    found = NOBODY
    others = powers.meant_for(battle, unit, power)
    for index, other in enumerate(others):
        better = found == NOBODY or worth(power, other) > worth(power, others[found])
        if better and powers.reaches(battle, unit, power, other):
            found = index
    return found


@rule
def power(battle: Massive, unit: Unit) -> int:
    """The first that is worth using."""
    for index, prepared in enumerate(unit.powers):
        aimed = power_target(battle, unit, prepared) if prepared.uses > 0 else NOBODY
        if aimed != NOBODY and worth(prepared, powers.meant_for(battle, unit, prepared)[aimed]) > 0:
            return index
    return NOBODY


@rule
def weapon(unit: Unit, attacks: int) -> int:
    """Of the attacks in range, the one that its order favours."""
    if attacks != BOTH:
        return attacks
    return RANGED if unit.order == Order.HOLD else MELEE


def tactics(battle: Massive, chosen: Chosen) -> list[str]:
    fielded = [unit for unit in battle.units if unit.status in (Status.ON_THE_FIELD, Status.AWAITED)]
    lines = []
    for side in battle.sides:
        fixed = [f"{unit.name} {words(unit.standing)}" for unit in fielded if unit.side == side.side and unit.standing]
        if fixed:
            more = f" and {len(fixed) - MOST_NAMED:,} more" if len(fixed) > MOST_NAMED else ""
            named = ", ".join(fixed[:MOST_NAMED]) + more
            lines.append(f"{side.name}: standing orders, against the nearest enemy: {named}.")
    if any(not unit.standing for unit in fielded):
        lines += [
            "Archers come within range, then hold and shoot. Others close in by the quickest route, and charge.",
            "A unit attacks the enemy that is easiest to hit, of those in range or within its charge.",
            "A unit that has lost Morale rallies when it has nobody to attack; a broken one leaves a lost battle.",
            *_aims(battle),
        ]
    if any(prepared.uses for unit in fielded for prepared in unit.powers):
        lines.append("A power is used as soon as it can be: on the strongest enemy, or the friend who has lost most.")
    return [*lines, "Orders that are already sealed are carried out."]


def _aims(battle: Massive) -> list[str]:
    lines = []
    for side in battle.sides:
        places = [place for place in battle.places if objectives.matters(battle, place, side.side)]
        if wanted := [battle.terrain[place.area].name for place in places if place.side == side.side]:
            lines.append(f"{side.name}: makes for {', then '.join(wanted)}.")
        decisive = [place for place in places if battle.events[place.event].win == 1 - side.side]
        if guarded := [battle.terrain[place.area].name for place in decisive]:
            lines.append(f"{side.name}: guards {', '.join(guarded)}.")
        favoured = objectives.time_favours(battle, side.side)
        walls = [area for area in battle.terrain if area.manned_by == side.side and not area.removed]
        if favoured == side.side:
            lines.append(f"{side.name}: plays for time, and lets the enemy come.")
        elif walls and favoured == NOBODY and not wanted:
            lines.append(f"{side.name}: stays behind its walls.")
    return lines
