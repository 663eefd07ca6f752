"""One SQLite file a battle, and one transaction an action."""

import json
import os
import sqlite3
import uuid
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from pydantic import TypeAdapter

from battlebook.battle.atomic import replacing
from battlebook.battle.migration import finer_steps
from battlebook.battle.timeline import Action, Timeline
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario, scenario_model
from battlebook.engine.system import system_named

FORMAT = 2
APPLICATION = 0x42424F4B  # "BBOK"
# Every revision that the file has been through, which tells a later copy from an earlier one. Format 1 has none.
REVISIONS = "CREATE TABLE revisions (revision TEXT PRIMARY KEY) WITHOUT ROWID"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
{REVISIONS};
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
    name: str = ""  # The GM's own, if it has one.
    played: float = 0  # In seconds since 1970. It is kept inside, because copying a file changes the file's time.
    aside: bool = False  # Kept for later, and not played since.

    @property
    def text(self) -> str:
        if self.outcome:
            return f"{self.name or self.title}: finished ({self.outcome})"
        return f"{self.name or self.title}: {system_named(self.system).round_name(self.round).lower()}"


class Save:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._revision = ""
        self._checksums: list[int] = []  # Of the actions last read.
        self._file: os.stat_result | None = None  # By which it is known again under another name.

    @property
    def begun(self) -> bool:
        """Whether there has been a file yet."""
        return bool(self._revision)

    def caption(self) -> Caption:
        with self._reading() as db:
            return Caption(**json.loads(db.execute("SELECT caption FROM head").fetchone()[0]))

    def is_behind(self) -> bool:
        """Whether the file has changed since it was last read or written here."""
        with self._reading() as db:
            return _revision(db) != self._revision

    def is_intact(self) -> bool:
        """Whether the file is the one last read or written here, or was played on from it."""
        return self._is_in(self.path)

    def follow(self) -> bool:
        """Finds the file again after it, or a folder that holds it, was renamed. True if it did."""
        if not self._file or self.path.exists():
            return False
        gone = next(path for path in (self.path, *self.path.parents) if path.parent.exists() or path == path.parent)
        for sibling in gone.parent.glob("*"):
            path = sibling / self.path.relative_to(gone)
            # A copy is somebody's backup, so only the very same file will do.
            with suppress(OSError):
                if os.path.samestat(path.stat(), self._file) and self._is_in(path):
                    self.path = path
                    return True
        return False

    def read(self, known: Timeline | None = None) -> tuple[Scenario, int, Timeline]:
        """The scenario, seed and timeline. The unchanged part of `known`, from the last read, is reused."""
        with self._reading() as db:
            db.execute("BEGIN")
            setup = json.loads(_checked(*db.execute("SELECT * FROM battle").fetchone()))
            revision, seed, cursor, _ = db.execute("SELECT * FROM head").fetchone()
            checksums = [checksum for (checksum,) in db.execute("SELECT checksum FROM actions ORDER BY number")]
            same = 0
            if known and known.start == setup["start"]:
                most = min(len(checksums), len(self._checksums), known.saved)
                while same < most and checksums[same] == self._checksums[same]:
                    same += 1
            rows = db.execute("SELECT * FROM actions WHERE number >= ? ORDER BY number", (same,)).fetchall()
            if [number for number, *_ in rows] != list(range(same, len(checksums))):
                raise ValueError("an action is missing")
            system = system_named(setup["scenario"]["system"])
            scenario = scenario_model(system.name).model_validate(setup["scenario"])
            timeline = Timeline(setup["start"])
            timeline.actions = known.actions[:same] if known else []
            timeline.actions += [_actions().validate_json(_checked(*row)) for _, *row in rows]
            timeline.saved = len(timeline.actions)
            for _ in range(cursor):
                timeline.redo()
            system.restore(timeline.snapshot())
            if _format(db) == 1:
                finer_steps(system, int(seed), timeline)
            self._checksums = checksums
            self._revision = revision
            self._file = self.path.stat()
            return scenario, int(seed), timeline

    def write(self, scenario: Scenario, seed: int, timeline: Timeline, caption: Caption) -> None:
        """Adds what the file lacks. Raises `OSError` or `sqlite3.Error` if the disk will not have it."""
        head = uuid.uuid4().hex, str(seed), timeline.cursor, json.dumps(vars(caption))
        if self.path.exists():
            with closing(_connect(self.path)) as db, db:
                db.execute("BEGIN IMMEDIATE")
                if _revision(db) != self._revision:
                    raise Overtaken(f"{self.path.name} has been changed in another window.")
                if _format(db) == 1:
                    db.execute(REVISIONS)
                    db.execute(f"PRAGMA user_version = {FORMAT}")
                self._put(db, head, timeline, timeline.saved)
        else:
            self._create(scenario, head, timeline)
        self._revision = head[0]
        self._checksums = []
        self._file = self.path.stat()
        timeline.saved = len(timeline.actions)

    def _create(self, scenario: Scenario, head: tuple[Any, ...], timeline: Timeline) -> None:
        # To make the folder again would leave a stale battle in the real one, wherever that has gone.
        if self.begun and not self.path.parent.exists():
            raise FileNotFoundError("its folder has been moved or deleted")
        setup = {"scenario": scenario.model_dump(mode="json", exclude_none=True), "start": timeline.start}
        with replacing(self.path) as partial, closing(sqlite3.connect(partial)) as db, db:
            db.executescript(f"BEGIN; {SCHEMA}")
            db.execute("INSERT INTO battle VALUES (?, ?)", _summed(json.dumps(setup).encode()))
            self._put(db, head, timeline, 0)

    def _put(self, db: sqlite3.Connection, head: tuple[Any, ...], timeline: Timeline, first: int) -> None:
        db.execute("DELETE FROM head")
        db.execute("INSERT INTO head VALUES (?, ?, ?, ?)", head)
        db.execute("INSERT OR IGNORE INTO revisions VALUES (?), (?)", (self._revision or head[0], head[0]))
        db.execute("DELETE FROM actions WHERE number >= ?", (first,))
        actions = enumerate(timeline.actions[first:], first)
        rows = ((number, *_summed(_actions().dump_json(action))) for number, action in actions)
        db.executemany("INSERT INTO actions VALUES (?, ?, ?)", rows)

    def _is_in(self, path: Path) -> bool:
        with suppress(sqlite3.Error), closing(_connect(path)) as db:
            table = "head" if _format(db) == 1 else "revisions"
            return bool(db.execute(f"SELECT 1 FROM {table} WHERE revision = ?", (self._revision,)).fetchone())
        return False

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        name = self.path.name
        try:
            if not self.path.is_file():
                raise BattlebookError(f"There is no file {self.path}.")
            with closing(_connect(self.path)) as db:
                if db.execute("PRAGMA application_id").fetchone() != (APPLICATION,):
                    raise BattlebookError(f"{name} is not a saved battle.")
                if (found := _format(db)) > FORMAT:
                    raise BattlebookError(
                        f"{name} was saved by a newer battlebook (format {found}). Upgrade to open it."
                    )
                yield db
        except BattlebookError:
            raise
        except (sqlite3.OperationalError, OSError) as error:
            raise BattlebookError(f"{name} cannot be read: {error}. It was left untouched.") from error
        except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise BattlebookError(f"{name} is damaged, or is not a saved battle. It was left untouched.") from error


@cache
def _actions() -> TypeAdapter[Action]:
    return TypeAdapter(Action)


def _connect(path: PurePath) -> sqlite3.Connection:
    # Not `as_uri`, which turns a Windows network folder into a host, and SQLite refuses hosts.
    return sqlite3.connect(f"file:{quote(bytes(path), safe='')}?mode=rw", uri=True, isolation_level=None)


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _revision(db: sqlite3.Connection) -> str:
    return "".join(db.execute("SELECT revision FROM head").fetchone() or ())


def _summed(data: bytes) -> tuple[str, int]:
    return data.decode(), zlib.crc32(data)


def _checked(text: str, checksum: int) -> str:
    # SQLite does not notice a changed byte inside a value.
    if zlib.crc32(text.encode()) != checksum:
        raise ValueError("wrong checksum")
    return text
