"""Scenario files."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import Place, explain, keyword
from battlebook.engine.scenario import Scenario, scenario_model
from battlebook.engine.system import system_names
from battlebook.files import yaml_tree
from battlebook.files.text import decode, read_bytes

MAX_PROBLEMS = 5


def gm_folder() -> Path:
    """The nearest folder with `scenarios/` in it, from the notebook upwards; failing that, the notebook's."""
    start = Path.cwd()
    return next((path for path in (start, *start.parents) if (path / "scenarios").is_dir()), start)


def load(path: str | PathLike[str]) -> Scenario:
    """Reads a scenario file. Anything wrong with it is reported by file and line.

    A path that begins with `scenarios/` counts from the GM's folder, so that it works in any notebook there.
    """
    path = Path(path)
    if path.parts[:1] == ("scenarios",):
        path = gm_folder() / path
    return loads(decode(read_bytes(path), path.name), path.name, path.parent)


def loads(text: str, name: str = "The scenario", folder: Path = Path()) -> Scenario:
    tree = yaml_tree.parse(text, name)
    return validate(tree.plain(), lambda place: f"{name}, line {tree.line_of(place)}", folder)


def validate(data: Any, where: Callable[[Place], str], folder: Path = Path()) -> Scenario:
    """Checks plain data against its system's model. `where` puts a place in the data into words.

    Files that the scenario names, such as a map's image, are looked for in `folder`.
    """
    if not isinstance(data, dict):
        raise BattlebookError(
            f"{where(())}: a scenario is a set of keys, starting with one such as 'system: cinematic'."
        )
    named = {keyword(key): value for key, value in data.items()}.get("system")
    if keyword(named) not in system_names():
        cause = f"there is no system called '{str(named)[:60]}'" if named else "'system' is missing"
        raise BattlebookError(f"{where(('system',))}: {cause}. {did_you_mean(str(named), system_names())}")
    try:
        return scenario_model(keyword(named)).model_validate(data, context={"folder": folder})
    except ValidationError as error:
        problems = [explain(each) for each in error.errors()[:MAX_PROBLEMS]]
        lines = [f"{where(place)}: {cause}{'' if cause[-1] in '.?' else '.'}" for place, cause in problems]
        raise BattlebookError("\n".join(lines)) from None
