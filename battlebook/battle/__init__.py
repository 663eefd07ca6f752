"""A battle in play: its steps, its save and its odds."""

from battlebook.battle.battle import Battle
from battlebook.battle.simulation import Odds, odds

__all__ = ["Battle", "Odds", "odds"]
