"""Validation of what people type: keys, keywords, names and numbers."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from battlebook.engine.errors import did_you_mean
from battlebook.engine.state import MAX_COUNT, MAX_STAT

MAX_LIST = 1000
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
Place = tuple[str | int, ...]


def keyword(typed: Any) -> Any:
    """`Fight-On` and `fight on` are `fight_on`; `armour` is `armor`."""
    if not isinstance(typed, str):
        return typed
    return re.sub(r"[\s_-]+", "_", typed.strip().casefold()).replace("armour", "armor")


def printable(text: str) -> str:
    """On one line, with a space for control characters and whatever else XML or a Vega expression cannot hold."""
    return UNPRINTABLE.sub(" ", text)


def whole(typed: Any) -> Any:
    """Reads `1,200`, `1 200` and `−2`. Refuses `1.200`, which may be either of two numbers."""
    if isinstance(typed, bool):
        raise ValueError("should be a whole number")
    if not isinstance(typed, str):
        return typed
    text = re.sub("^[−–]", "-", typed.strip())
    if re.fullmatch(r"[+-]?\d{1,3}(\.\d{3})+", text):
        raise ValueError(f"'{typed}' could be thousands or a fraction; write it without the dot")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([,\s'’]\d{3})+", text):
        return re.sub(r"[,\s'’]", "", text)
    return text


def problem(message: str, *at: str | int) -> PydanticCustomError:
    """An error for a validator to raise, about the value at `at` below the one being validated."""
    return PydanticCustomError("problem", "{message}", {"at": at, "message": message})


class Named(Protocol):
    @property
    def name(self) -> str: ...


def unique[Names: Sequence[Named]](items: Names) -> Names:
    seen = set()
    for index, item in enumerate(items):
        if item.name.casefold() in seen:
            raise problem(f"the name '{item.name}' is used twice in this list", index)
        seen.add(item.name.casefold())
    return items


class Leads:
    """Marks a field that comes early in its form, though its model inherits others before it."""


Keyword = BeforeValidator(keyword)
Whole = BeforeValidator(whole)
Unique = AfterValidator(unique)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Stat = Annotated[int, Field(ge=-MAX_STAT, le=MAX_STAT), Whole]
Amount = Annotated[int, Field(ge=0, le=MAX_STAT), Whole]
Positive = Annotated[int, Field(ge=1, le=MAX_STAT), Whole]
Count = Annotated[int, Field(ge=1, le=MAX_COUNT), Whole]


class Model(BaseModel):
    """Keys ignore letter case, a key left empty takes its default, and an unknown key is an error."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known, tidy = cls.model_fields, {}
        for typed, value in data.items():
            key = typed if typed in known else keyword(str(typed))
            if key not in known:
                raise problem(f"'{typed}' is not a key here. {did_you_mean(key, known)}", key)
            if key in tidy:
                raise problem(f"'{typed}' is given twice", key)
            tidy[key] = value
        return {key: value for key, value in tidy.items() if value is not None}


def explain(error: ErrorDetails) -> tuple[Place, str]:
    """Where a validation error lies, and its cause in plain words."""
    place, context, kind, typed = error["loc"], error.get("ctx", {}), error["type"], error["input"]
    if kind == "problem":
        return (*place, *context["at"]), context["message"]
    key = next((part for part in reversed(place) if isinstance(part, str)), "")
    if kind == "missing":
        return place, f"'{key}' is missing"
    if kind == "value_error":
        return place, f"{key}: {context['error']}".removeprefix(": ")
    if kind == "too_long":
        return place, f"'{key}' has too many entries; the limit is {context['max_length']:,}"
    wanted = {
        "int": "should be a whole number",
        "float": "should be a number",
        "bool": "should be true or false",
        "list": "should be a list",
        "tuple": "should be a list",
        "model": "should be a set of keys and values",
        "dict": "should be a set of keys and values",
    }.get(kind.split("_")[0])
    if kind == "too_short":
        wanted = f"should have at least {context['min_length']} in its list"
    elif kind in ("string_type", "string_too_short"):
        wanted = "should be some text"
    elif kind == "greater_than_equal":
        wanted = f"should be at least {context['ge']:,}"
    elif kind == "less_than_equal":
        wanted = f"should be at most {context['le']:,}"
    wanted = wanted or re.sub(r"^\w+ (?=should)", "", error["msg"])
    found = f", not '{str(typed)[:60]}'" if isinstance(typed, str | int | float) and typed != "" else ""
    return place, f"'{key}' {wanted}{found}"
