"""Forms made from the fields of an edit."""

from typing import Any, NamedTuple

from battlebook.battle.run import edit_kinds
from battlebook.engine.edits import Edit, Pick
from battlebook.engine.model import Leads
from battlebook.engine.state import Actor, State
from battlebook.engine.system import System, system_of
from battlebook.files.shapes import Shape, shape_of_model
from battlebook.files.words import words_for


class Input(NamedTuple):
    name: str
    label: str
    value: Any
    options: dict[str, str] | None = None  # Labels, by value.


def inputs(kind: type[Edit], state: State) -> list[Input]:
    """What is picked comes first and the reason last. Lists and nested values keep their defaults."""
    shapes = shape_of_model(kind).parts
    names = sorted(shapes, key=lambda name: (name == "reason", not _pick(shapes[name]), not _leads(shapes[name])))
    return [found for name in names if (found := _input(name, shapes[name], state))]


def filled_in(system: System[Any], kind: str, values: dict[str, Any]) -> Edit:
    return edit_kinds(system)[kind](**{name: value for name, value in values.items() if value != ""})


def labels(state: State, kind: type[Actor]) -> dict[str, str]:
    """Names by key, with the list that they are in where that tells them apart."""
    actors = state.every(kind)
    # Among those of one kind, the side says enough.
    depth = 1 if len({type(actor) for actor in actors}) == 1 else None
    homes = [", ".join(actor.key.removeprefix(f"{state.key}/").split("/")[:-1][:depth]) for actor in actors]
    mixed = len(set(homes)) > 1
    return {
        actor.key: f"{actor.name} ({home})" if home and mixed else actor.name
        for actor, home in zip(actors, homes, strict=True)
    }


def _pick(shape: Shape) -> Pick | None:
    return next((mark for mark in shape.marks if isinstance(mark, Pick)), None)


def _leads(shape: Shape) -> bool:
    return any(isinstance(mark, Leads) for mark in shape.marks)


def _input(name: str, shape: Shape, state: State) -> Input | None:
    words = words_for(system_of(state).name)
    label = shape.title or words.label([name])
    if pick := _pick(shape):
        return Input(name, label, "", ({} if shape.required else {"": "(none)"}) | labels(state, pick.kind))
    if shape.kind == "list" or isinstance(shape.default, list | dict):
        return None
    if shape.kind == "choice":
        options = {option: words.option([name], option) for option in shape.options}
        return Input(name, label, str(shape.default or ""), ({"": "(usual)"} if shape.nullable else {}) | options)
    if shape.kind == "flag" and not shape.nullable:
        return Input(name, label, bool(shape.default))
    return Input(name, label, "" if shape.default is None else shape.default)
