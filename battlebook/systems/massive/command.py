"""What the commander may try in a Massive Battle, what it values, and what it cannot see."""

from battlebook.engine.command import Choice, Command, Offers, offer, yes_or_no
from battlebook.engine.state import words
from battlebook.engine.verbs import rule
from battlebook.systems.massive import combat, doctrine, moves, powers, turns
from battlebook.systems.massive.combat import MELEE, RANGED
from battlebook.systems.massive.movement import allowance, enemies, gap, nearest
from battlebook.systems.massive.moves import Way
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import NOBODY, Massive, Order, Phase, Side, Status, Unit
from battlebook.systems.massive.terrain import FAR, SLACK

AN_ARMY = 800  # What a side's ratings are worth, all together.
A_ROUND = 4  # The price of time, so that an army that is sure to win gets on with it.
MOST_TARGETS = 6
WAYS = {
    Way.USUAL: "advance as usual",
    Way.CLOSE: "close right in",
    Way.WARY: "stop outside the enemy's charge",
    Way.BACK: "fall back",
    Way.GROUND: "make for cover or high ground",
    Way.LEFT: "work round to the left",
    Way.RIGHT: "work round to the right",
}


@rule
def orders(battle: Massive, unit: Unit, offers: Offers) -> None:
    _, feet = nearest(enemies(battle, unit), unit.x, unit.y)
    offer(offers, Order.HOLD.value)
    offer(offers, Order.RALLY.value)
    if unit.has_melee and unit.range > 0 and feet <= 2 * (unit.speed + battle.reach):
        offer(offers, Order.ATTACK.value)
    if unit.speed > 0 or unit.has_melee:
        offer(offers, Order.CHARGE.value)
    if unit.speed > 0:
        offer(offers, Order.MARCH.value)
        offer(offers, Order.RETREAT.value)


@rule
def targets(battle: Massive, unit: Unit, offers: Offers) -> None:
    """The nearest few enemies that it could attack or go towards, and nobody, which spares a point of rating."""
    foes = enemies(battle, unit)
    mobile = allowance(unit) > 0 and not battle.moved
    passed = (-1.0, NOBODY)
    for _ in range(MOST_TARGETS):
        nearest_left = (FAR, NOBODY)
        for index, foe in enumerate(foes):
            if is_seen(foe) and passed < (gap(unit, foe), index) < nearest_left:
                nearest_left = (gap(unit, foe), index)
        feet, index = passed = nearest_left
        if index != NOBODY and (mobile or combat.open_attacks(battle, unit, foes[index], feet)):
            offer(offers, index)
    if mobile or offers.count > 1 or combat.in_range(battle, unit, nearest(foes, unit.x, unit.y)[1]):
        offer(offers, NOBODY)


@rule
def ways(battle: Massive, unit: Unit, offers: Offers) -> None:
    feet = gap(unit, enemies(battle, unit)[battle.aimed])
    offer(offers, Way.USUAL.value)
    offer(offers, Way.BACK.value)
    if feet > battle.reach + SLACK:
        offer(offers, Way.WARY.value)
        offer(offers, Way.LEFT.value)
        offer(offers, Way.RIGHT.value)
        if unit.order == Order.MARCH or doctrine.is_archer(unit):
            offer(offers, Way.CLOSE.value)
    if moves.good_ground(battle, unit) != NOBODY:
        offer(offers, Way.GROUND.value)


@rule
def weapons(battle: Massive, unit: Unit, offers: Offers) -> None:
    offer(offers, MELEE)
    offer(offers, RANGED)


@rule
def usable_powers(battle: Massive, unit: Unit, offers: Offers) -> None:
    offer(offers, NOBODY)
    for index, power in enumerate(unit.powers):
        if powers.is_usable(battle, unit, power):
            offer(offers, index)


@rule
def power_targets(battle: Massive, unit: Unit, offers: Offers) -> None:
    power = unit.powers[battle.power]
    for index, other in enumerate(powers.meant_for(battle, unit, power)):
        if powers.reaches(battle, unit, power, other):
            offer(offers, index)


@rule
def _left_of(side: Side) -> int:
    """How much of an army is left. A unit that has left the field in good order counts for half."""
    left = whole = 0
    for unit in side.units:
        if unit.status != Status.AWAITED and unit.status != Status.CALLED_OFF:
            whole += 2 * unit.fresh_rating
            if unit.status == Status.LEFT:
                left += unit.fresh_rating
            elif unit.status != Status.ROUTED:
                left += unit.fresh_rating + combat.strength(unit)
    return AN_ARMY * left // max(1, whole)


@rule
def worth(battle: Massive, side: int) -> int:
    return _left_of(battle.sides[side]) - _left_of(battle.sides[1 - side]) - A_ROUND * battle.round


@rule
def blindfold(battle: Massive, side: int) -> None:
    """Hidden enemies are taken away, and each order that is still sealed becomes the doctrine's."""
    for unit in battle.sides[1 - side].units:
        if unit.hidden:
            unit.status = Status.CALLED_OFF
    if battle.phase == Phase.COMMAND:
        for unit in battle.sides[1 - side].units:
            _guess_order(battle, unit)
    elif battle.phase == Phase.ACTION:
        for place in range(battle.turn + 1, battle.queued):
            unit = turns.unit_at(battle, battle.queue[place])
            if unit.side != side:
                _guess_order(battle, unit)


@rule
def _guess_order(battle: Massive, unit: Unit) -> None:
    unit.ordered = 0
    if unit.status != Status.ON_THE_FIELD:
        unit.order = Order.NONE
    elif battle.phase == Phase.ACTION and unit.expected != Order.NONE:
        unit.order = unit.expected  # It was sealed before anyone had moved.
    else:
        unit.order = doctrine.order(battle, unit)


def _order(battle: Massive, unit: Unit, order: int) -> str:
    return f"{unit.name}: {words(Order(order)).title()}"


def _target(battle: Massive, unit: Unit, target: int) -> str:
    return f"{unit.name}: {'attack nobody' if target == NOBODY else f'go for {enemies(battle, unit)[target].name}'}"


def _way(battle: Massive, unit: Unit, way: int) -> str:
    return f"{unit.name}: {WAYS[Way(way)]}"


def _weapon(battle: Massive, unit: Unit, kind: int) -> str:
    return f"{unit.name}: {'fight hand to hand' if kind == MELEE else 'shoot at close quarters'}"


def _power(battle: Massive, unit: Unit, power: int) -> str:
    return f"{unit.name}: {'keep the powers' if power == NOBODY else f'use {unit.powers[power].name}'}"


def _power_target(battle: Massive, unit: Unit, _: int) -> str:
    return f"{unit.name}: aim a power at another unit than the usual one"


def _leave(battle: Massive, unit: Unit, leaves: int) -> str:
    return f"{unit.name}: {'leave the field' if leaves else 'stay on the field'} after a Retreat"


COMMAND = Command(
    choices={
        "order": Choice(orders, _order),
        "target": Choice(targets, _target),
        "move": Choice(ways, _way),
        "weapon": Choice(weapons, _weapon),
        "power": Choice(usable_powers, _power),
        "power_target": Choice(power_targets, _power_target),
        "leave": Choice(yes_or_no, _leave),
    },
    worth=worth,
    blindfold=blindfold,
)
