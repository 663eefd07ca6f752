"""A map's image. It is read once, into the scenario itself, so that a save needs no other file."""

import base64
import re
from pathlib import Path

from pydantic import ValidationInfo

MAX_BYTES = 3_000_000
ADDRESS = r"data:image/(\w+);base64,([\w+/=]*)"  # A picture, as a scenario holds it.
SIGNATURES = {"png": rb"\x89PNG\r\n", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}


def embedded(typed: str, info: ValidationInfo) -> str:
    """A file name, or an image that is already embedded, as a `data:` address."""
    if inline := re.fullmatch(r"data:image/\w+;base64,([\w+/=\s]*)", typed):
        data, name = base64.b64decode(inline[1]), "the embedded image"
    else:
        data, name = _read(typed, (info.context or {}).get("folder", Path())), f"'{typed}'"
    if len(data) > MAX_BYTES:
        raise ValueError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    for kind, signature in SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    raise ValueError(f"{name} is not a PNG, JPEG, GIF or WebP image")


def _read(name: str, folder: Path) -> bytes:
    if "://" in name:
        raise ValueError("a web address is never fetched; save the image beside the scenario and give its file name")
    try:
        # A scenario from someone else must not be able to put private pictures into a save.
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise ValueError(f"'{name[:200]}' should be in the scenario's folder, or in one below it")
        if not path.is_file():
            raise ValueError(f"there is no file '{name[:200]}' beside the scenario")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"'{name[:200]}' cannot be read: {error.strerror}") from None
