"""Creatures by name: those of the GM's own monster sheets, and then the SRD's.

The credit that must go with the SRD's table is in srd-creatures-credit.md.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import keyword
lazy from battlebook.files.rosters import find_table, forces
lazy from battlebook.files.rosters.columns import Unheaded
lazy from battlebook.files.rosters.roster import read_row
lazy from battlebook.files.scenarios import gm_folder
lazy from battlebook.files.text import read_bytes

OWN_FOLDER = "bestiary"  # Beside the scenarios.
SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".ods")
FIGURES = ("cr", "speed", "range", "melee", "modes")
EDITIONS = {"5.1": "2014", "5.2": "2024"}
SAME_IN_THE_PLURAL = "folk|fish|deer|elk|sheep|drow|duergar|sahuagin|oni|try|lry|militia|spawn|armou?r|dead|[^us]s"
# Endings and what they become. The first that fits is the one to write, and all of them are understood.
PLURALS = {
    f"({SAME_IN_THE_PLURAL})": r"\1",
    "(?<!hu)(?<!sha)man": "men",
    "(l|ar|ie)f": r"\1ves",
    "([^aeiou])y": r"\1ies",
    "(cub|cul|pegas)us": r"\1i",
    "(s|x|z|ch|sh)": r"\1es",
    "(.)": r"\1s",
    "us": "i",
    "(djinn|efreet)i": r"\1",
    "a": "ae",
}
# For troops that are known by their trade, the creature that is most like them.
TRADES = {
    "Guard": "soldiers militia infantry footmen spearmen spears pikemen pikes swordsmen watchmen levies men-at-arms",
    "Scout": "archers bowmen longbowmen bows rangers hunters skirmishers",
    "Bandit": "crossbowmen brigands outlaws pirates raiders",
    "Commoner": "peasants villagers townsfolk farmers",
    "Warhorse": "cavalry riders horsemen lancers",
    "Mage": "wizards sorcerers",
    "Priest": "clerics",
}


class Kind(NamedTuple):
    """A kind of creature. A GM's own sheet gives only its figures."""

    name: str
    figures: dict[str, Any]  # Under a scenario's keys.
    source: str
    type: str = ""  # Such as Dragon or Humanoid.
    size: str = ""  # Tiny, Small, Medium, Large, Huge or Gargantuan.
    charisma: int = 10


# A row is read only when it is wanted, so that one odd row does not spoil a sheet of thousands.
Reader = Callable[[], Kind]


class Bestiary:
    def __init__(self, sheets: tuple[Path, ...] = ()) -> None:
        own = [kind for sheet in sheets for kind in own_kinds(read_bytes(sheet), sheet.name)]
        with Path(__file__).with_name("srd-creatures.csv").open(encoding="utf-8", newline="") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: row["srd"])
        usual: list[tuple[str, Reader]] = [(row["name"], partial(_of_srd, row)) for row in rows]
        by_edition: list[tuple[str, Reader]] = [
            (f"{row['name']} ({edition})", partial(_of_srd, row))
            for row in rows
            for edition in (row["srd"], EDITIONS[row["srd"]])
        ]
        self._shelves = [_shelf(own), _shelf(usual), _shelf(by_edition, exactly=True)]
        in_both = [f"{name} (5.2)" for name, times in Counter(row["name"] for row in rows).items() if times > 1]
        self.names = sorted({*dict(own), *dict(usual), *in_both}, key=str.casefold)

    def find(self, name: str) -> Kind | None:
        """Case, accents, spacing, plurals and a number after the name make no difference."""
        keys = [_key(spelling) for spelling in (name, plural(name), re.sub(r" \d+$", "", name))]
        return next((shelf[key]() for shelf in self._shelves for key in keys if key and key in shelf), None)

    def spelling(self, name: str) -> str | None:
        """The bestiary's own, with the edition if that was asked for and is not the usual one."""
        if not (kind := self.find(name)):
            return None
        return kind.name if self.find(kind.name) == kind else f"{kind.name} ({kind.source.removeprefix('SRD ')})"

    def filled_in(self, creature: dict[str, Any], like: str = "") -> dict[str, Any]:
        """With every figure that it lacks from its namesake, or from `like`. One with a CR is not looked up later."""
        figures = kind.figures if (kind := self.find(like or creature["name"])) else {}
        return {key: value for key, value in figures.items() if value not in (None, [])} | creature

    def usual_for(self, name: str) -> str:
        """What `archers` or `town militia` fight as. Not `orc archers`, since they may be more orc than archer."""
        *others, trade = _words(name.casefold()) or [""]
        if set(others) & {word for known in self.names for word in _words(known.casefold())}:
            return ""
        return next((usual for usual, trades in TRADES.items() if trade in trades.split()), "")

    def nearest(self, name: str) -> list[str]:
        """Up to three: a misspelling's, or else those that share most words with it."""
        name = name.casefold()[:60]
        spelt = {known.casefold(): known for known in self.names if not known.endswith("(5.2)")}
        shuffled = [known for known in spelt if sorted(known) == sorted(name)]
        if close := get_close_matches(name, spelt, 1, 0.8) or shuffled:
            return [spelt[close[0]]]
        if usual := self.usual_for(name):
            return [usual]
        likeness = {known: _likeness(_words(known), _words(name)) for known in spelt}
        most = max(likeness.values())
        alike = [known for known in spelt if most and likeness[known] == most]
        return [spelt[known] for known in get_close_matches(name, alike or spelt, 3, 0 if alike else 0.7)]


def look_up(name: str) -> Kind | None:
    """The SRD's creature of that name."""
    return _bestiary(()).find(name)


def bestiary_for(folder: Path | None) -> Bestiary:
    """For the scenarios in that folder, by default the GM's."""
    home = (folder or gm_folder() / "scenarios") / OWN_FOLDER
    # Hidden files and those that begin with a tilde are other programs'.
    sheets = sorted(path for path in home.glob("[!.~]*") if path.suffix.lower() in SHEETS and path.is_file())
    return _bestiary(tuple((path.absolute(), path.stat().st_mtime_ns, path.stat().st_size) for path in sheets))


def own_kinds(data: bytes, name: str) -> Iterator[tuple[str, Reader]]:
    """The names in a GM's monster sheet, each with a function that reads its row."""
    unfit = BattlebookError(f"{name} cannot serve as a bestiary: it needs a Name column and a CR column, filled in.")
    try:
        table = find_table(data, name, *forces("massive"))
    except Unheaded:
        raise unfit from None
    # A row that a filter hides, or that has a count of 0, is still a creature.
    if not (lines := [line for line in table.rows if "name" in line.texts and "cr" in line.texts]):
        raise unfit

    def read(line: Any) -> Kind:
        row = read_row(table, line, FIGURES)
        return Kind(row.pop("name"), row, name)

    for line in lines:
        yield " ".join(line.texts["name"].split()), partial(read, line)


def plural(name: str) -> str:
    return next(_plurals(name), name)


def _shelf(kinds: list[tuple[str, Reader]], exactly: bool = False) -> dict[str, Reader]:
    """By every spelling. The first of a name keeps it. Unless `exactly`, what is in brackets may be left out."""
    shelf = {_key(name): read for name, read in reversed(kinds)}
    for name, read in kinds:
        short = name if exactly else name.partition(" (")[0]
        for other in (*_plurals(name), short, *_plurals(short)):
            shelf.setdefault(_key(other), read)
    return shelf


def _plurals(name: str) -> Iterator[str]:
    """The noun is the last word, as in Hill Giant, or comes before the rest, as in Swarm of Rats."""
    noun, *rest = re.split(r"( of | \()", name.strip(), maxsplit=1, flags=re.IGNORECASE)
    for ending, changed in PLURALS.items():
        many, fits = re.subn(f"{ending}$", changed, noun, flags=re.IGNORECASE)
        if fits:
            yield "".join([many, *rest])


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", keyword(unicodedata.normalize("NFKD", name)))


@lru_cache(10_000)
def _words(name: str) -> list[str]:
    return [plural(word) for word in re.findall(r"[\w-]{3,}", name)]


def _likeness(known: list[str], typed: list[str]) -> float:
    """The last word counts for more: giants are more like a Hill Giant than a Giant Wasp."""
    return len(set(known) & set(typed)) + (0.5 if known and known[-1:] == typed[-1:] else 0)


@lru_cache(4)
def _bestiary(sheets: tuple[tuple[Path, int, int], ...]) -> Bestiary:
    """Each sheet comes with its time and size, so that it is read again when it changes."""
    return Bestiary(tuple(path for path, _, _ in sheets))


def _of_srd(row: dict[str, str]) -> Kind:
    speeds = {way: int(row[way]) for way in ("fly", "swim", "climb", "burrow")}
    figures = {
        "cr": row["cr"],
        "speed": max(int(row["walk"]), speeds["fly"]) or max(speeds.values()),
        "range": int(row["range"]) or None,
        "melee": True,
        "modes": [way for way, speed in speeds.items() if speed],
    }
    size = row["size"].removesuffix(" or Small")
    return Kind(row["name"], figures, f"SRD {row['srd']}", row["type"], size, int(row["charisma"]))
