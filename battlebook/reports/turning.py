"""The rounds in which the odds moved most, from as many simulated battles as can be fought in a moment."""

import time

import pandas as pd

from battlebook import whatif
from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.battle.simulation import margin
from battlebook.engine.house_rules import missing
from battlebook.whatif.hindsight import LEAST_SWING, MOST_ROUNDS
from battlebook.whatif.trials import Progress

SECONDS = 0.8  # Of one core, for all the odds of a report.
TIMED_FOR = 0.02
# The most rounds to look at, and the battles from each: the best first. They are few and far apart, so that
# a battle's report is the same every time although its cost is measured.
EFFORTS = [(MOST_ROUNDS, 10_000), (MOST_ROUNDS, 2000), (30, 500), (12, 300), (5, 100)]
NONE = pd.DataFrame({"first": [], "round": [], "swing": [], "text": []})


def swings_in_the_odds(battle: Battle, progress: Progress) -> pd.DataFrame:
    """`whatif.turning_points`, with the `first` round of each, and whether it is `clear` of the noise.

    There are none if the odds need a house rule that is not defined here, or would take too long.
    """
    if any(missing(battle.state_after(steps)) for steps in battle.rounds(MOST_ROUNDS).values()):
        return NONE.assign(clear=False)
    affordable = SECONDS / _cost(Position(battle.system, battle.state_after(0), battle.last_round))
    effort = next((each for each in EFFORTS if len(battle.rounds(each[0])) * each[1] <= affordable), None)
    if not effort:
        return NONE.assign(clear=False)
    most, battles = effort
    turns = whatif.turning_points(battle, None, battles, progress=progress, most_rounds=most)
    if battle.outcome and not turns["swing"].any():
        # The best outcome was never in reach, so the one that came about is the story.
        turns = whatif.turning_points(battle, battle.outcome, battles, progress=progress, most_rounds=most)
    ends = list(battle.rounds(most))
    return turns.assign(
        first=[ends[ends.index(round_) - 1] + 1 for round_ in turns["round"]],
        clear=turns["swing"].abs() >= max(LEAST_SWING, 1.5 * margin(0.5, battles)),
    )


def _cost(position: Position) -> float:
    """Seconds a battle, by this thread's own clock, which a busy computer does not stretch."""
    position.fight(0, 0, 1)  # The first may have to load the rules.
    began, battles = time.thread_time(), 0
    while (spent := time.thread_time() - began) < TIMED_FOR:
        position.fight(0, battles, battles + 1)
        battles += battles + 1
    return spent / battles
