"""Where compiled rules and the chart library are kept between runs. All of it may be deleted."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from battlebook.engine.luck import salt
from battlebook.engine.system import ENGINE, System


def cache_folder() -> Path:
    return Path(os.environ.get("BATTLEBOOK_CACHE") or user_cache_path("battlebook"))


def kernel_name(system: System[Any]) -> str:
    return f"{system.name}_{system.fingerprint}_{salt(sys.executable + str(ENGINE)):x}"


def compile_apart(system: System[Any]) -> None:
    """Fills the cache from another process, because compiling here would make clicks stutter."""
    if not any(cache_folder().glob(f"*/*{kernel_name(system)}*.nbc")):
        code = f"from battlebook.engine.compiled import kernel; kernel({system.name!r})"
        subprocess.run([sys.executable, "-c", code], cwd=ENGINE.parent.parent, capture_output=True, check=False)
