"""Whose turn it is. Nothing here rolls or logs, so it can also put a battle right after an edit."""

from battlebook.engine.scenario import DRAW
from battlebook.engine.verbs import rule
from battlebook.systems.massive.state import Massive, Phase, Side, Status, Unit


@rule
def unit_at(battle: Massive, seat: int) -> Unit:
    """A seat is twice a unit's place in its side's list, plus its side."""
    return battle.sides[seat & 1].units[seat >> 1]


@rule
def acting(battle: Massive) -> Unit:
    return unit_at(battle, battle.queue[battle.turn])


def has_acted(battle: Massive) -> list[Unit]:
    """The units whose orders have been revealed this round."""
    if battle.phase not in (Phase.ACTION, Phase.MORALE):
        return []
    end = battle.turn + 1 if battle.phase == Phase.ACTION else battle.queued
    return [unit_at(battle, seat) for seat in battle.queue[:end]]


@rule
def stands(side: Side) -> bool:
    for unit in side.units:
        if unit.status == Status.ON_THE_FIELD:
            return True
    return False


@rule
def contested(battle: Massive) -> bool:
    return stands(battle.sides[0]) and stands(battle.sides[1])


@rule
def sort_queue(battle: Massive, first: int, end: int) -> None:
    """Puts part of the queue in order of rank, keeping equals as they are, and marks the ties."""
    queue = battle.queue
    for place in range(first + 1, end):
        seat = queue[place]
        rank = unit_at(battle, seat).rank
        while place > first and unit_at(battle, queue[place - 1]).rank < rank:
            queue[place] = queue[place - 1]
            place -= 1
        queue[place] = seat
    for place in range(first, end):
        unit = unit_at(battle, queue[place])
        unit.tied = place + 1 < end and unit.rank == unit_at(battle, queue[place + 1]).rank


@rule
def next_action(battle: Massive, turn: int) -> None:
    """Gives the turn to the first unit on the field from that place in the queue."""
    battle.begun = battle.moved = False
    for place in range(turn, battle.queued):
        unit = unit_at(battle, battle.queue[place])
        if unit.status == Status.ON_THE_FIELD:
            battle.phase, battle.turn, battle.from_x, battle.from_y = Phase.ACTION, place, unit.x, unit.y
            return
    next_check(battle, 0)


@rule
def must_check(battle: Massive, unit: Unit) -> bool:
    return unit.worn and unit.status == Status.ON_THE_FIELD and unit.checked < battle.round


@rule
def next_check(battle: Massive, seat: int) -> None:
    """Gives the turn to the next unit in listed order that must check morale, or else ends the round."""
    index = seat >> 1
    for side in range(seat & 1, 2):
        units = battle.sides[side].units
        while index < len(units):
            if must_check(battle, units[index]):
                battle.phase, battle.turn = Phase.MORALE, 2 * index + side
                return
            index += 1
        index = 0
    if not contested(battle):
        finish(battle)
        return
    for each in battle.sides:
        for unit in each.units:
            unit.worn = False
    battle.round, battle.phase, battle.turn = battle.round + 1, Phase.COMMAND, 0


@rule
def finish(battle: Massive) -> None:
    battle.winner = 0 if stands(battle.sides[0]) else 1 if stands(battle.sides[1]) else DRAW
    battle.phase = Phase.DEAD
