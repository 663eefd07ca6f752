"""The odds with one side played by the commander."""

from battlebook.battle.commander import played_well_from
from battlebook.battle.readable import ReadableBattle
from battlebook.battle.simulation import Odds, odds
from battlebook.engine.scenario import Scenario


def played_well(source: Scenario | ReadableBattle, side: str | None = None, battles: int = 400, seed: int = 0) -> Odds:
    """The odds if the commander plays one side, by default the players', and the other keeps to plain tactics.

    It is the best play found, not the best possible. Each battle is fought on dice that the commander has not seen.
    `tactics` holds its plan, and `chances` and `means` the price.
    """
    return odds(played_well_from(source, side), battles, seed)
