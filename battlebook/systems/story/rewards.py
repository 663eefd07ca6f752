"""Each character's reward slip. None of this bears on a simulation."""

from dataclasses import dataclass, field, replace
from typing import Any

from battlebook.engine.log import counted, signed
from battlebook.systems.story.actions import is_encounter
from battlebook.systems.story.state import NOBODY, Character, Encounter, Result, Story

QUALIFIERS = {
    "total_loss": "Every character falls. Nearly all their goods are gone, and their name with them.",
    "complete_loss": "The party loses its goods, and its standing suffers.",
    "partial_loss": "The party loses part of its goods, and its standing suffers.",
    "strategic_loss": "The party loses part of its goods, and perhaps some standing.",
    "strategic_victory": "The party keeps both its goods and its standing.",
    "partial_win": "The party comes away richer and better known.",
    "complete_win": "The party comes away much richer, and better known.",
    "total_win": "The party comes away with a fortune and a great name.",
}


@dataclass(frozen=True)
class Slip:
    experience: str = ""
    money: int = 0
    fame: int = 0
    superiority: int = 0
    items: str = ""
    sources: dict[str, int] = field(default_factory=dict)  # Of the money.
    remark: str = ""

    @property
    def working(self) -> str:
        return " + ".join(f"{amount:,} {source}" for source, amount in self.sources.items())

    def lines(self, coin: str) -> list[str]:
        working = f" ({self.working})" if len(self.sources) > 1 else ""
        parts = [
            self.experience,
            f"{self.money:,} {coin}{working}" if self.money else "",
            f"{signed(self.fame)} fame" if self.fame else "",
            counted(self.superiority, "Battlefield Superiority Point") if self.superiority else "",
            self.items,
        ]
        return list(filter(None, parts))

    def beyond(self, shared: list[str]) -> str:
        """Its experience and items, without repeating what every survivor gets."""
        parts = [part for text in (self.experience, self.items) for part in text.split("; ") if part]
        if not set(shared) <= set(parts):
            return f"Only: {'; '.join(parts)}" if parts else ""
        return "; ".join(part for part in parts if part not in shared)

    def summary(self, coin: str) -> str:
        return "; ".join(filter(None, [self.remark, *self.lines(coin)])) or "no reward"


def spoils(battle: Story) -> list[Encounter]:
    """The encounters won whose foes had goods to share."""
    won = {deed.action for hero in battle.party for deed in hero.deeds if deed.result == Result.SURVIVED}
    return [encounter for at, encounter in enumerate(battle.encounters) if at in won and encounter.booty_percent]


def shared(battle: Story) -> list[str]:
    """The experience and items that the outcome gives every survivor."""
    experience = [outcome.experience for outcome in battle.outcomes[: battle.verdict + 1]]
    texts = [*experience, *battle.outcomes[battle.verdict].rewards]
    return [part for text in texts for part in text.split("; ") if part]


def typed(battle: Story, hero: Character) -> dict[str, Any]:
    """The parts of a slip that the GM has changed, for this outcome."""
    return hero.changed_rewards if hero.changed_for in (NOBODY, battle.verdict) else {}


def slip(battle: Story, hero: Character) -> Slip:
    """What a character takes away, once the outcome is known."""
    changes = typed(battle, hero)
    earned = _earned(battle, hero)
    return replace(earned, **changes, sources={} if "money" in changes else earned.sources)


def _earned(battle: Story, hero: Character) -> Slip:
    if hero.dead:
        return Slip(remark="died in the battle")
    if hero.absent:
        return Slip(remark="never took the field")
    outcome = battle.outcomes[battle.verdict]
    experience = "; ".join(lower.experience for lower in battle.outcomes[: battle.verdict + 1] if lower.experience)
    if hero.withheld:
        return Slip(experience, remark="other rewards withheld")
    honours = [honour for honour in battle.honours if hero.points >= honour.at]
    sources = {"loot": hero.loot, "berserk booty": max(0, hero.points) * battle.berserk_booty if hero.frenzied else 0}
    for deed in hero.deeds:
        if is_encounter(deed.action) and deed.result == Result.SURVIVED:
            won = battle.encounters[deed.action]
            label = f"booty from {won.name}"
            sources[label] = sources.get(label, 0) + won.booty_value * won.booty_percent // 100
    sources |= {f"with {honour.name}": honour.money for honour in honours}
    return Slip(
        experience,
        sum(sources.values()),
        outcome.fame + sum(honour.fame for honour in honours),
        battle.superiority_award,
        "; ".join([*(item for honour in honours for item in (honour.name, *honour.rewards)), *outcome.rewards]),
        {label: amount for label, amount in sources.items() if amount},
    )
