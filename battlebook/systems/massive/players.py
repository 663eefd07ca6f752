"""What the players may see of a Massive Battle: the map, their own units' numbers, and orders once carried out."""

import math
from dataclasses import replace

from battlebook.engine.events.state import Test
from battlebook.engine.events.wording import stage as end_of_round
from battlebook.engine.log import signed
from battlebook.engine.players import NEVER_TOLD, Entry, Figure, Ground, Marker, Secret, Sheet, Sketch, details, figure
from battlebook.engine.prose import listed
from battlebook.engine.state import words
from battlebook.systems.massive.combat import strength
from battlebook.systems.massive.looks import look_from_afar, look_of
from battlebook.systems.massive.scenario import MassiveScenario
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import Massive, Phase, Status, Unit
from battlebook.systems.massive.turns import has_acted, must_check, unit_at
from battlebook.systems.massive.wording import shown, the_dead, turn_name

RATINGS = "Melee/Ranged"


def stage(battle: Massive) -> str:
    """During a hidden unit's turn or morale check, the players are shown the stage that follows it."""
    if battle.phase not in (Phase.ACTION, Phase.MORALE):
        return ""
    if battle.phase == Phase.ACTION and (unit := _next_seen(battle)):
        return turn_name(battle, unit)
    checks_to_come = any(is_seen(unit) and must_check(battle, unit) for unit in battle.units)
    return "Morale" if checks_to_come else end_of_round(battle).name


def _next_seen(battle: Massive) -> Unit | None:
    to_act = (unit_at(battle, seat) for seat in battle.queue[battle.turn : battle.queued])
    return next(filter(is_seen, to_act), None)


def sheets(battle: Massive) -> list[Sheet]:
    acted = set(has_acted(battle) if battle.begun else has_acted(battle)[:-1])
    found = []
    for side in battle.sides:
        sealed = _has_orders(battle, side.side)
        entries = [_unit(battle, unit, sealed, unit in acted) for unit in side.units]
        found.append(Sheet(side.name, side.side, entries, charted=RATINGS))
    return found


def _has_orders(battle: Massive, side: int) -> bool:
    if battle.phase == Phase.ACTION:
        return _next_seen(battle) is not None
    return battle.phase in (Phase.INITIATIVE, Phase.ROLL_OFF) or (battle.phase == Phase.COMMAND and battle.turn > side)


def _unit(battle: Massive, unit: Unit, sealed: bool, acted: bool) -> Entry:
    figures = [
        figure(unit, "Number", unit.size),
        figure(unit, RATINGS, shown(unit), strength(unit), max(unit.fresh_rating, strength(unit), 1)),
        figure(unit, "Morale", signed(unit.morale), unit.morale),
        *details(unit, {"Leader": signed(unit.leader), "Range": unit.range or "–"}),
        replace(figure(unit, "Speed", f"{unit.speed:,} ft a round", unit.speed), detail=not unit.side),
    ]
    if battle.over:
        figures.append(figure(unit, "Dead", unit.dead))
    if sealed and not unit.status:
        # Either side's, since both may be watching. Revealing one round's order tells nothing of the next.
        secret = None if acted else Secret(unit, f"Order in round {battle.round}")
        figures.append(Figure("Order", words(unit.order).title(), secret=secret))
    if not unit.is_known:
        # The GM's report has its row, but nothing in it can be told.
        figures = [replace(true, secret=None) for true in figures]
    gone = unit.status not in (Status.ON_THE_FIELD, Status.AWAITED)
    return Entry(unit.name, figures, _note(unit), gone, unknown=not unit.is_known)


def _note(unit: Unit) -> str:
    return "; ".join(filter(None, [", ".join(_characters(unit)), _fate(unit)]))


def _fate(unit: Unit) -> str:
    fate = {Status.ON_THE_FIELD: "", Status.AWAITED: "still to come"}.get(unit.status, words(unit.status))
    return "; ".join(filter(None, ["hidden" if unit.hidden else "", fate]))


def _characters(unit: Unit) -> list[str]:
    return [] if unit.side else [name for name in unit.characters if name != unit.name]


def on_the_picture(scenario: MassiveScenario, battle: Massive) -> set[str]:
    """The keys of the areas that the GM's picture shows well enough: not objectives, and nothing that has changed."""
    if not (scenario.map and scenario.map.image):
        return set()
    known = [event for event in battle.events if not event.secret]
    objectives = {wish.area for event in known for wish in event.conditions if wish.test == Test.HOLDS}
    drawn = enumerate(battle.terrain[: len(scenario.terrain)])
    return {area.key for index, area in drawn if index not in objectives and not area.removed}


def sketch(scenario: MassiveScenario, battle: Massive) -> Sketch:
    quiet = on_the_picture(scenario, battle)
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
            area.ring,
            area.cover,
            area.key in quiet,
        )
        for area in battle.terrain
        if not area.removed
    ]
    markers = [_marker(unit) for unit in battle.units if is_seen(unit)]
    return Sketch(battle.width, battle.height, scenario.map.image if scenario.map else None, ground, markers)


def _marker(unit: Unit) -> Marker:
    look = look_from_afar(unit) if unit.side else look_of(unit)
    known = not unit.side or Secret(unit, RATINGS).known
    left = strength(unit) / max(unit.fresh_rating, strength(unit), 1) if known else None
    return Marker(unit.name, unit.side, unit.x, unit.y, ", ".join(_characters(unit)), *look, left)


def aftermath(start: Massive, battle: Massive) -> list[Sheet]:
    return [
        Sheet(f"Losses: {side.name}", side.side, [_losses(unit, battle.over) for unit in side.units if unit.has_come])
        for side in battle.sides
    ]


def _losses(unit: Unit, counted: bool) -> Entry:
    figures = [figure(unit, "Number", unit.size)]
    tally: dict[str, object] = {"Rating lost": max(0, unit.fresh_rating - strength(unit))}
    if counted:
        figures.append(figure(unit, "Dead", unit.dead))
        tally = {"Survivors": unit.size - unit.dead} | ({"Who died": who} if (who := _who_died(unit)) else {})
    figures += [figure(unit, label, value, under=NEVER_TOLD) for label, value in tally.items()]
    return Entry(unit.name, figures, _fate(unit), unseen=True, unknown=not unit.is_known)


def _who_died(unit: Unit) -> str:
    """Such as `2 Knights and Pip. Mira and Wren lived.`"""
    names = the_dead(unit)
    dead = listed(names, len(names))
    if lived := [kind.name for kind, lost in unit.fallen() if kind.level and not lost]:
        return f"{dead or 'Nobody'}. {listed(lived, len(lived))} lived."
    return dead
