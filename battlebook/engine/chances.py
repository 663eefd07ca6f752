"""Exact chances, for the line that says what a roll needs."""

from functools import lru_cache, reduce

lazy import icepool

from battlebook.engine.keyed_dice import kept
from battlebook.engine.log import Roll, percent
from battlebook.engine.verbs import Dice


@lru_cache(maxsize=256)
def distribution(dice: Dice, fallen: tuple[int, ...] = ()) -> icepool.Die[int]:
    """`fallen` is what the first of the dice are known to show."""
    if known := fallen[: dice.number]:
        rest = distribution(dice._replace(number=dice.number - len(known)))
        worth = reduce(lambda so_far, shown: kept(so_far, shown, dice.keep), known, 0)
        return rest.map(lambda more: kept(more, worth, dice.keep))
    if not dice.number:
        return icepool.Die([0])
    die = icepool.d(dice.sides)
    if not dice.keep:
        return dice.number @ die
    return die.highest(dice.number) if dice.keep > 0 else die.lowest(dice.number)


@lru_cache(maxsize=4096)
def at_least(dice: Dice, needed: int, fallen: tuple[int, ...] = ()) -> float:
    return float(distribution(dice, fallen).probability(">=", needed))


@lru_cache(maxsize=4096)
def beats(dice: Dice, other: Dice, by: int, fallen: tuple[int, ...] = ()) -> float:
    """The chance that `dice` come out at least `by` higher than `other`."""
    return float(_lead(dice, other, fallen).probability(">=", by))


@lru_cache(maxsize=64)
def _lead(dice: Dice, other: Dice, fallen: tuple[int, ...]) -> icepool.Die[int]:
    return distribution(dice, fallen) - distribution(other)


def needs(roll: Roll, target: int) -> str:
    """Such as `9 or more on the die: 20%`."""
    chance = at_least(roll.dice, target - roll.bonus, tuple(roll.faces))
    if chance in (0, 1):
        return "cannot fail" if chance else "cannot succeed"
    dice = "the die" if roll.dice.number == 1 else "the dice"
    return f"{target - roll.bonus} or more on {dice}: {percent(chance)}"
