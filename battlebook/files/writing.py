"""Writing scenario files."""

import base64
import errno
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

from battlebook.battle.atomic import replacing
from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import keyword
from battlebook.engine.picture import ADDRESS
from battlebook.engine.scenario import Scenario
from battlebook.files import yaml_tree, yaml_writer
from battlebook.files.scenarios import loads
from battlebook.files.text import MAX_BYTES, decode, read_bytes, within_limit
from battlebook.files.yaml_tree import Node


def dumps(scenario: Scenario) -> str:
    """The scenario as tidy YAML, with its defaults left out."""
    return _text(scenario, "", "The scenario", Path())


def save_scenario(scenario: Scenario, path: Path, like: Path | None = None, overwrite: bool = False) -> None:
    """Writes a file that loads back to `scenario`, keeping the comments, spellings and key order of `like`."""
    if path.exists() and not overwrite:
        raise BattlebookError(f"{path.name} already exists. Choose another name.")
    earlier = decode(read_bytes(like), like.name) if like else ""
    text = _text(scenario, earlier, (like or path).name, path.parent)
    if len(text.encode()) > MAX_BYTES:
        text = _with_pictures_apart(text, path.parent)
    write_whole(path, within_limit(text.encode(), path.name))


def write_whole(path: Path, data: bytes) -> None:
    """Whatever goes wrong, the file is either as it was or complete. It keeps its permissions."""
    target = path.resolve()
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with replacing(target) as partial, partial.open("wb") as file:
            with suppress(OSError):  # A new file has no permissions to keep, and nor have some drives.
                shutil.copymode(target, partial)
            file.write(data)
    except OSError as error:
        raise BattlebookError(f"{path} cannot be written: {error.strerror}.") from None


def _with_pictures_apart(text: str, folder: Path) -> str:
    """Puts embedded pictures into files. Each is named after its contents, so it replaces no other."""

    def stored(found: re.Match[str]) -> str:
        data = base64.b64decode(found[2])
        name = f"pictures/{sha256(data).hexdigest()[:12]}.{found[1]}"
        write_whole(folder / name, data)
        return name

    return re.sub(f'(?<=: )"{ADDRESS}"', stored, text)


def _text(scenario: Scenario, earlier: str, name: str, folder: Path) -> str:
    def dump(source: Scenario, **options: Any) -> Any:
        return source.model_dump(mode="json", by_alias=True, **options)

    old, was, full = yaml_tree.parse(earlier, name), None, dump(scenario)
    with suppress(BattlebookError):
        was = dump(loads(earlier, name, folder))
    if was == full:
        return earlier
    cause = "it would not read back the same."
    # A default may have to be stated, as a fighting hero's skill of 0 has.
    for meant, leave_out in product((was, None), ("exclude_defaults", "exclude_unset", "exclude_none")):
        text = yaml_writer.text(_merged(full, dump(scenario, **{leave_out: True}), meant, old), earlier)
        try:
            if dump(loads(text, name, folder)) == full:
                return text
        except BattlebookError as error:
            cause = str(error)
    raise BattlebookError(f"The scenario cannot be saved: {cause}")


def _merged(full: Any, lean: Any, was: Any, old: Node | None) -> Node:
    """`full` in the manner of `old`, which meant `was`. Only keys that are in `lean` or in `old` are written."""
    if old is None or old.value is None:
        return replace(yaml_writer.fresh(lean), line=old.line if old else 0)
    if full == was:
        return old
    if isinstance(full, dict) and isinstance(old.value, dict):
        typed = {keyword(key): key for key in old.value}
        keys = {keyword(key): key for key in full}
        was = was if isinstance(was, dict) else {}
        order = [keys[key] for key in typed if key in keys and full[keys[key]] not in (None, [], {})]
        new = yaml_writer.collection(
            {
                (spelt := typed.get(keyword(key), key)): _merged(
                    full[key],
                    lean.get(key, {} if isinstance(full[key], dict) else full[key]),
                    was.get(key),
                    old.value.get(spelt),
                )
                for key in _in_order(order, lean)
            }
        )
    elif isinstance(full, list) and isinstance(old.value, list):
        was = was if isinstance(was, list) else []
        # Matched twice, because loading may have sorted the list.
        rows = zip(full, lean, _sources(full, was), _sources(full, old.plain()), strict=True)
        new = yaml_writer.collection(
            [
                _merged(item, short, None if meant is None else was[meant], None if at is None else old.value[at])
                for item, short, meant, at in rows
            ]
        )
    else:
        return replace(yaml_writer.fresh(lean), line=old.line)
    return replace(new, line=old.line, inline=old.inline and (new.inline or bool(old.value)))


def _in_order(kept: list[str], wanted: dict[str, Any]) -> list[str]:
    """A new key goes after the one that it usually follows."""
    keys, at = list(kept), min(1, len(kept))
    for key in wanted:
        if key not in keys:
            keys.insert(at, key)
        at = keys.index(key) + 1
    return keys


def _sources(items: list[Any], earlier: list[Any]) -> list[int | None]:
    """Which earlier entry each item is: the one of its name, or if it was renamed, the one that stood in its place."""

    def name(item: Any) -> str:
        keys = {keyword(key): value for key, value in item.items()} if isinstance(item, dict) else {}
        return str(keys.get("name") or keys.get("title") or item)

    places = {name(item): at for at, item in enumerate(earlier)}
    found = [places.pop(name(item), None) for item in items]
    spare, previous = set(places.values()), -1
    for index, at in enumerate(found):
        if at is None and previous + 1 in spare:
            spare.remove(previous + 1)
            found[index] = at = previous + 1
        previous = previous if at is None else at
    return found
