"""The outcome that plain tactics play for, and each turn's share of the points that it still needs."""

from battlebook.engine.verbs import rule
from battlebook.systems.story.state import NOBODY, Character, Status, Story

SAFE = 0  # Nothing better can be had than what has been earned.
NO_AIM = -1  # The points decide nothing, or nothing can be had.
STRETCH = 15  # The party looks past the next outcome to any that needs no more than this a turn.
TRUST = 85  # How much of a later turn is counted on, per cent, since some will be lost.


@rule
def share(battle: Story, hero: Character) -> int:
    """What this turn should score, or SAFE, or NO_AIM."""
    if battle.foregone != NOBODY:
        return NO_AIM
    total = battle.party_points + battle.factor
    turns = 0
    for other in battle.party:
        total += other.points
        if other.status == Status.FIGHTING:
            turns += max(0, battle.phases + 1 - max(other.ready, battle.round))
    turns = max(1, turns)
    wanted = NO_AIM
    for index in range(1, len(battle.outcomes)):
        outcome = battle.outcomes[index]
        points = outcome.at - total
        encounters = outcome.min_encounters - battle.encounters_won
        if points <= 0 and encounters <= 0:
            wanted = SAFE
        elif encounters <= turns:
            part = max(1, -(-100 * points // (100 + TRUST * (turns - 1))))
            if part <= STRETCH or (wanted <= SAFE and points <= turns * most_pay(battle, hero)):
                wanted = part
    return wanted


@rule
def most_pay(battle: Story, hero: Character) -> int:
    """A generous guess at what one turn can bring, as fatigue may double an award."""
    most = 0
    for encounter in battle.encounters:
        most = max(most, encounter.points)
    return 2 * most + max(0, -hero.stamina)
