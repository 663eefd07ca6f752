"""The odds with one side played by the commander."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from battlebook.battle.commander import played_well_from
from battlebook.battle.position import Position, warm_up
from battlebook.battle.readable import ReadableBattle
from battlebook.battle.simulation import Odds, odds
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named

BATTLES = 400


def played_well(
    source: Scenario | ReadableBattle, side: str | None = None, battles: int = BATTLES, seed: int = 0
) -> Odds:
    """The odds if the commander plays one side, by default the players', and the other keeps to plain tactics.

    It is the best play found, not the best possible. Each battle is fought on dice that the commander has not seen.
    `tactics` holds its plan, and `chances` and `means` the price.
    """
    return odds(played_well_from(source, side), battles, seed)


def stoppably(position: Position, fight: Callable[[], Odds], pulse: Callable[[], object]) -> Odds:
    """One commanded battle can take seconds. Ctrl-C, or an error raised by `pulse`, ends it at once."""
    warm_up(system_named(position.system), commanded=True)
    with ThreadPoolExecutor(1) as pool:
        try:
            fighting = pool.submit(fight)
            pulse()
            while wait([fighting], timeout=0.1).not_done:
                pulse()
        except BaseException:
            position.stop()
            raise
    return fighting.result()
