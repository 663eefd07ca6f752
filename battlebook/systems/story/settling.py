"""Makes a Story battle consistent again after the GM has changed it."""

from battlebook.engine.errors import BattlebookError
from battlebook.engine.state import UNDECIDED
from battlebook.systems.story import ending, rules, scouting
from battlebook.systems.story.basics import become, can_act, first_at
from battlebook.systems.story.entries import past_certainty
from battlebook.systems.story.setup import read_dice
from battlebook.systems.story.state import NOBODY, VIGIL, Character, Deed, Part, Story


def latest_phase(battle: Story, hero: Character) -> int:
    """The last phase in which the character had a turn."""
    return max(0, min(battle.round, hero.ready - 1))


def settle(battle: Story, was: Story) -> None:
    if battle.phases < battle.round:
        raise BattlebookError(f"Phase {battle.round} has begun, so the battle cannot have only {battle.phases}.")
    for risk in battle.risks:
        if past_certainty(risk.fail, risk.die):
            raise BattlebookError(f"{risk.name}: the chances to fail and to die add up to more than 100%.")
    read_dice(battle)
    for duty in battle.encounters[: VIGIL + 1]:
        duty.closed = True
    for hero in battle.party:
        _settle_character(battle, hero)
    _settle_ending(battle)
    _settle_turn(battle)


def _settle_character(battle: Story, hero: Character) -> None:
    hero.deeds += [Deed() for _ in range(battle.phases + 1 - len(hero.deeds))]
    hero.deeds[latest_phase(battle, hero)].points += hero.points - sum(deed.points for deed in hero.deeds)
    hero.stamina, hero.rested = hero.stamina + hero.constitution - hero.rested, hero.constitution
    hero.full_hit_points = max(hero.full_hit_points, hero.hit_points)
    hero.full_superiority = max(hero.full_superiority, hero.superiority)
    if hero.quick and not hero.full_hit_points:
        raise BattlebookError(f"{hero.name} needs hit points to use quick combat.")
    become(battle, hero, hero.status)
    hero.overrun = hero.overrun and not hero.fell


def _settle_turn(battle: Story) -> None:
    """Moves on from a turn, a level or a mission that the edit has made impossible."""
    hero = battle.party[battle.turn]
    if battle.part == Part.OPENING and battle.factor:
        scouting.offer_missions(battle)
    elif battle.part in (Part.RESULT, Part.COMBAT, Part.SPY) and hero.down:
        rules.abandon(battle, hero)
    elif battle.part == Part.COMBAT and not hero.quick:
        battle.part = Part.RESULT
    elif battle.part == Part.SEND:
        mission = battle.missions[battle.mission]
        if scouting.usual_scout(battle, mission) == NOBODY or not scouting.manned(battle, mission):
            battle.part = Part.MISSION
    elif battle.part == Part.TITLE and (not can_act(battle, hero) or first_at(battle, battle.fight.level) == NOBODY):
        battle.part = Part.NEXT
    if battle.part in (Part.ACTION, Part.NEXT) and not rules.find_turn(battle):
        battle.part = Part.NEXT


def _settle_ending(battle: Story) -> None:
    """Goes back for a phase that was added, an outcome that has changed, or loot for someone who lives after all."""
    if battle.part < Part.VERDICT:
        return
    if battle.round < battle.phases and not battle.called:
        battle.part = Part.NEXT
    elif ending.earned(battle) != battle.verdict:
        battle.part = Part.VERDICT
    elif all(hero.paid or hero.dead for hero in battle.party):
        return
    battle.outcome = UNDECIDED
    if battle.part != Part.REWARDS:
        battle.verdict = NOBODY
        for hero in battle.party:
            hero.overrun = False
