"""The battle map, with the initiative track above it."""

import math
from statistics import median
from typing import Any, NamedTuple
from uuid import uuid4

import traitlets

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.engine.table import Question
from battlebook.systems.massive import moves, turns
from battlebook.systems.massive.edits import Move
from battlebook.systems.massive.movement import CLEAR, allowance, enemies
from battlebook.systems.massive.state import NOBODY, Massive, Phase, Unit, mode_names
from battlebook.systems.massive.wording import shown
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel, as_battle

# About the map's size on a laptop, in pixels, alone and over the charts. Tokens are drawn to that scale.
WIDE, HIGH, HIGH_OVER_CHARTS = 700, 440, 330
FEW_UNITS = 7  # Up to this many, the map starts with the charts below it.
MOST_TOKENS = 40  # With more in view, all but the acting unit and its target are small markers.
ZOOM, MOST_ZOOMS = 1.8, 5
# Where a token may go when its own spot is taken, in token sizes, nearest first.
SPOTS = sorted(
    ((x / 4, y / 2) for x in range(-10, 11) for y in range(-6, 7)), key=lambda at: math.hypot(1.6 * at[0], at[1])
)


class Frame(NamedTuple):
    """The part of the field that is drawn, in feet."""

    x: float
    y: float
    width: float
    height: float
    high: int = HIGH  # The pixels that there is room for.

    def shows(self, x: float, y: float) -> bool:
        return -1 <= x - self.x <= self.width + 1 and -1 <= y - self.y <= self.height + 1

    @property
    def pixel(self) -> float:
        return max(self.width / WIDE, self.height / self.high)

    @property
    def grid(self) -> float:
        """A round number of feet, for squares of 40 pixels or more."""
        power = 10 ** math.floor(math.log10(40 * self.pixel))
        return float(next(power * step for step in (1, 2, 5, 10) if power * step >= 40 * self.pixel))


def around(points: list[tuple[float, float]], margin: float) -> Frame:
    xs, ys = zip(*points, strict=True)
    return Frame(min(xs) - margin, min(ys) - margin, max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin)


def field_of(state: Massive, deployed: list[tuple[float, float]]) -> Frame:
    """A map's own edges. With none, the ground that has been used, so that the view seldom shifts."""
    points = [(unit.x, unit.y) for unit in state.units if not unit.status]
    if state.width:
        return around([(0, 0), (state.width, state.height), *points], 0)
    return around([*deployed, *points, *(corner for area in state.terrain for corner in area.corners())], 150)


def zoomed(field: Frame, x: float, y: float, times: float) -> Frame:
    """A part of the field, as nearly centred on a point as the field's edges allow."""
    width, height = min(field.width, WIDE * field.pixel / times), min(field.height, field.high * field.pixel / times)
    left = min(max(x - width / 2, field.x), field.x + field.width - width)
    top = min(max(y - height / 2, field.y), field.y + field.height - height)
    return Frame(left, top, width, height, field.high)


def spread(units: list[Unit], frame: Frame) -> dict[str, tuple[float, float]]:
    """Where to draw each token so that none hides another. Units are points, and may all stand on one."""
    spots, taken, high = {}, list[tuple[float, float, float]](), 33 * frame.pixel
    for unit in units:
        wide = max(12 + 7 * len(shown(unit)), 6.2 * min(len(unit.name), 14)) * frame.pixel
        spots[unit.key] = unit.x, unit.y
        for across, down in SPOTS:
            x, y = unit.x + across * wide * (1 - 2 * unit.side), unit.y + down * high
            if frame.shows(x, y) and all(
                abs(y - v) >= 0.98 * high or abs(x - u) >= (wide + w) / 2 for u, v, w in taken
            ):
                spots[unit.key] = x, y
                break
        # The newest comes first, as it is the likeliest to be in the next one's way.
        taken.insert(0, (*spots[unit.key], wide))
    return spots


def action_of(battle: Battle) -> tuple[Unit, moves.Plan] | tuple[None, None]:
    """The unit whose turn it is, and what it will do."""
    if battle.now.phase != Phase.ACTION:
        return None, None
    return turns.acting(battle.now), moves.plan(battle.state_after(len(battle.steps)), battle.given)


class BattleMap(BattlePanel):
    """Drag a unit to deploy or move it, and click an enemy to target it. Arrow keys and Enter do the same."""

    _esm = static("panel.js", "massive_map.js")
    template = "massive/map.html"
    classes = "bb-map"

    # Apart from the HTML, so that it is sent only once.
    picture = traitlets.Dict().tag(sync=True)

    def __init__(self, source: Battle | Scenario, with_charts: bool = False) -> None:
        battle = as_battle(source)
        self.with_charts = with_charts
        self._in_play = "both" if with_charts and len(battle.now.units) <= FEW_UNITS else "map"
        self.showing = "charts" if battle.over else self._in_play
        self.zoom = 0
        self._centre: tuple[float, float] | None = None  # Where the GM has moved the view to, during this turn.
        self._turn = 0, 0, 0
        self.refused: tuple[Move, str] | None = None
        self._was_over, self._name = battle.over, f"bb-{uuid4().hex}"
        self._deployed = [(unit.x, unit.y) for unit in battle.state_after(0).units]
        super().__init__(battle)
        if (edges := getattr(battle.scenario, "map", None)) and edges.image:
            self.picture = {"id": self._name, "href": edges.image, "width": edges.width, "height": edges.height}

    def view(self) -> dict[str, Any]:
        state, (acting, plan) = self.battle.now, action_of(self.battle)
        # The acting unit is placed first and its target next, so that their tokens are where the rings are.
        target = plan.target.key if plan and plan.target else self._chosen()
        fielded = [unit for unit in state.units if not unit.status]
        fielded.sort(key=lambda unit: (unit is not acting, unit.key != target))
        frame = field_of(state, self._deployed)._replace(high=HIGH_OVER_CHARTS if self.showing == "both" else HIGH)
        if self._turn != (turn := (state.round, state.phase, state.turn)):
            self._turn, self._centre = turn, None
        if self.zoom and fielded:
            middle = [acting] if acting else fielded
            x, y = self._centre or (median(unit.x for unit in middle), median(unit.y for unit in middle))
            frame = zoomed(frame, x, y, ZOOM**self.zoom)
        self._frame = frame
        fielded = [unit for unit in fielded if frame.shows(unit.x, unit.y)]
        crowded = len(fielded) > MOST_TOKENS
        tokens = [unit for unit in fielded if not crowded or unit is acting or unit.key == target]
        queue = state.queue[: state.queued] if state.phase in (Phase.ACTION, Phase.MORALE) else []
        return super().view() | {
            "name": self._name,
            "frame": frame,
            "crowded": crowded,
            "spots": spread(tokens, frame),
            "acting": acting,
            "plan": plan,
            "target": target,
            "may_move": bool(acting and moves.may_move(state, acting)),
            "deploying": moves.deploying(state),
            "aiming": bool(self._target()),
            "queue": [turns.unit_at(state, seat) for seat in queue],
            "revealed": set(turns.has_acted(state)),
            "allowance": allowance,
            "shown": shown,
            "mode_names": mode_names,
            "clear": CLEAR,
        }

    def do_move(self, unit: str, x: float, y: float, onto: str = "") -> None:
        """`onto` is the unit whose token it was dropped on: tokens are not always drawn where their units stand."""
        state = self.battle.now
        mover, other = state.find(unit, Unit), state.find(onto, Unit) if onto else None
        if other and other.side != mover.side and not moves.deploying(state):
            if self._target() and mover is turns.acting(state) and not state.moved:
                return self.do_target(onto)
            x, y = other.x, other.y
        move = Move(unit=mover.key, x=round(x, 2), y=round(y, 2))
        try:
            self.battle.do(move)
        except moves.IllegalMove as why:
            self.refused = move, str(why)
        else:
            self.do_target(onto)

    def do_overrule(self) -> None:
        if self.refused:
            self.battle.do(self.refused[0].model_copy(update={"overrule": True}))

    def do_dismiss(self) -> None:
        self.refused = None

    def do_target(self, unit: str) -> None:
        if question := self._target():
            foes = [foe.key for foe in enemies(self.battle.now, turns.acting(self.battle.now))]
            if unit in foes:
                self.battle.pick({question.key: foes.index(unit)})

    def do_zoom(self, by: str) -> None:
        """Closes in on the acting unit, or between turns on the middle of the armies."""
        self.zoom = min(max(self.zoom + int(by), 0), MOST_ZOOMS)

    def do_pan(self, east: float, south: float) -> None:
        frame = self._frame
        self._centre = frame.x + frame.width / 2 + east, frame.y + frame.height / 2 + south

    def do_show(self, what: str) -> None:
        """`map`, `both` or `charts`."""
        self.showing = what
        if what != "charts":
            self._in_play = what

    def _target(self) -> Question | None:
        return next((each for each in self.battle.choices if each.what == "target"), None)

    def _chosen(self) -> str | None:
        """The key of the enemy that the acting unit makes for, in reach or not."""
        if not (question := self._target()) or question.suggestion == NOBODY:
            return None
        return enemies(self.battle.now, turns.acting(self.battle.now))[question.suggestion].key

    def _followed(self) -> None:
        self.refused = None
        if self.battle.over != self._was_over:
            self._was_over = self.battle.over
            self.showing = "charts" if self.battle.over else self._in_play
        super()._followed()
