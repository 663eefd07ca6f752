"""What the GM can do in a Cinematic battle, beside changing a number."""

from typing import Annotated

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Moment, Said, openly, signed
from battlebook.engine.model import Amount, Count, Name, Stat
from battlebook.engine.scenario import DRAW
from battlebook.systems.cinematic import scenario as spec
from battlebook.systems.cinematic.rules import round_losses
from battlebook.systems.cinematic.state import (
    Cinematic,
    Hero,
    Modifier,
    Phase,
    Side,
    Troop,
    fielded,
    new_hero,
    new_modifier,
    new_troop,
)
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


class UseModifier(Edit):
    """Spend a one-use modifier on the next Battle Test. “Forgot it?” then counts it in the last one instead."""

    label = "Use a one-use modifier"
    rule = "modifiers"
    amends = True

    modifier: Annotated[str, Pick(Modifier)]

    def apply(self, battle: Cinematic) -> Said:
        modifier = battle.find(self.modifier, Modifier)
        if not modifier.once or modifier.retired:
            raise BattlebookError(f"{modifier.name} is not a one-use modifier that is still to be spent.")
        modifier.round = _next_test(battle, battle.sides[modifier.side])
        return told(modifier.side, f"{modifier.name} is to be used in round {modifier.round}.")

    def overrules(self, battle: Cinematic) -> tuple[str, str]:
        return battle.find(self.modifier, Modifier).key, "one_use"


class Reinforce(Edit):
    """Fresh troops arrive. Under a troop type's name they join it; a new type needs a Constitution."""

    label = "Reinforcements"
    rule = "reinforcements"

    side: Annotated[str, Pick(Side)]
    name: Name
    count: Count
    constitution: Stat | None = None
    reported: Name | None = None

    def apply(self, battle: Cinematic) -> Said:
        side = _unfinished(battle).find(self.side, Side)
        troop = next((troop for troop in side.troops if troop.name.casefold() == self.name.casefold()), None)
        if troop:
            self._join(troop)
        elif self.constitution is None:
            raise BattlebookError(f"{side.name} has no {self.name} yet, so give their Constitution.")
        else:
            troop = new_troop(side, spec.Recruits(**self.model_dump(include=set(spec.Recruits.model_fields))))
            joining(troop, side.troops)
        text = f"{side.name}: {self.count:,} {troop.name} join the battle"
        in_all = f", making {troop.count:,} of {troop.starting:,}" if troop.starting > self.count else ""
        return told(side.side, f"{text}{in_all}.", f"{side.name}: {troop.name} join the battle.")

    def _join(self, troop: Troop) -> None:
        if troop.awaited:
            raise BattlebookError(f"{troop.name} have yet to arrive. Bring them on first, or choose another name.")
        if troop.withdrawn:
            raise BattlebookError(f"{troop.name} have withdrawn. Bring them back first, or choose another name.")
        if self.constitution not in (None, troop.constitution):
            raise BattlebookError(
                f"{troop.name} have Constitution {troop.constitution}. Leave it empty, or choose another name."
            )
        troop.count += self.count
        troop.starting += self.count
        if self.reported:
            troop.told["Number"] = self.reported


class AddHero(Edit, spec.Champion):
    """A hero joins the battle."""

    label = "A hero joins"
    rule = "heroes"

    side: Annotated[str, Pick(Side)]

    def apply(self, battle: Cinematic) -> Said:
        side = _unfinished(battle).find(self.side, Side)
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
        hero = _unfinished(battle).find(self.hero, Hero)
        if hero.down or not fielded(hero):
            raise BattlebookError(f"{hero.name} is {'down' if hero.down else 'not on the field'}.")
        _spend_drama_point(hero)
        hero.life_points -= self.damage_taken
        side, text = battle.sides[hero.side], f"{hero.name} duels {self.foe} and takes {self.damage_taken} damage."
        if self.modifier:
            name = f"{hero.name}'s duel with {self.foe}"[:190]
            earlier = sum(each.name.startswith(name) for each in side.modifiers)
            _add_modifier(battle, side, name + f" ({earlier + 1})" * bool(earlier), self.modifier, not self.lasting)
            text += f" {signed(self.modifier)} to {'each' if self.lasting else 'the next'} Battle Test."
        moment = Moment("{who} met {whom} in single combat", hero.name, self.foe, weight=10)
        return told(hero.side, text, f"{hero.name} duels {self.foe}.").marking(moment)


class Call(Edit):
    """End the battle now. With no winner it is a draw."""

    label = "Call the battle"
    rule = "end"

    winner: Annotated[str | None, Pick(Side)] = None

    def apply(self, battle: Cinematic) -> Said:
        battle.outcome = battle.find(self.winner, Side).side if self.winner else DRAW
        rolled = any(round_losses(side) for side in battle.sides)
        taken = " The losses that were rolled are taken." if rolled else ""
        return openly(f"The GM calls the battle.{taken} {verdict(battle)}")


def _unfinished(battle: Cinematic) -> Cinematic:
    if battle.over:
        raise BattlebookError("The battle is over. Undo to go back to it.")
    return battle


def _next_test(battle: Cinematic, side: Side) -> int:
    rolled = battle.phase > Phase.BATTLE_TEST or (battle.phase == Phase.BATTLE_TEST and side.side < battle.turn)
    return battle.round + 1 if rolled else battle.round


def _add_modifier(battle: Cinematic, side: Side, name: str, value: int, once: bool) -> None:
    given = spec.Modifier(name=name, value=value, once=once, round=_next_test(battle, side) if once else None)
    modifier = new_modifier(side, given)
    # One that is spent or retired gives up its name, but stays for the report.
    for place, old in enumerate(side.modifiers, 1):
        if old.retired and old.name.casefold() == name.casefold():
            old.name = f"{old.name} (earlier, {place})"
        if old.key == modifier.key:
            modifier.key += f"#{len(side.modifiers)}"
    joining(modifier, side.modifiers)


def _spend_drama_point(hero: Hero) -> None:
    if not hero.drama_points:
        raise BattlebookError(f"{hero.name} has no Drama Points left.")
    hero.drama_points -= 1
