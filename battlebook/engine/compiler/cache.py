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


def kernel_name(system: System[Any]) -> str:
    return f"{system.name}_{system.fingerprint}_{salt(sys.executable + str(PACKAGE)):x}"


def compile_apart(system: System[Any]) -> None:
    """Fills the cache from another process, because compiling here would make clicks stutter."""
    if system.folder and system.folder.is_relative_to(PACKAGE) and not _is_sound(system):
        code = f"from battlebook.engine.compiler.kernel import kernel; kernel({system.name!r})"
        subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, capture_output=True, check=False)


def record_checksum(system: System[Any]) -> None:
    _checksum_file(system).write_bytes(_checksum(system))


def discard_damaged(system: System[Any]) -> None:
    """Numba checks nothing that it loads, and damaged machine code could crash Python or give wrong odds."""
    if not _is_sound(system):
        for path in _compiled_files(system):
            path.unlink(missing_ok=True)
        # This fails in a folder that cannot be written, where Numba would turn to another that nothing checks.
        cache_folder().mkdir(parents=True, exist_ok=True)
        _checksum_file(system).write_bytes(b"")


def _is_sound(system: System[Any]) -> bool:
    try:
        return bool(_compiled_files(system)) and _checksum_file(system).read_bytes() == _checksum(system)
    except OSError:
        return False


def _compiled_files(system: System[Any]) -> list[Path]:
    """Numba's index and its data."""
    return sorted(cache_folder().glob(f"*/*{kernel_name(system)}*.nb[ic]"))


def _checksum(system: System[Any]) -> bytes:
    return blake2b(b"".join(path.read_bytes() for path in _compiled_files(system))).digest()


def _checksum_file(system: System[Any]) -> Path:
    return cache_folder() / f"{kernel_name(system)}.checksum"
