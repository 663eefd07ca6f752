"""Names, lists and numbers, as they go into a sentence that is to be read aloud."""

import re
from collections.abc import Collection, Iterable

NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
MOST_LISTED = 4
# A name that ends in one of these, or in a plural, is a description, and takes "the".
COMMON = re.compile(
    r"(army|band|castle|cavalry|company|crew|crown|dragon|empire|feet|fleet|folk|garrison|gate|giant|guard|horde"
    r"|host|infantry|legion|levy|men|militia|party|reserve|town|village|wall|watch|[^aius']s)$"
)
TITLED = re.compile(r"(Sir|Dame|Lord|Lady|King|Queen|Prince|Princess|Captain|General|Brother|Sister) [A-Z]")


def called(name: str, people: Collection[str] = ()) -> str:
    """A name in mid-sentence: `the Ogres`, `the Red dragon`, `the sheriff`; but `Dreadaxe` and `Grukk's raiders`."""
    first, *rest = name.split() or [""]
    if first in ("The", "A", "An") and rest:
        return name[0].lower() + name[1:]
    if name in people or TITLED.match(name) or first.endswith(("'s", "’s")) or first in ("the", "a", "an"):
        return name
    described = bool(rest) and rest[-1].islower()
    return f"the {name}" if described or COMMON.search(name.casefold()) else name


def listed(names: Iterable[str], most: int = MOST_LISTED) -> str:
    """Such as `A, B and C`. A long list ends in a count of the others."""
    names = list(names)
    if len(names) > most:
        names[most - 1 :] = [f"{spelt(len(names) - most + 1)} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def spelt(number: int, noun: str = "") -> str:
    """Such as `seven rounds`, or `1,200`."""
    text = NUMBERS[number] if 0 <= number < len(NUMBERS) else f"{number:,}"
    return f"{text} {noun}{'' if number == 1 else 's'}" if noun else text


def nth(number: int, noun: str) -> str:
    """Such as `the third round`, or `round 15`."""
    return f"the {ORDINALS[number - 1]} {noun}" if 0 < number <= len(ORDINALS) else f"{noun} {number}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.rstrip("”").endswith((".", "!", "?", "…")) else ".")
