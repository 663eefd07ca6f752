"""Two ways to play the players' side of a real battle: by looking one step ahead, and by the commander."""

import numpy as np

from battlebook import Battle
from battlebook.battle.commander import open_choices
from battlebook.battle.position import OUTCOME, Position

TRIALS = 500
TRIAL_SEED = -1  # No battle's own.


def won(position, seed, battles):
    """For each battle, 1 if the players get their best outcome."""
    best = 0 if position.two_sided else len(position.outcomes) - 2
    return (position.fight(seed, 0, battles)[OUTCOME] == best).astype(float)


def look_ahead(battle, question):
    """Tries each option on shared dice, and leaves the suggestion only for a gain above one standard error.

    It never tries a move.
    """
    if question.what == "move":
        return

    def trials(value):
        given = battle.given | {question.key: value}
        return won(Position(battle.system, battle.now, battle.last_round, given), TRIAL_SEED, TRIALS)

    usual = trials(question.suggestion)
    best, most = question.suggestion, 0
    for option in question.options:
        if option.value != question.suggestion and not option.locked:
            gains = trials(option.value) - usual
            if gains.mean() > max(most, gains.std() / np.sqrt(TRIALS)):
                best, most = option.value, gains.mean()
    battle.pick({question.key: best})


def command(battle, question):
    battle.command(keep_picks=True)


def wins(scenario, seed, player):
    """Whether the players win one battle, in which `player(battle, question)` settles their choices."""
    battle = Battle(scenario, seed=seed)
    asked = set()
    while not battle.over and battle.round <= scenario.max_rounds:
        waiting = [question for question in open_choices(battle, 0, picked_too=False) if question.key not in asked]
        if waiting:
            asked.add(waiting[0].key)
            player(battle, waiting[0])
        else:
            battle.next()
    return battle.outcome == battle.system.outcomes(battle.now)[0 if battle.system.two_sided else -1]
