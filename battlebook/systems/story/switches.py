"""The house rules that come with Story."""

from dataclasses import dataclass
from enum import IntEnum

from battlebook.engine.switches import house_rules_of, switch

Fatigue = IntEnum("Fatigue", "NEW_SHORTFALL WHOLE_DEFICIT PER_FIVE", start=0)


@dataclass(kw_only=True, eq=False)
class Switches:
    fatigue_bonus: Fatigue = switch(
        "fatigue_bonus",
        {member.name.lower(): member for member in Fatigue},
        label="fatigue bonus",
        rule="stamina",
        text="With `whole_deficit`, the bonus is the whole deficit, every time. With `per_five`, it is 1 for each "
        "full 5 of it.",
    )
    first_only: bool = switch(
        "first_phase",
        {"first_and_menu": False, "first_only": True},
        label="First encounters only",
        rule="menu",
        text="With `first_only`, phase 1 has the First encounters and no menu.",
    )
    open_menu: bool = switch(
        "menu",
        {"blind": False, "open": True},
        label="open menu",
        rule="menu",
        text="With `open`, players pick from every title at once.",
    )
    spent_on_attempt: bool = switch(
        "limits_spent_on",
        {"success": False, "attempt": True},
        label="an attempt spends a use",
        rule="limits",
        text="With `attempt`, a use never comes back.",
    )


HouseRules = house_rules_of(Switches)
