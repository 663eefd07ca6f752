"""A system's lesson: its parts by name, and the results that its prose states."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.log import Line, minus
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named
from battlebook.files.folder import KIT
from battlebook.files.scenarios import load, validate
from battlebook.lessons.bench import Bench, Control, Dials
from battlebook.lessons.coach import GuidedBattle
from battlebook.lessons.panels import HouseRuleOdds, Quiz, Rulebook
from battlebook.widgets.base import Group


@cache
def example(name: str) -> Scenario:
    """One of the kit's scenarios as it was shipped, whatever has become of the copy in `scenarios/`."""
    paths = {path.stem: path for path in (KIT / "scenarios").glob("*.yaml")}
    if name not in paths:
        raise BattlebookError(f"There is no example called '{name}'. {did_you_mean(name, paths)}")
    return load(paths[name])


def sketch(system: str, **keys: Any) -> Scenario:
    """A small scenario, made to show one rule."""
    return validate({"system": system} | keys, lambda _: "The lesson's scenario")


def lines(battle: Battle, *kinds: str) -> list[Line]:
    """Those kinds of line from the log, which carry their own arithmetic."""
    return [line for line in battle.lines if line.what in kinds]


class Course:
    """What a system's `screen/lesson.py` fills in. `first` is the scenario of the guided battle."""

    def __init__(self, first: str) -> None:
        self.first = first
        self.parts: dict[str, Callable[[], Any]] = {
            "battle": lambda: GuidedBattle(example(first)),
            "rulebook": lambda: Rulebook(example(first)),
        }
        # By part, the results that the prose above it gives in bold, worked out by the rules.
        self.facts: dict[str, Callable[[], Sequence[int | str]]] = {}

    def bench[F: Callable[..., Any]](
        self, *rules: str, axes: tuple[str, str] | None = None, **controls: Control
    ) -> Callable[[F], F]:
        """For a function from the controls' values to a `Shown`. Its defaults are where they start."""
        return self._adding(lambda play: Bench(Dials(example(self.first), rules, play, controls, axes)))

    def quiz[F: Callable[..., Any]](self, *cases: tuple[Any, ...]) -> Callable[[F], F]:
        """For a function from one case to an `Exercise`."""
        return self._adding(lambda ask: Quiz([partial(ask, *case) for case in cases]))

    def odds(self, name: str, scenario: Callable[[], Scenario], *knobs: str) -> None:
        self.parts[name] = lambda: HouseRuleOdds(scenario(), knobs)

    def _adding[F: Callable[..., Any]](self, widget: Callable[[Any], Any]) -> Callable[[F], F]:
        def add(function: F) -> F:
            self.parts[function.__name__] = partial(widget, function)
            return function

        return add


class Lesson:
    def __init__(self, system: str) -> None:
        if not (lesson := system_named(system).lesson):
            raise BattlebookError(f"There is no lesson for '{system}'.")
        self.course: Course = lesson()

    def show(self, part: str, says: str = "") -> Group:
        """One part. `says` repeats the results in the prose above it, so that a changed rule fails the lesson."""
        parts = self.course.parts
        if part not in parts:
            raise BattlebookError(f"This lesson has no part called '{part}'. {did_you_mean(part, parts)}")
        facts = self.course.facts.get(part, list)()
        found = " ".join(minus(each) if isinstance(each, int) else each for each in facts)
        if says and says != found:
            raise BattlebookError(f"The text above is out of date: it says {says}, but the rules give {found}.")
        return Group([parts[part]()], "bb-lesson", column=True)
