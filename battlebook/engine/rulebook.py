"""Each rule's wording, kept once in a system's `rulebook.toml` for the screen, the lessons and the docs."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Rule:
    title: str
    text: str = ""  # What the published rules say, in our words.
    supplied: str = ""  # What the kit rules where they are silent.
    house_rules: dict[str, str] = field(default_factory=dict)  # What each switch does off its default.


@dataclass(frozen=True)
class Rulebook:
    title: str
    credit: str
    rules: dict[str, Rule]

    @staticmethod
    def read(path: Path) -> Rulebook:
        return TypeAdapter(Rulebook).validate_python(tomllib.loads(path.read_text(encoding="utf-8")))
