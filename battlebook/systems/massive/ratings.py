"""What a creature adds to its unit's ratings, by Challenge Rating."""

import re
import unicodedata
from fractions import Fraction
from typing import Any

_FROM_CR_2 = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 18, 22, 26, 30, 34, 38, 42, 46, *range(50, 91, 4)]
TABLE = {"0": "0", "1/8": "1/20", "1/4": "1/10", "1/2": "1/5", "1": "1/2"} | {
    str(cr): str(adds) for cr, adds in enumerate(_FROM_CR_2, 2)
}


def fraction(typed: Any) -> str:
    """`0.25`, `¼` and `1 / 4` are all `1/4`."""
    # The space keeps `1½` from being read as 11/2.
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", str(typed))
    text = re.sub(r"\s*[/⁄]\s*", "/", unicodedata.normalize("NFKC", spaced).strip())
    if not re.fullmatch(r"[0-9]{1,6}(/[1-9][0-9]{0,5})?|[0-9]{0,6}\.[0-9]{1,6}", text):
        raise ValueError(f"'{str(typed)[:30]}' should be a number such as 2 or 1/4")
    return str(Fraction(text))


def challenge(typed: Any) -> str:
    """A Challenge Rating, as text."""
    if (cr := fraction(typed)) not in TABLE:
        raise ValueError(f"'{typed}' is not a Challenge Rating: use 0, 1/8, 1/4, 1/2, or a whole number up to 30")
    return cr
