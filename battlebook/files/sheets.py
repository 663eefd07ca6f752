"""Spreadsheets and delimited text as rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from itertools import product
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from battlebook.engine.errors import BattlebookError
from battlebook.files.text import decode, within_limit

MAX_UNPACKED = 40 * 1024 * 1024
MAX_ROWS, MAX_COLUMNS = 50_000, 16_384
MAX_AREA = 1_000_000
MAX_TEXT = 200_000_000
HEAD = 60  # The headings are looked for in this many rows.
FAILED = "#VALUE!"  # Stands for any formula that has no value.
Grid = list[list[Any]]


def grids(data: bytes, name: str, score: Callable[[list[Any]], int]) -> dict[str, Grid]:
    """Each visible sheet by name. Text is split at whichever delimiter gives the row with the best `score`."""
    within_limit(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BattlebookError(f"{name} is an old Excel file, or has a password. Save it as XLSX or CSV, without one.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, name)
    text = decode(data, name).replace("\ufeff", "").rstrip("\x00\x1a")
    head = "\n".join(text[:100_000].splitlines()[:HEAD])
    delimiter = max("\t;,|", key=lambda each: max(map(score, _split(head, each, name, strict=False)), default=0))
    return {"": _split(text, delimiter, name, strict=True)}


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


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


def _workbook(data: bytes, name: str) -> dict[str, Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise BattlebookError(f"{name} is too large once unpacked. Copy the roster into a file of its own.")
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                raise zipfile.BadZipFile
            survey = _Survey(name)
            for member in archive.infolist():
                survey.read(archive.read(member))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets: dict[str, Grid] = {
            each: book.get_sheet_by_name(each).to_python(skip_empty_area=False) for each in shown
        }
    except BattlebookError:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError, RuntimeError, ValueError, EOFError):
        raise BattlebookError(f"{name} is damaged, or is not an XLSX or ODS spreadsheet.") from None
    # The survey does not know which sheet is which, so it errs towards refusing.
    for grid, (row, column) in product(sheets.values(), survey.failed):
        if row < len(grid) and column < len(grid[row]) and grid[row][column] == "":
            grid[row][column] = FAILED
    return sheets


class _Survey:
    """Looks a workbook over before it is read.

    The reader fills in every cell up to the furthest one, so one stray value can take all memory.
    It also reads a failed formula as an empty cell.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.area = self.cells = self.longest = self.length = 0  # Over all sheets.
        self.row = self.column = self.width = self.height = 0  # The furthest reached on this sheet.
        self.down = self.across = 1  # An ODS row or cell can stand for many.
        self.tag, self.unsolved, self.error, self.is_text = "", False, False, False  # Of the cell in hand.
        self.failed: list[tuple[int, int]] = []

    def read(self, member: bytes) -> None:
        if member.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") and re.search(rb"sheetData|sst|table-row", member):
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EndElementHandler = self._opened, self._closed
            parser.CharacterDataHandler = self._text
            parser.Parse(member, True)

    def _opened(self, tag: str, attributes: dict[str, str]) -> None:
        given = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self.tag = tag.rpartition(":")[2]
        match self.tag:
            case "sheetData" | "table":
                self.area += self.width * self.height
                self.row = self.width = self.height = 0
            case "row" | "table-row":
                self.down, self.column = abs(int(given.get("number-rows-repeated", 1))), 0
                self.row = int(given.get("r", self.row + self.down))
            case "c" | "table-cell" | "covered-table-cell":
                self.across, self.length = abs(int(given.get("number-columns-repeated", 1))), 0
                self.column += self.across
                if place := re.fullmatch(r"([A-Z]+)(\d+)", given.get("r", "").upper()):
                    self.row = int(place[2])
                    self.column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(place[1][:-9:-1]))
                self.error, self.is_text = given.get("t") == "e", given.get("t") == "str"
                self.unsolved = False
                if given.keys() & {"value-type", "value", "string-value", "date-value", "time-value", "boolean-value"}:
                    self._filled()
            case "f":
                self.unsolved = not self.is_text
            case "v" | "is":
                self._filled()
            case "si":
                self.length = 0
            case "s":
                self._grown(abs(int(given.get("c", 1))))

    def _closed(self, tag: str) -> None:
        if tag.rpartition(":")[2] == "c" and (self.error or self.unsolved):
            self.failed.append((self.row - 1, self.column - 1))

    def _text(self, text: str) -> None:
        self.unsolved &= self.tag != "v"
        self._grown(len(text))

    def _grown(self, by: int) -> None:
        self.length += by
        self.longest = max(self.longest, self.length)
        if self.longest * max(self.cells, 1) > MAX_TEXT:
            raise BattlebookError(f"{self.name} holds too much text. Copy the roster into a file of its own.")

    def _filled(self) -> None:
        self.cells += self.down * self.across
        self.width, self.height = max(self.width, self.column), max(self.height, self.row)
        if self.height > MAX_ROWS or self.area + self.width * self.height > MAX_AREA:
            raise self._refusal("this is too far out for a roster. Clear it, or copy the roster into a file of its own")

    def _refusal(self, cause: str) -> BattlebookError:
        return BattlebookError(f"{self.name}, cell {column_name(self.column - 1)}{self.row}: {cause}.")
