"""What the players may see of a Massive Battle: the map, their own units' numbers, and orders once carried out."""

import math

from battlebook.engine.log import signed
from battlebook.engine.players import NEVER_TOLD, Entry, Figure, Ground, Marker, Secret, Sheet, Sketch, details, figure
from battlebook.engine.state import words
from battlebook.systems.massive.combat import strength
from battlebook.systems.massive.scenario import MassiveScenario
from battlebook.systems.massive.state import Massive, Phase, Status, Unit
from battlebook.systems.massive.turns import has_acted
from battlebook.systems.massive.wording import shown, the_dead

RATINGS = "Melee/Ranged"


def sheets(battle: Massive) -> list[Sheet]:
    acted = set(has_acted(battle)[: battle.turn + battle.begun])
    return [
        Sheet(side.name, side.side, [_unit(battle, unit, unit in acted) for unit in side.units], charted=RATINGS)
        for side in battle.sides
    ]


def _unit(battle: Massive, unit: Unit, acted: bool) -> Entry:
    figures = [
        figure(unit, "Number", unit.size),
        figure(unit, RATINGS, shown(unit), strength(unit), max(unit.fresh_rating, strength(unit), 1)),
        figure(unit, "Morale", signed(unit.morale), unit.morale),
        *details(unit, {"Leader": signed(unit.leader), "Range": unit.range or "–", "Speed": unit.speed}),
    ]
    if battle.over:
        figures.append(figure(unit, "Dead", unit.dead))
    sealed = battle.phase in (Phase.INITIATIVE, Phase.ROLL_OFF, Phase.ACTION) or (
        battle.phase == Phase.COMMAND and battle.turn > unit.side
    )
    if sealed and not unit.status:
        # Either side's, since both may be watching. Revealing one round's order tells nothing of the next.
        secret = None if acted else Secret(unit, f"Order in round {battle.round}")
        figures.append(Figure("Order", words(unit.order).title(), secret=secret))
    return Entry(unit.name, figures, words(unit.status) * bool(unit.status), bool(unit.status))


def sketch(scenario: MassiveScenario, battle: Massive) -> Sketch:
    ground = [
        Ground(
            area.name,
            area.kind,
            area.x,
            area.y,
            area.half_width,
            area.half_height,
            math.degrees(math.atan2(area.sin, area.cos)),
            area.oval,
        )
        for area in battle.terrain
    ]
    standing = [unit for unit in battle.units if unit.status == Status.ON_THE_FIELD]
    markers = [Marker(unit.name, unit.side, unit.x, unit.y) for unit in standing]
    return Sketch(battle.width, battle.height, scenario.map.image if scenario.map else None, ground, markers)


def aftermath(start: Massive, battle: Massive) -> list[Sheet]:
    return [
        Sheet(f"Losses: {side.name}", side.side, [_losses(unit, battle.over) for unit in side.units])
        for side in battle.sides
    ]


def _losses(unit: Unit, counted: bool) -> Entry:
    figures = [
        figure(unit, "Number", unit.size),
        figure(unit, "Rating lost", max(0, unit.fresh_rating - strength(unit)), under=NEVER_TOLD),
    ]
    if counted:
        tally: dict[str, object] = {"Survivors": unit.size - unit.dead}
        tally |= {"The dead were": kinds} if (kinds := the_dead(unit)) else {}
        figures.append(figure(unit, "Dead", unit.dead))
        figures += [figure(unit, label, each, under=NEVER_TOLD) for label, each in tally.items()]
    return Entry(unit.name, figures, words(unit.status) * bool(unit.status), unseen=True)
