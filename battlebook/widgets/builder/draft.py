"""A scenario being built. It may be unfinished or wrong, and is kept on disk after every change."""

import json
import re
import secrets
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import Place, explain, keyword
from battlebook.engine.picture import ADDRESS
from battlebook.engine.scenario import Scenario, scenario_model
from battlebook.engine.system import Row, system_named
from battlebook.files import yaml_tree
from battlebook.files.folder import Folder, slug
from battlebook.files.scenarios import load
from battlebook.files.shapes import Shape, shape_of_model
from battlebook.files.text import decode, read_bytes
from battlebook.files.words import screen_file, words_for
from battlebook.files.writing import save_scenario, write_whole
from battlebook.widgets.builder.aid import Aid


class WouldReplace(BattlebookError):
    """Saving would destroy something that this draft did not start from."""

    def __init__(self, why: str, path: Path) -> None:
        super().__init__(why)
        self.path = path


class Draft:
    """`data` is never changed in place, so undo keeps every version at little cost."""

    def __init__(self, folder: Folder, data: Row, source: str = "", fingerprint: str = "") -> None:
        self.folder, self.path = folder, _new_path(folder)
        self.source, self.fingerprint = source, fingerprint  # The scenario file's name, and how it last stood.
        self.data = self.saved = data
        self.battle = ""  # The name of the save that was last started from it.
        self.model = scenario_model(data["system"])
        self.words = words_for(data["system"])
        self.past: list[Row] = []
        self.future: list[Row] = []
        self._kept = b""
        self.scenario: Scenario | None = None
        self.check()

    @staticmethod
    def new(folder: Folder, system: str) -> Draft:
        starter = screen_file(system, "starter.yaml")
        return Draft(folder, _as_data(load(starter)) if starter else {"system": system})

    @staticmethod
    def of_file(folder: Folder, path: Path) -> Draft:
        data = _as_data(load(path))
        if path.parent == folder.root / "scenarios":
            data = _with_picture_names(data, yaml_tree.parse(decode(read_bytes(path), path.name), path.name).plain())
        return Draft(folder, data, path.name, _fingerprint(path))

    @staticmethod
    def resume(folder: Folder, path: Path) -> Draft:
        try:
            kept = json.loads(raw := path.read_bytes())
            draft = Draft(folder, kept["data"], kept["source"], kept["fingerprint"])
            draft.path, draft.saved, draft._kept = path, kept["saved"], raw
            draft.battle = str(kept.get("battle", ""))
        except OSError, ValueError, KeyError, TypeError:
            raise BattlebookError(f"The draft {path.name} cannot be read. It has been left as it is.") from None
        source = folder.root / "scenarios" / draft.source
        with suppress(BattlebookError):
            # With nothing of its own to lose, it follows a file that has since been edited by hand.
            if draft.source and not draft.changed and _fingerprint(source) != draft.fingerprint:
                draft = Draft.of_file(folder, source)
                draft.path, draft._kept = path, raw
        return draft

    @cached_property
    def aid(self) -> Aid:
        aid: Aid = (system_named(self.data["system"]).screen().draft_aid or Aid)(self)
        return aid

    @property
    def home(self) -> Path:
        """Where it will be saved, and where the files that it draws on are."""
        return self.folder.root / "scenarios"

    @property
    def changed(self) -> bool:
        return self.data != self.saved

    @property
    def retitled(self) -> bool:
        return self.data.get("title") != self.saved.get("title")

    @property
    def file_name(self) -> str:
        """Under another title it is another scenario, so the one that it started from is left alone."""
        if self.source and not self.retitled:
            return self.source
        return f"{slug(str(self.data.get('title', '')))}.yaml"

    def shape(self, place: Place = ()) -> Shape:
        return shape_of_model(self.model).at(place)

    def get(self, place: Place) -> Any:
        """The value at `place`, or None. Within a list or a group that is left out, it is the default's."""
        value: Any = self.data
        for depth, step in enumerate(place):
            value = self.shape(place[:depth]).default if value is None else value
            if isinstance(value, list):
                value = value[step] if isinstance(step, int) and step < len(value) else None
            else:
                value = (value or {}).get(step)
        return value

    def place_of(self, place: Place) -> Place:
        """Where a value of the scenario is in the draft. Checking may have put a list in another order."""
        found: Place = ()
        value: Any = self.scenario
        for step in place:
            value = value[step] if isinstance(step, int) else getattr(value, step)
            if isinstance(step, int) and (key := self.shape(found).item.name_key):
                rows = self.get(found) or self.shape(found).default
                step = [str(row.get(key)).strip() for row in rows].index(getattr(value, key))
            found = (*found, step)
        return found

    def implied(self, row: Place) -> Row:
        """What the keys that a row leaves out come to, where that depends on the others."""
        if row not in self._implied:
            self._implied[row] = self.aid.implied(row)
        return self._implied[row]

    def after(self, changes: dict[Place, Any]) -> Row:
        """The data as those changes would leave it. None removes a key."""
        data = self.data
        for place, value in changes.items():
            data = _with(data, self.shape(), place, value)
        return data

    def put(self, changes: dict[Place, Any]) -> None:
        """One step for undo."""
        data = self.after(changes)
        if data != self.data:
            self.past.append(self.data)
            self.future.clear()
            self._become(data)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.data)
            self._become(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.data)
            self._become(self.future.pop())

    def finished(self) -> Scenario:
        self.check()  # A picture's file may have changed.
        if not self.scenario:
            raise BattlebookError("Mend what is marked first. Your draft is kept meanwhile.")
        return self.scenario

    def save(self, name: str, replace: bool = False) -> Path:
        """Writes `scenarios/<name>`, with the comments of the file that the draft came from."""
        scenario, home = self.finished(), self.home
        name = name.strip() or self.file_name
        if re.search(r'[\\/:*?"<>|\x00-\x1f]|^\.', name) or len(name.encode()) > 200:
            raise BattlebookError('A file name is short, does not start with a dot, and has none of \\ / : * ? " < > |')
        path = home / (name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
        if path.exists() and not replace:
            if path.name != self.source:
                raise WouldReplace(f"There is already a scenario called {path.name}.", path)
            if _fingerprint(path) != self.fingerprint:
                raise WouldReplace(f"{path.name} has been changed since you opened it here.", path)
            if self.retitled:
                raise WouldReplace(f"{path.name} holds this scenario under its old title.", path)
        like = None
        with suppress(BattlebookError):
            yaml_tree.parse(decode(read_bytes(home / self.source), self.source), self.source)
            like = home / self.source
        save_scenario(scenario, path, like, overwrite=True)
        self.source, self.fingerprint, self.saved = path.name, _fingerprint(path), self.data
        self.keep()
        return path

    def keep(self) -> None:
        # If another window has been at this draft, each carries on with its own.
        if self.path.exists() and self.path.read_bytes() != self._kept:
            self.path = _new_path(self.folder)
        kept = {"source": self.source, "fingerprint": self.fingerprint, "data": self.data, "saved": self.saved}
        write_whole(self.path, raw := json.dumps(kept | {"battle": self.battle}).encode())
        self._kept = raw

    def leave(self) -> None:
        """Forgets a draft that holds nothing of its own."""
        with suppress(OSError):
            if not self.changed and self.path.read_bytes() == self._kept:
                self.path.unlink()

    def _become(self, data: Row) -> None:
        self.data = data
        self.check()
        self.keep()

    def check(self) -> None:
        self.problems: dict[Place, str] = {}
        self._implied: dict[Place, Row] = {}
        try:
            scenario = self.model.model_validate(self.data, context={"folder": self.home})
        except ValidationError as error:
            self.scenario = None
            self.problems = dict(map(explain, error.errors()))
        else:
            # The preview starts again whenever the scenario is another object.
            self.scenario = self.scenario if scenario == self.scenario else scenario


def kept_drafts(folder: Folder) -> list[Path]:
    """The latest first."""
    return sorted(_new_path(folder).parent.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)


def _new_path(folder: Folder) -> Path:
    return folder.root / "battles" / "drafts" / f"{secrets.token_hex(4)}.json"


def _fingerprint(path: Path) -> str:
    return sha256(read_bytes(path)).hexdigest()


def _as_data(scenario: Scenario) -> Row:
    return scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def _with_picture_names(data: Any, typed: Any) -> Any:
    """A draft names a picture's file, as the scenario did, so that it follows when the picture is redrawn."""
    if isinstance(data, dict) and isinstance(typed, dict):
        typed = {keyword(key): value for key, value in typed.items()}
        return {key: _with_picture_names(value, typed.get(key)) for key, value in data.items()}
    is_picture = isinstance(data, str) and re.fullmatch(ADDRESS, data)
    return typed if is_picture and isinstance(typed, str) else data


def _with(data: Any, shape: Shape, place: Place, value: Any) -> Any:
    if not place:
        return value
    step, rest = place[0], place[1:]
    if data is None and not (shape.kind == "group" and all(part.default is not None for part in shape.parts.values())):
        data = shape.default
    if isinstance(step, int):
        items = list(data or ([None, None] if shape.kind == "pair" else []))
        if step >= len(items):
            raise BattlebookError("That row is no longer there.")
        items[step] = _with(items[step], shape.item, rest, value)
        return None if shape.kind == "pair" and items == [None, None] else items
    keys = dict(data or {})
    keys[step] = _with(keys.get(step), shape.parts[step] if shape.kind == "group" else shape.item, rest, value)
    return {key: each for key, each in keys.items() if each is not None}
