"""Taking a battle off the screen without losing any of it."""

from contextlib import suppress

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.files.folder import save_elsewhere


def leave(battle: Battle) -> str:
    """Saves any play that is not on disk, and says where. Refuses if it can be saved nowhere."""
    if not battle.path or not battle.at_risk:
        return ""
    with suppress(BattlebookError):
        battle.save(battle.path)
    if battle.unsaved:
        try:
            save_elsewhere(battle)
        except BattlebookError as error:
            raise BattlebookError(f"The open battle stays open, or its play would be lost. {error}") from None
    return f"The battle that you left had play that was not in its file. It is all saved in {battle.path}."
