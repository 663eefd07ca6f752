"""What the GM can do in a Story battle, beside changing a number."""

from typing import Annotated, Literal

from pydantic import Field

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Said, counted, openly, signed
from battlebook.engine.model import Amount, Keyword, Name, Positive, Stat, Whole
from battlebook.systems.story import entries as spec
from battlebook.systems.story.basics import HELP, award, can_act
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.settling import latest_phase
from battlebook.systems.story.setup import new_character, new_encounter
from battlebook.systems.story.state import NOBODY, Character, Encounter, Foe, Outcome, Part, Status, Story

Who = Annotated[str, Pick(Character)]
IN_A_FIGHT = (Part.RESULT, Part.COMBAT)
SUPERIORITY = {"nimble_footwork": 1, "precision_attack": 2, "rally_resolve": 3}
CROWD = 10


def _standing(battle: Story, name: str) -> Character:
    hero = battle.find(name, Character)
    if hero.down:
        raise BattlebookError(f"{hero.name} is out of the battle.")
    return hero


class Help(Edit):
    """A comrade stands in for one action of the encounter under way. It costs the helped character 5 points."""

    label = "Helping Others"
    rule = "helping"

    helper: Who

    def apply(self, battle: Story) -> Said:
        helper, hero, fight = _standing(battle, self.helper), battle.party[battle.turn], battle.fight
        if battle.part not in IN_A_FIGHT:
            raise BattlebookError("Help is given during an encounter. Choose one first.")
        if helper is hero:
            raise BattlebookError(f"It is {hero.name}'s own encounter. Choose someone else to help.")
        if award(fight) <= 0:
            raise BattlebookError(f"{hero.name}'s award is down to 0, so there can be no more help.")
        fight.helps, fight.covered, helper.standing_in = fight.helps + 1, fight.covered + 1, helper.standing_in + 1
        return openly(f"{helper.name} stands in for {hero.name}, whose award drops by up to {HELP}, to {award(fight)}.")


class Award(Edit):
    """Add to a character's points, or take from them. Leave the phase empty for their latest; 0 is scouting."""

    label = "Adjust an award"
    rule = "points"

    character: Who
    points: Stat
    phase: Amount | None = None

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        phase = latest_phase(battle, hero) if self.phase is None else self.phase
        if phase > battle.round:
            raise BattlebookError(f"Phase {phase} has not begun.")
        hero.points += self.points
        hero.deeds[phase].points += self.points
        return openly(
            f"{hero.name}: {signed(self.points)} to the award for {f'phase {phase}' if phase else 'scouting'}."
        )


class GoNext(Edit):
    """Let a character choose now, out of the listed order."""

    label = "Go next"
    rule = "phases"

    character: Who

    def apply(self, battle: Story) -> Said:
        hero = _standing(battle, self.character)
        if battle.part != Part.ACTION:
            raise BattlebookError("The order can change only between one character's turn and the next.")
        if not can_act(battle, hero):
            raise BattlebookError(f"{hero.name} next acts in phase {hero.ready}.")
        battle.turn = battle.party.index(hero)
        return Said(f"{hero.name} goes next.")


class Wound(Edit):
    """A dead character lives after all, and is carried off with a lasting wound. The −10 stands."""

    label = "Battle wound"
    rule = "wounds"

    character: Who
    wound: Name

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        if not hero.dead:
            raise BattlebookError(f"A battle wound takes the place of death, and {hero.name} is not dead.")
        hero.status = Status.WOUNDED
        hero.wounds.append(self.wound)
        return openly(f"{hero.name} is carried off alive, with a lasting wound: {self.wound}.")


class Superiority(Edit):
    """Spend Battlefield Superiority Points: Nimble Footwork 1, Precision Attack 2, Rally Resolve 3. One use a round."""

    label = "Spend Superiority Points"
    rule = "superiority"
    amends = True

    character: Who
    use: Annotated[Literal["nimble_footwork", "precision_attack", "rally_resolve"], Keyword] = "nimble_footwork"
    combat_round: Positive | None = None
    within_20_ft: Amount = CROWD
    outnumbered_over_2_to_1: bool = False
    allies: Annotated[int, Field(ge=4, le=1000), Whole] = 4

    def apply(self, battle: Story) -> Said:
        hero, price, name = _standing(battle, self.character), SUPERIORITY[self.use], self.use.replace("_", " ").title()
        round_ = self.combat_round or (battle.fight.round + 1 if battle.part in IN_A_FIGHT else 1)
        when = f"{battle.round}.{battle.errands}.{battle.turn}.{round_}"
        if self.within_20_ft < CROWD and not self.outnumbered_over_2_to_1:
            raise BattlebookError(f"{name} needs {CROWD} in the melee within 20 ft, or odds of more than 2 to 1.")
        if hero.superiority < price:
            raise BattlebookError(f"{name} costs {price}, and {hero.name} has {hero.superiority}.")
        if when in hero.superiority_spent:
            raise BattlebookError(f"{hero.name} has had a use in round {round_}. The GM tab takes a later round.")
        hero.superiority -= price
        hero.superiority_spent.append(when)
        text = f"{hero.name} spends {counted(price, 'Superiority Point')} on {name}: {self._effect(battle, hero)}."
        return openly(text)

    def _effect(self, battle: Story, hero: Character) -> str:
        if self.use == "nimble_footwork":
            hero.nimble = True
            return "+2 armour class against one attack"
        if self.use == "precision_attack":
            return "one attack is a critical hit on 1 less"
        each = hero.charisma_score // self.allies
        comrades = [other for other in battle.party if other is not hero and not other.down and other.full_hit_points]
        comrades = sorted(comrades, key=lambda other: other.hit_points)[: self.allies]
        for other in comrades:
            other.temporary = max(other.temporary, each)
        named = f", among them {', '.join(other.name for other in comrades)}" * bool(comrades)
        return f"{counted(each, 'temporary hit point')} each for {self.allies} allies within 30 ft{named}"


class NewDay(Edit):
    """A long rest, or a new day of a long battle: everyone's Battlefield Superiority Points return."""

    label = "Long rest or new day"
    rule = "superiority"

    def apply(self, battle: Story) -> Said:
        for hero in battle.party:
            hero.superiority, hero.superiority_spent = hero.full_superiority, []
        return openly("Everyone's Battlefield Superiority Points return.")


class Join(Edit, spec.Fighter):
    """A character joins the party. With all four combat numbers, they can use quick combat."""

    label = "A character joins"
    rule = "phases"

    def apply(self, battle: Story) -> Said:
        if battle.part >= Part.VERDICT:
            raise BattlebookError("The fighting is over, so it is too late to join.")
        given = spec.Character(**self.model_dump(exclude={"reason"}))
        joining(new_character(given, battle.phases, {}), battle.party)
        return openly(f"{self.name} joins the battle.")


class AddEncounter(Edit):
    """Put a new encounter on the menu."""

    label = "Add an encounter"
    rule = "encounters"

    title: Name
    points: Positive = 10
    rounds: spec.Round = 3
    foes: spec.Few = 1
    limit: Positive | None = None
    description: str = ""

    def apply(self, battle: Story) -> Said:
        if self.title.casefold() == spec.REST.casefold():
            raise BattlebookError(f"The name '{self.title}' is taken. Choose another.")
        given = spec.Encounter.model_construct(**self.model_dump(exclude={"reason"}))
        joining(new_encounter(given, battle.foes), battle.encounters)
        return Said(f"New encounter: {self.title}, for {self.points}.")


class Adapt(Edit):
    """The enemy changes tactics: another kind of foe meets the characters in an encounter."""

    label = "Change an encounter's foe"
    rule = "encounters"

    encounter: Annotated[str, Pick(Encounter)]
    foe: Annotated[str, Pick(Foe)]
    replaced_by: Annotated[str | None, Pick(Foe)] = None

    def apply(self, battle: Story) -> Said:
        encounter, foe = battle.find(self.encounter, Encounter), battle.find(self.foe, Foe)
        encounter.foe = battle.foes.index(foe)
        encounter.replacement = battle.foes.index(battle.find(self.replaced_by, Foe)) if self.replaced_by else NOBODY
        return Said(f"{encounter.name} is now fought against {foe.name}.")


class Reward(Edit):
    """Change a reward slip. What you type replaces that part of it; whatever is left empty stays as it is."""

    label = "Change a reward"
    rule = "rewards"

    character: Who
    experience: str | None = None
    money: Stat | None = None
    fame: Stat | None = None
    superiority: Amount | None = None
    items: str | None = None

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        if not battle.over:
            raise BattlebookError("Roll the rewards first; then any of them can be changed.")
        hero.changed_rewards |= self.model_dump(exclude={"character", "reason"}, exclude_none=True)
        return _new_slip(battle, hero)


class Withhold(Edit):
    """Deny a character every reward but experience, or give them back."""

    label = "Withhold rewards"
    rule = "rewards"

    character: Who
    withheld: bool = True

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        hero.withheld = self.withheld
        if self.withheld:
            hero.changed_rewards = {part: each for part, each in hero.changed_rewards.items() if part == "experience"}
        if battle.over:
            return _new_slip(battle, hero)
        return Said(f"{hero.name}'s rewards will {'' if self.withheld else 'not '}be withheld.")


def _new_slip(battle: Story, hero: Character) -> Said:
    return openly(f"{hero.name}'s reward is now: {slip(battle, hero).summary(battle.coin)}.")


class Call(Edit):
    """End the fighting now, fix the outcome, or both. With no outcome, the points decide."""

    label = "Call the battle"
    rule = "outcome"

    outcome: Annotated[str | None, Pick(Outcome)] = None
    end_now: bool = True

    def apply(self, battle: Story) -> Said:
        battle.foregone = battle.outcomes.index(battle.find(self.outcome, Outcome)) if self.outcome else NOBODY
        text = f"The outcome will be {battle.outcomes[battle.foregone].name}." if self.outcome else "The points decide."
        if not self.end_now:
            return Said(text)
        battle.part, battle.called = max(battle.part, Part.VERDICT), True
        return Said(f"The GM calls the battle. {text}", "The GM calls the battle.")
