"""Odds for a worked example that shares its kernel with a table screen."""

from battlebook.battle import Battle, Odds, odds
from battlebook.battle.position import Position


def rough_odds(battle: Battle, battles: int = 200) -> Odds:
    """Always on the same dice. Waiting for the rules to be compiled would hold up every click at the table."""
    position = Position.of(battle)
    position.rough = True
    return odds(position, battles, seed=1, threads=1)
