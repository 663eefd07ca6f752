"""“Forgot it?”: counts the changes that were made after a roll in that roll, and keeps every die."""

from contextlib import suppress

from battlebook.battle.readable import ReadableBattle
from battlebook.battle.replay import Replay, answers_of
from battlebook.battle.run import Run, edit_of
from battlebook.battle.timeline import Step
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted


def latest_roll(battle: ReadableBattle) -> int:
    """The step that holds the roll in which later changes could count. If there is none, the error says why."""
    steps, system = battle.steps, battle.system
    for at in reversed(range(battle.timeline.through(battle.round - 2), len(steps))):
        if any(roll.what in system.amends for line in steps[at].lines for roll in line.rolls):
            if steps[at].mixed:
                raise BattlebookError(f"The last {system.round_word} was too large to store roll by roll.")
            if not any(_counts_late(battle, step) for step in steps[at:]):
                raise BattlebookError("Nothing that bears on a roll has been changed since the last one.")
            return at
    raise BattlebookError(f"There is no roll to count it in, in this {system.round_word} or the one before.")


def amended(battle: ReadableBattle) -> Run:
    """The battle played again from the start of the latest exchange, with a last line that says what was done."""
    first, last = _start_of_exchange(battle, latest_roll(battle)), battle.timeline.last
    old = battle.steps[first:]
    run = battle.run_from(first, {}, answers_of(old) | last.drafts)
    moved = []
    for at, step in enumerate(old, first):
        if _counts_late(battle, step):
            # One that needs something later, such as a newcomer, stays where it was.
            with suppress(BattlebookError):
                run.edit(edit_of(battle.system, step).backdated(battle.state_after(at), run.state))
                moved.append(step)
    if not moved:
        raise BattlebookError("Those changes could not have been made before the last roll.")
    replay = Replay(run, [step for step in old if step not in moved])
    arrived = replay.retrace((battle.round, battle.stage.name))
    run.answers |= last.answers
    run.use_answers()
    parts = [f"{counted(len(moved), 'change')} now counted from the start of {old[0].stage}."]
    parts += [_difference_made(old, run, arrived), *replay.left_out]
    run.remark(" ".join(parts))
    return run


def _counts_late(battle: ReadableBattle, step: Step) -> bool:
    return bool(step.edit) and edit_of(battle.system, step).counts_late(battle.now)


def _start_of_exchange(battle: ReadableBattle, at: int) -> int:
    def exchange(index: int) -> tuple[int, str, int]:
        step = battle.steps[index]
        return step.round, step.stage, battle.system.stage(battle.state_after(index)).exchange

    first, wanted = at, exchange(at)
    while at > 0 and not battle.steps[at - 1].mixed and exchange(at - 1) == wanted:
        at -= 1
        if battle.steps[at].played:
            first = at
    return first


def _difference_made(old: list[Step], run: Run, arrived: bool) -> str:
    def dice(steps: list[Step]) -> int:
        return sum(len(roll.faces) for step in steps for line in step.lines for roll in line.rolls)

    def results(steps: list[Step]) -> list[object]:
        return [(line.text, line.rolls) for step in steps if step.played for line in step.lines]

    if results(old) == results(run.steps):
        return "No roll came out differently."
    text = "The dice are the same."
    if not arrived:
        text += " That ends the battle." if run.state.over else f" Play now stands at {run.stage[1]}."
    if (unused := dice(old) - dice(run.steps)) > 0:
        text += f" {counted(unused, 'later die is', 'later dice are')} set aside, and offered again if needed."
    return text
