"""Ability scores, their modifiers and passive scores, told apart."""

import re
from collections.abc import Callable

from battlebook.files.rosters.columns import Column

AVERAGE = 10  # The score with no modifier, and the passive score with no bonus.
LOWEST_SCORE = 3
HIGHEST_MODIFIER = 12
SCORES = ("constitution", "charisma")


def modifier_of(score: int) -> int:
    return (score - AVERAGE) // 2


def score_and_modifier(text: str, key: str, column: Column, note: Callable[[str], None]) -> tuple[int, int]:
    """Reads `17`, `+3`, `17 (+3)` or `+3 (17)`. For a skill, only the modifier means anything."""
    if both := re.fullmatch(r"(\d{1,3}) ?[(/ ] ?([+-]\d{1,2}|0)\)?", text):
        return int(both[1]), int(both[2])
    if both := re.fullmatch(r"([+-]\d{1,2}) ?\((\d{1,3})\)", text):
        return int(both[2]), int(both[1])
    if not re.fullmatch(r"[+-]?\d{1,7}", text):
        raise ValueError(f"'{text[:60]}' should be a whole number, such as 14 or +2")
    number = int(text)
    signed = not text.isdecimal()
    if "passive" in column.qualifiers and not signed:
        note(f"{column} holds passive scores, so each bonus is 10 less.")
        return number, number - AVERAGE
    if not signed and _holds_scores(key, column):
        if key != "constitution":
            note(f"{column} holds scores, from which the check's bonus is worked out: 17 gives +3.")
        return number, modifier_of(number)
    if not signed and "modifier" not in column.qualifiers and number > HIGHEST_MODIFIER:
        if key in (*SCORES, "checks.intelligence"):
            raise ValueError(f"{number} looks like a score among modifiers. Put 'score' or 'modifier' in the heading")
        note(f"{column} is read as bonuses, though they are high. If they are passive scores, say so in the heading.")
    if key in SCORES:
        note(f"{column} holds modifiers, from which the score is worked out: +2 gives 14.")
    return AVERAGE + 2 * number, number


def _holds_scores(key: str, column: Column) -> bool:
    """A spreadsheet drops the plus from +2, so a column is judged by the size of all its numbers."""
    if column.qualifiers & {"score", "modifier"}:
        return "score" in column.qualifiers
    highest = max(column.numbers, default=AVERAGE)
    if key in SCORES:
        return highest > 5
    is_ability = key == "checks.intelligence" and not column.name.endswith("check")
    return is_ability and highest > 7 and min(column.numbers, default=AVERAGE) >= LOWEST_SCORE
