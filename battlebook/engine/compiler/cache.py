"""Where compiled rules and the chart library are kept between runs. All of it may be deleted."""

import os
import subprocess
import sys
from hashlib import blake2b
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from battlebook.engine.keyed_dice import salt
from battlebook.engine.markup import PACKAGE
from battlebook.engine.system import System


def cache_folder() -> Path:
    return Path(os.environ.get("BATTLEBOOK_CACHE") or user_cache_path("battlebook"))


def kernel_name(system: System[Any], commanded: bool = False) -> str:
    job = "command" if commanded else "fight"
    return f"{job}_{system.name}_{system.fingerprint}_{salt(sys.executable + str(PACKAGE)):x}"


def compile_apart(system: System[Any], commanded: bool = False) -> None:
    """Fills the cache from another process, because compiling here would make clicks stutter."""
    if system.folder and system.folder.is_relative_to(PACKAGE) and not _is_sound(kernel_name(system, commanded)):
        code = f"from battlebook.engine.compiler.kernel import kernel; kernel({system.name!r}, {commanded})"
        subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, capture_output=True, check=False)


def record_checksum(name: str) -> None:
    _checksum_file(name).write_bytes(_checksum(name))


def discard_damaged(name: str) -> None:
    """Numba checks nothing that it loads, and damaged machine code could crash Python or give wrong odds."""
    if not _is_sound(name):
        for path in _compiled_files(name):
            path.unlink(missing_ok=True)
        # This fails in a folder that cannot be written, where Numba would turn to another that nothing checks.
        cache_folder().mkdir(parents=True, exist_ok=True)
        _checksum_file(name).write_bytes(b"")


def _is_sound(name: str) -> bool:
    try:
        return bool(_compiled_files(name)) and _checksum_file(name).read_bytes() == _checksum(name)
    except OSError:
        return False


def _compiled_files(name: str) -> list[Path]:
    """Numba's index and its data."""
    return sorted(cache_folder().glob(f"*/*{name}*.nb[ic]"))


def _checksum(name: str) -> bytes:
    return blake2b(b"".join(path.read_bytes() for path in _compiled_files(name))).digest()


def _checksum_file(name: str) -> Path:
    return cache_folder() / f"{name}.checksum"
