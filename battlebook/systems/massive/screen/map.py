"""The battle map, with the initiative track above it."""

import math
from functools import partial
from statistics import median
from typing import Any, cast
from uuid import uuid4
from weakref import WeakKeyDictionary

import traitlets

from battlebook.battle import Battle
from battlebook.engine.interpreter import Question
from battlebook.engine.scenario import Scenario
from battlebook.reports.emblems import EMBLEMS
from battlebook.systems.massive import by_hand, turns
from battlebook.systems.massive.edits import Move
from battlebook.systems.massive.looks import look_of
from battlebook.systems.massive.movement import CLEAR, allowance, enemies
from battlebook.systems.massive.players import on_the_picture
from battlebook.systems.massive.scenario import MassiveScenario
from battlebook.systems.massive.screen.tokens import (
    ROOM,
    SHARED_ROOM,
    Label,
    field_of,
    ground_under,
    is_drawn,
    melee_key,
    name_box,
    name_spot,
    outline,
    place_name,
    spread,
    strength_bars,
    tag,
    zoomed,
)
from battlebook.systems.massive.sight import deploying, is_seen
from battlebook.systems.massive.state import NOBODY, Massive, Phase, Unit, mode_names
from battlebook.systems.massive.wording import shown
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel, as_battle

FEW_UNITS = 7  # Up to this many, the map starts with the charts below it.
MOST_TOKENS = 40  # With more in view, all but the acting unit and its target are small markers.
TRACK_LETTERS, ROOMY_TRACK_LETTERS = 80, 70  # In a row of the initiative track, and in its only row.
MOST_TRACK_ROWS = 4
ZOOM, MOST_ZOOMS = 1.8, 5

_plans = WeakKeyDictionary[Battle, tuple[object, by_hand.Plan]]()


def track_rows(state: Massive) -> int:
    """How many rows the initiative track needs to show every unit, with its roll. Past the most, it scrolls."""
    # In a single row, each unit's roll and order go below its name.
    if sum(max(len(unit.name), len("20 charge")) + 2 for unit in state.units) <= ROOMY_TRACK_LETTERS:
        return 1
    letters = sum(len(unit.name) + 5 for unit in state.units)
    return min(max(2, math.ceil(letters / TRACK_LETTERS)), MOST_TRACK_ROWS)


def action_of(battle: Battle) -> tuple[Unit, by_hand.Plan] | tuple[None, None]:
    """The unit whose turn it is, and what it will do."""
    if battle.now.phase != Phase.ACTION:
        return None, None
    # The map and the unit's card both ask, and the battle's outlook is new after every change.
    if battle not in _plans or _plans[battle][0] is not battle.outlook:
        _plans[battle] = battle.outlook, by_hand.plan(battle.state, battle.given)
    return turns.acting(battle.now), _plans[battle][1]


def _contacts(state: Massive, unit: Unit) -> list[Unit]:
    return [] if unit.status else by_hand.touching(state, unit, unit.x, unit.y)


class BattleMap(BattlePanel):
    """Drag a unit to deploy or move it, and click an enemy to target it. Arrow keys and Enter do the same."""

    _esm = static("widgets/panel.js", "systems/massive/screen/map.js")
    template = "systems/massive/screen/map.html"
    classes = "bb-map"
    suits = "massive"

    # Apart from the HTML, so that it is sent only once.
    picture = traitlets.Dict().tag(sync=True)

    def __init__(self, source: Battle | Scenario, with_charts: bool = False, **keywords: Any) -> None:
        battle = as_battle(source)
        self.with_charts = with_charts
        # Events take some of the map's height, and a picture deserves all that is left.
        edges = cast(MassiveScenario, battle.scenario).map
        plain = not battle.now.events and not (edges and edges.image)
        self._in_play = "both" if with_charts and plain and len(battle.now.units) <= FEW_UNITS else "map"
        self.showing = "charts" if battle.over else self._in_play
        self.zoom = 0
        self._centre: tuple[float, float] | None = None  # Where the GM has moved the view to, during this turn.
        self._turn = 0, 0, 0
        self._labels: dict[str, Label] = {}
        self.refused: tuple[Move, str] | None = None
        self._was_over = battle.over
        self._name = f"bb-{uuid4().hex}"
        self._deployed = [(unit.x, unit.y) for unit in battle.state_after(0).units]
        super().__init__(battle, **keywords)
        self._show_picture()

    @property
    def scenario(self) -> MassiveScenario:
        return cast(MassiveScenario, self.battle.scenario)

    def room(self) -> tuple[int, int]:
        return SHARED_ROOM if self.showing == "both" or self.battle.now.events else ROOM

    def view(self) -> dict[str, Any]:
        state = self.battle.now
        acting, plan = action_of(self.battle)
        target = foe.key if plan and (foe := plan.met or plan.target) else self._chosen()
        fielded = [unit for unit in state.units if is_drawn(unit)]
        frame = field_of(state, self._deployed)._replace(room=self.room())
        if self._turn != (turn := (state.round, state.phase, state.turn)):
            self._turn = turn
            self._centre = None
        if self.zoom and fielded:
            middle = [acting] if acting else fielded
            x, y = self._centre or (median(unit.x for unit in middle), median(unit.y for unit in middle))
            frame = zoomed(frame, x, y, ZOOM**self.zoom)
        self._frame = frame
        fielded = [unit for unit in fielded if frame.shows(unit.x, unit.y)]
        crowded = len(fielded) > MOST_TOKENS
        tokens = [unit for unit in fielded if not crowded or unit is acting or unit.key == target]
        queue = state.queue[: state.queued] if state.phase in (Phase.ACTION, Phase.MORALE, Phase.EVENTS) else []
        key = melee_key(state, tokens, frame) if len(state.units) > FEW_UNITS and not crowded else None
        quiet = on_the_picture(self.scenario, state)
        reserved = [name_box(area, frame) for area in state.terrain if area.key not in quiet] + (
            [key.box] if key else []
        )
        self._labels = spread(tokens, frame, reserved, self._labels)
        looks = {unit.key: look_of(unit) for unit in tokens}
        return super().view() | {
            "name": self._name,
            "frame": frame,
            "quiet": quiet,
            "editable": False,
            "looks": looks,
            "emblems": {look.emblem: EMBLEMS[look.emblem] for look in looks.values()},
            "bars": strength_bars(state.units),
            "crowded": crowded,
            "spots": self._labels,
            "contacts": {unit.key: _contacts(state, unit) for unit in tokens},
            "key": key,
            "ground_under": partial(ground_under, state),
            "name_spot": name_spot,
            "place_name": place_name,
            "outline": outline,
            "tag": tag,
            "struck": {unit.key for unit in plan.struck} if plan else set(),
            "track_rows": track_rows(state),
            "acting": acting,
            "plan": plan,
            "target": target,
            "may_move": bool(acting and by_hand.may_move(state, acting)),
            "deploying": deploying(state),
            "aiming": bool(self._target()),
            "queue": [turns.unit_at(state, seat) for seat in queue],
            "revealed": set(turns.has_acted(state)),
            "allowance": allowance,
            "shown": shown,
            "mode_names": mode_names,
            "clear": CLEAR,
        }

    def do_move(self, unit: str, x: float, y: float, onto: str = "") -> None:
        """`onto` is the unit whose token or label it was dropped on."""
        state = self.battle.now
        mover = state.find(unit, Unit)
        other = state.find(onto, Unit) if onto else None
        if other and other.side != mover.side and is_seen(other) and not mover.status and not deploying(state):
            if self._target() and mover is turns.acting(state) and not allowance(mover):
                return self.do_target(onto)
            x, y = other.x, other.y
        move = Move(unit=mover.key, x=round(x, 2), y=round(y, 2))
        try:
            with self.battle.as_one_action():
                self.battle.do(move)
                self.do_target(onto)
        except by_hand.IllegalMove as why:
            self.refused = move, str(why)

    def do_overrule(self) -> None:
        if self.refused:
            self.battle.do(self.refused[0].model_copy(update={"overrule": True}))

    def do_dismiss(self) -> None:
        self.refused = None

    def do_target(self, unit: str) -> None:
        if question := self._target():
            foes = [foe.key for foe in enemies(self.battle.now, turns.acting(self.battle.now))]
            if unit in foes and question.allows(foes.index(unit)):
                self.battle.pick({question.key: foes.index(unit)})

    def do_zoom(self, by: str | int, x: float | None = None, y: float | None = None) -> None:
        """Closes in on that point, or else on the acting unit, or between turns on the middle of the armies."""
        before, frame = self.zoom, self._frame
        self.zoom = min(max(self.zoom + int(by), 0), MOST_ZOOMS)
        if x is not None and y is not None:
            shrink = ZOOM ** (before - self.zoom)
            east, south = frame.x + frame.width / 2 - x, frame.y + frame.height / 2 - y
            self._centre = x + shrink * east, y + shrink * south

    def do_pan(self, east: float, south: float) -> None:
        frame = self._frame
        self._centre = frame.x + frame.width / 2 + east, frame.y + frame.height / 2 + south

    def do_show(self, what: str) -> None:
        """`map`, `both` or `charts`."""
        self.showing = what
        if what != "charts":
            self._in_play = what

    def _show_picture(self) -> None:
        edges = self.scenario.map
        image = {"href": edges.image, "width": edges.width, "height": edges.height} if edges and edges.image else {}
        self.picture = {"id": self._name} | image

    def _target(self) -> Question | None:
        return next((question for question in self.battle.choices if question.what == "target"), None)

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
