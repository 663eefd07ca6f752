"""A spreadsheet's cell as the value that a GM meant."""

import re
import unicodedata
from datetime import date, time, timedelta
from typing import Any

from battlebook.files.shapes import Shape

NOTHING = {"", "-", "–", "—", "−", "none", "n/a", "na", "null", "nan", "#n/a"}
FORMULA_ERROR = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!|#{2,})|Err:\d{3}")
YES = {"x", "✓", "✔", "yes", "y", "true"}
NO = {"no", "n", "false"}
# Only the months that a typed 1/2, 1/4 or 1/8 can become, in the main Western European languages.
MONTHS = {1: "jan|ene|gen|jän", 2: "f[eé][bv]", 4: "a[pvb]r", 8: "aug|ao[uû]|ago"}


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def as_text(cell: Any) -> str:
    if cell == "":
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = unicodedata.normalize("NFC", str(cell)).replace("\u200b", "").strip()
    # Exports put an apostrophe before text that a spreadsheet would run, or wrap it as ="text".
    return re.sub(r"""^'(?='*[=+\-@])|^="(.*)"$""", r"\1", text)


def value(cell: Any, key: str, shape: Shape) -> Any:
    """What the scenario's model is given for this cell; None if it is empty. Raises ValueError if it is unclear."""
    text = as_text(cell)
    if FORMULA_ERROR.fullmatch(text):
        raise ValueError("this cell's formula has no value. Mend it, or type the value, and save again")
    if key == "cr":
        return challenge(text)
    if isinstance(cell, date | time | timedelta):
        raise ValueError(f"the spreadsheet has made a date or a time of this {key}. Format it as text and retype it")
    if shape.kind == "text" and (shape.required or not shape.nullable or key == "commander"):
        return (" ".join(text.split()) if shape.required else text) or None
    if text.casefold() in NOTHING:
        return None
    if shape.kind in ("list", "pair"):
        return listed(text)
    if shape.kind == "flag":
        return text.casefold() in YES or text
    return number(text) if shape.kind == "number" else text


def listed(text: str) -> list[str]:
    """Split at semicolons or line ends, or at commas if there are neither."""
    return [part.strip() for part in re.split(r"[;\n]" if re.search(r"[;\n]", text) else ",", text) if part.strip()]


def number(text: str) -> str:
    """Without what a spreadsheet's number formats add."""
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).removeprefix("'")
    if re.fullmatch(r"\d(\.\d{1,15})?E\+?0?\d", text, re.IGNORECASE):
        return as_text(float(text))
    text = re.sub(r"^\((\d+)\)$|^(\d+)-$", r"-\1\2", text)
    if grouped := re.fullmatch(r"(\d{1,3}(\.\d{3})+),0+|(\d{1,3}(\.\d{3}){2,})", text):
        return (grouped[1] or grouped[3]).replace(".", "")
    return re.sub(r"(?<=\d)[.,]00?$", "", text)


def challenge(text: str) -> str | None:
    """A spreadsheet turns 1/2 into 2 January or 1 February. No other Challenge Rating looks like a date."""
    text = re.sub(
        r"^'|^(cr|challenge)\s*|\s*\([^()]*xp[^()]*\)$|[ t]\d\d?:\d\d[\d:.]*z?( [ap]m)?$", "", text.casefold()
    )
    if re.fullmatch(r"0?[.,]1[23]", text):  # Shown to two places.
        return "1/8"
    if re.fullmatch(r"[3-6]\d{4}", text):  # A date that has lost its format.
        text = str(date(1899, 12, 30) + timedelta(int(text)))
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", text)]
    if numbers and (word := re.search(r"[^\W\d]{3,}", text)):
        month = next((month for month, names in MONTHS.items() if re.match(names, word[0])), 0)
        parts = {month, next((day for day in numbers if day < 100), 0)}
    elif re.fullmatch(r"\d+([-/.]) ?\d+\1 ?\d+", text):
        parts = set(numbers[1:] if numbers[0] > 31 else numbers[:2])
    else:
        return re.sub(r"^0 (?=1/)", "", re.sub(r"^(\d*),(\d+)$", r"\1.\2", text)) or None
    if parts not in ({1, 2}, {1, 4}, {1, 8}):
        raise ValueError(f"'{text}' is not a Challenge Rating, nor a date that 1/2, 1/4 or 1/8 could have become")
    return f"1/{max(parts)}"
