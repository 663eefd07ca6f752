"""The one kind of error that is meant for a GM's eyes."""

from collections.abc import Iterable
from difflib import get_close_matches


class BattlebookError(ValueError):
    """A plain message that names the cause. Whatever raised it has changed nothing."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: a notebook shows the message alone.
        return [str(self)]


class Gone(BattlebookError):
    """What was asked for is no longer there. After a click, that needs no message."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """The nearest known word, or failing that a few to choose from."""
    words = {word.casefold(): word for word in known}
    typed = typed.casefold()[:200]
    if near := get_close_matches(typed, words, n=1) or [word for word in words if len(typed) > 2 and typed in word]:
        return f"Did you mean '{words[near[0]]}'?"
    return f"Choose from: {', '.join(list(words.values())[:20]) or 'nothing yet'}."
