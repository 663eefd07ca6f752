"""Speeds and ranges as stat blocks write them, in feet."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from battlebook.engine.model import whole
from battlebook.files.rosters.cells import number
from battlebook.files.rosters.headings import QUALIFIERS, UNITS, WAYS

FEET_IN = {"feet": 1, "metres": 5 / 1.5, "yards": 3, "squares": 5}  # Metric editions make 5 ft 1.5 m.
USUAL_SPEED = 30
TURNS_A_ROUND = 10
WAY_OF = {word: way for way, others in WAYS.items() for word in [way, *others.split()]}
WAY_OF |= dict.fromkeys(["walk", "walking", "land"], "walk") | {"hover": "fly"}
WAY = rf"\b(?:{'|'.join(WAY_OF)})\b"
A_ROUND = r"\s*(/|\bper |\ba )\s*(round|rd)\b"


def feet(text: str, unit: str) -> int:
    """Reads `30`, `30 ft.` or `7,5 m`. A unit in the cell counts before the heading's."""
    found = re.fullmatch(r"(\d[\d.,\s'’]{0,20}?(?:e\+?\d+)?)[\s-]*(?:([a-z]+)\.?|(['’′]))?", text.strip())
    if found and found[2]:
        unit = QUALIFIERS.get(found[2], found[2])
    elif found and found[3]:
        unit = "feet"
    if not found or (unit and unit not in UNITS):
        raise ValueError(f"'{text[:60]}' should be a distance, such as 30 ft. or 9 m")
    return round(float(whole(number(found[1])).replace(",", ".")) * FEET_IN[unit or "feet"])


def long_range(text: str, unit: str, note: Callable[[str], None]) -> int:
    *short, long = text.casefold().removeprefix("range").strip(" ()").split("/", 1)
    if long == "melee":
        return 0
    distance = feet(long, unit)
    if short:
        feet(short[0], unit)
        note(f"gives two ranges. The long one, {distance} ft, is used")
    return distance


@dataclass
class Movement:
    """All that a row says about how something moves, in one cell or in several."""

    speeds: dict[str, int | None] = field(default_factory=dict)  # By way of moving. None if it has no figure.
    measured: bool = False  # A unit is given.
    a_round: bool = False

    def read(self, text: str, way: str, unit: str, note: Callable[[str], None]) -> None:
        """Takes in a cell such as `20 ft., fly 80 ft. (hover)`. A figure by itself is for `way`."""
        text, rounds = re.subn(A_ROUND, "", text.casefold())
        self.a_round |= bool(rounds)
        text = re.sub(rf"\(({WAY})\)", lambda found: "" if found[1] == "hover" else f" {found[1]}", text)
        text = re.sub(rf"\(({WAY} ?\d+ ?[a-z]*\.?)\)", r"; \1", text)
        for aside in re.findall(r"\([^()]*\d[^()]*\)", text):
            note(f"has another speed in brackets, {aside[:60]}, which is left out")
        text = re.sub(r"\([^()]*\)|\bspeeds?\b|[:=]", " ", text)
        for part in re.split(r"[;/\n]|,(?!\d)|(?<!\d),|\band\b", text):
            # Without commas, each way of moving comes before its figure.
            for piece in re.split(rf"(?={WAY}\s*\d)", part):
                named = re.search(WAY, piece)
                figure = re.sub(WAY, "", piece, count=1).strip(" .")
                if named or figure:
                    self._add(WAY_OF[named[0]] if named else way, figure, unit)

    def pace(self, note: Callable[[str], None]) -> int | None:
        """A flier goes at the better of its two speeds. Others walk, if they can."""
        if not self.speeds:
            return None
        if over_land := max(self.speeds.get("walk") or 0, self.speeds.get("fly") or 0):
            return over_land
        if other := max(speed or 0 for speed in self.speeds.values()):
            note(f"cannot walk or fly, so its other speed, {other} ft, is used")
            return other
        if "walk" in self.speeds and not self.modes:
            return self.speeds["walk"]
        note(f"gives no figure for its speed, so the usual {USUAL_SPEED} ft is used")
        self.measured = True
        return USUAL_SPEED

    def pace_of_unit(self, note: Callable[[str], None]) -> int | None:
        """A rated unit's speed is in feet a round, which is ten times a stat block's."""
        pace = self.pace(note)
        if not pace or self.a_round or pace >= 200:
            return pace
        if self.modes or (self.measured and pace < 100):
            note(f"has a stat block's speed, {pace} ft, which is {TURNS_A_ROUND * pace:,} ft a round")
            return TURNS_A_ROUND * pace
        note(f"moves only {pace} ft a round. If that is a stat block's speed, make it {TURNS_A_ROUND * pace:,}")
        return pace

    @property
    def modes(self) -> list[str]:
        return [way for way in WAYS if self.speeds.get(way, 0) != 0]

    def _add(self, way: str, figure: str, unit: str) -> None:
        distance = feet(figure, unit) if figure else None
        known = self.speeds.get(way)
        if None not in (known, distance) and known != distance:
            raise ValueError(f"there are two speeds for '{way}', {known} and {distance} ft. Keep one")
        self.speeds[way] = known if distance is None else distance
        self.measured |= bool(unit) or not figure[-1:].isdigit()
