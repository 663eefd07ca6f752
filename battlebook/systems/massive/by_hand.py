"""Moves at the table: the one that is planned, and whether one made by hand is legal. None of this is compiled."""

from typing import NamedTuple

from battlebook.engine.errors import BattlebookError
from battlebook.engine.interpreter import Interpreter
from battlebook.engine.state import words
from battlebook.systems.massive import combat, movement, rules, turns, walls
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.sight import deploying
from battlebook.systems.massive.state import NOBODY, START, Going, Massive, Order, Phase, Status, Unit
from battlebook.systems.massive.terrain import FAR, SLACK, distance, hinders, inside
from battlebook.systems.massive.wording import from_the_ground, wording


class IllegalMove(BattlebookError):
    """A move that the GM may overrule."""


class Plan(NamedTuple):
    path: list[tuple[float, float]]  # From where the unit's turn began to where its move ends.
    target: Unit | None  # Whom it will attack.
    kind: int  # Its next attack.
    ground: list[str]  # The circumstances that terrain will grant it.
    aimed: Unit | None  # The enemy that it makes for.
    met: Unit | None  # Another that is in the way.
    struck: list[Unit]  # By its power.


def plan(battle: Massive, choices: dict[str, int]) -> Plan:
    """What the acting unit will do, found by playing its first step. This spends the state: give it a copy."""
    unit = turns.acting(battle)
    start = battle.from_x, battle.from_y
    by_hand = battle.moved
    struck = []
    if not battle.begun:
        battle.interpreter = Interpreter(wording, 0, lambda question: choices.get(question.key, question.suggestion))
        rules.step(battle)
        struck = [line.who for line in battle.interpreter.lines if line.what == "power_struck"]
    end = unit.x, unit.y
    path = [start]
    foes = movement.enemies(battle, unit)
    kind = combat.first_of(battle.attacks)
    target = foes[battle.target] if battle.attacks else None
    ground = from_the_ground(battle, unit, target, kind) if target else []
    engages = unit.order in (Order.CHARGE, Order.MARCH) and battle.aimed != NOBODY
    aimed = foes[battle.aimed] if engages else None
    met = foes[battle.target] if engages and battle.target != battle.aimed else None
    if by_hand or unit.order != Order.RETREAT:
        unit.x, unit.y = start
        route(battle, unit, *end, 0.0)
        point = battle.waypoints[START]
        while point.onward != NOBODY:
            point = battle.waypoints[point.onward]
            path.append((point.x, point.y))
    return Plan([*path, end], target, kind, ground, aimed, met, [battle.find(key, Unit) for key in struck])


def keeps_back(battle: Massive, unit: Unit, plan: Plan) -> bool:
    """Whether the planned move ends short of an enemy that the unit could reach."""
    if not plan.aimed or battle.moved or not may_move(battle, unit):
        return False
    x, y = plan.aimed.x, plan.aimed.y
    in_contact = distance(*plan.path[-1], x, y) <= battle.reach + SLACK
    return not in_contact and route(battle, unit, x, y, battle.reach) <= movement.allowance(unit) + SLACK


def may_move(battle: Massive, unit: Unit) -> bool:
    """Whether it is this unit's turn, with a move still open to it."""
    its_turn = battle.phase == Phase.ACTION and turns.acting(battle) is unit
    return its_turn and not battle.begun and movement.allowance(unit) > 0


def touching(battle: Massive, unit: Unit, x: float, y: float) -> list[Unit]:
    """The enemies that the unit would be in contact with at that point."""
    foes = movement.enemies(battle, unit)
    near = [foe for foe in foes if not foe.status and distance(x, y, foe.x, foe.y) <= battle.reach + SLACK]
    return [foe for foe in near if not walls.stops_blows(battle, unit, x, y, foe.x, foe.y)]


def checked(battle: Massive, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """Where a unit that is sent to a point ends up. Sent to an enemy, it goes into contact, or as near as it can."""
    if unit.status not in (Status.ON_THE_FIELD, Status.AWAITED):
        raise IllegalMove(f"{unit.name} is no longer on the field.")
    if not battle.holds(x, y):
        raise IllegalMove("That is off the map.")
    placing = deploying(battle) or unit.status == Status.AWAITED
    if not placing and not may_move(battle, unit):
        raise IllegalMove(_why_not_now(battle, unit))
    foes = movement.enemies(battle, unit)
    index, room = movement.nearest(foes, x, y)
    short = 0.0
    if room <= battle.reach / 2 and not placing:
        x, y = foes[index].x, foes[index].y
        short = float(battle.reach)
    for area in battle.terrain:
        if not short and area.going == Going.BLOCKED and hinders(area, unit) and inside(area, x, y):
            raise IllegalMove(f"{unit.name} cannot enter {area.name}.")
    if placing:
        return x, y
    if unit.order == Order.RETREAT and room < movement.nearest(foes, unit.x, unit.y)[1] - SLACK:
        raise IllegalMove(
            f"A retreat must not end nearer to the enemy, and {foes[index].name} would be {room:,.0f} ft away."
        )
    cost = route(battle, unit, x, y, short)
    allowed = movement.allowance(unit)
    end_x, end_y = movement.advance(battle, unit, x, y, short, 0.0)
    fighting, met = touching(battle, unit, unit.x, unit.y), touching(battle, unit, end_x, end_y)
    if distance(end_x, end_y, x, y) <= short + SLACK or (foes[index] in met and room < battle.reach):
        return end_x, end_y
    if any(foe.hidden and foe not in fighting for foe in met) and (short or cost <= allowed + SLACK):
        return end_x, end_y  # It has walked into an ambush.
    if cost >= FAR:
        raise IllegalMove(f"{unit.name} has no way to get there: the terrain blocks it.")
    newly_met = [foe.name for foe in met if foe not in fighting]
    if newly_met and (short or cost <= allowed + SLACK):
        raise IllegalMove(f"{unit.name} would meet {newly_met[0]} on the way, and a move stops at contact.")
    if short:
        return end_x, end_y
    ground = ", counting the terrain" if cost > distance(unit.x, unit.y, x, y) - short + 1 else ""
    raise IllegalMove(
        f"That takes {max(cost, allowed + 1):,.0f} ft of movement{ground}; "
        f"{unit.name} has {allowed:,} ft on {words(unit.order).title()}."
    )


def _why_not_now(battle: Massive, unit: Unit) -> str:
    if battle.phase != Phase.ACTION:
        return "Units move in the Action phase, each in its turn."
    if turns.acting(battle) is not unit:
        return f"It is the turn of {turns.acting(battle).name}, not of {unit.name}."
    if battle.begun:
        return f"{unit.name} has begun to attack, and a move comes before that."
    return f"{unit.name} cannot move on {words(unit.order).title()}." if unit.speed else f"{unit.name} has no speed."
