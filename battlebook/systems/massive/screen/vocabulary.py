"""What Massive's templates may use."""

from battlebook.systems.massive.rules import rout_chance
from battlebook.systems.massive.turns import has_acted, must_check
from battlebook.systems.massive.wording import described

VOCABULARY = {"has_acted": has_acted, "must_check": must_check, "rout_chance": rout_chance, "described": described}
