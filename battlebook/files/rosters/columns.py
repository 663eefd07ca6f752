"""Which column of a sheet holds which key."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.files.rosters.cells import as_text, column_name
from battlebook.files.rosters.headings import UNITS, WAYS, words_of
from battlebook.files.rosters.layouts import Layout, Meaning

MAX_LEFT_OUT = 200


class Unheaded(BattlebookError):
    """A heading that a roster needs is missing."""


@dataclass
class Column:
    at: int
    title: str
    texts: list[str]  # Its cells that are not empty.
    qualifiers: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"Column {column_name(self.at)} ('{self.title}')" if self.title else f"Column {column_name(self.at)}"

    def cell(self, row: list[Any]) -> Any:
        return row[self.at] if self.at < len(row) else ""

    @cached_property
    def name(self) -> str:
        return "_".join(words_of(self.title)[0])

    @cached_property
    def numbers(self) -> list[int]:
        """Those of its cells that are whole numbers with no plus sign."""
        return [int(text) for text in self.texts if re.fullmatch(r"-?\d{1,12}", text)]

    @property
    def unit(self) -> str:
        return next((unit for unit in UNITS if unit in self.qualifiers), "")


def match(layout: Layout, header: list[Any], body: list[list[Any]], where: str) -> tuple[dict[str, Column], list[str]]:
    """The column for each key, from left to right, and notes on the rest. A count or a CR may be missing."""
    columns = {at: Column(at, as_text(cell)[:100], []) for at, cell in enumerate(header)}
    for row in body:
        for at, cell in enumerate(row):
            if text := as_text(cell):
                columns.setdefault(at, Column(at, "", [])).texts.append(text)
    meanings = {at: meaning for at, column in columns.items() if (meaning := layout.meaning(column.title))}
    name_at = min((at for at, meaning in meanings.items() if meaning.key == layout.required[0]), default=0)
    reasons = {
        at: why
        for at, meaning in meanings.items()
        if meaning.key in ("count", "size") and (why := _no_headcount(columns[at], at < name_at))
    }
    found = _best({at: meaning for at, meaning in meanings.items() if at not in reasons}, layout, columns, where)
    used = {column.at for column in found.values()}
    spare = layout.keys.keys() - found.keys() - {"side", *WAYS}
    left_out = [column for at, column in sorted(columns.items()) if column.texts and at not in used]
    if len(left_out) > MAX_LEFT_OUT:
        raise BattlebookError(f"{where}: too many columns. Copy the roster into a file of its own.")
    for column in left_out:
        if column.at not in meanings and (near := get_close_matches(column.name, spare, 1, 0.8)):
            raise BattlebookError(
                f"{where}: is the column '{column.title}' meant to be '{near[0]}'? Rename it or remove it."
            )
    notes = _notes_on(left_out, reasons)
    if (count := found.get("count")) and count.name in ("no", "size"):
        notes.append(f"{count} is read as how many there are.")
    if (missing := [key for key in layout.required if key not in found]) not in ([], ["count"], ["cr"]):
        asides = "".join(f" {columns[at]} {why}." for at, why in reasons.items())
        lacking = " or ".join(f"'{key}'" for key in missing)
        raise Unheaded(f"{where}: no column is headed {lacking}.{asides} The headings needed are {layout.needs}.")
    return found, notes


def _notes_on(left_out: list[Column], reasons: dict[int, str]) -> list[str]:
    """A bestiary has dozens of other columns, which share a note so that they do not bury the rest."""
    reasons = {column.at: "has no heading" for column in left_out if not column.title} | reasons
    notes = [f"{column} {reasons[column.at]}, so it is left out." for column in left_out if column.at in reasons]
    others = [column for column in left_out if column.at not in reasons]
    if len(others) == 1:
        notes.append(f"{others[0]} is not needed, or not known, so it is left out.")
    elif others:
        titles = ", ".join(f"'{column.title}'" for column in others)
        notes.append(f"These columns are not needed, or not known, so they are left out: {titles}.")
    return notes


def _no_headcount(column: Column, before_name: bool) -> str:
    """Why a column that is headed like a count is not one."""
    if column.name == "size" and column.texts and not any(text[0].isdigit() for text in column.texts):
        return f"holds words such as '{column.texts[0][:20]}', not headcounts"
    numbers = column.numbers
    if column.name not in ("no", "num", "number") or not numbers:
        return ""
    if len(numbers) == 1:
        is_numbering = before_name and numbers == [1]
    else:
        rising = all(first < second for first, second in pairwise(numbers))
        # Row numbers stay close together when rows are sorted or a few are deleted.
        close = len(set(numbers)) == len(numbers) and max(numbers) - min(numbers) < 2 * len(numbers)
        if column.name == "no":
            is_numbering = (before_name and (rising or close)) or (rising and close and numbers[0] == 1)
        else:
            is_numbering = before_name and rising and close
    return "seems to number the rows" if is_numbering else ""


def _best(meanings: dict[int, Meaning], layout: Layout, columns: dict[int, Column], where: str) -> dict[str, Column]:
    """Of several columns for one key, the one that needs the least working out."""
    clear = [meaning for meaning in meanings.values() if not meaning.unclear]
    meanings = {at: replace(meaning, key=_key_among(meaning, clear, layout)) for at, meaning in meanings.items()}
    chosen: dict[str, int] = {}
    for at, meaning in sorted(meanings.items(), key=lambda pair: _order(pair[1])):
        title = columns[at].title
        if meaning.key in chosen:
            if _order(meanings[chosen[meaning.key]]) == _order(meaning):
                raise BattlebookError(f"{where}: two columns are headed '{title}', or mean the same. Remove one.")
        elif meaning.unclear:
            raise BattlebookError(
                f"{where}: in the heading '{title}', '{meaning.unclear}' is not understood. "
                "If it does not change what the figures mean, take it out of the heading."
            )
        else:
            chosen[meaning.key] = at
    in_order = sorted(chosen.items(), key=lambda pair: pair[1])
    return {key: replace(columns[at], qualifiers=meanings[at].qualifiers) for key, at in in_order}


def _key_among(meaning: Meaning, others: list[Meaning], layout: Layout) -> str:
    """Beside a maximum, plain hit points are those left. Beside a Charisma score, its modifier is the check."""
    twins = [other.qualifiers for other in others if other.key == meaning.key and other is not meaning]
    if meaning.key == "hit_points" and "current_hit_points" in layout.keys and not meaning.unclear:
        beside_maximum = not meaning.qualifiers and any("max" in twin for twin in twins)
        if "current" in meaning.qualifiers or beside_maximum:
            return "current_hit_points"
    if meaning.key == "charisma" and "modifier" in meaning.qualifiers and twins:
        return "checks.charisma"
    return meaning.key


def _order(meaning: Meaning) -> tuple[bool, bool, bool, int]:
    wanted = {"modifier"} if meaning.key.startswith("checks.") else {"long", "max", "score", "current"}
    indirect = {"passive", "short", "modifier", *UNITS} - {"feet"} - wanted
    return bool(meaning.unclear), not meaning.qualifiers & wanted, bool(meaning.qualifiers & indirect), meaning.rank
