"""Massive Battle. This one source runs at the table and, compiled, for odds."""

from battlebook.engine.chances import at_least
from battlebook.engine.state import MAX_STAT
from battlebook.engine.verbs import D10, D20, check, choose, note, rule
from battlebook.systems.massive import combat, doctrine, movement, turns
from battlebook.systems.massive.combat import BOTH, HIT, MELEE, RANGED, TELLING
from battlebook.systems.massive.movement import enemies, gap
from battlebook.systems.massive.scenario import MAX_MORALE
from battlebook.systems.massive.state import NOBODY, Massive, Order, Phase, Status, Unit
from battlebook.systems.massive.terrain import SLACK, distance

RALLY, INSPIRE = 15, 10
# The highest morale totals that rout a unit, shake it and weaken it.
ROUTS, SHAKES, WEAKENS = 5, 10, 15


@rule
def step(battle: Massive) -> None:
    match battle.phase:
        case Phase.ACTION:
            act(battle, turns.acting(battle))
        case Phase.MORALE:
            check_morale(battle, turns.unit_at(battle, battle.turn))
            turns.next_check(battle, battle.turn)
        case Phase.COMMAND:
            give_orders(battle)
        case Phase.INITIATIVE:
            roll_initiative(battle)
        case Phase.DEAD:
            count_the_dead(battle)


# Command and initiative


@rule
def give_orders(battle: Massive) -> None:
    side = battle.sides[battle.turn]
    for unit in side.units:
        if unit.status == Status.ON_THE_FIELD:
            unit.order = choose(battle, "order", unit, doctrine.order(battle, unit))
    note(battle, "sealed", side)
    battle.turn += 1
    if battle.turn == 2:
        battle.phase = Phase.INITIATIVE


@rule
def roll_initiative(battle: Massive) -> None:
    queued = 0
    for side in battle.sides:
        for index, unit in enumerate(side.units):
            if unit.status == Status.ON_THE_FIELD:
                unit.initiative = check(battle, "initiative", unit, D20, ("Leader Rating", unit.leader))
                note(battle, "readied", unit)
                unit.rank = unit.initiative * 4 * MAX_STAT + unit.leader
                battle.queue[queued] = 2 * index + side.side
                queued += 1
    battle.queued = queued
    turns.sort_queue(battle, 0, queued)
    for place in range(queued):
        while turns.unit_at(battle, battle.queue[place]).tied:
            roll_off(battle, place)
    note(battle, "lined_up", battle)
    turns.next_action(battle, 0)


@rule
def roll_off(battle: Massive, first: int) -> None:
    end, tied = first, True
    while tied:
        unit = turns.unit_at(battle, battle.queue[end])
        unit.rank = check(battle, "roll_off", unit, D20)
        note(battle, "rolled_off", unit)
        end, tied = end + 1, unit.tied
    turns.sort_queue(battle, first, end)


# Actions


@rule
def act(battle: Massive, unit: Unit) -> None:
    """A unit's first step carries out all of its order but the attacks. Each attack is a step of its own."""
    if battle.begun:
        kind, defender = combat.first_of(battle.attacks), enemies(battle, unit)[battle.target]
        attack(battle, unit, defender, kind)
        battle.attacks -= kind
        if unit.status != Status.ON_THE_FIELD or defender.status != Status.ON_THE_FIELD:
            battle.attacks = 0
            if not turns.contested(battle):
                battle.queued = battle.turn + 1
    else:
        battle.begun, battle.attacks = True, 0
        if unit.order == Order.RALLY:
            rally(battle, unit)
        elif unit.order == Order.RETREAT:
            retreat(battle, unit)
        elif unit.order != Order.NONE:
            engage(battle, unit)
    if not battle.attacks and battle.phase == Phase.ACTION:
        turns.next_action(battle, battle.turn + 1)


@rule
def engage(battle: Massive, unit: Unit) -> None:
    """Charge, Attack, Hold or March."""
    foes, marching = enemies(battle, unit), unit.order == Order.MARCH
    target = NOBODY if marching and battle.moved else choose(battle, "target", unit, doctrine.target(battle, unit))
    if target != NOBODY:
        feet, short = gap(unit, foes[target]), doctrine.stand_off(battle, unit)
        if feet > short + SLACK and movement.allowance(unit) and not battle.moved:
            foe = foes[target]
            unit.x, unit.y = movement.advance(battle, unit, foe.x, foe.y, short, doctrine.held_back(unit))
            feet = gap(unit, foe)
            if feet > short + SLACK:
                met, room = movement.nearest(foes, unit.x, unit.y)
                if room <= battle.reach + SLACK:
                    target, feet = met, room
        battle.attacks = 0 if marching else combat.in_range(battle, unit, feet)
        if battle.attacks == BOTH and unit.order != Order.ATTACK:
            battle.attacks = choose(battle, "weapon", unit, doctrine.weapon(unit, BOTH))
    battle.target = target
    note(battle, "engaged", unit)


@rule
def attack(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> None:
    """An opposed roll of ratings, which costs the attacker a point whatever comes of it."""
    dice = combat.attack_dice(attacker, defender, kind)
    melee, ranged = attacker.melee * (kind == MELEE), attacker.ranged * (kind == RANGED)
    offence = check(battle, "attack", attacker, dice, ("Melee Rating", melee), ("Ranged Rating", ranged))
    margin, lost = offence - defend(battle, defender, kind), 0
    if margin >= combat.least_margin(battle):
        lost = HIT + margin // TELLING + combat.advantages(battle, attacker, defender, kind)
        lose_rating(battle, defender, lost)
        defender.worn = True
    if margin >= TELLING:
        shift_morale(defender, -1)
    lose_rating(battle, attacker, 1)
    attacker.worn = attacker.worn or battle.attacking_tests_morale
    note(battle, "attacked", attacker, defender, kind, margin, lost)


@rule
def defend(battle: Massive, unit: Unit, kind: int) -> int:
    kind = combat.defends_with(battle, unit, kind)
    melee, ranged = unit.melee * (kind == MELEE), unit.ranged * (kind == RANGED)
    return check(battle, "defence", unit, D20, ("Melee Rating", melee), ("Ranged Rating", ranged))


@rule
def lose_rating(battle: Massive, unit: Unit, points: int) -> None:
    unit.melee, unit.ranged = max(0, unit.melee - points), max(0, unit.ranged - points)
    if battle.rout_at_zero and combat.strength(unit) == 0:
        rout(unit)


@rule
def shift_morale(unit: Unit, points: int) -> None:
    unit.morale = max(-MAX_MORALE, min(MAX_MORALE, unit.morale + points))


@rule
def rout(unit: Unit) -> None:
    unit.status, unit.routed = Status.ROUTED, True


@rule
def rally(battle: Massive, unit: Unit) -> None:
    morale = 0 if battle.inspire else unit.morale
    total = check(battle, "rally", unit, D20, ("Leader Rating", unit.leader), ("Morale", morale))
    gain = 2 if battle.inspire and total - unit.leader == D20.sides else int(total >= rally_target(battle))
    shift_morale(unit, gain)
    note(battle, "rallied", unit, gain)


@rule
def rally_target(battle: Massive) -> int:
    return INSPIRE if battle.inspire else RALLY


@rule
def retreat(battle: Massive, unit: Unit) -> None:
    if not battle.moved:
        unit.x, unit.y = movement.flee(battle, unit)
    clear = movement.is_clear(battle, unit, unit.x, unit.y)
    if clear and choose(battle, "leave", unit, True):
        unit.status = Status.LEFT
    note(battle, "retreated", unit, distance(battle.from_x, battle.from_y, unit.x, unit.y), clear)
    if not turns.contested(battle):
        turns.finish(battle)


# Morale, and the dead


@rule
def check_morale(battle: Massive, unit: Unit) -> None:
    total = check(battle, "morale", unit, D20, ("Leader Rating", unit.leader), ("Morale", unit.morale))
    unit.checked = battle.round
    if total <= ROUTS:
        rout(unit)
    elif total <= WEAKENS:
        lose_rating(battle, unit, 1)
        shift_morale(unit, -int(total <= SHAKES))
    note(battle, "morale_checked", unit, total)


def rout_chance(battle: Massive, unit: Unit) -> float:
    """On one morale check, as the unit stands."""
    highest = WEAKENS if battle.rout_at_zero and combat.strength(unit) <= 1 else ROUTS
    return 1 - at_least(D20, highest + 1 - unit.leader - unit.morale)


@rule
def count_the_dead(battle: Massive) -> None:
    for side in battle.sides:
        for unit in side.units:
            if unit.status != Status.ON_THE_FIELD or battle.victors_take_losses:
                dice, base = D10, 5
                if unit.status == Status.ROUTED:
                    dice, base = (D10, 20) if battle.bloody_routs else (D20, 10)
                percent = check(battle, "deaths", unit, dice, ("", base))
                unit.dead = unit.size * percent // 100
                note(battle, "buried", unit, percent)
    battle.outcome = battle.winner
    note(battle, "ended", battle)
