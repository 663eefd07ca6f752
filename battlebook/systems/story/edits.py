"""What the GM can do in a Story battle, beside changing a number."""

from typing import Annotated, Literal

from pydantic import Field

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Said, counted, minus, openly, signed
from battlebook.engine.model import Amount, Keyword, Name, Positive, Stat, Whole
from battlebook.systems.story import entries as spec
from battlebook.systems.story import results, superiority
from battlebook.systems.story.basics import HELP, award, can_act, why_no_help
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.rows import status
from battlebook.systems.story.setup import new_character, new_encounter
from battlebook.systems.story.state import (
    IN_A_FIGHT,
    NOBODY,
    Character,
    Encounter,
    Foe,
    Outcome,
    Part,
    Result,
    Status,
    Story,
)
from battlebook.systems.story.wording import action_name

Who = Annotated[str, Pick(Character)]
Use = Literal["nimble_footwork", "sure_strike", "precision_attack", "rally_resolve"]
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
        helper = battle.find(self.helper, Character)
        hero = battle.party[battle.turn]
        fight = battle.fight
        if battle.part not in IN_A_FIGHT:
            raise BattlebookError("Help is given during an encounter. Choose one first.")
        if why := why_no_help(battle, helper):
            raise BattlebookError(why)
        if award(fight) <= 0:
            raise BattlebookError(f"{hero.name}'s award is down to 0, so there can be no more help.")
        fight.helps += 1
        fight.covered += 1
        helper.standing_in += 1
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
        phase = results.latest_phase(battle, hero) if self.phase is None else self.phase
        if phase > battle.round:
            raise BattlebookError(f"Phase {phase} has not begun.")
        hero.points += self.points
        hero.deeds[phase].points += self.points
        return openly(
            f"{hero.name}: {signed(self.points)} to the award for {f'phase {phase}' if phase else 'scouting'}."
        )


class ChangeResult(Edit):
    """Change how a past encounter ended. Points, encounters won and the character's state follow.

    Leave the phase empty for their latest; 0 is a scout's fight with guards.
    """

    label = "Change a result"
    rule = "settling"

    character: Who
    result: Annotated[Literal["survived", "unrewarded", "failed", "died"], Keyword] = "survived"
    phase: Amount | None = None

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        past = [at for at, deed in enumerate(hero.deeds) if deed.result != Result.OPEN]
        phase = max(past, default=battle.round) if self.phase is None else self.phase
        if phase not in past:
            raise BattlebookError(f"{hero.name} has no finished encounter in phase {phase}.")
        deed = hero.deeds[phase]
        result = Result[self.result.upper()]
        title = f"phase {phase}, {action_name(battle, deed.action)}" if phase else "scouting"
        if result == deed.result:
            raise BattlebookError(f"That is already {hero.name}'s result in {title}")
        remarks = results.change_result(battle, hero, phase, result)
        score = f"It scores {minus(deed.points)}, for {minus(hero.points)} in all"
        text = f"{hero.name}, {title}: the result is now {self.result}. {score}, and {hero.name} is {status(hero)}."
        return Said(" ".join([text, *remarks]), text)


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


class Cure(Edit):
    """A lasting wound is overcome. Leave the wound empty for their latest."""

    label = "Cure a wound"
    rule = "wounds"

    character: Who
    wound: str | None = None

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        if not hero.wounds:
            raise BattlebookError(f"{hero.name} has no lasting wound.")
        named = [wound for wound in hero.wounds if not self.wound or wound.casefold() == self.wound.casefold()]
        if not named:
            raise BattlebookError(f"{hero.name} has no such wound, only: {'; '.join(hero.wounds)}.")
        hero.wounds.remove(named[-1])
        return openly(f"{hero.name} is cured of a lasting wound: {named[-1]}.")


class Superiority(Edit):
    """Spend Battlefield Superiority Points, once a round.

    Nimble Footwork costs 1, Sure Strike 2, Precision Attack 2 and Rally Resolve 3.
    """

    label = "Spend Superiority Points"
    rule = "superiority"
    amends = True

    character: Who
    use: Annotated[Use, Keyword] = "nimble_footwork"
    combat_round: Positive | None = None
    within_20_ft: Amount = CROWD
    outnumbered_over_2_to_1: bool = False
    allies: Annotated[int, Field(ge=superiority.ALLIES, le=1000), Whole] = superiority.ALLIES

    def apply(self, battle: Story) -> Said:
        hero = _standing(battle, self.character)
        price = superiority.PRICES[self.use]
        name = superiority.use_name(self.use)
        round_ = self.combat_round or (max(1, battle.fight.round) if battle.part in IN_A_FIGHT else 1)
        when = f"{battle.round}.{battle.errands}.{battle.turn}.{round_}"
        if self.within_20_ft < CROWD and not self.outnumbered_over_2_to_1:
            raise BattlebookError(f"{name} needs {CROWD} in the melee within 20 ft, or odds of more than 2 to 1.")
        if hero.superiority < price:
            raise BattlebookError(f"{name} costs {price}, and {hero.name} has {hero.superiority}.")
        if when in hero.superiority_spent:
            raise BattlebookError(f"{hero.name} has had a use in round {round_}. The GM tab takes a later round.")
        if why := superiority.why_useless(battle, hero, self.use, self.allies):
            raise BattlebookError(f"{name} would do nothing now: {why}.")
        hero.superiority_spent.append(when)
        effect = superiority.spend(battle, hero, self.use, self.allies)
        return openly(f"{hero.name} spends {counted(price, 'Superiority Point')} on {name}: {effect}.")


class NewDay(Edit):
    """A long rest, or a new day of a long battle: everyone's Battlefield Superiority Points return."""

    label = "Long rest or new day"
    rule = "superiority"

    def apply(self, battle: Story) -> Said:
        for hero in battle.party:
            hero.superiority = hero.full_superiority
            hero.superiority_spent = []
        return openly("Everyone's Battlefield Superiority Points return.")


class Join(Edit, spec.Fighter):
    """A character joins the party. With all four combat numbers, they can use quick combat."""

    label = "A character joins"
    rule = "phases"

    def apply(self, battle: Story) -> Said:
        if battle.fighting_over:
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
        encounter = battle.find(self.encounter, Encounter)
        foe = battle.find(self.foe, Foe)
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
        _drop_lapsed(battle, hero)
        hero.changed_rewards |= self.model_dump(exclude={"character", "reason"}, exclude_none=True)
        return _new_slip(battle, hero)


class AsEarned(Edit):
    """Put a reward slip, or one part of it, back to what the character earned."""

    label = "Restore a reward"
    rule = "rewards"

    character: Who
    part: Annotated[Literal["experience", "money", "fame", "superiority", "items"] | None, Keyword] = None

    def apply(self, battle: Story) -> Said:
        hero = battle.find(self.character, Character)
        if not battle.over:
            raise BattlebookError("Roll the rewards first; then any of them can be changed.")
        _drop_lapsed(battle, hero)
        for part in [self.part] if self.part else list(hero.changed_rewards):
            hero.changed_rewards.pop(part, None)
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
        changes = hero.set_aside | hero.changed_rewards
        hero.set_aside = {part: changes.pop(part) for part in list(changes) if self.withheld and part != "experience"}
        hero.changed_rewards = changes
        if battle.over:
            return _new_slip(battle, hero)
        return Said(f"{hero.name}'s rewards will {'' if self.withheld else 'not '}be withheld.")


def _drop_lapsed(battle: Story, hero: Character) -> None:
    """Forgets what was typed for another outcome."""
    if hero.changed_for not in (NOBODY, battle.verdict):
        hero.changed_rewards = {}
        hero.set_aside = {}
    hero.changed_for = NOBODY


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
        battle.called = True
        return Said(f"The GM calls the battle. {text}", "The GM calls the battle.")
