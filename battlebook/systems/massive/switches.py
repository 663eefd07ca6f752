"""The house rules that come with Massive."""

from dataclasses import dataclass

from battlebook.engine.switches import ON, house_rules_of, switch


@dataclass(kw_only=True, eq=False)
class Switches:
    ties_hit: bool = switch(
        "tied_attack",
        {"miss": False, "hit": True},
        label="a tied attack hits",
        rule="attacks",
        text="With `hit`, a tie is a hit.",
    )
    best_defence: bool = switch(
        "defend_ranged_with",
        {"ranged": False, "best": True},
        label="defend against shots with the better rating",
        rule="attacks",
        text="With `best`, a unit defends against shooting with the better of its ratings.",
    )
    rout_at_zero: bool = switch(
        "at_zero_rating",
        {"rout": True, "fight_on": False},
        label="rout at rating 0",
        rule="attacks",
        text="With `fight_on`, a unit with no rating left stays on the field, and a loss at 0 still calls for a "
        "morale check. An army that only rallies can then outlast any attacker.",
    )
    attacking_tests_morale: bool = switch(
        "attacking_tests_morale",
        ON,
        label="attacking calls for a morale check",
        rule="morale",
        text="With `false`, the attacker's own loss calls for no check.",
    )
    inspire: bool = switch(
        "rally",
        {"morale_check": False, "inspire": True},
        label="Rally is rolled as Inspire",
        rule="rally",
        text="With `inspire`, the Rally order uses the Inspire roll.",
    )
    bloody_routs: bool = switch(
        "rout_deaths",
        {"1d20+10": False, "1d10+20": True},
        label="a rout kills 1d10+20 percent",
        rule="deaths",
        text="With `1d10+20`, a routed unit loses 21 to 30 percent.",
    )
    victors_take_losses: bool = switch(
        "victors_take_losses",
        ON,
        label="units that hold the field take losses",
        rule="deaths",
        text="With `false`, units that hold the field lose nobody.",
    )


HouseRules = house_rules_of(Switches)
