"""Makes a Story battle consistent again after the GM has changed it."""

from battlebook.engine.errors import BattlebookError
from battlebook.engine.state import UNDECIDED
from battlebook.systems.story import ending, rules, scouting
from battlebook.systems.story.basics import (
    beaten,
    become,
    book_points,
    can_act,
    first_at,
    go_down,
    hurt,
    remeasure_stamina,
)
from battlebook.systems.story.entries import past_certainty
from battlebook.systems.story.results import FATES, change_fall, latest_phase, take_back_fall
from battlebook.systems.story.setup import read_dice
from battlebook.systems.story.state import (
    IN_A_FIGHT,
    NOBODY,
    RESTING,
    VIGIL,
    Beat,
    Character,
    Cue,
    Deed,
    Part,
    Result,
    Status,
    Story,
)

ENGAGED = (*IN_A_FIGHT, Part.SPY)


def settle(battle: Story, was: Story) -> None:
    if battle.phases < battle.round:
        raise BattlebookError(f"Phase {battle.round} has begun, so the battle cannot have only {battle.phases}.")
    for risk in battle.risks:
        if past_certainty(risk.fail, risk.die):
            raise BattlebookError(f"{risk.name}: the chances to fail and to die add up to more than 100%.")
    read_dice(battle)
    for duty in battle.encounters[: VIGIL + 1]:
        duty.closed = True
    earlier = {hero.key: hero for hero in was.party}
    for hero in battle.party:
        before = earlier.get(hero.key, hero)
        _settle_numbers(battle, hero, before)
        _settle_status(battle, hero, before)
    _settle_fight(battle)
    _settle_ending(battle)
    _settle_turn(battle)


def _settle_numbers(battle: Story, hero: Character, before: Character) -> None:
    hero.deeds += [Deed() for _ in range(battle.phases + 1 - len(hero.deeds))]
    book_points(hero, latest_phase(battle, hero))
    remeasure_stamina(hero)
    if hero.full_hit_points != before.full_hit_points and hero.status not in (Status.FALLEN, Status.DEAD):
        hero.hit_points = _refilled(before.hit_points, before.full_hit_points, hero.full_hit_points)
    if hero.full_superiority != before.full_superiority:
        hero.superiority = _refilled(before.superiority, before.full_superiority, hero.full_superiority)
    if hero.hit_points > before.hit_points:
        hero.full_hit_points = max(hero.full_hit_points, hero.hit_points)
    hero.hit_points = min(hero.hit_points, hero.full_hit_points)
    hero.full_superiority = max(hero.full_superiority, hero.superiority)
    if hero.quick and not hero.full_hit_points:
        raise BattlebookError(f"{hero.name} needs hit points to use quick combat.")


def _refilled(left: int, old_full: int, full: int) -> int:
    """A store that was full stays full when its size changes."""
    return full if left >= old_full or not old_full else min(left, full)


def _settle_status(battle: Story, hero: Character, before: Character) -> None:
    """Hit points, status and the points for falling follow whichever of them was typed."""
    if hero.status == Status.TO_COME and not before.absent:
        raise BattlebookError(f"{hero.name} has already taken the field. To take them off it, choose 'withdrawn'.")
    if hero.status == before.status:
        hero.status = _status_by_hit_points(battle, hero, before)
    if hero.status != before.status:
        old = FATES.get(before.status)
        fate = FATES.get(hero.status)
        # An edit that has rewritten a result has seen to the points itself.
        if fate and _endings(hero) == _endings(before):
            status = hero.status
            if old:
                change_fall(hero, fate)
            else:
                own_encounter = battle.part in ENGAGED and hero is battle.party[battle.turn]
                go_down(battle, hero, fate == Result.DIED, own_encounter)
            hero.status = status
        elif old and not fate:
            take_back_fall(battle, hero)
        become(battle, hero, hero.status)
    hero.dying = hero.dying and beaten(hero)
    hero.overrun = hero.overrun and not hero.fell


def _status_by_hit_points(battle: Story, hero: Character, before: Character) -> Status:
    if hero.hit_points > 0 and hero.hit_points != before.hit_points:
        if hero.dead:
            raise BattlebookError(f"{hero.name} is dead. Change that result, or their status, before their hit points.")
        if hero.status == Status.FALLEN:
            return Status.FIGHTING
    check_to_come = hero.dying and battle.part == Part.COMBAT and hero.quick and not battle.called
    if hero.status == Status.FIGHTING and beaten(hero) and not check_to_come:
        return Status.FALLEN
    return hero.status


def _endings(hero: Character) -> list[Result]:
    return [deed.result for deed in hero.deeds if deed.result]


def _settle_fight(battle: Story) -> None:
    """Ends an encounter or a rest that cannot go on, and skips a roll that is no longer due."""
    hero = battle.party[battle.turn]
    fight = battle.fight
    if battle.part in ENGAGED and (hero.down or battle.called):
        rules.abandon(battle, hero)
    elif battle.part in RESTING and (hero.down or not hurt(hero)):
        battle.part = Part.NEXT
    elif battle.part == Part.COMBAT and not hero.quick:
        battle.part = Part.RESULT
    target = battle.party[fight.target]
    if target.dying and battle.part != Part.COMBAT:
        go_down(battle, target, False, False)
    unreplaced = battle.encounters[fight.encounter].replacement == NOBODY
    if unreplaced:
        fight.replaced = False
    no_blow = target.down or not target.quick or (unreplaced and fight.cue == Cue.REPLACEMENT)
    if (fight.beat == Beat.REVIVAL and not target.dying) or (fight.beat == Beat.FOE_DAMAGE and no_blow):
        fight.beat = Beat.FOE_ATTACK


def _settle_turn(battle: Story) -> None:
    """Moves on from a turn, a level or a mission that the edit has made impossible."""
    hero = battle.party[battle.turn]
    if battle.part == Part.OPENING and battle.factor:
        scouting.offer_missions(battle)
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
    if not battle.fighting_over:
        if battle.called:
            battle.part = Part.VERDICT
        return
    if battle.part == Part.BOOTY and battle.party[battle.turn].dead:
        battle.part = Part.REWARDS
    if battle.round < battle.phases and not battle.called:
        battle.part = Part.NEXT
    elif ending.earned(battle) != battle.verdict:
        battle.part = Part.VERDICT
    elif not any(ending.unpaid(hero) for hero in battle.party):
        return
    battle.outcome = UNDECIDED
    for hero in battle.party:
        # An older save's only record of the check is that it was asked for.
        hero.tested = "berserk" in hero.tally
    if battle.part in (Part.NEXT, Part.VERDICT):
        _overturn(battle)


def _overturn(battle: Story) -> None:
    for hero in battle.party:
        hero.overrun = False
        if hero.changed_for == NOBODY and (hero.changed_rewards or hero.set_aside):
            hero.changed_for = battle.verdict
    battle.verdict = NOBODY
