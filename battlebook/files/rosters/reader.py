"""Finding the roster in a file, and the questions that only the GM can answer about it."""

from pathlib import Path
from typing import Any

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import keyword
from battlebook.files.rosters import sheets
from battlebook.files.rosters.cells import as_text
from battlebook.files.rosters.columns import Unheaded
from battlebook.files.rosters.layouts import COMPLETE, UNCOUNTED, UNGRADED, Layout, layouts
from battlebook.files.rosters.roster import Roster, gather
from battlebook.files.rosters.table import Line, Table
from battlebook.files.shapes import Shape


class Several(BattlebookError):
    """The file holds more than one roster, on separate sheets or for separate sides."""

    def __init__(self, name: str, kind: str, names: list[str]) -> None:
        super().__init__(f"{name} has more than one {kind}: {', '.join(names[:20])}. Choose one with --{kind}.")
        self.kind = kind
        self.names = names


class Uncounted(BattlebookError):
    """The sheet is a list to pick from, such as a bestiary."""

    def __init__(self, table: Table) -> None:
        super().__init__(
            f"{table.name} needs a Count column: no column says how many there are of each. "
            "Add one, or open the file in the builder, which asks how many of which."
        )


def read_roster(
    data: bytes, name: str, key: str, shape: Shape, sheet: str = "", side: str = "", both_sides: bool = False
) -> Roster:
    """Reads a CSV, TSV, XLSX or ODS file as entries for the scenario's list `key`, whose shape is `shape`."""
    return roster_of(find_table(data, name, key, shape, sheet), side, both_sides)


def roster_of(
    table: Table,
    side: str = "",
    both_sides: bool = False,
    counts: dict[int, str] | None = None,
    folder: Path | None = None,
) -> Roster:
    """With `both_sides`, a table of two sides needs no choice. `counts` answers `Uncounted`, by row number."""
    lines = table.lines
    if table.uncounted:
        if not counts:
            raise Uncounted(table)
        lines = [line for line in lines if line.number in counts]
    sides = _sides(table, lines)
    if side or not (both_sides and len(sides) == 2):
        side = _one(table.name, "side", side, sides)
        lines = [line for line in lines if line.side == side]
    return gather(table, lines, counts or {}, folder)


def find_table(data: bytes, name: str, key: str, shape: Shape, title: str = "") -> Table:
    """The table on the sheet called `title`, or on the only sheet that has one."""
    kinds = layouts(key, shape)
    book = sheets.read(data, name, lambda row: _fit(row, kinds)[0])
    heads = {title: _head(sheet.grid, kinds) for title, sheet in book.items()}
    best = max((score for score, _, _ in heads.values()), default=0)
    if not best:
        rows = (row for sheet in book.values() for row in sheet.grid)
        first = next((texts for row in rows if (texts := [text[:30] for cell in row if (text := as_text(cell))])), None)
        if not first:
            raise BattlebookError(f"{name} is empty.")
        raise Unheaded(
            f"{name} has no row of headings that is understood: it starts with '{', '.join(first[:5])}'. "
            f"The row above the {kinds[0].key} should have the headings {kinds[0].needs}."
        )
    title = _one(name, "sheet", title, [title for title, (score, _, _) in heads.items() if score == best])
    _, top, layout = heads[title]
    table = Table(f"{name}, sheet {title}" if len(book) > 1 else name, layout, book[title], top)
    table.notes += [f"The sheet '{other}' is left out." for other in book if other != title and book[other].grid]
    return table


def _fit(row: list[Any], kinds: list[Layout]) -> tuple[int, Layout]:
    """The layout that these headings suit, and their score. A CR column means creatures, whatever else is there.

    Without one they are creatures too, unless the headings are those of units that are already rated.
    """
    scores = [(layout.score(row), layout) for layout in kinds]
    if UNGRADED <= scores[0][0] < COMPLETE and _is_rated(row, kinds[-1]):
        return scores[-1]
    return scores[0] if scores[0][0] >= UNCOUNTED else max(scores, key=lambda pair: pair[0])


def _is_rated(row: list[Any], units: Layout) -> bool:
    keys = units.keys_in(row)
    return bool(keys & {"melee", "ranged"}) or ("speed" in keys and "size" in map(keyword, map(as_text, row)))


def _head(grid: sheets.Grid, kinds: list[Layout]) -> tuple[int, int, Layout]:
    """The score, row and layout of the first row with every heading needed, or else of the nearest miss."""
    found = []
    for at, row in enumerate(grid[: sheets.HEAD]):
        score, layout = _fit(row, kinds)
        found.append((next((grade for grade in (COMPLETE, UNGRADED, UNCOUNTED) if score >= grade), score), at, layout))
    return max(found, key=lambda head: head[0], default=(0, 0, kinds[0]))


def _sides(table: Table, lines: list[Line]) -> list[str]:
    sides = list(dict.fromkeys(line.side for line in lines))
    if len(sides) > 1 and not sides[0]:
        table.refuse(lines[0].number, "side", "'side' is missing")
        table.stop_if_refused()
    return sides


def _one(name: str, kind: str, chosen: str, names: list[str]) -> str:
    if chosen and chosen not in names:
        raise BattlebookError(f"{name} has no roster for the {kind} '{chosen}'. {did_you_mean(chosen, names)}")
    if not chosen and len(names) > 1:
        raise Several(name, kind, names)
    return chosen or names[0]
