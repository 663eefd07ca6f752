"""A draft as the builder's templates see it: fields, tables and tabs, all made from the scenario's model."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from battlebook.engine.markup import resource
from battlebook.engine.model import Place
from battlebook.engine.system import system_named
from battlebook.files.drafts import Draft
from battlebook.files.shapes import Shape

MOST_COLUMNS = 7


@cache
def words() -> dict[str, Any]:
    return tomllib.loads(resource("widgets/builder/words.toml"))


def plain(key: str) -> str:
    return key.replace("_", " ").capitalize()


@dataclass
class Field:
    """Whatever stands at one place of a draft."""

    draft: Draft
    place: Place = ()

    @staticmethod
    def named(draft: Draft, address: str) -> "Field":
        return Field(draft, tuple(json.loads(address)))

    def part(self, step: str | int) -> "Field":
        return Field(self.draft, (*self.place, step))

    @property
    def parent(self) -> "Field":
        return Field(self.draft, self.place[:-1])

    @property
    def address(self) -> str:
        return json.dumps(self.place)

    @cached_property
    def shape(self) -> Shape:
        return self.draft.shape(self.place)

    @cached_property
    def keys(self) -> list[str]:
        return [step for step in self.place if isinstance(step, str)] or [""]

    @property
    def key(self) -> str:
        return self.keys[-1]

    @cached_property
    def given(self) -> Any:
        return self.draft.get(self.place)

    @property
    def value(self) -> Any:
        return self.shape.default if self.given is None else self.given

    def word(self, table: str, otherwise: Any = None) -> Any:
        found = words()[table]
        return found.get(".".join(self.keys[-2:]), found.get(self.key, otherwise))

    @property
    def label(self) -> str:
        if self.place and isinstance(step := self.place[-1], int):
            name = self.name_key and self.part(self.name_key).value
            return str(name or f"{self.parent.label} {step + 1}")
        return str(self.word("labels", plain(self.key)))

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
        return next((key for key in ("name", "title") if key in self.shape.parts), "")

    @property
    def noun(self) -> str:
        return str(self.word("new", {}).get("word", "entry"))

    @property
    def is_prose(self) -> bool:
        return self.key in words()["prose"]

    @property
    def is_picture(self) -> bool:
        return self.key in words()["pictures"]

    @property
    def is_typed_list(self) -> bool:
        """Numbers in one box, such as `1, 3`."""
        return self.shape.kind == "list" and self.shape.item.kind == "number"

    @property
    def is_simple(self) -> bool:
        return (self.shape.kind not in ("list", "mapping", "group") or self.is_typed_list) and not self.is_prose

    @property
    def is_replaced(self) -> bool:
        """Another key of its row does this one's job."""
        others = [key for key, keys in words()["replaces"].items() if self.place[-1] in keys]
        return self.given in (None, []) and any((self.parent.given or {}).get(key) for key in others)

    @property
    def options(self) -> dict[str, str] | None:
        """Labels by value, if it is picked from a list."""
        if refers := self.word("refers"):
            names = [each.label for each in Field(self.draft, (refers[0],)).children] + refers[1:]
            found = {name: name for name in names}
        elif self.shape.kind == "choice":
            found = {option: plain(option) for option in self.shape.options}
        elif self.shape.kind == "flag" and self.shape.nullable:
            found = {"True": "Yes", "False": "No"}
        else:
            return None
        stray = {} if self.value is None else {self.text: found.get(self.text, self.text)}
        return ({"": "–"} if self.shape.default is None else {}) | found | stray

    @property
    def text(self) -> str:
        return _shown(self.value if self.shape.kind == "choice" else self.given)

    @property
    def placeholder(self) -> str:
        return _shown(self.shape.default)

    @property
    def children(self) -> list["Field"]:
        if self.shape.kind == "group":
            return [self.part(key) for key in self.shape.parts if (*self.place, key) != ("system",)]
        if self.shape.kind == "mapping":
            return [self.part(key) for key in self.value or {}]
        length = len(self.value or []) if self.shape.kind == "list" else 2 if self.shape.kind == "pair" else 0
        return [self.part(at) for at in range(length)]

    @cached_property
    def columns(self) -> list[str]:
        simple = [each.key for each in self.part(0).children if each.is_simple]
        return [key for key in self.word("columns", simple[:MOST_COLUMNS]) if key in simple]

    def problems(self, below: bool = False) -> list[tuple["Field", str]]:
        """What is wrong here, or with `below` here and within."""
        found = [
            (_nearest(self.draft, place), cause)
            for place, cause in self.draft.problems.items()
            if place[: len(self.place)] == self.place
        ]
        return [(field, _reworded(field, cause)) for field, cause in found if below or field.place == self.place]

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.children if self.given is not None or not self.place else ():
            yield from child.walk()


def sections(draft: Draft) -> dict[Place, list[Field]]:
    """The tabs, each under the place of its first field: the battle, each side, then the other lists and groups."""
    found: dict[Place, list[Field]] = {(): []}
    for field in sorted(Field(draft).children, key=lambda field: field.place not in (("sides",), ("party",))):
        if field.place == ("sides",):
            found |= {side.place: side.children for side in field.children}
        elif field.is_simple or field.is_prose:
            found[()].append(field)
        else:
            found.setdefault((words()["sections"].get(field.keys[0], field.keys[0]),), []).append(field)
    return dict(sorted(found.items(), key=lambda each: each[0] == ("house_rules",)))


def section_of(draft: Draft, place: Place) -> Place:
    tabs = sections(draft)
    holds = (tab for tab, fields in tabs.items() for field in fields if place[: len(field.place)] == field.place)
    return place if place in tabs else next(holds, ())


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
    cause = re.sub(f"^'{key}'|^{key}(?=:)", lambda _: field.word("labels", plain(field.key)), cause)
    cause = cause.removeprefix("[key]: ")
    return cause[0].upper() + cause[1:] + ("" if cause[-1] in ".?" else ".")


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
