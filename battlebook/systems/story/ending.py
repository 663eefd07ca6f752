"""The outcome, and the rewards that need dice."""

from battlebook.engine.verbs import D20, check, note, rule
from battlebook.systems.story.basics import TARGET, throw
from battlebook.systems.story.state import NOBODY, Character, Part, Story


@rule
def party_total(battle: Story) -> int:
    """Without the Battle Factor."""
    total = battle.party_points
    for hero in battle.party:
        total += hero.points
    return total


@rule
def shirked(battle: Story, hero: Character) -> bool:
    return hero.offensives < battle.min_offensive and not hero.fell and not hero.down


@rule
def earned(battle: Story) -> int:
    """The outcome, if the battle ended now."""
    if battle.foregone != NOBODY:
        return battle.foregone
    total = party_total(battle) + battle.factor
    best = 0
    for index, outcome in enumerate(battle.outcomes):
        if total >= outcome.at and battle.encounters_won >= outcome.min_encounters:
            best = index
    for hero in battle.party:
        if shirked(battle, hero):
            return max(0, best - 1)
    return best


@rule
def reckon(battle: Story) -> None:
    battle.verdict = earned(battle)
    for hero in battle.party:
        hero.overrun = battle.outcomes[battle.verdict].all_fall and not hero.fell and not hero.down
        hero.paid = False
    note(battle, "reckoned", battle)
    battle.turn = 0
    battle.part = Part.REWARDS


@rule
def unpaid(hero: Character) -> bool:
    return not (hero.paid or hero.dead or hero.absent)


@rule
def roll_rewards(battle: Story) -> None:
    """Pays the next survivor, or ends the battle if all are paid."""
    for _ in range(len(battle.party)):
        hero = battle.party[battle.turn]
        if unpaid(hero):
            roll_loot(battle, hero)
            return
        battle.turn = battle.turn + 1 if battle.turn + 1 < len(battle.party) else 0
    battle.outcome = battle.verdict


@rule
def roll_loot(battle: Story, hero: Character) -> None:
    hero.loot = throw(battle, "loot", hero, battle.outcomes[battle.verdict].money_dice)
    hero.paid = True
    if hero.berserk and battle.berserk_booty and not hero.tested:
        note(battle, "looted", hero)
        battle.part = Part.BOOTY
    else:
        note(battle, "rewarded", hero)


@rule
def roll_booty(battle: Story, hero: Character) -> None:
    hero.frenzied = check(battle, "berserk", hero, D20, ("Charisma", hero.charisma)) >= TARGET
    hero.tested = True
    note(battle, "rewarded", hero)
    battle.part = Part.REWARDS
