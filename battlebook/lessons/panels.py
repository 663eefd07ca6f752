"""Exercises, odds under house rules, and the rulebook at the end of a lesson."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Line
from battlebook.engine.model import whole
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, Panel
from battlebook.widgets.whatif.sliders import Sliders


@dataclass(frozen=True)
class Exercise:
    """The answer and its working come from the rules. A slip is a likely wrong answer, and how it comes about."""

    question: str
    answer: int | str
    lines: Sequence[Line] = ()
    slips: Mapping[Any, str] = field(default_factory=dict)
    options: Sequence[str] = ()  # With none, a number is typed.
    working: Sequence[str] = ()


class Quiz(Panel):
    """Predict, then see. Nothing of the answer reaches the page before a guess does."""

    template = "lessons/quiz.html"
    classes = "bb-quiz"

    def __init__(self, cases: Sequence[Callable[[], Exercise]]) -> None:
        self.cases, self.at, self.exercise = cases, 0, cases[0]()
        self.guess: int | str | None = None
        super().__init__()

    def do_answer(self, values: dict[str, str]) -> None:
        try:
            self.guess = int(whole(values["guess"]))
        except ValueError:
            raise BattlebookError("Type a whole number, such as 12 or -5.") from None

    def do_choose(self, value: str) -> None:
        self.guess = value

    def do_another(self) -> None:
        self.at = (self.at + 1) % len(self.cases)
        self.exercise, self.guess = self.cases[self.at](), None


class Quotation(Panel):
    template = "lessons/quotation.html"

    def __init__(self, scenario: Scenario, *rules: str) -> None:
        self.scenario, self.rules = scenario, rules
        super().__init__()


class HouseRules(Panel):
    template = "lessons/house_rules.html"

    def __init__(self, scenario: Scenario, names: Sequence[str]) -> None:
        self.scenario, self.names = scenario, names
        super().__init__()


class HouseRuleOdds(Sliders):
    """A few sliders, with what each house rule among them does."""

    children: tuple[Any, ...]

    def __init__(self, scenario: Scenario, knobs: Sequence[str]) -> None:
        super().__init__(scenario, only=list(knobs))
        self.children = (
            Group([self.knobs, HouseRules(scenario, knobs)], "bb-switches", column=True),
            *self.children[1:],
        )


class Rulebook(Panel):
    template = "lessons/rulebook.html"

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        super().__init__()
