"""The GM's own actions. An edit is data, so it is saved, undone, replayed and given a form like any other."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, ClassVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.log import Said, openly
from battlebook.engine.model import MAX_LIST, Model, Name, Whole, explain, keyword
from battlebook.engine.players import secrets_of
from battlebook.engine.state import A, Actor, State, editables, field_types, words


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

    reason: str = ""

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise BattlebookError(f"{self.label}: {explain(error.errors()[0])[1].rstrip('.')}.") from None

    def apply(self, state: Any) -> Said:
        raise NotImplementedError


class Narrate(Edit):
    """The GM's own words, kept in the log."""

    label = "Narrate"

    text: Annotated[str, Field(min_length=1)]
    secret: bool = False

    def apply(self, state: State) -> Said:
        return Said(self.text) if self.secret else openly(self.text)


class Reveal(Edit):
    """Tell the players one secret, give them a figure that may be wrong in its place, or hide it again."""

    label = "Reveal"

    who: str  # Or the name of a secret of the whole battle.
    what: str = ""  # By default, the first of its secrets.
    reported: Name | None = None
    hide: bool = False

    def apply(self, state: State) -> Said:
        secrets, what = secrets_of(state), keyword(self.what)
        if not what and keyword(self.who) in (keyword(each.name) for each in secrets.get(state.key, ())):
            actor, what = cast(Actor, state), keyword(self.who)
        else:
            actor = state.find(self.who, Actor)
        if not (kept := secrets.get(actor.key)):
            raise BattlebookError(f"{actor.name} has no secret to tell just now.")
        found = [each for each in kept if what in ("", keyword(each.name), keyword(kept[each].label))]
        if not found:
            hint = did_you_mean(self.what, (each.name for each in kept))
            raise BattlebookError(f"{actor.name} has no secret called '{self.what}'. {hint}")
        secret, truth = found[0], kept[found[0]]
        about = secret.name if actor is state else f"{actor.name}, {secret.name}"
        if secret.scouted:
            raise BattlebookError(f"{about}: a scout has already found that out.")
        if self.hide:
            actor.told.pop(secret.name, None)
            return Said(f"Hidden from the players: {about}.")
        actor.told[secret.name] = self.reported or ""
        return openly(f"{'Reported' if self.reported else 'Revealed'}: {about}: {self.reported or truth.text}.")


class Change(Edit):
    """Set any editable field of anything in the battle."""

    label = "Change"
    amends = True

    who: str
    field: str
    value: bool | int | float | str

    def apply(self, state: State) -> Said:
        actor, name = state.find(self.who, Actor), keyword(self.field)
        kind: type = type(actor)
        if name not in editables(kind):
            raise BattlebookError(f"{actor.name} has no '{self.field}'. {did_you_mean(name, editables(kind))}")
        old, new = getattr(actor, name), _parse(kind, name, self.value)
        setattr(actor, name, new)
        label = editables(kind)[name].label
        if isinstance(new, bool):
            return Said(f"{actor.name}: {'' if new else 'no longer '}{label}")
        return Said(f"{actor.name}: {label} {_shown(old)} → {_shown(new)}")


def _parse(kind: type, name: str, typed: object) -> Any:
    hint, (label, low, high, *_) = field_types(kind)[name], editables(kind)[name]
    if issubclass(hint, IntEnum):
        members = {member.name.lower(): member for member in hint}
        if found := [member for key, member in members.items() if keyword(typed) in (key, member)]:
            return found[0]
        raise BattlebookError(f"{label} cannot be '{typed}'. {did_you_mean(str(typed), members)}")
    checked: dict[type, Any] = {
        int: Annotated[int, Field(ge=low, le=high), Whole],
        float: Annotated[float, Field(ge=low, le=high)],
        str: Name,
    }
    try:
        return TypeAdapter(checked.get(hint, hint)).validate_python(typed)
    except ValidationError as error:
        raise BattlebookError(explain({**error.errors()[0], "loc": (label,)})[1] + ".") from None


def _shown(value: object) -> str:
    return words(value) if isinstance(value, IntEnum) else str(value)


def joining(newcomer: A, others: list[A]) -> None:
    """Adds a newcomer to a list, unless they could not be told from someone in it."""
    if any(newcomer.name.casefold() == other.name.casefold() or newcomer.key == other.key for other in others):
        raise BattlebookError(f"The name '{newcomer.name}' is taken. Choose another.")
    if len(others) >= MAX_LIST:
        raise BattlebookError(f"There is no room for {newcomer.name}: the limit is {MAX_LIST:,}.")
    others.append(newcomer)
