"""Replaces the kit's notebooks of earlier releases, unless the GM has edited them."""

import json
import tomllib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from battlebook.engine.errors import BattlebookError
from battlebook.engine.markup import resource
from battlebook.files.folder import KIT
from battlebook.files.writing import write_whole


def fingerprint(notebook: bytes) -> str:
    """Of what is written in its cells. Running a notebook adds outputs and empty cells, which are no edit."""
    cells = json.loads(notebook)["cells"]
    written = [(cell["cell_type"], text) for cell in cells if (text := "".join(cell["source"]).strip())]
    return sha256(json.dumps(written).encode()).hexdigest()[:16]


def upgrade_notebooks(folder: Path) -> None:
    for name, released in tomllib.loads(resource("lab/released.toml")).items():
        theirs, ours = folder / "notebooks" / name, KIT / "notebooks" / name
        # A file that is no notebook, or that cannot be replaced, is left as it is.
        with suppress(OSError, ValueError, LookupError, TypeError, BattlebookError):
            found = fingerprint(theirs.read_bytes())
            if found in released and found != fingerprint(ours.read_bytes()):
                write_whole(theirs, ours.read_bytes())
