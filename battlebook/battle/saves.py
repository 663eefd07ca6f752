"""One SQLite file a battle, and one transaction an action."""

import json
import sqlite3
import uuid
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from battlebook.battle.timeline import Action, Timeline
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named

FORMAT = 1
APPLICATION = 0x42424F4B  # "BBOK"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE battle (setup TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE head (revision TEXT NOT NULL, seed TEXT NOT NULL, cursor INTEGER NOT NULL, caption TEXT NOT NULL);
CREATE TABLE actions (number INTEGER PRIMARY KEY, action TEXT NOT NULL, checksum INTEGER NOT NULL);
"""


class Overtaken(BattlebookError):
    """Another kernel or program has written to the save since this one did."""


@dataclass(frozen=True)
class Caption:
    """What a list of battles shows, readable without opening the battle."""

    system: str
    title: str
    round: int
    outcome: str | None

    @property
    def text(self) -> str:
        if self.outcome:
            return f"{self.title}: finished ({self.outcome})"
        return f"{self.title}: {system_named(self.system).round_name(self.round).lower()}"


class Save:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._revision = ""
        self._checksums: list[int] = []  # Of the actions last read.

    def caption(self) -> Caption:
        with self._reading() as db:
            return Caption(**json.loads(db.execute("SELECT caption FROM head").fetchone()[0]))

    def is_behind(self) -> bool:
        """Whether the file has changed since it was last read or written here."""
        with self._reading() as db:
            return bool(db.execute("SELECT revision FROM head").fetchone()[0] != self._revision)

    def read(self, known: Timeline | None = None) -> tuple[Scenario, int, Timeline]:
        """The scenario, seed and timeline. The unchanged part of `known`, from the last read, is reused."""
        with self._reading() as db:
            db.execute("BEGIN")
            setup = json.loads(_checked(*db.execute("SELECT * FROM battle").fetchone()))
            revision, seed, cursor, _ = db.execute("SELECT * FROM head").fetchone()
            checksums = [checksum for (checksum,) in db.execute("SELECT checksum FROM actions ORDER BY number")]
            same = 0
            if known and known.start == setup["start"]:
                while same < min(len(checksums), len(self._checksums)) and checksums[same] == self._checksums[same]:
                    same += 1
            rows = db.execute("SELECT * FROM actions WHERE number >= ? ORDER BY number", (same,)).fetchall()
            if [number for number, *_ in rows] != list(range(same, len(checksums))):
                raise ValueError("an action is missing")
            system = system_named(setup["scenario"]["system"])
            scenario = system.scenario.model_validate(setup["scenario"])
            timeline = Timeline(setup["start"])
            timeline.actions = known.actions[:same] if known else []
            timeline.actions += [_actions().validate_json(_checked(*row)) for _, *row in rows]
            timeline.saved = len(timeline.actions)
            for _ in range(cursor):
                timeline.redo()
            system.restore(timeline.snapshot())
            self._revision, self._checksums = revision, checksums
            return scenario, int(seed), timeline

    def write(self, scenario: Scenario, seed: int, timeline: Timeline, caption: Caption) -> None:
        """Adds what the file lacks. Raises `OSError` or `sqlite3.Error` if the disk will not have it."""
        head = uuid.uuid4().hex, str(seed), timeline.cursor, json.dumps(vars(caption))
        if self.path.exists():
            with closing(_connect(self.path)) as db, db:
                db.execute("BEGIN IMMEDIATE")
                if db.execute("SELECT revision FROM head").fetchone() != (self._revision,):
                    raise Overtaken(f"{self.path.name} has been changed in another window.")
                _put(db, head, timeline, timeline.saved)
        else:
            self._create(scenario, head, timeline)
        self._revision, self._checksums, timeline.saved = head[0], [], len(timeline.actions)

    def _create(self, scenario: Scenario, head: tuple[Any, ...], timeline: Timeline) -> None:
        # Built under another name, so that a crash cannot leave half a save.
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{head[0]}.tmp")
        setup = {"scenario": scenario.model_dump(mode="json", exclude_none=True), "start": timeline.start}
        try:
            with closing(sqlite3.connect(draft)) as db, db:
                db.executescript(f"BEGIN; {SCHEMA}")
                db.execute("INSERT INTO battle VALUES (?, ?)", _summed(json.dumps(setup).encode()))
                _put(db, head, timeline, 0)
            draft.rename(self.path)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        name = self.path.name
        if not self.path.is_file():
            raise BattlebookError(f"There is no file {self.path}.")
        try:
            with closing(_connect(self.path)) as db:
                if db.execute("PRAGMA application_id").fetchone() != (APPLICATION,):
                    raise BattlebookError(f"{name} is not a saved battle.")
                if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                    raise BattlebookError(
                        f"{name} was saved by a newer battlebook (format {found}). Upgrade to open it."
                    )
                yield db
        except BattlebookError:
            raise
        except sqlite3.OperationalError as error:
            raise BattlebookError(f"{name} cannot be read: {error}. It was left untouched.") from error
        except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise BattlebookError(f"{name} is damaged, or is not a saved battle. It was left untouched.") from error


@cache
def _actions() -> TypeAdapter[Action]:
    return TypeAdapter(Action)


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)


def _put(db: sqlite3.Connection, head: tuple[Any, ...], timeline: Timeline, first: int) -> None:
    db.execute("DELETE FROM head")
    db.execute("INSERT INTO head VALUES (?, ?, ?, ?)", head)
    db.execute("DELETE FROM actions WHERE number >= ?", (first,))
    actions = enumerate(timeline.actions[first:], first)
    rows = ((number, *_summed(_actions().dump_json(action))) for number, action in actions)
    db.executemany("INSERT INTO actions VALUES (?, ?, ?)", rows)


def _summed(data: bytes) -> tuple[str, int]:
    return data.decode(), zlib.crc32(data)


def _checked(text: str, checksum: int) -> str:
    # SQLite does not notice a changed byte inside a value.
    if zlib.crc32(text.encode()) != checksum:
        raise ValueError("wrong checksum")
    return text
