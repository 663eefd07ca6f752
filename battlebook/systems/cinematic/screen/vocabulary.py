"""What Cinematic's templates may use."""

from battlebook.systems.cinematic.edits import PRESETS
from battlebook.systems.cinematic.rules import headcount, round_losses
from battlebook.systems.cinematic.state import HALF_THE_LOSSES, NO_RECOVERY

VOCABULARY = {
    "headcount": headcount,
    "round_losses": round_losses,
    "presets": PRESETS,
    "HALF_THE_LOSSES": HALF_THE_LOSSES,
    "NO_RECOVERY": NO_RECOVERY,
}
