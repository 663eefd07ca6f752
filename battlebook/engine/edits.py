"""The GM's own actions. An edit is data, so it is saved, undone, replayed and given a form like any other."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.log import Said, openly
from battlebook.engine.model import MAX_LIST, Model, Name, Whole, explain, keyword
from battlebook.engine.state import Actor, Editable, State, editables, field_types, words


@dataclass(frozen=True)
class Pick:
    """Marks a text field that names an actor of this kind: `hero: Annotated[str, Pick(Hero)]`."""

    kind: type[Actor]


class Edit(Model):
    """A subclass's docstring is its help on the screen. Its class name and fields are in saves."""

    label: ClassVar[str]
    rule: ClassVar[str] = ""
    # Whether it may be counted in the latest rolls, as a forgotten modifier.
    amends: ClassVar[bool] = False
    has_form: ClassVar[bool] = True  # In the GM tab.

    reason: str = ""

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise BattlebookError(f"{self.label}: {explain(error.errors()[0])[1].rstrip('.')}.") from None

    def apply(self, state: Any) -> Said:
        raise NotImplementedError

    def exact(self, state: Any) -> Self:
        """As it is stored."""
        return self

    def settled(self, said: Said, before: Any, after: Any) -> Said:
        """Its line, once whatever depends on it has followed."""
        return said

    def counts_late(self, state: Any) -> bool:
        return self.amends

    def backdated(self, made_in: Any, earlier: Any) -> Self:
        """The edit that does the same in an earlier state."""
        return self

    def overrules(self, state: Any) -> tuple[str, str] | None:
        """The actor's key and the choice, if it settles one whatever was picked before."""
        return None


class Narrate(Edit):
    """The GM's own words, kept in the log."""

    label = "Narrate"
    has_form = False

    text: Annotated[str, Field(min_length=1)]
    secret: bool = False

    def apply(self, state: State) -> Said:
        return Said(self.text) if self.secret else openly(self.text)


class Change(Edit):
    """Set any editable field of anything in the battle."""

    label = "Change"

    who: str
    field: str
    value: bool | int | float | str

    def apply(self, state: State) -> Said:
        actor, name, _ = self._target(state)
        setattr(actor, name, self._typed(state))
        return Said("")

    def exact(self, state: State) -> Self:
        actor, name, _ = self._target(state)
        return self.model_copy(update={"who": actor.key, "field": name})

    def settled(self, said: Said, before: State, after: State) -> Said:
        old, name, editable = self._target(before)
        new = after.find(old.key, Actor)
        if (value := getattr(new, name)) != self._typed(before):
            wanted = _shown(self._typed(before))
            raise BattlebookError(f"{old.name}: {editable.label} cannot be {wanted} now; it would be {_shown(value)}.")
        kind: type = type(old)
        followed = [other for other in editables(kind) if other != name and getattr(old, other) != getattr(new, other)]
        return Said(f"{old.name}: {'; '.join(_described(old, new, field) for field in [name, *followed])}")

    def counts_late(self, state: State) -> bool:
        try:
            return not self._target(state)[2].result
        except BattlebookError:
            return False

    def backdated(self, made_in: State, earlier: State) -> Self:
        """A number moves by as much as it did, since the rolls in between may have moved it too."""
        if (typed := self.number(made_in)) is None:
            return self
        actor, name, editable = self._target(made_in)
        value = typed + (getattr(self._target(earlier)[0], name) - getattr(actor, name))
        return self.model_copy(update={"value": min(max(value, editable.low), editable.high)})

    def overrules(self, state: State) -> tuple[str, str] | None:
        actor, _, editable = self._target(state)
        return (actor.key, editable.overrules) if editable.overrules else None

    def number(self, state: State) -> float | None:
        """What was typed, unless it is a switch or text."""
        typed = self._typed(state)
        return typed if type(typed) in (int, float) else None

    def _target(self, state: State) -> tuple[Actor, str, Editable]:
        actor, name = state.find(self.who, Actor), keyword(self.field)
        kind: type = type(actor)
        if name not in editables(kind):
            raise BattlebookError(f"{actor.name} has no '{self.field}'. {did_you_mean(name, editables(kind))}")
        return actor, name, editables(kind)[name]

    def _typed(self, state: State) -> Any:
        actor, name, _ = self._target(state)
        return _parse(type(actor), name, self.value)


def _described(old: Actor, new: Actor, name: str) -> str:
    kind: type = type(old)
    label, value = editables(kind)[name].label, getattr(new, name)
    if isinstance(value, bool):
        return label if value else f"no longer {label}"
    return f"{label} {_shown(getattr(old, name))} → {_shown(value)}"


def _parse(kind: type, name: str, typed: object) -> Any:
    hint, label = field_types(kind)[name], editables(kind)[name].label
    if issubclass(hint, IntEnum):
        members = {member.name.lower(): member for member in hint}
        if found := [member for key, member in members.items() if keyword(typed) in (key, member)]:
            return found[0]
        raise BattlebookError(f"{label} cannot be '{typed}'. {did_you_mean(str(typed), members)}")
    try:
        return _checker(kind, name).validate_python(typed)
    except ValidationError as error:
        raise BattlebookError(explain({**error.errors()[0], "loc": (label,)})[1] + ".") from None


@cache
def _checker(kind: type, name: str) -> TypeAdapter[Any]:
    hint, editable = field_types(kind)[name], editables(kind)[name]
    checked: dict[type, Any] = {
        int: Annotated[int, Field(ge=editable.low, le=editable.high), Whole],
        float: Annotated[float, Field(ge=editable.low, le=editable.high)],
        # Text that starts empty may be emptied again.
        str: Annotated[Name, StringConstraints(min_length=0)] if getattr(kind, name, None) == "" else Name,
    }
    return TypeAdapter(checked.get(hint, hint))


def _shown(value: object) -> str:
    return words(value) if isinstance(value, IntEnum) else str(value) or "none"


def joining[A: Actor](newcomer: A, others: list[A]) -> None:
    """Adds a newcomer to a list, unless they could not be told from someone in it."""
    if any(newcomer.name.casefold() == other.name.casefold() or newcomer.key == other.key for other in others):
        raise BattlebookError(f"The name '{newcomer.name}' is taken. Choose another.")
    if len(others) >= MAX_LIST:
        raise BattlebookError(f"There is no room for {newcomer.name}: the limit is {MAX_LIST:,}.")
    others.append(newcomer)
