"""What Massive's templates may use."""

from battlebook.systems.massive.combat import strength
from battlebook.systems.massive.rules import rout_chance
from battlebook.systems.massive.screen.fragments import fragments
from battlebook.systems.massive.state import Status, Unit
from battlebook.systems.massive.turns import has_acted, must_check
from battlebook.systems.massive.wording import described


def remaining(unit: Unit) -> tuple[int, int] | None:
    if unit.status in (Status.LEFT, Status.REMOVED, Status.CALLED_OFF):
        return None
    return strength(unit), max(unit.fresh_rating, strength(unit))


VOCABULARY = {
    "described": described,
    "fragments": fragments,
    "has_acted": has_acted,
    "must_check": must_check,
    "remaining": remaining,
    "rout_chance": rout_chance,
}
