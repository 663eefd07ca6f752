"""What the players may see. Each system lists it in its `players.py`; nothing that is not listed can be shown.

A list holds the true figures, with the secret ones marked, so it also serves the GM's report and the choice of
secrets to reveal. `disclosed` is the one gate between it and the players.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from battlebook.engine.log import Line, minus
from battlebook.engine.state import Actor

UNKNOWN = "?"
REWARDS = "Rewards"  # The title of the one sheet of the aftermath that is also on the players' screen.
NEVER_TOLD = "never told"  # The name of a secret that is in no list, so cannot be revealed.


class Secret(NamedTuple):
    keeper: Actor
    name: str
    scouted: bool = False

    @property
    def known(self) -> bool:
        return self.scouted or self.keeper.told.get(self.name) == ""

    @property
    def report(self) -> str:
        """What the players have been told in place of the truth, if anything."""
        return "" if self.known else self.keeper.told.get(self.name, "")


@dataclass(frozen=True)
class Figure:
    label: str
    text: str
    value: int | None = None  # For meters, charts and spreadsheets.
    full: int = 0
    secret: Secret | None = None
    reported: bool = False  # It is hearsay.
    detail: bool = False  # There is room for it on paper, but not on the screen.


@dataclass(frozen=True)
class Entry:
    """A row. Its name and note are public, unless it is `unseen`: then it is left out until something of it is told.

    One that is `unknown` is left out whatever has been told.
    """

    name: str
    figures: list[Figure]
    note: str = ""
    gone: bool = False
    unseen: bool = False
    unknown: bool = False


@dataclass(frozen=True)
class Sheet:
    title: str
    side: int | None
    entries: list[Entry]
    charted: str = ""  # The label of the figure to follow round by round.

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(figure.label for entry in self.entries for figure in entry.figures))

    @property
    def brief(self) -> Sheet:
        return self._with_only(lambda figure: not figure.detail)

    @property
    def numbers(self) -> Sheet:
        return self._with_only(lambda figure: figure.value is not None)

    def _with_only(self, wanted: Callable[[Figure], bool]) -> Sheet:
        return replace(self, entries=[replace(row, figures=[*filter(wanted, row.figures)]) for row in self.entries])

    @property
    def rows(self) -> list[tuple[Entry, list[Figure | None]]]:
        columns = self.columns
        by_label = [{figure.label: figure for figure in entry.figures} for entry in self.entries]
        return [(entry, [*map(found.get, columns)]) for entry, found in zip(self.entries, by_label, strict=True)]


class Ground(NamedTuple):
    name: str
    kind: str
    x: float
    y: float
    half_width: float
    half_height: float
    angle: float
    oval: bool
    outline: Sequence[tuple[float, float]] = ()  # If it has one, it is neither a box nor an oval.
    cover: int = 0
    pictured: bool = False  # The map's image shows it, so it needs no name and no colour.


class Marker(NamedTuple):
    name: str
    side: int
    x: float
    y: float
    characters: str = ""
    emblem: str = ""  # One of those in `reports/emblems.py`.
    bulk: float = 1  # How many times the usual size it is drawn.
    left: float | None = None  # The share of its strength, if the players know it.


@dataclass(frozen=True)
class Sketch:
    """A map, in feet. All of it is public."""

    width: int = 0  # 0 if the field has no edges.
    height: int = 0
    image: str | None = None
    ground: list[Ground] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)


class Telling(NamedTuple):
    """What a system adds to the recap, in whole sentences. All of it is public."""

    opening: str = ""
    ending: str = ""  # It follows the result.
    people: Collection[str] = ()  # Names that never take "the".


@dataclass(frozen=True)
class AllowList:
    """By default the players see only the lines that the log tells them."""

    sheets: Callable[[Any], list[Sheet]] = lambda state: []  # How the battle stands.
    aftermath: Callable[[Any, Any], list[Sheet]] = lambda start, state: []  # Losses, resources spent and rewards.
    sketch: Callable[[Any, Any], Sketch | None] = lambda scenario, state: None
    stage: Callable[[Any], str] = lambda state: ""  # What they are shown, if the stage's own name might tell a secret.
    telling: Callable[[Any, Any, list[Line]], Telling] = lambda start, state, heard: Telling()


def figure(of: Actor, label: str, text: object, value: int | None = None, full: int = 0, under: str = "") -> Figure:
    """Open if it is the players' own, and otherwise a secret, named `under` or by its label."""
    if isinstance(text, int):
        value = text
        text = minus(value)
    return Figure(label, str(text), value, full, Secret(of, under or label) if of.side else None)


def details(of: Actor, figures: dict[str, object]) -> list[Figure]:
    """An enemy's are no mere details: once the GM tells one, it belongs on the screen."""
    return [replace(figure(of, label, text), detail=not of.side) for label, text in figures.items()]


def disclosed(sheets: Iterable[Sheet], hearsay: bool = True) -> list[Sheet]:
    """The sheets with every secret taken out. Reported figures stand in for them, if `hearsay` is wanted."""

    def told(figure: Figure) -> Figure | None:
        if not figure.secret or figure.secret.known:
            return replace(figure, secret=None)
        return Figure(figure.label, figure.secret.report, reported=True) if hearsay and figure.secret.report else None

    shown = []
    for sheet in sheets:
        rows = [(entry, [*map(told, entry.figures)]) for entry in sheet.entries if not entry.unknown]
        rows = [(entry, figures) for entry, figures in rows if any(figures) or not entry.unseen]
        # A column of nothing but question marks is noise.
        wanted = {known.label for _, figures in rows for known in figures if known} | {sheet.charted}
        entries = []
        for entry, figures in rows:
            pairs = [(true.label, known) for true, known in zip(entry.figures, figures, strict=True)]
            figures_shown = [known or Figure(label, UNKNOWN) for label, known in pairs if label in wanted]
            entries.append(Entry(entry.name, figures_shown, entry.note, entry.gone))
        if entries:
            shown.append(replace(sheet, entries=entries))
    return shown
