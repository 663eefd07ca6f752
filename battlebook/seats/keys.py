"""What a battle's links are made of. It is kept beside the save, never in it, so that a save is safe to pass on."""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from battlebook.battle.atomic import replacing
from battlebook.files.folder import file_time

WATCHERS = ""  # In place of a player's name: whoever has the TV's link.
AN_EVENING = 12 * 3600  # In seconds.


class Keys(BaseModel):
    host: str = ""
    port: Annotated[int, Field(ge=0, le=65535)] = 0
    save: Path | None = None  # Where the battle was. A copy of it elsewhere has invited nobody.
    listening: bool = False
    sitting: int = 0  # How many battles the links led to before this one.
    tokens: dict[str, str] = {}  # By a player's name, in small letters.

    def token(self, player: str) -> str:
        return self.tokens.setdefault(player.casefold(), secrets.token_urlsafe(16))

    def holder(self, token: str) -> str | None:
        for player, known in list(self.tokens.items()):
            if secrets.compare_digest(known.encode(), token.encode()):
                return player
        return None


def read(save: Path | None) -> Keys | None:
    with suppress(OSError, ValidationError):
        return Keys.model_validate_json(_beside(save).read_bytes()) if save else None
    return None


def write(keys: Keys) -> None:
    if keys.save and keys.save.parent.is_dir():
        with replacing(_beside(keys.save)) as partial:
            partial.touch(0o600)
            partial.write_text(keys.model_dump_json(), encoding="utf-8")


def remove(save: Path) -> None:
    _beside(save).unlink(missing_ok=True)


def left_open(save: Path) -> Keys | None:
    """Those of an invitation that was never closed, to a battle that has been in play this evening."""
    keys = read(save)
    tonight = time.time() - max(file_time(save), file_time(_beside(save))) < AN_EVENING
    return keys if keys and keys.listening and keys.save == save and tonight else None


def _beside(save: Path) -> Path:
    return save.with_name(f".{save.name}.seats")
