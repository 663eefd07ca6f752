"""Files and uploads as bytes and as text, within the size limit."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from battlebook.engine.errors import BattlebookError

MAX_BYTES = 5 * 1024 * 1024


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise BattlebookError(f"{path} cannot be read: {error.strerror}.") from None


def within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_BYTES:
        raise BattlebookError(f"{name} is too large: the limit is 5 MB.")
    return data


def decode(data: bytes, name: str) -> str:
    # Without the list, Western European text is mistaken for other code pages.
    readings = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False
    )
    # The library's own ranking can prefer Windows-1252, but text is not valid UTF-8 by accident.
    best = max(readings, key=lambda each: "utf_8" in each.could_be_from_charset, default=None)
    if best is None:
        raise BattlebookError(f"{name} is not text. Save it as UTF-8.")
    return str(best)
