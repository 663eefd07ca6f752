"""What every scenario has, whatever its system."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field

from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import HouseRule
from battlebook.engine.markup import render
from battlebook.engine.model import Keyword, Model, Name, Named, Unique, Whole, problem, unique
from battlebook.engine.picture import embedded
from battlebook.engine.state import OwnRule, State, key_of
from battlebook.engine.switches import set_switches
from battlebook.engine.system import System, system_named

MAX_ROUNDS = 10_000


class OwnRuleEntry(Model):
    """Only its name: the rule itself is in the GM's notebook, so no scenario or save holds code."""

    name: Name
    value: bool = True  # Whether it is switched on.
    text: str = ""

    def start(self) -> OwnRule:
        return OwnRule(key=key_of("battle", "own rules", self.name), name=self.name, value=self.value, text=self.text)


class Scenario(Model):
    system: Annotated[str, Keyword]
    title: Name = "Untitled battle"
    briefing: str = ""  # The GM's own.
    players_briefing: str = ""
    sketch_map: Annotated[str, AfterValidator(embedded)] | None = None  # For the players' briefing.
    house_rules: Model = Field(default_factory=Model)
    own_rules: Annotated[list[OwnRuleEntry], Field(max_length=100), Unique] = []
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Whole] = 100

    @property
    def rule_system(self) -> System[Any]:
        return system_named(self.system)

    @property
    def switched(self) -> set[str]:
        """The house rules that are off their default."""
        return set(self.house_rules.model_dump(exclude_defaults=True))

    def with_rules(self, *rules: HouseRule) -> Self:
        """The same scenario, played with those house rules of the GM's own as well."""
        entries = {own.name: own for own in self.own_rules}
        for rule in rules:
            if not isinstance(rule, HouseRule):
                raise BattlebookError("Put @battlebook.house_rule(…) above the function first.")
            if rule.system != self.system:
                raise BattlebookError(f"{rule.name} is a rule for {rule.system}, but this scenario is {self.system}.")
            entries[rule.name] = OwnRuleEntry(name=rule.name, text=rule.text)
        return self.model_copy(update={"own_rules": list(entries.values())})

    def warnings(self) -> list[str]:
        """Things that are allowed, but that the GM may not have meant."""
        return self.rule_system.warnings(self.start())

    def start(self) -> State:
        state: State = self.rule_system.start(self)
        set_switches(state, self.house_rules)
        state.own_rules = [own.start() for own in self.own_rules]
        return state

    def __repr__(self) -> str:
        return f"<{self.system} scenario: {self.title}>"

    def _repr_html_(self) -> str:
        rows = self.rule_system.rows(self.start())
        return render(
            "engine/summary.html",
            title=self.title,
            subtitle=self.rule_system.rulebook.title,
            text=self.briefing,
            rows=rows,
        )


def two_sides[Names: Sequence[Named]](sides: Names) -> Names:
    if len(sides) != 2:
        raise problem(f"a battle has two sides, the players' first; this one has {len(sides)}")
    for index, side in enumerate(sides):
        if side.name.casefold() in ("draw", "undecided"):
            raise problem(f"a side cannot be called '{side.name}': that is an outcome", index, "name")
    return unique(sides)


def scenario_model(system: str) -> type[Scenario]:
    model = system_named(system).scenario
    assert issubclass(model, Scenario)
    return model


DRAW = 2  # The outcome of a two-sided battle that neither wins.
