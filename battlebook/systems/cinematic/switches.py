"""The house rules that come with Cinematic."""

from dataclasses import dataclass

from battlebook.engine.switches import OFF, ON, house_rules_of, switch


@dataclass(kw_only=True, eq=False)
class Switches:
    best_hero_only: bool = switch(
        "hero_bonus",
        {"sum": False, "best": True},
        label="best hero only",
        rule="heroes",
        text="With `best`, only the highest hero's bonus counts.",
    )
    roll_brains: bool = switch(
        "roll_brains",
        OFF,
        label="roll Brains",
        rule="battle_test",
        text="With `true`, a Brains Score rolls too: d10 + the score − 6.",
    )
    minimum_loss: bool = switch(
        "minimum_loss",
        ON,
        label="lose at least 1",
        rule="casualties",
        text="With `false`, a type of 1 to 4 loses nobody at 10%.",
    )


HouseRules = house_rules_of(Switches)
