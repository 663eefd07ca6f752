"""A built-in house rule is one field of a state. Its scenario key, control and rulebook text follow from that."""

from dataclasses import field, fields
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, create_model

from battlebook.engine.model import Model, keyword
from battlebook.engine.state import Editable, State

OFF = {False: False, True: True}
ON = {True: True, False: False}


class Switch(NamedTuple):
    key: str  # Under `house_rules` in a scenario.
    settings: dict[Any, Any]  # What the field holds for each setting of the key. The first is the default.
    rule: str  # The entry of the rulebook that it changes.
    text: str  # What it does off its default.


def switch(key: str, settings: dict[Any, Any], *, label: str, rule: str, text: str) -> Any:
    metadata = {"editable": Editable(f"house rule: {label}"), "switch": Switch(key, settings, rule, text)}
    return field(default=next(iter(settings.values())), metadata=metadata)


@cache
def switches(kind: type) -> dict[str, Switch]:
    return {entry.name: entry.metadata["switch"] for entry in fields(kind) if "switch" in entry.metadata}


def house_rules_of(kind: type) -> Any:
    """The model of a scenario's `house_rules`, for the dataclass that holds the switches."""
    keys: dict[str, Any] = {}
    for key, settings, _, _ in switches(kind).values():
        default = next(iter(settings))
        words = Annotated[Literal[*settings], BeforeValidator(_setting)]  # type: ignore[valid-type]
        keys[key] = bool if isinstance(default, bool) else words, default
    return create_model("HouseRules", __base__=Model, __module__=kind.__module__, **keys)


def set_switches(state: State, house_rules: Model) -> None:
    kind: type = type(state)
    for name, (key, settings, _, _) in switches(kind).items():
        setattr(state, name, settings[getattr(house_rules, key)])


def _setting(typed: Any) -> Any:
    """`Fight on` is `fight_on`, and `1d10 + 20` is `1d10+20`."""
    return keyword(str(typed)).replace("_+", "+").replace("+_", "+")
