"""Where compiled rules and the chart library are kept between runs. All of it may be deleted."""

import os
import subprocess
import sys
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any
lazy from multiprocessing.pool import ThreadPool

from platformdirs import user_cache_path
lazy from filelock import FileLock

from battlebook.engine.keyed_dice import salt
from battlebook.engine.markup import PACKAGE
from battlebook.engine.system import System, system_named, system_names


def cache_folder() -> Path:
    return Path(os.environ.get("BATTLEBOOK_CACHE") or user_cache_path("battlebook"))


def kernel_name(system: System[Any], commanded: bool = False) -> str:
    job = "command" if commanded else "fight"
    return f"{job}_{system.name}_{system.fingerprint}_{salt(sys.executable + str(PACKAGE)):x}"


def is_cached(system: System[Any], commanded: bool = False) -> bool:
    return _is_sound(kernel_name(system, commanded))


def compile_apart(system: System[Any], commanded: bool = False) -> None:
    """Fills the cache from another process, because compiling here would make clicks stutter."""
    if not system.folder or not system.folder.is_relative_to(PACKAGE) or is_cached(system, commanded):
        return
    code = f"from battlebook.engine.compiler.kernel import kernel; kernel({system.name!r}, {commanded})"
    # The launcher or another notebook may be at it already. With nowhere to write, there is no cache to fill.
    with suppress(OSError), FileLock(cache_folder() / f"{kernel_name(system, commanded)}.lock"):
        if not is_cached(system, commanded):
            subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, capture_output=True, check=False)


def compile_all(threads: int = 1) -> None:
    """The odds of every system come before any commander."""
    kernels = [(system_named(name), commanded) for commanded in (False, True) for name in system_names()]
    with ThreadPool(threads) as pool:
        pool.starmap(compile_apart, kernels, chunksize=1)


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
