"""What an attack is made with, and what it costs. Rules, doctrine and prompts all ask here."""

from battlebook.engine.verbs import ADVANTAGE, D20, DISADVANTAGE, Dice, rule
from battlebook.systems.massive import walls
from battlebook.systems.massive.scenario import MAX_MORALE
from battlebook.systems.massive.state import FOR_GOOD, Area, Attacks, Circumstance, Massive, Order, Status, Unit
from battlebook.systems.massive.terrain import SLACK, inside, to_the_edge

MELEE, RANGED, BOTH = int(Attacks.MELEE), int(Attacks.RANGED), int(Attacks.BOTH)
HIT = 3
TELLING = 5  # A hit by this margin costs Morale, and each such margin costs another point of rating.


@rule
def in_range(battle: Massive, unit: Unit, feet: float) -> int:
    """The kinds of attack that the unit can make at that distance."""
    melee = unit.has_melee and feet <= battle.reach + SLACK
    ranged = unit.range > 0 and feet <= unit.range + SLACK
    return (MELEE if melee else 0) | (RANGED if ranged else 0)


@rule
def open_attacks(battle: Massive, unit: Unit, foe: Unit, feet: float) -> int:
    """Those that it can make on a foe at that distance, walls and all."""
    attacks = in_range(battle, unit, feet)
    return attacks & RANGED if attacks & MELEE and walls.walled_off(battle, unit, foe) else attacks


@rule
def first_of(attacks: int) -> int:
    return RANGED if attacks & RANGED else MELEE


@rule
def strength(unit: Unit) -> int:
    return max(unit.melee, unit.ranged)


@rule
def rating(unit: Unit, kind: int) -> int:
    return unit.melee if kind == MELEE else unit.ranged


@rule
def bonuses(unit: Unit, kind: int) -> tuple[int, int]:
    """What its Melee and Ranged Ratings add to a roll of that kind."""
    return (unit.melee, 0) if kind == MELEE else (0, unit.ranged)


@rule
def defends_with(battle: Massive, unit: Unit, kind: int) -> int:
    return MELEE if battle.best_defence and unit.melee > unit.ranged else kind


@rule
def has_advantage(attacker: Unit, kind: int) -> bool:
    return attacker.order == (Order.CHARGE if kind == MELEE else Order.HOLD)


@rule
def attack_dice(attacker: Unit, defender: Unit, kind: int) -> Dice:
    edge = ADVANTAGE if has_advantage(attacker, kind) else 0
    if defender.order == Order.RETREAT:
        edge += DISADVANTAGE
    return Dice(2, D20.sides, edge) if edge else D20


@rule
def least_margin(battle: Massive) -> int:
    return 0 if battle.ties_hit else 1


@rule
def counts(battle: Massive, circumstance: Circumstance, kind: int) -> bool:
    if circumstance.retired or (circumstance.round != FOR_GOOD and circumstance.round != battle.round):
        return False
    return circumstance.applies.value & kind != 0


@rule
def holds(area: Area, attacker: Unit, defender: Unit) -> bool:
    """Ground counts for a unit inside it, against an enemy that is outside or less deep inside."""
    if not inside(area, attacker.x, attacker.y):
        return False
    if not inside(area, defender.x, defender.y):
        return True
    return to_the_edge(area, attacker.x, attacker.y) > to_the_edge(area, defender.x, defender.y) + SLACK


@rule
def covers(area: Area, attacker: Unit, defender: Unit, kind: int) -> bool:
    """A wall covers whoever is the nearer to it, against a shot. Other ground covers a unit that holds it."""
    screened = kind == RANGED and walls.screens(area, defender, attacker)
    if not screened and not inside(area, defender.x, defender.y):
        return False
    further = to_the_edge(area, defender.x, defender.y) - to_the_edge(area, attacker.x, attacker.y)
    if screened:
        return further < -SLACK
    return further > SLACK or not inside(area, attacker.x, attacker.y)


@rule
def cover(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> int:
    """The best that the defender has."""
    best = 0
    if battle.has_cover:
        for area in battle.terrain:
            if area.cover > best and covers(area, attacker, defender, kind):
                best = area.cover
    return best


@rule
def defence(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> int:
    """All that the defender adds to its die."""
    return rating(defender, defends_with(battle, defender, kind)) + cover(battle, attacker, defender, kind)


@rule
def advantages(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> int:
    """How many circumstances favour the attack. Namesakes count once."""
    battle.hits += 1
    total = _not_yet_counted(battle, attacker.circumstances, kind)
    for area in battle.terrain:
        if len(area.grants) and holds(area, attacker, defender):
            total += _not_yet_counted(battle, area.grants, kind)
    return total


@rule
def _not_yet_counted(battle: Massive, circumstances: list[Circumstance], kind: int) -> int:
    total = 0
    for circumstance in circumstances:
        if counts(battle, circumstance, kind) and battle.counted_in[circumstance.name_number] != battle.hits:
            battle.counted_in[circumstance.name_number] = battle.hits
            total += 1
    return total


@rule
def lose_rating(battle: Massive, unit: Unit, points: int) -> None:
    unit.melee, unit.ranged = max(0, unit.melee - points), max(0, unit.ranged - points)
    if battle.rout_at_zero and strength(unit) == 0:
        rout(unit)


@rule
def shift_morale(unit: Unit, points: int) -> None:
    unit.morale = max(-MAX_MORALE, min(MAX_MORALE, unit.morale + points))


@rule
def rout(unit: Unit) -> None:
    unit.status = Status.ROUTED
    unit.routed = True


@rule
def affect(battle: Massive, unit: Unit, ratings: int, morale: int) -> None:
    """Adds to the ratings that it has, and to its Morale. Lost rating calls for a morale check."""
    if ratings < 0:
        lose_rating(battle, unit, -ratings)
        unit.worn = True
    else:
        unit.melee += ratings if unit.has_melee else 0
        unit.ranged += ratings if unit.range else 0
    shift_morale(unit, morale)
