"""What part of the field the battle map draws, and where each unit's label goes."""

import math
from collections.abc import Iterable, Mapping
from textwrap import wrap
from typing import NamedTuple

from battlebook.reports.fanning import fanned
from battlebook.systems.massive.by_hand import touching
from battlebook.systems.massive.combat import strength
from battlebook.systems.massive.state import Area, Going, Massive, Status, Unit
from battlebook.systems.massive.terrain import inside
from battlebook.systems.massive.wording import shown

# About the map's size on a laptop, in pixels, alone and with charts or events. Tokens are drawn to that scale.
ROOM, SHARED_ROOM = (700, 440), (700, 330)
# In pixels.
TOKEN = 10  # Half a token's width, with a margin.
BAR, LEAST_BAR = 26, 6  # The strength bar of the strongest unit, and of the weakest.
FAN_STEP = 15  # Between the tokens of units that stand on one spot.
LETTER = 6.2
LINE = 13
KEY_LETTERS = 40  # In a line of the list of melees.
MOST_KEY_LINES = 16
# Where a label may begin, in pixels behind its token and below it. The nearest come first, and behind before in front.
OFFSETS = sorted(
    ((way * back, LINE * row) for way in (1, -1) for back in (1, 14, 26, 42, 64, 90) for row in range(-8, 9)),
    key=lambda at: math.hypot(at[0], 1.2 * at[1]) + (12 if at[0] < 0 else 0),
)


class Frame(NamedTuple):
    """The part of the field that is drawn, in feet."""

    x: float
    y: float
    width: float
    height: float
    room: tuple[int, int] = ROOM  # The pixels that there are for it.

    def shows(self, x: float, y: float) -> bool:
        return -1 <= x - self.x <= self.width + 1 and -1 <= y - self.y <= self.height + 1

    @property
    def pixel(self) -> float:
        return max(self.width / self.room[0], self.height / self.room[1])

    @property
    def grid(self) -> float:
        """A round number of feet, for squares of 40 pixels or more."""
        power = 10 ** math.floor(math.log10(40 * self.pixel))
        return float(next(power * step for step in (1, 2, 5, 10) if power * step >= 40 * self.pixel))


def around(points: list[tuple[float, float]], margin: float) -> Frame:
    xs, ys = zip(*points, strict=True)
    return Frame(min(xs) - margin, min(ys) - margin, max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin)


def is_drawn(unit: Unit) -> bool:
    """The GM's map also shows where each latecomer will appear."""
    return unit.status in (Status.ON_THE_FIELD, Status.AWAITED)


def tag(unit: Unit) -> str:
    """What follows a unit's name and ratings on the map."""
    characters = [name for name in unit.characters if name != unit.name]
    parts = [f"★ {', '.join(characters)}".strip() if unit.characters else ""]
    parts.append("to come" if unit.status == Status.AWAITED else "hidden" if unit.hidden else "")
    return " ".join(filter(None, parts))


def field_of(state: Massive, deployed: list[tuple[float, float]]) -> Frame:
    """A map's own edges. With none, the ground that has been used, so that the view seldom shifts."""
    points = [(unit.x, unit.y) for unit in state.units if is_drawn(unit)]
    if state.width:
        return around([(0, 0), (state.width, state.height), *points], 0)
    return around([*deployed, *points, *(corner for area in state.terrain for corner in area.corners())], 150)


def zoomed(field: Frame, x: float, y: float, times: float) -> Frame:
    """A part of the field, as nearly centred on a point as the field's edges allow."""
    wide, high = (pixels * field.pixel / times for pixels in field.room)
    width, height = min(field.width, wide), min(field.height, high)
    left = min(max(x - width / 2, field.x), field.x + field.width - width)
    top = min(max(y - height / 2, field.y), field.y + field.height - height)
    return Frame(left, top, width, height, field.room)


class Box(NamedTuple):
    """In pixels."""

    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: Box) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom - 0.01 and other.top < self.bottom - 0.01


class Label(NamedTuple):
    """A unit's name and ratings. The offset from its token to the label's nearer end is in pixels."""

    token: tuple[float, float]  # Where it is drawn, which is a little aside if another stands there too.
    east: float
    south: float
    width: float

    @property
    def box(self) -> Box:
        x, y = self.token[0] + self.east, self.token[1] + self.south
        left = x if self.east > 0 else x - self.width
        return Box(left, y - LINE / 2, left + self.width, y + LINE / 2)


class Key(NamedTuple):
    """Who is in contact with whom, and on what ground, in words: tokens in a press cover one another."""

    lines: list[str]
    box: Box


def melee_key(state: Massive, units: list[Unit], frame: Frame) -> Key | None:
    """It goes in the corner of the frame where it covers the fewest units."""
    lines = []
    for unit in units:
        if unit.side == 0 and not unit.status and (foes := touching(state, unit, unit.x, unit.y)):
            text = f"{_placed(state, unit)} v {', '.join(_placed(state, foe) for foe in foes)}"
            lines += wrap(text, KEY_LETTERS, subsequent_indent="\N{EM SPACE}", break_long_words=False)
    if not lines:
        return None
    if len(lines) > MOST_KEY_LINES:
        lines[MOST_KEY_LINES - 1 :] = ["Press + to see the rest."]
    wide, high = LETTER * 0.9 * max(map(len, lines)) + 8, LINE * (len(lines) + 1) + 6
    left, top, width, height = (feet / frame.pixel for feet in frame[:4])
    corners = [Box(x, y, x + wide, y + high) for x in (left, left + width - wide) for y in (top, top + height - high)]
    tokens = [_token(*spot) for spot in _spots(units, frame).values()]
    return Key(lines, min(corners, key=lambda corner: sum(map(corner.overlaps, tokens))))


def ground_under(state: Massive, unit: Unit) -> str:
    return ", ".join(area.name for area in state.terrain if inside(area, unit.x, unit.y))


def _placed(state: Massive, unit: Unit) -> str:
    return f"{unit.name} ({ground})" if (ground := ground_under(state, unit)) else unit.name


def _spots(units: list[Unit], frame: Frame) -> dict[str, tuple[float, float]]:
    """Where each unit's token is drawn, in pixels."""
    points = fanned(((unit.x / frame.pixel, unit.y / frame.pixel) for unit in units), FAN_STEP)
    return {unit.key: point for unit, point in zip(units, points, strict=True)}


def _token(x: float, y: float) -> Box:
    return Box(x - TOKEN, y - TOKEN, x + TOKEN, y + TOKEN + 2)


def strength_bars(units: list[Unit]) -> dict[str, tuple[float, float]]:
    """Each unit's bar in pixels, and the part of it that is filled: its better rating when fresh, and now."""
    ratings = {unit.key: (max(unit.fresh_rating, strength(unit), 1), strength(unit)) for unit in units}
    most = max((fresh for fresh, _ in ratings.values()), default=1)
    lengths = {key: max(LEAST_BAR, BAR * fresh / most) for key, (fresh, _) in ratings.items()}
    return {
        key: (round(lengths[key], 1), round(lengths[key] * now / fresh, 1)) for key, (fresh, now) in ratings.items()
    }


def place_name(area: Area) -> str:
    if area.removed:
        return f"{area.name} (gone)"
    grants = f", +{len(area.grants)} damage" if area.grants else ""
    return area.name + grants + (f", cover {area.cover}" if area.cover and not area.is_wall else "")


def outline(area: Area) -> str:
    """As an SVG path, about the area's middle and before it is turned."""
    if area.outline:
        return "M" + "L".join(f"{x - area.x:.1f} {y - area.y:.1f}" for x, y in area.ring) + "z"
    wide, high = area.half_width, area.half_height
    if area.oval:
        return f"M{-wide} 0A{wide} {high} 0 1 0 {wide} 0A{wide} {high} 0 1 0 {-wide} 0z"
    return f"M{-wide} {-high}H{wide}V{high}H{-wide}z"


def name_box(area: Area, frame: Frame) -> Box:
    x, y = (feet / frame.pixel for feet in name_spot(area, frame))
    half = LETTER * len(place_name(area)) / 2
    return Box(x - half, y - LINE / 2, x + half, y + LINE / 2)


def name_spot(area: Area, frame: Frame) -> tuple[float, float]:
    """Units gather in the middle of an area that they can enter, so its name goes near the top."""
    raised = min(area.half_height * abs(area.cos), area.half_height - 12 * frame.pixel)
    return area.x, area.y - (0 if area.going == Going.BLOCKED or area.outline else max(0, raised))


def spread(
    units: list[Unit], frame: Frame, reserved: Iterable[Box] = (), earlier: Mapping[str, Label] | None = None
) -> dict[str, Label]:
    """Labels that cover no token, reserved box or other label. While a unit stands still, its label stays if it can."""
    pixel = frame.pixel
    tokens = _spots(units, frame)
    taken = [*reserved, *(_token(*spot) for spot in tokens.values())]

    def is_free(label: Label) -> bool:
        box = label.box
        in_view = frame.shows(box.left * pixel, box.top * pixel) and frame.shows(box.right * pixel, box.bottom * pixel)
        return in_view and not any(map(box.overlaps, reversed(taken)))

    labels = {}
    for unit in units:
        old = (earlier or {}).get(unit.key)
        if old and old.token == tokens[unit.key] and old.width >= _width(unit) and is_free(old):
            labels[unit.key] = old
            taken.append(old.box)
    for unit in units:
        if unit.key not in labels:
            behind, width = 1 if unit.side else -1, _width(unit)
            tries = (Label(tokens[unit.key], behind * back, down, width) for back, down in OFFSETS)
            beside = Label(tokens[unit.key], behind * (TOKEN + 4), 0, width)
            labels[unit.key] = next(filter(is_free, tries), beside)
            taken.append(labels[unit.key].box)
    return labels


def _width(unit: Unit) -> float:
    return LETTER * len(f"{unit.name} {shown(unit)} {tag(unit)}".strip()) + 4
