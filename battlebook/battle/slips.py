"""A number that is typed again was a slip the first time, so whatever followed from that is taken back."""

from typing import Any

from battlebook.battle.timeline import Step, difference, patched
from battlebook.engine.edits import Change
from battlebook.engine.state import State
from battlebook.engine.system import Row


def without_slips(change: Change, state: State, start: Row, steps: list[Step]) -> Row:
    """The latest snapshot, less the earlier changes to the same number that nothing has built on.

    Once dice have been rolled, only a number that was too high still counts as a slip, since it may have raised a
    maximum. One that was too low may have had real effects by then, such as a fall.
    """
    snapshots = [start, *(step.snapshot for step in steps)]
    now, rolled = snapshots[-1], False
    for at, step in reversed(list(enumerate(steps))):
        rolled = rolled or step.played
        kind, values = step.edit or ("", {})
        if kind == "Change" and (values["who"], values["field"]) == (change.who, change.field):
            if rolled and not _too_high(change, change.number(state), snapshots[at], step.changes):
                break
            try:
                taken_back = patched(now, difference(step.snapshot, snapshots[at]))
                if patched(taken_back, step.changes) != now:
                    break
            except LookupError:
                break
            now = taken_back
    return now


def _too_high(change: Change, typed: float | None, before: Any, changes: Any) -> bool:
    """Whether the changes raised the number above what is typed now, and touched nobody else."""
    while isinstance(changes, dict):
        if isinstance(before, dict) and before.get("key") == change.who:
            raised = changes.get(change.field)
            return typed is not None and raised is not None and raised[0] > max(typed, before[change.field])
        if len(changes) != 1:
            break
        ((part, changes),) = changes.items()
        before = before[int(part)] if isinstance(before, list) else before.get(part)
    return False
