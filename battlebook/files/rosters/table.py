"""The rows under a sheet's headings, and which of them are entries."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import whole
from battlebook.files.rosters import cells, totals
from battlebook.files.rosters.cells import as_text
from battlebook.files.rosters.columns import match
from battlebook.files.rosters.layouts import Layout
from battlebook.files.rosters.sheets import Sheet
from battlebook.files.scenarios import MAX_PROBLEMS

RULE = r":?[-=]+:?"
ASIDE = r"[(\[][^\d()\[\]]*[)\]]"
MAX_SUMMARIES = 100  # Each is compared with every other row.


@dataclass
class Line:
    number: int
    cells: list[Any]
    texts: dict[str, str]  # Its filled cells, by key.
    unit: str = ""
    side: str = ""

    @property
    def cr(self) -> str:
        """For a list to pick from, where one that is unclear does no harm yet."""
        with suppress(ValueError):
            return cells.challenge(self.texts.get("cr", "")) or ""
        return "?"

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := as_text(cell))]


class Table:
    """`lines` are those of its `rows` that are entries, not yet read. `notes` say what was left out."""

    def __init__(self, name: str, layout: Layout, sheet: Sheet, top: int) -> None:
        self.name = name
        self.layout = layout
        self.label = layout.required[0]
        self.header = sheet.grid[top]
        self.hidden = sheet.hidden
        self.problems: list[str] = []
        body = {at: row for at, row in enumerate(sheet.grid[top + 1 :], top + 2) if any(map(as_text, row))}
        headings = _with_asides(self.header, body.get(top + 2, []))
        self.columns, self.notes = match(layout, headings, list(body.values()), f"{name}, row {top + 1}")
        for number, row in enumerate(sheet.grid[:top], 1):
            if sum(1 for cell in row if as_text(cell)) >= len(self.columns) > 1:
                self.notes.append(f"Row {number} is above the headings, so it is left out.")
        self.rows = [Line(number, row, self._texts(row)) for number, row in body.items()]
        self._compared = 0
        self.lines = self._entries(sheet.delimited)
        self.stop_if_refused()
        if not self.lines:
            raise BattlebookError(" ".join([f"{name} has headings, but no {layout.key} below them.", *self.notes[-3:]]))

    @property
    def uncounted(self) -> bool:
        return "count" in self.layout.required and "count" not in self.columns

    def refuse(self, number: int, key: str | None, cause: str) -> None:
        column = self.columns.get(key or "")
        cell = f" (cell {cells.column_name(column.at)}{number})" if column else ""
        self.problems.append(f"{self.name}, row {number}{cell}: {cause.rstrip('.')}.")
        if len(self.problems) >= MAX_PROBLEMS:
            self.stop_if_refused()

    def stop_if_refused(self) -> None:
        if problems := self.problems:
            self.problems = []  # The table may be read again, with other answers.
            raise BattlebookError("\n".join(problems))

    def _texts(self, row: list[Any]) -> dict[str, str]:
        return {key: text for key, column in self.columns.items() if (text := as_text(column.cell(row)))}

    def _entries(self, delimited: bool) -> list[Line]:
        lines: list[Line] = []
        unit = side = ""
        sides: dict[str, str] = {}
        last = max((line.number for line in self.rows if len(line.filled) > 1), default=0)
        has_footer = last > 0 and all(line.number != last + 1 for line in self.rows)
        for line in self.rows:
            if why := self._no_entry(line, in_footer=has_footer and line.number > last):
                self.notes.append(f"Row {line.number} {why}, so it is left out.")
                continue
            if delimited and any(map(as_text, line.cells[len(self.header) :])):
                self.refuse(
                    line.number,
                    None,
                    "it has more cells than there are headings. Put quotes round a value with a comma",
                )
            # Merged cells, and a heading row for each unit or side, name it only once.
            typed = " ".join(line.texts.get("side", side).split())
            if sides.setdefault(typed.casefold(), typed) != side:
                side = sides[typed.casefold()]
                unit = ""
            unit = " ".join(line.texts.get("unit", unit).split())
            line.unit = unit
            line.side = side
            if line.texts.get("count") == "0":
                self.notes.append(f"Row {line.number} has a count of 0, so it is left out.")
            elif line.texts.keys() - {"unit", "side"}:
                lines.append(line)
        if hidden := [str(line.number) for line in lines if line.number in self.hidden]:
            listed = ", ".join(hidden[:10]) + (f" and {len(hidden) - 10:,} more" if hidden[10:] else "")
            what = f"Rows {listed} are hidden, so they are" if hidden[1:] else f"Row {listed} is hidden, so it is"
            self.notes.append(f"{what} left out.")
        return [line for line in lines if line.number not in self.hidden]

    def _no_entry(self, line: Line, in_footer: bool) -> str:
        filled = line.filled
        incomplete = any(key in self.columns and key not in line.texts for key in self.layout.required_of(line.texts))
        if filled == [text for cell in self.header if (text := as_text(cell))]:
            return "repeats the headings"
        label = self._label(line)
        if kind := totals.summary_word(label):
            if incomplete or self._sums_up(line, label):
                return f"('{label[:40]}') is {kind}"
            self.notes.append(f"Row {line.number} ('{label[:40]}') is not {kind} of the others, so it is an entry.")
        elif self.label not in line.texts and line is self.rows[-1] and self._sums_up(line, ""):
            return "is a total"
        is_remark = filled[0].startswith(("#", "//", "```")) or (in_footer and len(filled) == 1)
        if not line.texts or (incomplete and is_remark) or _is_trim(filled):
            return f"('{filled[0][:40]}') is not an entry"
        return ""

    def _label(self, line: Line) -> str:
        """Its name. A total may be labelled in another column, beside figures and no name."""
        if self.label in line.texts:
            return line.texts[self.label]
        return next(filter(totals.summary_word, line.filled), "") if len(line.filled) > 1 else line.filled[0]

    def _sums_up(self, line: Line, label: str) -> bool:
        """Judged by the first column of numbers: for the rows since the last such row, for its side, or for all."""
        keys = [key for key in (*self.layout.required, *self.columns) if key in self.columns]
        key = next((key for key in keys if self.layout.keys[key].kind == "number" or key == "cr"), "")
        self._compared += 1
        if (figure := _figure(line.texts.get(key, ""))) is None or self._compared > MAX_SUMMARIES:
            return False
        everything: list[tuple[Line, float]] = []
        block: list[tuple[Line, float]] = []
        for other in self.rows:
            if other is line or totals.summary_word(self._label(other)):
                block = [] if other.number < line.number else block
            elif (found := _figure(other.texts.get(key, ""))) is not None:
                everything.append((other, found))
                if other.number < line.number:
                    block.append((other, found))
        side = [(other, found) for other, found in everything if other.texts.get("side") == line.texts.get("side")]
        groups = [
            [found for other, found in group if other.number not in left_out]
            for group in (block, side, everything)
            for left_out in ((), self.hidden)
        ]
        return totals.sums_up(label, figure, groups)


def _figure(text: str) -> float | None:
    with suppress(ValueError):
        return float(whole(cells.number(text.partition(" (")[0])).replace(",", "."))
    return None


def _is_trim(filled: list[str]) -> bool:
    """A rule under the headings, or their units in brackets."""
    return all(re.fullmatch(f"{RULE}|{ASIDE}", text) for text in filled)


def _with_asides(header: list[Any], below: list[Any]) -> list[Any]:
    """Units in brackets on the next row belong to the headings."""
    if not _is_trim([text for cell in below if (text := as_text(cell))]):
        return header
    asides = {at: text for at, cell in enumerate(below) if re.fullmatch(ASIDE, text := as_text(cell))}
    return [f"{as_text(cell)} {asides.get(at, '')}" for at, cell in enumerate(header)]
