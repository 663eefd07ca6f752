"""The speed baseline: the same rules on plain Python objects, with no logging and the fastest dice to hand."""

import pickle
import random
import time


class PlainTable:
    def __init__(self, seed):
        self.random = random.Random(seed).random

    def check(self, state, what, who, dice, terms):
        number, sides, keep = dice
        if number == 1:
            total = int(self.random() * sides) + 1
        elif number:
            faces = [int(self.random() * sides) + 1 for _ in range(number)]
            total = sum(faces) if not keep else max(faces) if keep > 0 else min(faces)
        else:
            total = 0
        state.natural = total
        for term in terms:
            if type(term) is tuple:
                total += term[1]
            else:
                for each in term:
                    total += each.bonus
        return total

    def choose(self, state, what, who, suggestion):
        return suggestion

    def note(self, state, what, who, details):
        pass


def plain_rate(scenario, seconds=1.0):
    """Battles a second. Setting each battle up is not timed, which favours the baseline."""
    start, step, table = pickle.dumps(scenario.start()), scenario.rule_system.step, PlainTable(1)
    battles, spent, limit = 0, 0.0, scenario.max_rounds
    while spent < seconds:
        state = pickle.loads(start)
        state.interpreter = table
        began = time.perf_counter()
        while state.outcome < 0 and state.round <= limit:
            step(state)
        spent += time.perf_counter() - began
        battles += 1
    return battles / spent
