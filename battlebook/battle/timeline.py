"""Everything that has happened in a battle, as stored states, with undo and redo."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from battlebook.engine.log import Line
from battlebook.engine.system import Row


@dataclass(eq=False)
class Step:
    """The steps of the rules that one action played in one exchange, or one edit by the GM."""

    round: int
    stage: str
    lines: list[Line]
    changes: Row
    answers: dict[str, int] = field(default_factory=dict)
    entered: list[str] = field(default_factory=list)  # The answers that were not the kit's own.
    edit: tuple[str, Row] | None = None
    span: int = 1  # How many steps of the rules it stands for.
    mixed: bool = False  # They may be of several stages.
    seated: dict[str, int] = field(default_factory=dict)  # What a player has answered from a seat.
    # The state afterwards. It shares whatever did not change with the step before, so never alter it.
    snapshot: Annotated[Row, Field(exclude=True)] = field(default_factory=dict, repr=False)

    @property
    def played(self) -> bool:
        """Whether the rules made it."""
        return not self.edit and self.span > 0


@dataclass(eq=False)
class Action:
    """One click or call, and so one undo. Its steps follow the first `keep` steps of the battle."""

    label: str
    keep: int
    steps: list[Step]
    answers: dict[str, int]  # Given so far in the step that is under way.
    drafts: dict[str, int]  # To be used in place of the kit's suggestion when their turn comes.


class Timeline:
    def __init__(self, start: Row) -> None:
        self.start = start
        self.steps: list[Step] = []
        self.actions: list[Action] = []
        self._nothing = Action("", 0, [], {}, {})
        self.saved = 0  # How many of the actions the save already has.
        self._replaced: list[list[Step]] = []  # By each action that stands.

    @property
    def cursor(self) -> int:
        """How many actions stand; the rest can be redone."""
        return len(self._replaced)

    @property
    def last(self) -> Action:
        return self.actions[self.cursor - 1] if self.cursor else self._nothing

    def snapshot(self, steps: int | None = None) -> Row:
        """The state after that many steps; by default, now."""
        steps = len(self.steps) if steps is None else steps
        return self.steps[steps - 1].snapshot if steps else self.start

    def through(self, round_: int) -> int:
        """How many steps there are up to the end of that round."""
        return bisect_right(self.steps, round_, key=lambda step: step.round)

    def copy(self) -> Timeline:
        """One that shares the actions that stand, with nothing to redo."""
        other = Timeline(self.start)
        other.steps = self.steps[:]
        other.actions = self.actions[: self.cursor]
        other._replaced = self._replaced[:]
        return other

    def go_to(self, cursor: int) -> None:
        while self.cursor != cursor:
            (self.undo if self.cursor > cursor else self.redo)()

    def add(self, action: Action) -> None:
        self.saved = min(self.saved, self.cursor)
        self.actions[self.cursor :] = [action]
        self.redo()

    def undo(self) -> None:
        keep = self.last.keep
        self.steps[keep:] = self._replaced.pop()

    def redo(self) -> None:
        action = self.actions[self.cursor]
        self._replaced.append(self.steps[action.keep :])
        del self.steps[action.keep :]
        for step in action.steps:
            step.snapshot = step.snapshot or patched(self.snapshot(), step.changes)
            self.steps.append(step)


def difference(old: Any, new: Any) -> Any:
    """What turns `old` into `new`: `{key: difference}` for the parts that changed, or `[new]`."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        return {key: difference(old.get(key), part) for key, part in new.items() if key not in old or old[key] != part}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return {str(at): difference(old[at], part) for at, part in enumerate(new) if old[at] != part}
    return [new]


def patched(old: Any, changes: Any) -> Any:
    if isinstance(changes, list):
        return changes[0]
    new = old.copy()
    for key, change in changes.items():
        if isinstance(old, list):
            new[int(key)] = patched(old[int(key)], change)
        else:
            new[key] = patched(old.get(key), change)
    return new
