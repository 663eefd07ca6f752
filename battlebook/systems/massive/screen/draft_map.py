"""The builder's map, on which the field is drawn."""

import math
from collections.abc import Callable
from statistics import fmean
from typing import Any

from pydantic import TypeAdapter, ValidationError

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError, Gone
from battlebook.engine.model import Place, explain
from battlebook.engine.system import Row
from battlebook.systems.massive.outlines import Spot
from battlebook.systems.massive.scenario import MAX_AREAS, Area, Feet, MassiveScenario
from battlebook.systems.massive.screen import handles, pens
from battlebook.systems.massive.screen.map import BattleMap
from battlebook.systems.massive.screen.pens import PENS, as_row, spot, unused
from battlebook.systems.massive.screen.tokens import field_of
from battlebook.widgets.base import Panel, static

# The pixels that there are for the map, beside the form and while it fills the screen.
SMALL_ROOM, WHOLE_ROOM = (466, 293), (960, 560)
FEET_IN = {"feet": 1.0, "yards": 3.0, "metres": 1 / 0.3048, "miles": 5280.0}
LEAST_FIELD = 100  # In feet, along the longer side.
ROUNDS_TO_BREAK_IN = 3

Changes = dict[Place, Any]


class DraftMap(BattleMap):
    """The map of a battle that is never played. Whatever is done on it goes to `change`, as changes to the draft."""

    _esm = static("widgets/panel.js", "systems/massive/screen/map.js", "systems/massive/screen/draft_map.js")
    template = "systems/massive/screen/draft_map.html"

    def __init__(self, battle: Battle, change: Callable[[Callable[[Row], Changes]], None]) -> None:
        self.change = change
        self.drawing = False  # It fills the screen, with the tools beside it.
        self.selected = ""  # An area's name.
        self.marked: list[Spot] = []  # The ends of a known distance.
        # The draft's data, since the drawing began.
        self.past: list[Row] = []
        self.future: list[Row] = []
        super().__init__(battle)

    def follow(self, battle: Battle) -> None:
        self.battle = battle
        self._deployed = [(unit.x, unit.y) for unit in battle.now.units]
        self._show_picture()
        self.redraw()

    def act(self, name: str, /, **data: Any) -> bool:
        # Not under the battle's lock: the builder takes its own first, and then the battle's to redraw the map.
        return Panel.act(self, name, **data)

    def room(self) -> tuple[int, int]:
        return WHOLE_ROOM if self.drawing else SMALL_ROOM

    def view(self) -> dict[str, Any]:
        view = super().view()
        area = next((area for area in self.scenario.terrain if area.name == self.selected and self.drawing), None)
        return view | {
            "editable": self.drawing,
            "pens": PENS.values(),
            "sheet": self._sheet(),
            "measures": FEET_IN,
            "selected": area,
            "handles": handles.handles(area, self._frame.pixel) if area else [],
            "besiegers": self.scenario.sides[1 - self._keepers(area)] if area and self._can_break(area) else None,
        }

    def do_open(self) -> None:
        self.drawing = True
        self.past, self.future = [], []

    def do_close(self) -> None:
        self.drawing = False
        self.selected, self.marked = "", []
        self.zoom = 0

    def do_undo(self) -> None:
        self._go_back(self.past, self.future)

    def do_redo(self) -> None:
        self._go_back(self.future, self.past)

    def do_move(self, unit: str, x: float, y: float, onto: str = "") -> None:
        for number, side in enumerate(self.battle.now.sides):
            for index, listed in enumerate(side.units):
                if listed.key == unit:
                    return self._put({("sides", number, "units", index, "at"): _within((x, y), self._edges())})

    def do_draw(self, pen: str, points: list[list[float]], dragged: bool = False) -> None:
        tool, terrain, spots = PENS[pen], self.scenario.terrain, [(x, y) for x, y in points]
        if tool.stroke == "gap":
            return self._lay(*pens.opened(tool, terrain, spots[0], self._sheet()))
        name = unused(tool.name, [area.name for area in terrain])
        rows = [*map(as_row, terrain)]
        new = {"name": name, "kind": tool.kind} | pens.drawn(tool, spots, dragged, self._sheet())
        # Later areas are drawn over earlier ones, and nothing should cover a wall or a river.
        barriers = [at for at, area in enumerate(terrain) if area.path and area.kind in ("wall", "water")]
        is_barrier = tool.stroke == "line" and tool.kind != "open"
        rows.insert(barriers[0] if barriers and not is_barrier else len(rows), new)
        self._lay(rows, name)

    def do_select(self, index: int | None = None) -> None:
        self.selected = "" if index is None else self._area(index).name
        self.marked = []

    def do_shift(self, index: int, east: float, south: float) -> None:
        self.do_select(index)
        self._reshape(handles.shifted(self._area(index), east, south))

    def do_pull(self, does: str, number: int, x: float, y: float) -> None:
        self._reshape(handles.pulled(self._selection(), does, number, (x, y)))

    def do_straighten(self, number: int) -> None:
        self._reshape(handles.without_corner(self._selection(), number))

    def do_set(self, field: str, value: str) -> None:
        area = self._selection()
        typed = value.strip()
        if field == "name":
            return self._rename(area, typed)
        self._reshape({key: given for key, given in (as_row(area) | {field: typed}).items() if given != ""})

    def do_remove(self) -> None:
        area = self._selection()
        rows = [as_row(other) for other in self.scenario.terrain if other is not area]
        # A gate that can be broken in takes its event with it. Any other event that names it must be changed first.
        events = [event for event in self._events() if event.get("remove") != [area.name] or "win" in event]
        self._put({("terrain",): rows} | ({("events",): events} if events != self._events() else {}))

    def do_besiege(self) -> None:
        """Adds the ground before the selected gate, and an event by which whoever holds that breaks it in."""
        gate, terrain = self._selection(), self.scenario.terrain
        if not self._can_break(gate):
            raise Gone
        keepers = self.battle.now.sides[self._keepers(gate)]
        inside = fmean(unit.x for unit in keepers.units), fmean(unit.y for unit in keepers.units)
        name = unused(f"{gate.name} approach", [area.name for area in terrain])
        ground = {"name": name} | pens.approach(gate, inside, self.scenario.reach)
        event = {
            "name": unused(f"{gate.name} gives way", [event.name for event in self.scenario.events]),
            "when": {"holds": name, "side": self.scenario.sides[1 - keepers.side].name, "rounds": ROUNDS_TO_BREAK_IN},
            "remove": [gate.name],
            "say": "The gate gives way.",
        }
        self._put({("terrain",): [ground, *map(as_row, terrain)], ("events",): [*self._events(), event]})

    def do_mark(self, points: list[list[float]]) -> None:
        self.selected = ""
        self.marked = [(x, y) for x, y in (points[0], points[-1])]

    def do_scale(self, values: dict[str, str]) -> None:
        """Makes the marked line that long. Everything keeps its place on the picture."""
        if not self.marked:
            raise Gone
        times = _distance(values["distance"]) * FEET_IN[values["measure"]] / math.dist(*self.marked)
        sheet = self._sheet()
        if (longer := times * max(sheet.width, sheet.height)) < LEAST_FIELD:
            raise BattlebookError(f"That would make the whole field {longer:.0f} ft across. Check the distance.")
        edges = (max(1, round(sheet.width * times)), max(1, round(sheet.height * times))) if sheet.has_edges else None
        terrain = [handles.scaled(area, times) for area in self.scenario.terrain]
        self._put({("terrain",): terrain} | self._resized(edges, times))
        self.marked = []
        self.zoom = 0

    def do_picture(self, image: str = "", wide: float = 0, high: float = 0) -> None:
        """The map grows until it has the picture's shape, so that nothing on it is lost."""
        if not (image and wide and high):
            raise BattlebookError("That file is not a picture that can be shown. Use a PNG, JPEG, GIF or WebP.")
        field = field_of(self.battle.now, self._deployed)
        feet = max((field.x + field.width) / wide, (field.y + field.height) / high)
        self._put(self._resized((round(wide * feet), round(high * feet)), 1) | {("map", "image"): image})

    def do_unpicture(self) -> None:
        self._put({("map", "image"): None})

    def _sheet(self) -> pens.Sheet:
        field = field_of(self.battle.now, self._deployed)
        return pens.Sheet(field.width, field.height, bool(self.scenario.map), self._frame.pixel)

    def _edges(self) -> tuple[int, int] | None:
        return (edges.width, edges.height) if (edges := self.scenario.map) else None

    def _events(self) -> list[Row]:
        return [event.model_dump(mode="json", exclude_unset=True, exclude_none=True) for event in self.scenario.events]

    def _area(self, index: int) -> Area:
        if index >= len(self.scenario.terrain):
            raise Gone
        return self.scenario.terrain[index]

    def _selection(self) -> Area:
        for area in self.scenario.terrain:
            if area.name == self.selected:
                return area
        raise Gone

    def _keepers(self, wall: Area) -> int:
        return max(0, int(self.battle.now.terrain[self.scenario.terrain.index(wall)].manned_by))

    def _can_break(self, area: Area) -> bool:
        removed = {name.casefold() for event in self.scenario.events for name in event.remove}
        return pens.is_gate(area, self._sheet()) and area.name.casefold() not in removed

    def _resized(self, edges: tuple[int, int] | None, times: float) -> Changes:
        """The map's new size, with every unit that has been placed still on it."""
        changes: Changes = {("map", "width"): edges[0], ("map", "height"): edges[1]} if edges else {}
        for number, side in enumerate(self.scenario.sides):
            for index, unit in enumerate(side.units):
                if unit.at:
                    at = unit.at[0] * times, unit.at[1] * times
                    changes["sides", number, "units", index, "at"] = _within(at, edges)
        return changes

    def _rename(self, area: Area, name: str) -> None:
        """Events that hold it, remove it or change its cover follow the new name."""

        def followed(text: str) -> str:
            return name if text.casefold() == area.name.casefold() else text

        events = self._events()
        for event in events:
            if "holds" in event["when"]:
                event["when"]["holds"] = followed(event["when"]["holds"])
            if "remove" in event:
                event["remove"] = [*map(followed, event["remove"])]
            if "change" in event:
                event["change"] = {"/".join(map(followed, key.split("/"))): by for key, by in event["change"].items()}
        changes: Changes = {("terrain", self.scenario.terrain.index(area), "name"): name}
        self._put(changes | ({("events",): events} if events else {}), name)

    def _reshape(self, row: Row) -> None:
        self._put({("terrain", self.scenario.terrain.index(self._selection())): row})

    def _lay(self, terrain: list[Row], selected: str) -> None:
        if len(terrain) > MAX_AREAS:
            raise BattlebookError(f"There is no room for that: a map has at most {MAX_AREAS} areas.")
        self._put({("terrain",): terrain}, selected)

    def _put(self, changes: Changes, selected: str | None = None) -> None:
        """Refuses whatever would leave the scenario unsound, since the map could not then show it."""
        _check(self.scenario, changes)
        if selected is not None:
            self.selected, self.marked = selected, []
        self._change(changes, self.past)
        self.future.clear()

    def _go_back(self, source: list[Row], kept: list[Row]) -> None:
        if source:
            self.marked = []
            self._change({(): source.pop()}, kept)

    def _change(self, changes: Changes, kept: list[Row]) -> None:
        before, count = self.battle, len(kept)

        def keeping(data: Row) -> Changes:
            kept.append(data)
            return changes

        self.change(keeping)
        if len(kept) == count:
            raise BattlebookError("The scenario has a fault. Mend what is marked in the form, and then draw.")
        if self.battle is before:
            kept.pop()


def _within(point: Spot, edges: tuple[int, int] | None) -> list[int]:
    return spot((min(max(point[0], 0), edges[0]), min(max(point[1], 0), edges[1])) if edges else point)


def _distance(typed: str) -> float:
    try:
        distance: float = TypeAdapter(Feet).validate_python(typed.strip().removesuffix("ft").strip())
    except ValidationError:
        distance = 0
    if not distance > 0:
        raise BattlebookError(f"Type the length of the line as a number, such as 300, not '{typed[:40]}'.")
    return distance


def _check(scenario: MassiveScenario, changes: Changes) -> None:
    data: Any = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude={"map": {"image"}})
    for (*path, last), value in changes.items():
        holder = data
        for step in path:
            holder = holder.setdefault(step, {}) if isinstance(step, str) else holder[step]
        holder[last] = value
    try:
        MassiveScenario.model_validate(data)
    except ValidationError as error:
        place, cause = explain(error.errors()[0])
        if place[:1] == ("events",):
            cause = f"the event '{data['events'][int(place[1])]['name']}' needs it. Change that first, under Events"
        raise BattlebookError(f"That cannot be done: {cause.rstrip('.')}.") from None
