"""How the builder and the what-if lab word a system's keys: the shared words.toml, then the system's own."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from battlebook.engine.system import System, system_named


def plain(key: str) -> str:
    return key.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Words:
    """`keys` lead from the top of a scenario to a value. An entry for the last two comes before one for the last."""

    tables: dict[str, Any]

    def __getitem__(self, table: str) -> Any:
        return self.tables[table]

    def get(self, table: str, keys: Sequence[str], otherwise: Any = None) -> Any:
        return self[table].get(".".join(keys[-2:]), self[table].get(keys[-1], otherwise))

    def includes(self, table: str, keys: Sequence[str]) -> bool:
        return ".".join(keys[-2:]) in self[table] or keys[-1] in self[table]

    def label(self, keys: Sequence[str]) -> str:
        return str(self.get("labels", keys, plain(keys[-1])))

    def option(self, keys: Sequence[str], value: str) -> str:
        return str(self.get("options", keys, {}).get(value, plain(value)))


def screen_file(system: str, name: str) -> Path | None:
    """A file of the system's `screen` folder, if it has both."""
    folder = system_named(system).folder
    return path if folder and (path := folder / "screen" / name).is_file() else None


def words_for(system: str) -> Words:
    return _words(system_named(system))


@cache
def _words(system: System[Any]) -> Words:
    tables = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    if own := screen_file(system.name, "words.toml"):
        for name, table in tomllib.loads(own.read_text(encoding="utf-8")).items():
            if isinstance(table, dict):
                tables[name] |= table
            elif isinstance(table, list):
                tables[name] += table
            else:
                tables[name] = table
    return Words(tables)
