"""What a model holds, in the few shapes that forms, spreadsheets and knobs need to tell apart."""

from dataclasses import dataclass, field, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from battlebook.engine.model import Place
from battlebook.engine.state import MAX_STAT

Kind = Literal["text", "number", "flag", "choice", "pair", "list", "mapping", "group"]


@dataclass(frozen=True)
class Shape:
    kind: Kind
    required: bool = False
    nullable: bool = False
    default: Any = None  # As plain data.
    options: tuple[str, ...] = ()
    parts: dict[str, Shape] = field(default_factory=dict)  # A group's keys. Any other container's is "item".
    model: type[BaseModel] | None = None
    title: str = ""
    marks: tuple[Any, ...] = ()  # Whatever it is annotated with, such as its bounds.

    @property
    def item(self) -> Shape:
        return self.parts["item"]

    @property
    def is_table(self) -> bool:
        return self.kind == "list" and self.item.kind == "group"

    @property
    def name_key(self) -> str:
        return next((key for key in ("name", "title") if key in self.parts), "")

    @property
    def low(self) -> float:
        return next((mark.ge for mark in self.marks if hasattr(mark, "ge")), -MAX_STAT)

    @property
    def high(self) -> float:
        return next((mark.le for mark in self.marks if hasattr(mark, "le")), MAX_STAT)

    def at(self, place: Place) -> Shape:
        shape = self
        for step in place:
            shape = shape.parts[str(step)] if shape.kind == "group" else shape.item
        return shape

    def keys_to(self, place: Place) -> list[str]:
        """The models' own keys on the way to `place`, without rows' numbers or a mapping's keys."""
        return [str(step) for depth, step in enumerate(place) if self.at(place[:depth]).kind == "group"]


@cache
def shape_of_model(model: type[BaseModel]) -> Shape:
    parts = {}
    for key, info in model.model_fields.items():
        default = None if info.is_required() else to_jsonable_python(info.get_default(call_default_factory=True))
        shape = _marked(_shape(info.annotation), [info])
        parts[key] = replace(shape, required=info.is_required(), default=default, title=info.title or "")
    return Shape("group", parts=parts, model=model)


def _marked(shape: Shape, marks: list[Any]) -> Shape:
    flat = [inner for mark in marks for inner in (mark.metadata if isinstance(mark, FieldInfo) else [mark])]
    return replace(shape, marks=(*flat, *shape.marks))


def _shape(annotation: Any) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _marked(_shape(args[0]), list(args[1:]))
    if origin in (Union, UnionType):
        first, *others = (_shape(arg) for arg in args if arg is not NoneType)
        return replace(Shape("text", marks=first.marks) if others else first, nullable=NoneType in args)
    if origin is Literal:
        return Shape("choice", options=tuple(map(str, args)))
    if origin is tuple and Ellipsis not in args:
        return Shape("pair", parts={"item": _shape(args[0])})
    if origin in (list, tuple, set, frozenset):
        return Shape("list", parts={"item": _shape(args[0])})
    if origin is dict:
        return Shape("mapping", parts={"item": _shape(args[1])})
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return shape_of_model(annotation)
    return Shape("flag" if annotation is bool else "number" if annotation in (int, float) else "text")
