"""Rows that only add up or average the others."""

import re
from statistics import mean, median

TOTAL = r"(?:sub-? ?)?totals?|sum"
AVERAGE = r"averages?|avg|mean|median"


def summary_word(label: str) -> str:
    """`a total` or `an average`, if the label has such a word in it."""
    for words, kind in ((TOTAL, "a total"), (AVERAGE, "an average")):
        if re.search(rf"\b({words})\b", label, re.IGNORECASE):
            return kind
    return ""


def sums_up(label: str, figure: float, groups: list[list[float]]) -> bool:
    """Whether `figure` is the total or average of one of the groups, as the label says.

    A typed total goes out of date, so for a label that ends in the word it need only be possible.
    A name such as Average Joe must match exactly.
    """
    plain = re.search(rf"\b({TOTAL}|{AVERAGE})\W*$", label, re.IGNORECASE)
    for group in filter(None, groups):
        if summary_word(label) == "an average":
            possible = min(group) <= figure <= max(group)
            exact = len(group) > 1 and min(abs(figure - mean(group)), abs(figure - median(group))) <= 0.5
        else:
            possible = figure >= max(group)
            exact = figure == sum(group)
        if exact or (plain and possible):
            return True
    return False
