"""Spreadsheets and delimited text as rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from battlebook.engine.errors import BattlebookError
from battlebook.files.rosters.survey import MAX_AREA, MAX_ROWS, Marks, Survey
from battlebook.files.text import decode, within_limit

MAX_UNPACKED = 40 * 1024 * 1024
MAX_COLUMNS = 16_384
HEAD = 60  # The headings are looked for in this many rows.
FAILED = "#VALUE!"  # Stands for any formula that has no value.
# How other files start.
NO_SHEETS = {"JSON": r'(\[\s*)?\{\s*"|\[\s*[\["\]]', "a web page or XML": r"<(\?xml|!doctype|html|table)"}
Grid = list[list[Any]]


@dataclass
class Sheet:
    grid: Grid
    hidden: set[int] = field(default_factory=set)  # Row numbers, from 1.
    delimited: bool = False


def read(data: bytes, name: str, score: Callable[[list[Any]], int]) -> dict[str, Sheet]:
    """Each visible sheet by name. Text is split at whichever delimiter gives the row with the best `score`."""
    within_limit(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BattlebookError(f"{name} is an old Excel file, or has a password. Save it as XLSX or CSV, without one.")
    if data.startswith(b"%PDF"):
        raise BattlebookError(f"{name} is a PDF, not a spreadsheet. Copy its table into one.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, name)
    text = decode(data, name).replace("\ufeff", "").rstrip("\x00\x1a")
    for kind, start in NO_SHEETS.items():
        if re.match(start, text.lstrip(), re.IGNORECASE):
            raise BattlebookError(f"{name} is {kind}, not a spreadsheet. Save the list as CSV, XLSX or ODS.")
    head = "\n".join(text[:100_000].splitlines()[:HEAD])

    def fit(delimiter: str) -> tuple[int, int]:
        rows = _split(head, delimiter, name, strict=False)
        return max(map(score, rows), default=0), head.count(delimiter)

    delimiter = max("\t;,|", key=fit)
    return {"": Sheet(_split(text, delimiter, name, strict=True), delimited=True)}


def _split(text: str, delimiter: str, name: str, strict: bool) -> Grid:
    rows: Grid = []
    area = 0
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True):
            # A quotation mark that is never closed takes the rows after it into its cell.
            if strict and any("\n" in cell and cell.count(delimiter) > 1 for cell in row) and text.count('"') % 2:
                raise csv.Error
            rows.append(row)
            area += len(row)
            if len(row) > MAX_COLUMNS or area > MAX_AREA:
                raise BattlebookError(
                    f"{name}, row {len(rows)}: too many cells. Copy the roster into a file of its own."
                )
            if len(rows) > MAX_ROWS:
                raise BattlebookError(f"{name} has too many rows: the limit is {MAX_ROWS:,}.")
    except csv.Error:
        raise BattlebookError(f"{name}, row {len(rows) + 1}: a quotation mark is opened and never closed.") from None
    return rows


def _workbook(data: bytes, name: str) -> dict[str, Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise BattlebookError(f"{name} is too large once unpacked. Copy the roster into a file of its own.")
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                raise zipfile.BadZipFile
            survey = Survey(name, archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {title: book.get_sheet_by_name(title).to_python(skip_empty_area=False) for title in shown}
    except BattlebookError:
        raise
    except zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError, RuntimeError, ValueError, EOFError:
        raise BattlebookError(f"{name} is damaged, or is not an XLSX or ODS spreadsheet.") from None
    return {title: _marked(grid, survey.of_sheet(title)) for title, grid in grids.items()}


def _marked(grid: Grid, marks: Marks) -> Sheet:
    """The library reads a failed formula as an empty cell."""
    for row, column in marks.failed:
        if 0 < row <= len(grid) and 0 < column <= len(grid[row - 1]):
            grid[row - 1][column - 1] = FAILED
    return Sheet(grid, marks.hidden)
