"""Which code may run by itself when its notebook is opened. `extensions/battlebook/wake.js` runs it."""

import json
from importlib.machinery import all_suffixes
from itertools import takewhile
from pathlib import Path
from typing import TypedDict

from battlebook.files.folder import KIT

# What follows this heading has its results stored, and running it would keep the table waiting.
EXAMPLE = "## A worked example"


class Code(TypedDict):
    cells: list[str]
    wake: int  # How many of them are to be run.


def kit_code(root: Path) -> dict[str, Code]:
    """The code of each of the kit's notebooks, by its path in a GM's folder."""
    # A notebook imports from its own folder first, so a module there could stand in for one that the kit's code names.
    if any(path.name.lower().endswith(tuple(all_suffixes())) for path in (root / "notebooks").rglob("*")):
        return {}
    notebooks = [*KIT.glob("notebooks/*.ipynb"), *KIT.glob("notebooks/lessons/*.ipynb")]
    return {path.relative_to(KIT).as_posix(): _code(path) for path in notebooks}


def _code(notebook: Path) -> Code:
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook.read_bytes())["cells"]]
    above = takewhile(lambda cell: not cell[1].startswith(EXAMPLE), cells)
    return Code(cells=[text for kind, text in cells if kind == "code"], wake=[kind for kind, _ in above].count("code"))
