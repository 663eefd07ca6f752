"""What the GM can do in a Cinematic battle, beside changing a number."""

from typing import Annotated

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Said, openly, signed
from battlebook.engine.model import Amount, Name, Stat
from battlebook.engine.scenario import DRAW
from battlebook.systems.cinematic import scenario as spec
from battlebook.systems.cinematic.state import Cinematic, Hero, Phase, Side, new_hero, new_modifier, new_troop
from battlebook.systems.cinematic.wording import told, verdict

# The modifiers that the published example shows: name, value, and whether it is for one use.
PRESETS = [
    ("Outnumbering", 4, False),
    ("Fear", 2, False),
    ("Fortifications", 2, False),
    ("Minor asset", 2, True),
    ("Major asset", 4, True),
]


class AddModifier(Edit):
    """Anything that sways the Battle Test: numbers, ground, a good plan."""

    label = "Add a modifier"
    rule = "modifiers"
    amends = True

    side: Annotated[str, Pick(Side)]
    name: Name
    value: Stat = 2
    once: bool = False

    def apply(self, battle: Cinematic) -> Said:
        side = battle.find(self.side, Side)
        _add_modifier(battle, side, self.name, self.value, self.once)
        return told(side.side, f"{side.name}: {self.name} {signed(self.value)}{', for one use' * self.once}.")


class Reinforce(Edit, spec.Troop):
    """A new troop type arrives, with a starting number of its own."""

    label = "Reinforcements"
    rule = "reinforcements"

    side: Annotated[str, Pick(Side)]

    def apply(self, battle: Cinematic) -> Said:
        side = battle.find(self.side, Side)
        joining(new_troop(side, self), side.troops)
        text = f"{side.name}: {self.count:,} {self.name} join the battle."
        return told(side.side, text, f"{side.name}: {self.name} join the battle.")


class AddHero(Edit, spec.Hero):
    """A hero joins the battle."""

    label = "A hero joins"
    rule = "heroes"

    side: Annotated[str, Pick(Side)]

    def apply(self, battle: Cinematic) -> Said:
        side = battle.find(self.side, Side)
        joining(new_hero(side, self), side.heroes)
        return openly(f"{side.name}: {self.name} joins the battle.")


class Heal(Edit):
    """A hero spends a Drama Point on I Think I'm Okay, and heals half the damage taken."""

    label = "I Think I'm Okay (hero)"
    rule = "hero_drama"

    hero: Annotated[str, Pick(Hero)]

    def apply(self, battle: Cinematic) -> Said:
        hero = battle.find(self.hero, Hero)
        if (healed := (hero.full_life - hero.life_points) // 2) <= 0:
            raise BattlebookError(f"{hero.name} has too little damage to heal.")
        _spend_drama_point(hero)
        hero.life_points += healed
        return told(hero.side, f"{hero.name} spends a Drama Point on I Think I'm Okay: heals {healed} Life Points.")


class Duel(Edit):
    """A hero spends a Drama Point on a Plot Twist to meet a chosen foe. Play the duel, then enter its result."""

    label = "Duel"
    rule = "duel"

    hero: Annotated[str, Pick(Hero)]
    foe: Name
    damage_taken: Amount = 0
    modifier: Stat = 0
    lasting: bool = False

    def apply(self, battle: Cinematic) -> Said:
        hero = battle.find(self.hero, Hero)
        if hero.down:
            raise BattlebookError(f"{hero.name} is down.")
        _spend_drama_point(hero)
        hero.life_points -= self.damage_taken
        side, text = battle.sides[hero.side], f"{hero.name} duels {self.foe} and takes {self.damage_taken} damage."
        if self.modifier:
            name = f"{hero.name}'s duel with {self.foe}"[:190]
            earlier = sum(each.name.startswith(name) for each in side.modifiers)
            _add_modifier(battle, side, name + f" ({earlier + 1})" * bool(earlier), self.modifier, not self.lasting)
            text += f" {signed(self.modifier)} to {'each' if self.lasting else 'the next'} Battle Test."
        return told(hero.side, text, f"{hero.name} duels {self.foe}.")


class Call(Edit):
    """End the battle now. With no winner it is a draw."""

    label = "Call the battle"
    rule = "end"

    winner: Annotated[str | None, Pick(Side)] = None

    def apply(self, battle: Cinematic) -> Said:
        battle.outcome = battle.find(self.winner, Side).side if self.winner else DRAW
        return openly(f"The GM calls the battle. {verdict(battle)}")


def _add_modifier(battle: Cinematic, side: Side, name: str, value: int, once: bool) -> None:
    next_test = battle.round + (battle.phase > Phase.BATTLE_TEST)
    modifier = spec.Modifier(name=name, value=value, once=once, round=next_test if once else None)
    joining(new_modifier(side, modifier), side.modifiers)


def _spend_drama_point(hero: Hero) -> None:
    if not hero.drama_points:
        raise BattlebookError(f"{hero.name} has no Drama Points left.")
    hero.drama_points -= 1


def settle(battle: Cinematic, was: Cinematic) -> None:
    for side in battle.sides:
        for troop in side.troops:
            troop.starting = max(troop.starting, troop.count)
            troop.casualties = troop.starting - troop.count
            troop.losses = 0 if troop.withdrawn else min(troop.losses, troop.count)
        for hero in side.heroes:
            hero.full_life = max(hero.full_life, hero.life_points)
            hero.down = hero.life_points <= 0
