"""What the commander needs to know of a system. The search itself is the same for all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from battlebook.engine.verbs import rule

WIN = 10_000  # What the best outcome is worth. The worst is worth nothing.
MOST_OFFERS = 32


@dataclass
class Offers:
    """The options of one choice that are worth trying. The first is the doctrine's."""

    values: list[int]
    count: int = 0


@rule
def is_offered(offers: Offers, value: int) -> bool:
    for index in range(offers.count):
        if offers.values[index] == value:
            return True
    return False


@rule
def offer(offers: Offers, value: int) -> None:
    if offers.count < len(offers.values) and not is_offered(offers, value):
        offers.values[offers.count] = value
        offers.count += 1


@rule
def yes_or_no(battle: Any, who: Any, offers: Offers) -> None:
    offer(offers, 0)
    offer(offers, 1)


@rule
def _nothing_more(battle: Any, side: int) -> int:
    return 0


@rule
def _no_secrets(battle: Any, side: int) -> None:
    pass


@rule
def _never(battle: Any) -> bool:
    return False


class Choice(NamedTuple):
    offers: Callable[[Any, Any, Offers], None]  # A rule, `(state, who, offers)`. It must offer only what is allowed.
    says: Callable[[Any, Any, int], str]  # `(state, who, option)` as a part of a plan, such as "Edward shoots".


@dataclass(frozen=True, kw_only=True)
class Command:
    """The functions are rules."""

    choices: Mapping[str, Choice]  # By name. Any other choice is left to the doctrine, or the GM.
    # What an ending is worth to a side beside its outcome, in hundredths of a per cent of a win. It breaks ties by
    # losses and progress, and puts a price on lives.
    worth: Callable[[Any, int], int] = _nothing_more
    # Takes out of the state whatever that side cannot know.
    blindfold: Callable[[Any, int], None] = _no_secrets
    # Whether the choices of the next step were open at the table before the last one was played.
    still_open: Callable[[Any], bool] = _never
    trials: int = 768  # The most trial battles for one option.
