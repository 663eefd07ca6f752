"""A draft as the builder's templates see it: fields, tables and tabs, all made from the scenario's model."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from battlebook.engine.log import counted
from battlebook.engine.model import Place
from battlebook.engine.scenario import MAX_ROUNDS
from battlebook.engine.system import system_named
from battlebook.files.shapes import Shape
from battlebook.files.words import plain
from battlebook.widgets.builder.draft import Draft
from battlebook.widgets.builder.names import Names

MOST_COLUMNS = 7
ROUNDS_OFFERED = 20


@dataclass
class Field:
    """Whatever stands at one place of a draft."""

    draft: Draft
    place: Place = ()

    @staticmethod
    def named(draft: Draft, address: str) -> Field:
        return Field(draft, tuple(json.loads(address)))

    def part(self, step: str | int) -> Field:
        return Field(self.draft, (*self.place, step))

    @property
    def parent(self) -> Field:
        return Field(self.draft, self.place[:-1])

    @property
    def address(self) -> str:
        return json.dumps(self.place)

    @cached_property
    def shape(self) -> Shape:
        return self.draft.shape(self.place)

    @cached_property
    def keys(self) -> list[str]:
        return self.draft.shape().keys_to(self.place) or [""]

    @property
    def key(self) -> str:
        return self.keys[-1]

    @cached_property
    def given(self) -> Any:
        return self.draft.get(self.place)

    @property
    def implied(self) -> dict[str, Any]:
        return self.draft.implied(self.place)

    @property
    def usual(self) -> Any:
        """What it is if it is left out."""
        return self.parent.implied.get(str(self.place[-1]), self.shape.default) if self.place else None

    @property
    def value(self) -> Any:
        if self.given is not None:
            return self.given
        return self.shape.default if self.shape.is_table else self.usual

    @property
    def stand_in(self) -> Field | None:
        place = self.draft.aid.stand_in(self.place)
        return Field(self.draft, place) if place else None

    @cached_property
    def suggestions(self) -> list[str]:
        return self.draft.aid.suggestions(self.place)

    def word(self, table: str, otherwise: Any = None) -> Any:
        return self.draft.words.get(table, self.keys, otherwise)

    @property
    def label(self) -> str:
        if self.place and isinstance(step := self.place[-1], int):
            name = self.name_key and self.part(self.name_key).value
            return str(name or f"{self.parent.label} {step + 1}")
        if self.parent.shape.kind == "mapping":
            known = (numbers.get(str(self.place[-1])) for numbers in self.parent.numbers.values())
            return next(filter(None, known), str(self.place[-1]))
        return self.draft.words.label(self.keys)

    @property
    def full_label(self) -> str:
        """Such as `Castle: Archers: Count`. A list's own name is left out, as its entry's says more."""
        steps = [Field(self.draft, self.place[: depth + 1]) for depth in range(len(self.place))]
        listed = [each for each in steps[:-1] if each.shape.kind not in ("list", "pair")]
        return ": ".join(each.label for each in listed + steps[-1:])

    @property
    def hint(self) -> str:
        if self.place[:-1] == ("house_rules",):
            rules = system_named(self.draft.data["system"]).rulebook.rules.values()
            text = " ".join(rule.house_rules.get(self.key, "") for rule in rules).strip()
            text = text.replace("With `true`", "If ticked").replace("With `false`", "If not ticked")
            return re.sub("`(.*?)`", lambda found: f"“{plain(found[1])}”", text)
        return str(self.word("hints", ""))

    @property
    def name_key(self) -> str:
        return self.shape.name_key

    @property
    def additions(self) -> list[tuple[str, dict[str, Any]]]:
        """What can be added here: the word for it, and the keys that it starts with."""
        kinds = [self.word("new", {}), *self.word("more_new", [])]
        return [(kind.get("word", "entry"), kind.get("with", {})) for kind in kinds]

    @property
    def noun(self) -> str:
        return self.additions[0][0]

    @property
    def is_prose(self) -> bool:
        return self.draft.words.includes("prose", self.keys)

    @property
    def is_picture(self) -> bool:
        return self.draft.words.includes("pictures", self.keys)

    @property
    def is_typed_list(self) -> bool:
        """Numbers in one box, such as `1, 3`."""
        return self.shape.kind == "list" and self.shape.item.kind == "number"

    @property
    def is_simple(self) -> bool:
        return (self.shape.kind not in ("list", "mapping", "group") or self.is_typed_list) and not self.is_prose

    @property
    def replacement(self) -> Field | None:
        """Another key of its row that does this one's job."""
        if self.given not in (None, []):
            return None
        others = (self.parent.part(key) for key, keys in self.draft.words["replaces"].items() if self.place[-1] in keys)
        return next((other for other in others if other.place[-1] in self.parent.shape.parts and other.given), None)

    @property
    def is_offered(self) -> bool:
        if self.draft.words.includes("kept", self.keys):
            return False
        return not self.draft.words.includes("unused", self.keys) or self.given is not None

    @property
    def is_change(self) -> bool:
        """An event's changes, whose keys name numbers."""
        return self.keys == ["events", "change"] and self.shape.kind == "mapping"

    def names(self, data: Any = None) -> Names:
        """The entries that it can name, in the draft or else in `data`."""
        words = self.draft.words
        # A number's owner must be told from anything else that has a part in the battle.
        homes = set(words["changes"]).union(*words["refers"].values()) if self.is_change else self.word("refers", ())
        return Names(self.draft.shape(), data or self.draft.data, homes)

    @cached_property
    def numbers(self) -> dict[str, dict[str, str]]:
        return self.names().numbers(self.draft.words) if self.is_change else {}

    @cached_property
    def options(self) -> dict[str, str] | None:
        """Labels by value, if it is picked from a list."""
        if self.key == "arrives":
            found = self._arrivals()
        elif self.word("refers"):
            found = self.names().options() | {name: name for name in self.word("also", [])}
        elif self.shape.kind == "choice":
            found = {option: self.draft.words.option(self.keys, option) for option in self.shape.options}
            if self.shape.default is None and self.usual:
                return {"": f"{found[self.usual]} (usual)"} | found
        elif self.shape.kind == "flag" and self.shape.nullable:
            found = {"True": "Yes", "False": "No"}
        else:
            return None
        stray = {} if self.value is None else {self.text: found.get(self.text, self.text)}
        return ({"": "–"} if self.shape.default is None else {}) | found | stray

    def _arrivals(self) -> dict[str, str]:
        """So that a long list of rows stays quick, a row offers some rounds past its own, not every one."""
        length = _shown(Field(self.draft, (self.draft.words["length"],)).value)
        chosen = _number(self.text, 0)
        last = min(_number(length, MAX_ROUNDS), chosen + ROUNDS_OFFERED)
        word = system_named(self.draft.data["system"]).round_word
        numbers = (
            range(2, last + 1)
            if chosen <= ROUNDS_OFFERED
            else [*range(2, ROUNDS_OFFERED), *range(chosen - 1, last + 1)]
        )
        events = {name: f"After: {name}" for name in self.names().options()}
        return {"": "At the start"} | events | {str(number): f"In {word} {number}" for number in numbers}

    @property
    def summary(self) -> str:
        """What it holds, in a few words."""
        if self.given in (None, "", [], {}):
            return ""
        if self.shape.kind in ("group", "mapping"):
            return ", ".join(part.phrase for part in self.children if part.summary)
        if self.shape.is_table:
            rows = [(row.given.get("count"), row.label) for row in self.children]
            return ", ".join(f"{count} {label}" if count else label for count, label in rows)
        if self.shape.kind == "list" and self.shape.item.kind == "pair":
            return f"{self.label}, {counted(len(self.given), 'point')}"
        return _shown(self.given)

    @property
    def phrase(self) -> str:
        pattern = self.word("phrases")
        return str(pattern.format(self.summary)) if pattern else f"{self.label} {self.summary}"

    @property
    def text(self) -> str:
        return _shown(self.shape.default if self.shape.kind == "choice" and self.given is None else self.given)

    @property
    def placeholder(self) -> str:
        return _shown(self.usual)

    @property
    def children(self) -> list[Field]:
        if self.shape.kind == "group":
            return [part for part in map(self.part, self.shape.parts) if part.is_offered]
        if self.shape.kind == "mapping":
            return [self.part(key) for key in self.value or {}]
        length = len(self.value or []) if self.shape.kind == "list" else 2 if self.shape.kind == "pair" else 0
        return [self.part(at) for at in range(length)]

    @cached_property
    def columns(self) -> list[str]:
        simple = [each.key for each in self.part(0).children if each.is_simple]
        return [key for key in self.word("columns", simple[:MOST_COLUMNS]) if key in simple]

    def problems(self, below: bool = False) -> list[tuple[Field, str]]:
        """What is wrong here, or with `below` here and within."""
        found = [
            (_nearest(self.draft, place), cause)
            for place, cause in self.draft.problems.items()
            if place[: len(self.place)] == self.place
        ]
        return [(field, _reworded(field, cause)) for field, cause in found if below or field.place == self.place]

    def walk(self) -> Iterator[Field]:
        yield self
        for child in self.children if self.given is not None or not self.place else ():
            yield from child.walk()


def sections(draft: Draft) -> dict[Place, list[Field]]:
    """The tabs, each under the place of its first field: the battle, each side, then the other lists and groups."""
    found: dict[Place, list[Field]] = {(): []}
    for field in sorted(Field(draft).children, key=lambda field: field.key not in ("sides", draft.words["forces"])):
        if field.key == "sides" and field.shape.is_table and len(field.children) == 2:
            found |= {side.place: side.children for side in field.children}
        elif field.is_simple or field.is_prose:
            found[()].append(field)
        else:
            found.setdefault((draft.words["sections"].get(field.keys[0], field.keys[0]),), []).append(field)
    return dict(sorted(found.items(), key=lambda tab: (tab[0] == ("house_rules",), tab[0] == ("events",))))


def section_of(draft: Draft, place: Place) -> Place:
    tabs = sections(draft)
    holds = (tab for tab, fields in tabs.items() for field in fields if place[: len(field.place)] == field.place)
    return place if place in tabs else next(holds, ())


def following(draft: Draft, renamings: dict[Place, Any]) -> dict[Place, Any]:
    """The changes that keep whatever names an entry pointing at it, as a plan follows an encounter's title."""
    later = draft.after(renamings)
    names: dict[tuple[str, ...], tuple[Names, Names]] = {}
    changes: dict[Place, Any] = {}
    for field in Field(draft).walk():
        if not (field.given and (field.is_change or (isinstance(field.given, str) and field.word("refers")))):
            continue
        if (keys := tuple(field.keys)) not in names:
            names[keys] = field.names(), field.names(later)
        old, new = names[keys]
        if not field.is_change:
            changes[field.place] = old.followed(field.given, new)
        elif len(followed := {old.followed_number(key, new): by for key, by in field.given.items()}) == len(
            field.given
        ):
            changes[field.place] = followed
    return {place: value for place, value in changes.items() if value != draft.get(place)}


def _nearest(draft: Draft, place: Place) -> Field:
    """The field that shows a problem: the deepest on the way to its place that has a control or a heading."""
    field = Field(draft)
    for step in place:
        if (
            field.is_simple
            or field.shape.kind == "mapping"
            or (field.shape.kind == "group" and step not in field.shape.parts)
        ):
            break
        field = field.part(step)
    return field


def _reworded(field: Field, cause: str) -> str:
    key = re.escape(field.key)
    cause = re.sub(f"^'{key}'|^{key}(?=:)", lambda _: field.draft.words.label(field.keys), cause)
    group = field if field.shape.kind == "group" else field.parent
    # Names are quoted too, in the sentences that say that there is no such thing.
    if group.shape.kind == "group" and " called '" not in cause:
        for key in group.shape.parts:
            cause = cause.replace(f"'{key}'", f"“{group.part(key).label}”")
    cause = cause.removeprefix("[key]: ")
    return cause[0].upper() + cause[1:] + ("" if cause[-1] in ".?" else ".")


def _number(text: str, otherwise: int) -> int:
    return int(text) if re.fullmatch("[0-9]{1,5}", text) else otherwise


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
