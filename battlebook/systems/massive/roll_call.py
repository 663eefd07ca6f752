"""A unit's creatures, typed on one line."""

import re
from typing import Any

from battlebook.engine.model import keyword, problem
from battlebook.systems.massive.state import MODES

EXAMPLE = "12 Ogre, CR 2, speed 40; Mira, level 7, range 120"


def read_creatures(typed: str) -> list[dict[str, Any]]:
    """As a scenario would list them."""
    return [_creature(part.strip()) for part in typed.split(";") if part.strip()]


def _creature(typed: str) -> dict[str, Any]:
    # A comma before three digits is part of a number.
    who, *details = (part.strip() for part in re.split(r"(?<!\d),|,(?!\d{3})", typed))
    counted = re.fullmatch(r"(\d[\d,]*)\s+(.+)", who)
    creature: dict[str, Any] = {"name": counted[2], "count": counted[1]} if counted else {"name": who}
    creature["modes"] = []
    for detail in filter(None, details):
        if number := re.fullmatch(r"(cr|level|speed|range)\s*(.+?)(\s*ft\.?)?", detail, re.IGNORECASE):
            creature[number[1].lower()] = number[2]
        elif keyword(detail) in MODES:
            creature["modes"].append(detail)
        else:
            raise problem(f"'{detail[:40]}' was not understood. Write creatures like this: {EXAMPLE}")
    return creature
