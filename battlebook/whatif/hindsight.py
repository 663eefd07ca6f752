"""Looking back on a battle: where it turned, who was lucky, and how two lines of it compare."""

import math
from collections import defaultdict
from itertools import pairwise
from statistics import NormalDist

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.whatif.trials import Chance, Goal, Progress, Pulse, chance_of, no_progress

LEAST_SWING = 0.02  # Less than this may be only the noise of the simulation.
MOST_ROUNDS = 60  # A longer battle is looked at every few rounds.


def _chances(
    battle: Battle, goal: Goal, battles: int, seed: int, progress: Progress, most_rounds: int = MOST_ROUNDS
) -> dict[int, Chance]:
    """After each round; 0 is the start."""
    ends, found = battle.rounds(most_rounds), dict[int, Chance]()
    pulse = Pulse(progress)
    for round_, steps in ends.items():
        pulse(len(found), len(ends))
        position = Position(battle.system, battle.state_after(steps), battle.last_round)
        found[round_] = chance_of(goal, position, battles, seed, pulse=pulse)
    return found


def turning_points(
    battle: Battle,
    outcome: str | None = None,
    battles: int = 10_000,
    seed: int = 0,
    progress: Progress = no_progress,
    most_rounds: int = MOST_ROUNDS,
) -> pd.DataFrame:
    """How far each round moved the chance of the outcome, the largest swing first."""
    battle = battle.branch()
    goal, rows = Goal.of(Position.of(battle), outcome), []
    chances, word = _chances(battle, goal, battles, seed, progress, most_rounds), battle.system.round_word.title()
    for (earlier, before), (round_, after) in pairwise(chances.items()):
        when = f"{word} {round_}" if round_ == earlier + 1 else f"{word}s {earlier + 1} to {round_}"
        text = f"{when}: {goal.name} from {before.shown(battles)} to {after.shown(battles)}."
        rows.append((round_, goal.name, before.chance, after.chance, after.chance - before.chance, text))
    rows.sort(key=lambda row: -abs(row[4]))
    return pd.DataFrame(rows, columns=["round", "outcome", "before", "after", "swing", "text"])


def luck(battle: Battle) -> pd.DataFrame:
    """How each side's dice have fallen. Every die counts alike, however much hung on it.

    `luck` is in standard deviations from fair dice; `luckier_than` is the share of fair runs that it beats.
    """
    scores = defaultdict[int, list[float]](list)
    for roll in (roll for line in battle.lines for roll in line.rolls if roll.dice.sides > 1):
        sides, sign = roll.dice.sides, -1 if roll.what in battle.system.low_is_lucky else 1
        scores[roll.side] += [sign * (face - (sides + 1) / 2) / math.sqrt((sides**2 - 1) / 12) for face in roll.faces]
    names = battle.system.sides(battle.now)
    rows = []
    for side, each in sorted(scores.items()):
        score = sum(each) / math.sqrt(len(each))
        rows.append((names[side], len(each), score, NormalDist().cdf(score)))
    return pd.DataFrame(rows, columns=["side", "dice", "luck", "luckier_than"])


def compare_lines(
    first: Battle,
    second: Battle,
    outcome: str | None = None,
    battles: int = 10_000,
    seed: int = 0,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """The chance of the outcome after each round of two lines of one battle."""
    goal = Goal.of(Position.of(first), outcome)
    rows = [
        (name, round_, *chance)
        for name, line in (("as played", first.branch()), ("what if", second.branch()))
        for round_, chance in _chances(line, goal, battles, seed, progress).items()
    ]
    frame = pd.DataFrame(rows, columns=["line", "round", "chance", "margin"])
    frame.attrs["outcome"] = goal.name
    return frame
