"""Massive Battle. This one source runs at the table and, compiled, for odds."""

from typing import NamedTuple

from battlebook.engine.chances import at_least
from battlebook.engine.events.rules import bring_arrivals
from battlebook.engine.verbs import D10, D20, check, choose, note, rule, ruled
from battlebook.systems.massive import combat, doctrine, events, movement, moves, objectives, powers, sight, turns
from battlebook.systems.massive.combat import BOTH, HIT, TELLING, lose_rating, rout, shift_morale
from battlebook.systems.massive.movement import enemies, gap
from battlebook.systems.massive.moves import Way
from battlebook.systems.massive.state import NOBODY, Massive, Order, Phase, Status, Unit
from battlebook.systems.massive.terrain import SLACK, distance, to_the_edge
from battlebook.systems.massive.walls import walled_off

RALLY, INSPIRE = 15, 10
# The highest morale totals that rout a unit, shake it and weaken it.
ROUTS, SHAKES, WEAKENS = 5, 10, 15


class Hit(NamedTuple):
    """The case for a house rule on what a hit costs."""

    battle: Massive
    attacker: Unit
    defender: Unit
    die: int  # The attacker's.
    margin: int
    melee: bool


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
        case Phase.ROLL_OFF:
            roll_off(battle)
        case Phase.DEAD:
            count_the_dead(battle)
        case Phase.EVENTS:
            end_round(battle)
    sight.look_around(battle)


# Command and initiative


@rule
def give_orders(battle: Massive) -> None:
    side = battle.sides[battle.turn]
    for unit in side.units:
        if unit.status == Status.ON_THE_FIELD:
            unit.expected = doctrine.order(battle, unit)
            suggested = unit.order if unit.ordered == battle.round else unit.expected
            unit.order = choose(battle, "order", unit, suggested)
    note(battle, "sealed", side)
    battle.turn += 1
    if battle.turn == 2:
        battle.phase = Phase.INITIATIVE
        battle.roller = 0


@rule
def roll_initiative(battle: Massive) -> None:
    """One unit's roll. Once all have rolled, they line up."""
    battle.roller = turns.next_due(battle, Phase.INITIATIVE, battle.roller)
    if battle.roller == NOBODY:
        turns.line_up(battle)
        next_tie(battle, 0)
        return
    unit = turns.unit_at(battle, battle.roller)
    unit.initiative = check(battle, "initiative", unit, D20, ("Leader Rating", unit.leader))
    unit.readied = battle.round
    note(battle, "readied", unit)


@rule
def roll_off(battle: Massive) -> None:
    """One unit's die, in the tie that begins at the place whose turn it is."""
    unit = turns.unit_at(battle, battle.queue[battle.roller])
    if unit.status == Status.ON_THE_FIELD:
        unit.rank = check(battle, "roll_off", unit, D20)
        note(battle, "rolled_off", unit)
    else:
        unit.rank = -battle.roller  # Last, and tied with nobody.
    battle.roller += 1
    if not unit.tied:
        turns.sort_queue(battle, battle.turn, battle.roller)
        next_tie(battle, battle.turn)


@rule
def next_tie(battle: Massive, first: int) -> None:
    """Starts the next roll-off from that place in the queue, or else the actions."""
    for place in range(first, battle.queued):
        if turns.unit_at(battle, battle.queue[place]).tied:
            battle.phase = Phase.ROLL_OFF
            battle.turn = battle.roller = place
            return
    note(battle, "lined_up", battle)
    turns.next_action(battle, 0)


# Actions


@rule
def act(battle: Massive, unit: Unit) -> None:
    """A unit's first step carries out all of its order but the attacks. Each attack and each defence is a step."""
    if battle.struck:
        defender = enemies(battle, unit)[battle.target]
        defend(battle, unit, defender, combat.first_of(battle.attacks))
    elif battle.begun:
        attack(battle, unit, enemies(battle, unit)[battle.target], combat.first_of(battle.attacks))
    else:
        battle.begun = True
        battle.attacks = 0
        if unit.order != Order.NONE:
            carry_out(battle, unit)
    if battle.phase != Phase.ACTION:
        return
    if battle.attacks and not (sight.is_seen(unit) and sight.is_seen(enemies(battle, unit)[battle.target])):
        battle.attacks = 0
    if not battle.attacks:
        if not turns.contested(battle):
            battle.queued = battle.turn + 1
        turns.next_action(battle, battle.turn + 1)


@rule
def carry_out(battle: Massive, unit: Unit) -> None:
    """A power comes after the move, and before any roll."""
    if unit.order == Order.RETREAT:
        if not battle.moved:
            unit.x, unit.y = movement.flee(battle, unit)
        sight.look_around(battle)
    elif unit.order != Order.RALLY:
        engage(battle, unit)
    if powers.any_usable(battle, unit):
        use_power(battle, unit)
    if unit.order == Order.RALLY:
        rally(battle, unit)
    elif unit.order == Order.RETREAT and turns.contested(battle):
        retreat(battle, unit)


@rule
def engage(battle: Massive, unit: Unit) -> None:
    """Charge, Attack, Hold or March."""
    foes = enemies(battle, unit)
    marching = unit.order == Order.MARCH
    if battle.moved:
        sight.look_around(battle)
    target = NOBODY if marching and battle.moved else choose(battle, "target", unit, doctrine.target(battle, unit))
    battle.aimed = target
    if movement.allowance(unit) and not battle.moved:
        target = close_in(battle, unit, target)
    battle.target = target
    if target != NOBODY and not marching:
        battle.attacks = combat.open_attacks(battle, unit, foes[target], gap(unit, foes[target]))
        if battle.attacks == BOTH and unit.order != Order.ATTACK:
            battle.attacks = choose(battle, "weapon", unit, doctrine.weapon(unit, BOTH))
        if battle.attacks:
            sight.show(battle, unit)
    note(battle, "engaged", unit)


@rule
def close_in(battle: Massive, unit: Unit, target: int) -> int:
    """Moves it by its target or, on a March with none, to its post. Another enemy that stops it is the new target."""
    foes = enemies(battle, unit)
    spare = 0.0
    if target == NOBODY:
        post = objectives.destination(battle, unit) if unit.order == Order.MARCH else NOBODY
        if post == NOBODY:
            return NOBODY
        area = battle.terrain[post]
        x, y = area.x, area.y
        short = near_enough = to_the_edge(area, x, y) / 2
    else:
        foe = foes[target]
        way = choose(battle, "move", unit, doctrine.manner(battle, unit, foe))
        x, y = foe.x, foe.y
        short = near_enough = float(battle.reach)
        if way == Way.USUAL:
            short = near_enough = doctrine.stand_off(battle, unit)
            spare = doctrine.held_back(unit)
        elif way == Way.WARY:
            short = near_enough = moves.outside_charge(battle, foe)
        elif way != Way.CLOSE:
            x, y = moves.spot(battle, unit, foe, way)
            short = 0.0
            near_enough = float(max(unit.range, battle.reach))
        kept_off = short <= battle.reach and walled_off(battle, unit, foe)
        if short > 0 and gap(unit, foe) <= short + SLACK and not kept_off:
            return target
    unit.x, unit.y = movement.advance(battle, unit, x, y, short, spare)
    sight.look_around(battle)
    if target == NOBODY or gap(unit, foes[target]) <= near_enough + SLACK:
        return target
    met, room = movement.nearest(foes, unit.x, unit.y)
    return met if room <= battle.reach + SLACK else target


@rule
def use_power(battle: Massive, unit: Unit) -> None:
    battle.power = choose(battle, "power", unit, doctrine.power(battle, unit))
    if battle.power == NOBODY:
        return
    power = unit.powers[battle.power]
    aimed = struck = choose(battle, "power_target", unit, doctrine.power_target(battle, unit, power))
    power.uses -= 1
    if powers.harms(power):
        sight.show(battle, unit)
    for _ in range(power.targets):
        other = powers.meant_for(battle, unit, power)[struck]
        combat.affect(battle, other, power.rating, power.morale)
        note(battle, "power_struck", other, unit, power)
        struck = powers.next_struck(battle, unit, power, aimed, struck)
        if struck == NOBODY:
            return


@rule
def attack(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> None:
    dice = combat.attack_dice(attacker, defender, kind)
    melee, ranged = combat.bonuses(attacker, kind)
    battle.offence = check(battle, "attack", attacker, dice, ("Melee Rating", melee), ("Ranged Rating", ranged))
    battle.attack_die = battle.natural
    battle.struck = True
    note(battle, "struck", attacker, defender, kind)


@rule
def defend(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> None:
    """The roll that opposes an attack, which costs the attacker a point whatever comes of it."""
    melee, ranged = combat.bonuses(defender, combat.defends_with(battle, defender, kind))
    cover = ("cover", combat.cover(battle, attacker, defender, kind))
    defence = check(battle, "defence", defender, D20, ("Melee Rating", melee), ("Ranged Rating", ranged), cover)
    margin = battle.offence - defence
    lost = 0
    if margin >= combat.least_margin(battle):
        usual = HIT + margin // TELLING + combat.advantages(battle, attacker, defender, kind)
        hit = Hit(battle, attacker, defender, battle.attack_die, margin, kind == combat.MELEE)
        lost = max(0, ruled(battle, "damage", hit, usual))
    if lost:
        lose_rating(battle, defender, lost)
        defender.worn = True
    if margin >= TELLING:
        shift_morale(defender, -1)
    lose_rating(battle, attacker, 1)
    attacker.worn = attacker.worn or battle.attacking_tests_morale
    battle.struck = False
    battle.attacks -= kind
    note(battle, "attacked", attacker, defender, kind, margin, lost)


@rule
def rally(battle: Massive, unit: Unit) -> None:
    morale = 0 if battle.inspire else unit.morale
    total = check(battle, "rally", unit, D20, ("Leader Rating", unit.leader), ("Morale", morale))
    gain = 1 if total >= rally_target(battle) else 0
    if battle.inspire and battle.natural == D20.sides:
        gain = 2
    shift_morale(unit, gain)
    note(battle, "rallied", unit, gain)


@rule
def rally_target(battle: Massive) -> int:
    return INSPIRE if battle.inspire else RALLY


@rule
def retreat(battle: Massive, unit: Unit) -> None:
    """The end of a Retreat, once the unit has moved."""
    clear = movement.is_clear(battle, unit, unit.x, unit.y)
    if clear and choose(battle, "leave", unit, doctrine.leaves(battle, unit)):
        unit.status = Status.LEFT
    note(battle, "retreated", unit, distance(battle.from_x, battle.from_y, unit.x, unit.y), clear)
    if not turns.contested(battle):
        turns.finish(battle)


# Morale, events and the dead


@rule
def check_morale(battle: Massive, unit: Unit) -> None:
    total = check(battle, "morale", unit, D20, ("Leader Rating", unit.leader), ("Morale", unit.morale))
    unit.checked = battle.round
    if total <= ROUTS:
        rout(unit)
    elif total <= WEAKENS:
        lose_rating(battle, unit, 1)
        if total <= SHAKES:
            shift_morale(unit, -1)
    note(battle, "morale_checked", unit, total)


def rout_chance(battle: Massive, unit: Unit) -> float:
    """On one morale check, as the unit stands."""
    highest = WEAKENS if battle.rout_at_zero and combat.strength(unit) <= 1 else ROUTS
    return 1 - at_least(D20, highest + 1 - unit.leader - unit.morale)


@rule
def end_round(battle: Massive) -> None:
    """One event. Once all have been tested, the next round begins, with whoever arrives."""
    if not events.play_event(battle):
        return
    if not turns.contested(battle):
        turns.finish(battle)
        return
    turns.next_round(battle)
    if bring_arrivals(battle):
        events.follow(battle)


@rule
def count_the_dead(battle: Massive) -> None:
    """One unit's dead. Once all are counted, the battle is over."""
    battle.roller = turns.next_due(battle, Phase.DEAD, battle.roller)
    if battle.roller == NOBODY:
        battle.outcome = battle.winner
        note(battle, "ended", battle)
        return
    unit = turns.unit_at(battle, battle.roller)
    dice, base = D10, 5
    if unit.status == Status.ROUTED:
        dice, base = (D10, 20) if battle.bloody_routs else (D20, 10)
    percent = check(battle, "deaths", unit, dice, ("", base))
    unit.dead = unit.size * percent // 100
    unit.counted = True
    note(battle, "buried", unit, percent)
