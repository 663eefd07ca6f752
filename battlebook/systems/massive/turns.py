"""Whose turn it is. Nothing here rolls or logs, so it can also put a battle right after an edit."""

from battlebook.engine.scenario import DRAW
from battlebook.engine.state import MAX_STAT
from battlebook.engine.verbs import rule
from battlebook.systems.massive.state import NOBODY, Massive, Phase, Side, Status, Unit


@rule
def seat_of(side: int, place: int) -> int:
    """One number for a unit, from its side and its place in that side's list. Reinforcements change nobody's."""
    return 2 * place + side


@rule
def side_of(seat: int) -> int:
    return seat & 1


@rule
def place_of(seat: int) -> int:
    return seat >> 1


@rule
def unit_at(battle: Massive, seat: int) -> Unit:
    return battle.sides[side_of(seat)].units[place_of(seat)]


@rule
def acting(battle: Massive) -> Unit:
    return unit_at(battle, battle.queue[battle.turn])


def has_acted(battle: Massive) -> list[Unit]:
    """The units whose orders have been revealed this round."""
    if battle.phase not in (Phase.ACTION, Phase.MORALE, Phase.EVENTS):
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
def rank_of(unit: Unit) -> int:
    """One number to sort by, in which a point of initiative outweighs any Leader Rating."""
    return unit.initiative * 4 * MAX_STAT + unit.leader


@rule
def line_up(battle: Massive) -> None:
    """Queues the units on the field by initiative, and then by Leader Rating."""
    battle.queued = 0
    for side in battle.sides:
        for index, unit in enumerate(side.units):
            if unit.status == Status.ON_THE_FIELD:
                unit.rank = rank_of(unit)
                battle.queue[battle.queued] = seat_of(side.side, index)
                battle.queued += 1
    sort_queue(battle, 0, battle.queued)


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
    battle.begun = battle.moved = battle.struck = False
    for place in range(turn, battle.queued):
        unit = unit_at(battle, battle.queue[place])
        if unit.status == Status.ON_THE_FIELD:
            battle.phase = Phase.ACTION
            battle.turn = place
            battle.from_x, battle.from_y = unit.x, unit.y
            return
    next_check(battle, 0)


@rule
def must_check(battle: Massive, unit: Unit) -> bool:
    return unit.worn and unit.status == Status.ON_THE_FIELD and unit.checked < battle.round


@rule
def is_due(battle: Massive, phase: Phase, unit: Unit) -> bool:
    """Whether the unit has yet to make its roll for initiative, morale or the dead."""
    if phase == Phase.INITIATIVE:
        return unit.status == Status.ON_THE_FIELD and unit.readied < battle.round
    if phase == Phase.MORALE:
        return must_check(battle, unit)
    if unit.status == Status.ON_THE_FIELD:
        return battle.victors_take_losses and not unit.counted
    return (unit.status == Status.LEFT or unit.status == Status.ROUTED) and not unit.counted


@rule
def next_due(battle: Massive, phase: Phase, seat: int) -> int:
    """The first seat in listed order, from that one on, whose unit has yet to roll in that phase."""
    first = place_of(seat)
    for side in range(side_of(seat), 2):
        units = battle.sides[side].units
        for index in range(first, len(units)):
            if is_due(battle, phase, units[index]):
                return seat_of(side, index)
        first = 0
    return NOBODY


@rule
def next_check(battle: Massive, seat: int) -> None:
    """Gives the turn to the next unit in listed order that must check morale, or else ends the round."""
    due = next_due(battle, Phase.MORALE, seat)
    if due != NOBODY:
        battle.phase = Phase.MORALE
        battle.turn = due
    elif not contested(battle):
        finish(battle)
    elif len(battle.events) or len(battle.arrivals):
        battle.phase = Phase.EVENTS
    else:
        next_round(battle)


@rule
def next_round(battle: Massive) -> None:
    for side in battle.sides:
        for unit in side.units:
            unit.worn = False
    battle.round += 1
    battle.phase = Phase.COMMAND
    battle.turn = 0


@rule
def finish(battle: Massive) -> None:
    end_fighting(battle, 0 if stands(battle.sides[0]) else 1 if stands(battle.sides[1]) else DRAW)


@rule
def end_fighting(battle: Massive, winner: int) -> None:
    battle.winner = winner
    battle.phase = Phase.DEAD
    battle.roller = 0
