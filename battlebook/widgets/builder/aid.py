"""What a system adds to the builder's form, beyond what its scenario's model gives."""

from typing import Any

from battlebook.engine.model import Place
from battlebook.engine.system import Row


class Aid:
    """This one adds nothing. An element with `data-do="aid" data-action="name"` calls a subclass's `do_name`."""

    # Its macro `above(table)` adds to each table. A row that has `verbs(row)` shows them beside its `summary(row)`.
    template = "widgets/builder/aid.html"

    def __init__(self, draft: Any) -> None:
        self.draft = draft

    def suggestions(self, place: Place) -> list[str]:
        """What to offer as a box is typed in."""
        return []

    def implied(self, row: Place) -> Row:
        """What a row's keys come to if they are left out, where that depends on its other keys."""
        return {}

    def stand_in(self, place: Place) -> Place | None:
        """Where to type a value that is implied, if one other value gives it."""
        return None

    def along_with(self, place: Place, value: Any) -> dict[Place, Any]:
        """Whatever else must change when that value is typed."""
        return {}
