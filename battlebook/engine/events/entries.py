"""The scenario's keys for events and arrivals."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from battlebook.engine.model import MAX_LIST, Model, Name, Stat, Whole, problem
from battlebook.engine.scenario import MAX_ROUNDS


def _percent(typed: Any) -> Any:
    """`25%`, `25` and `0.25` are all 25."""
    if isinstance(typed, str) and "%" in typed:
        return typed.strip(" %")
    if isinstance(typed, float) or (isinstance(typed, str) and "." in typed):
        return round(100 * float(typed), 6) if float(typed) <= 1 else typed
    return typed


def _round_or_event(typed: Any) -> Any:
    if isinstance(typed, bool) or not isinstance(typed, int | str):
        raise ValueError("should be the number of a round, or the name of an event")
    text = str(typed).strip()
    if not text.lstrip("+-").isdecimal():
        return text
    if len(text) > 6 or not 1 <= int(text) <= MAX_ROUNDS:
        raise ValueError(f"should be a round from 1 to {MAX_ROUNDS:,}, or the name of an event")
    return int(text)


Round = Annotated[int, Field(ge=1, le=MAX_ROUNDS), Whole]
Percent = Annotated[int, Field(ge=1, le=100), BeforeValidator(_percent)]


class Arriving(Model):
    """Whoever takes the field may come late: at the start of a round, or of the round after an event."""

    arrives: Annotated[Round | Name | None, BeforeValidator(_round_or_event)] = None


class When(Model):
    round: Round | None = None
    falls: Name | None = None
    losses: Percent | None = None
    holds: Name | None = None
    side: Name | None = None
    rounds: Round | None = None
    points: Stat | None = None
    chance: Percent | None = None

    @model_validator(mode="after")
    def _belong_together(self) -> Self:
        if self.rounds and not self.holds:
            raise problem(
                "'rounds' says how long an area is held, so it needs 'holds'. Did you mean 'round'?", "rounds"
            )
        if self.side and not (self.holds or self.losses):
            raise problem("'side' goes with 'losses' or 'holds'", "side")
        return self


class EventEntry(Model):
    name: Name
    when: When = Field(default_factory=When)  # With no condition, it waits for the GM.
    win: Name | None = None
    change: Annotated[dict[Name, Stat], Field(max_length=MAX_LIST)] = {}
    remove: Annotated[
        list[Name],
        Field(max_length=MAX_LIST),
        BeforeValidator(lambda typed: [typed] if isinstance(typed, str) else typed),
    ] = []
    say: str = ""
    secret: bool = False
