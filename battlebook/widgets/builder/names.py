"""The named entries of a draft, and what its other keys call them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from battlebook.engine.model import Place
from battlebook.engine.state import key_of
from battlebook.files.shapes import Shape
from battlebook.files.words import Words


class Named(NamedTuple):
    place: Place
    name: str
    above: tuple[str, ...] = ()  # The names and lists that lead to it, from its side.

    @property
    def home(self) -> str:
        """The list that it is in."""
        return str(self.place[-2])

    @property
    def spellings(self) -> list[str]:
        """The shortest first. The longer ones tell namesakes apart."""
        if not self.above:
            return [self.name]
        return [self.name, f"{self.above[0]}/{self.name}", key_of(*self.above, self.name)]


class Names:
    """The entries of the lists called `homes`, wherever those are."""

    def __init__(self, shape: Shape, data: Any, homes: Collection[str]) -> None:
        self.entries = {entry.place: entry for entry in _entries(shape, data, homes)}
        self._called = defaultdict[str, list[Named]](list)
        for entry in self.entries.values():
            for spelling in entry.spellings:
                self._called[spelling.casefold()].append(entry)

    def find(self, text: str) -> Named | None:
        """The one entry that is called so. A side comes before its namesakes."""
        called = self._called.get(text.strip().casefold(), [])
        found = [entry for entry in called if entry.home == "sides"] or called
        return found[0] if len(found) == 1 else None

    def spell(self, entry: Named) -> str | None:
        return next((spelling for spelling in entry.spellings if self.find(spelling) == entry), None)

    def options(self) -> dict[str, str]:
        """Labels, by what is written in the scenario."""
        spelt = {self.spell(entry) or entry.name: entry for entry in self.entries.values()}
        return {text: _label(text, entry) for text, entry in spelt.items()}

    def numbers(self, words: Words) -> dict[str, dict[str, str]]:
        """What an event can add to: for each owner, labels by what is written in the scenario."""
        owners = [(text, text or "The battle", "", keys) for text, keys in words["other_changes"].items()]
        for entry in self.entries.values():
            if (keys := words["changes"].get(entry.home)) and (text := self.spell(entry)):
                owners.append((text, _label(text, entry), entry.home, keys))
        return {
            label: {f"{text}/{key}" if text else key: f"{label}: {words.label([home, key])}" for key in keys}
            for text, label, home, keys in owners
        }

    def followed(self, text: str, later: Names) -> str:
        """What to write in place of `text`, so that it means the same entry among the `later` names."""
        entry = self.find(text)
        now = later.entries.get(entry.place) if entry else None
        if not now or later.find(text) == now:
            return text
        return later.spell(now) or text

    def followed_number(self, text: str, later: Names) -> str:
        """The same for a number's name, which starts with its owner's."""
        owner = text
        while owner and not self.find(owner):
            owner = owner.rpartition("/")[0]
        return self.followed(owner, later) + text.removeprefix(owner)


def _label(text: str, entry: Named) -> str:
    if text == entry.name:
        return text
    where = entry.above[:1] if text == entry.spellings[1] else entry.above
    return f"{entry.name} ({', '.join(where)})"


def _entries(
    shape: Shape, data: Any, homes: Collection[str], place: Place = (), within: tuple[str, ...] = ()
) -> Iterator[Named]:
    for key, table in shape.parts.items():
        if not _leads_to(homes, key, table):
            continue
        rows = data.get(key)
        above = (*within, key) if within else ()
        for index, row in enumerate((table.default or []) if rows is None else rows):
            name = str(row.get(table.item.name_key) or "").strip()
            if name and key in homes:
                yield Named((*place, key, index), name, above)
            yield from _entries(table.item, row, homes, (*place, key, index), (*above, name))


def _leads_to(homes: Collection[str], key: str, shape: Shape) -> bool:
    return shape.is_table and (key in homes or any(_leads_to(homes, *part) for part in shape.item.parts.items()))
