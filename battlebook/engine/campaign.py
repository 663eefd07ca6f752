"""What the systems share in carrying a battle over. They work on the next scenario as plain data."""

from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import Row


def namesake(entries: list[Row], name: str) -> Row:
    """The entry of that name, or an empty one."""
    return next((each for each in entries if each["name"].casefold() == name.casefold()), {})


def put(entries: list[Row], name: str, entry: Row | None) -> None:
    """Replaces the entry of that name, or adds it. None takes it out."""
    at = entries.index(old) if (old := namesake(entries, name)) else len(entries)
    entries[at : at + 1] = [entry] if entry else []


def someone_left(entries: list[Row], whose: str) -> None:
    if not entries:
        raise BattlebookError(f"{whose} would have nobody left to fight. Choose a scenario that brings fresh forces.")
