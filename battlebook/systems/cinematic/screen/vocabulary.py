"""What Cinematic's templates may use."""

from battlebook.systems.cinematic.edits import PRESETS
from battlebook.systems.cinematic.rules import headcount, round_losses
from battlebook.systems.cinematic.state import HALF_THE_LOSSES, NO_RECOVERY, Hero, Troop


def remaining(who: Troop | Hero) -> tuple[int, int] | None:
    if who.withdrawn:
        return None
    return (who.count, who.starting) if isinstance(who, Troop) else (who.life_points, who.full_life)


VOCABULARY = {
    "headcount": headcount,
    "round_losses": round_losses,
    "remaining": remaining,
    "presets": PRESETS,
    "HALF_THE_LOSSES": HALF_THE_LOSSES,
    "NO_RECOVERY": NO_RECOVERY,
}
