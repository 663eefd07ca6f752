"""A roster on its way into the builder, with the GM's answers about it."""

from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import Row
from battlebook.files.rosters import Roster, Several, find_table, roster_of
from battlebook.files.rosters.table import Line, Table
from battlebook.widgets.builder.form import Field


class Upload:
    def __init__(self, table: Field, name: str = "", data: bytes = b"") -> None:
        self.draft = table.draft
        self.place = table.place
        self.name = name
        self.data = data
        self.chosen: dict[str, str] = {}  # Which sheet, and which side.
        self.swapped = False
        self.found: Table | None = None  # Kept, so that typing a count does not read the file again.
        self.search = ""
        self.counts: dict[int, str] = {}  # By row number, as typed.
        self.roster: Roster | None = None
        self.several: Several | None = None
        self.refusal = ""
        if name:
            self._read()

    @property
    def table(self) -> Field:
        return Field(self.draft, self.place)

    @property
    def listed(self) -> list[Line]:
        """What there is to pick from, in a sheet with no counts."""
        return self.found.lines if self.found and self.found.uncounted else []

    @property
    def matches(self) -> list[Line]:
        words = self.search.casefold().split()
        return [line for line in self.listed if all(word in line.texts.get("name", "").casefold() for word in words)]

    def choose(self, kind: str, value: str) -> None:
        self.chosen[kind] = value
        self._read()

    def count(self, row: int, typed: str) -> None:
        self.counts[row] = typed.strip()
        if self.counts[row] in ("", "0"):
            del self.counts[row]
        self.chosen.pop("side", None)
        self._read()

    def fillings(self) -> list[tuple[Field, str, list[Row]]]:
        """Each table that the roster fills, with the sheet's name for its side, and its entries."""
        if not self.roster:
            return []
        names = list(self.roster.sides)
        if len(names) == 1:
            return [(self.table, names[0], self.roster.entries)]
        sides = self.table.parent.parent.children
        crossed = any(name.casefold() == side.label.casefold() for name, side in zip(names, sides[::-1], strict=True))
        if crossed != self.swapped:
            names.reverse()
        pairs = zip(sides, names, strict=True)
        return [(side.part(self.table.key), name, self.roster.sides[name]) for side, name in pairs]

    def _read(self) -> None:
        self.roster = self.several = None
        self.refusal = ""
        try:
            if not self.found:
                sheet = self.chosen.get("sheet", "")
                self.found = find_table(self.data, self.name, self.table.key, self.table.shape, sheet)
            if self.counts or not self.listed:
                of_a_side = self.place[:-2] == ("sides",)
                self.roster = roster_of(
                    self.found, self.chosen.get("side", ""), of_a_side, self.counts, self.draft.home
                )
        except Several as several:
            self.several = several
        except BattlebookError as error:
            self.refusal = str(error)
