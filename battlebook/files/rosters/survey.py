"""What the workbook library does not tell: a workbook's true size, its hidden rows and its failed formulas."""

import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.parsers import expat

from battlebook.engine.errors import BattlebookError
from battlebook.files.rosters.cells import column_name

MAX_ROWS = 50_000
MAX_AREA = 1_000_000
MAX_TEXT = 200_000_000
VALUES = {"value-type", "value", "string-value", "date-value", "time-value", "boolean-value"}


@dataclass
class Marks:
    """What was found on one sheet. Rows and columns count from 1."""

    hidden: set[int] = field(default_factory=set)
    failed: list[tuple[int, int]] = field(default_factory=list)


class Survey:
    """Looks a workbook over before it is read.

    The library fills in every cell up to the furthest one, so one stray value can take all memory.
    """

    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self.name = name
        self.area = self.cells = self.longest = self.length = 0  # Over all sheets.
        self.row = self.column = self.width = self.height = 0  # The furthest reached on this sheet.
        self.down = self.across = 1  # An ODS row or cell can stand for many.
        self.tag = ""
        self.unsolved = self.error = self.is_text = False  # Of the cell in hand.
        # An ODS sheet holds its own title. An XLSX title leads to an id, and the id to a member of the archive.
        self.found: dict[str, Marks] = defaultdict(Marks)
        self.ids: dict[str, str] = {}
        self.members: dict[str, str] = {}
        self.marks = Marks()
        for member in archive.infolist():
            self.member = PurePosixPath(member.filename).name
            self._read(archive.read(member))

    def of_sheet(self, title: str) -> Marks:
        return self.found[self.members.get(self.ids.get(title, ""), title)]

    def _read(self, member: bytes) -> None:
        is_xml = member.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<")
        if is_xml and (self.member.startswith("workbook.xml") or re.search(rb"sheetData|sst|table-row", member)):
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._opened
            parser.EndElementHandler = self._closed
            parser.CharacterDataHandler = self._text
            parser.Parse(member, True)

    def _opened(self, tag: str, attributes: dict[str, str]) -> None:
        given = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self.tag = tag.rpartition(":")[2]
        match self.tag:
            case "sheet":
                self.ids[given.get("name", "")] = given.get("id", "")
            case "Relationship":
                self.members[given.get("Id", "")] = PurePosixPath(given.get("Target", "")).name
            case "sheetData" | "table":
                self.area += self.width * self.height
                self.row = self.width = self.height = 0
                self.marks = self.found[given.get("name", self.member)]
            case "row" | "table-row":
                self._row(given)
            case "c" | "table-cell" | "covered-table-cell":
                self._cell(given)
            case "f":
                self.unsolved = not self.is_text
            case "v" | "is":
                self._filled()
            case "si":
                self.length = 0
            case "s":
                self._grown(abs(int(given.get("c", 1))))

    def _row(self, given: dict[str, str]) -> None:
        self.down = abs(int(given.get("number-rows-repeated", 1)))
        self.column = 0
        self.row = int(given.get("r", self.row + self.down))
        if given.get("hidden") in ("1", "true") or given.get("visibility") in ("collapse", "filter"):
            self.marks.hidden.update(range(max(self.row - self.down, 0) + 1, min(self.row, MAX_ROWS) + 1))

    def _cell(self, given: dict[str, str]) -> None:
        self.across = abs(int(given.get("number-columns-repeated", 1)))
        self.length = 0
        self.column += self.across
        if place := re.fullmatch(r"([A-Z]+)(\d+)", given.get("r", "").upper()):
            self.row = int(place[2])
            self.column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(place[1][:-9:-1]))
        self.error = given.get("t") == "e" or given.get("value-type") == "error"
        self.is_text = given.get("t") == "str"
        self.unsolved = False
        if given.keys() & VALUES:
            self._filled()

    def _closed(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("c", "table-cell") and (self.error or self.unsolved):
            self.marks.failed.append((self.row, self.column))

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
        self.width = max(self.width, self.column)
        self.height = max(self.height, self.row)
        if self.height > MAX_ROWS or self.area + self.width * self.height > MAX_AREA:
            raise BattlebookError(
                f"{self.name}, cell {column_name(self.column - 1)}{self.row}: this is too far out for a roster. "
                "Clear it, or copy the roster into a file of its own."
            )
