"""What every scenario has, whatever its system."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from battlebook.engine.markup import render
from battlebook.engine.model import Keyword, Model, Name, Names, Whole, problem, unique
from battlebook.engine.picture import embedded
from battlebook.engine.state import State
from battlebook.engine.system import System, system_named

MAX_ROUNDS = 10_000


class Scenario(Model):
    system: Annotated[str, Keyword]
    title: Name = "Untitled battle"
    briefing: str = ""  # The GM's own.
    players_briefing: str = ""
    sketch_map: Annotated[str, AfterValidator(embedded)] | None = None  # For the players' briefing.
    house_rules: Model = Field(default_factory=Model)
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Whole] = 100

    @property
    def rules(self) -> System[Any]:
        return system_named(self.system)

    @property
    def switched(self) -> set[str]:
        """The house rules that are off their default."""
        return set(self.house_rules.model_dump(exclude_defaults=True))

    def warnings(self) -> list[str]:
        """Things that are allowed, but that the GM may not have meant."""
        return []

    def start(self) -> State:
        state: State = self.rules.start(self)
        return state

    def __repr__(self) -> str:
        return f"<{self.system} scenario: {self.title}>"

    def _repr_html_(self) -> str:
        rows = self.rules.rows(self.start())
        return render(
            "summary.html", title=self.title, subtitle=self.rules.rulebook.title, text=self.briefing, rows=rows
        )


def two_sides(sides: Names) -> Names:
    if len(sides) != 2:
        raise problem(f"a battle has two sides, the players' first; this one has {len(sides)}")
    for index, side in enumerate(sides):
        if side.name.casefold() in ("draw", "undecided"):
            raise problem(f"a side cannot be called '{side.name}': that is an outcome", index, "name")
    return unique(sides)


def winners(sides: Sequence[Any]) -> list[str]:
    """The outcomes of a battle between two sides. `DRAW` indexes the last."""
    return [*(side.name for side in sides), "draw"]


DRAW = 2
