"""Forms made from the fields of an edit."""

from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from battlebook.battle.run import edit_kinds
from battlebook.engine.edits import Edit, Pick
from battlebook.engine.state import Actor, State
from battlebook.engine.system import System


class Input(NamedTuple):
    name: str
    label: str
    value: Any
    options: dict[str, str] | None = None  # Labels, by value.


def inputs(kind: type[Edit], state: State) -> list[Input]:
    """What is picked comes first and the reason last. Lists and nested values keep their defaults."""
    found = [each for name, field in kind.model_fields.items() if (each := _input(name, field, state))]
    picks = {name for name, field in kind.model_fields.items() if _pick(field)}
    return sorted(found, key=lambda each: (each.name == "reason", each.name not in picks))


def filled_in(system: System[Any], kind: str, values: dict[str, Any]) -> Edit:
    return edit_kinds(system)[kind](**{name: value for name, value in values.items() if value != ""})


def labels(state: State, kind: type[Actor]) -> dict[str, str]:
    """Names by key, with the list that they are in where that tells them apart."""
    actors = state.every(kind)
    # Among those of one kind, the side says enough.
    depth = 1 if len({type(actor) for actor in actors}) == 1 else None
    homes = [" ".join(actor.key.split("/")[:-1][:depth]) for actor in actors]
    mixed = len(set(homes)) > 1
    return {
        actor.key: f"{actor.name} ({home})" if home and mixed else actor.name
        for actor, home in zip(actors, homes, strict=True)
    }


def _pick(field: FieldInfo) -> Pick | None:
    return next((each for each in field.metadata if isinstance(each, Pick)), None)


def _input(name: str, field: FieldInfo, state: State) -> Input | None:
    label = field.title or name.replace("_", " ").capitalize()
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    if pick := _pick(field):
        return Input(name, label, "", ({} if field.is_required() else {"": "(none)"}) | labels(state, pick.kind))
    optional = NoneType in get_args(field.annotation)
    kind = get_args(field.annotation)[0] if optional else field.annotation
    kind = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if get_origin(kind) is Literal:
        options = {each: str(each).replace("_", " ") for each in get_args(kind)}
        return Input(name, label, default or "", ({"": "(usual)"} if optional else {}) | options)
    if get_origin(kind) is list:
        return None
    if field.annotation is bool:
        return Input(name, label, bool(default))
    return (
        Input(name, label, "" if default is None else default)
        if isinstance(default, str | int | float | None)
        else None
    )
