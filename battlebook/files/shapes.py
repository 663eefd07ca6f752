"""What a scenario's models hold, in the few shapes that forms and spreadsheets need to tell apart."""

from dataclasses import dataclass, field, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

Kind = Literal["text", "number", "flag", "choice", "pair", "list", "mapping", "group"]


@dataclass(frozen=True)
class Shape:
    kind: Kind
    required: bool = False
    nullable: bool = False
    default: Any = None  # As plain data.
    options: tuple[str, ...] = ()
    parts: "dict[str, Shape]" = field(default_factory=dict)  # A group's keys. Any other container's is "item".
    model: type[BaseModel] | None = None

    @property
    def item(self) -> "Shape":
        return self.parts["item"]

    @property
    def is_table(self) -> bool:
        return self.kind == "list" and self.item.kind == "group"


@cache
def shape_of_model(model: type[BaseModel]) -> Shape:
    parts = {}
    for key, info in model.model_fields.items():
        default = None if info.is_required() else to_jsonable_python(info.get_default(call_default_factory=True))
        parts[key] = replace(_shape(info.annotation), required=info.is_required(), default=default)
    return Shape("group", parts=parts, model=model)


def _shape(annotation: Any) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(args[0])
    if origin in (Union, UnionType):
        first, *others = (each for each in args if each is not NoneType)
        return replace(Shape("text") if others else _shape(first), nullable=NoneType in args)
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
