"""The i20 Story Battle System, turn by turn. This one source runs at the table and, compiled, for odds."""

from typing import NamedTuple

from battlebook.engine.events.rules import bring_arrivals
from battlebook.engine.verbs import D20, Dice, check, choose, note, rule, ruled, watched
from battlebook.systems.story import combat, doctrine, ending, events, scouting
from battlebook.systems.story.actions import REST, is_healing, is_level, level_named, patient_of
from battlebook.systems.story.basics import (
    TARGET,
    beaten,
    become,
    begin_fight,
    can_act,
    fall,
    fatigue_bonus,
    hurt,
    level_of,
    pay,
    penalty,
    revives,
    score,
    skill,
    throw,
)
from battlebook.systems.story.state import GUARDS, HEALING, Character, Check, Encounter, Part, Result, Status, Story

MEDICAL_AID = Dice(1, 4, 0)


class Survival(NamedTuple):
    """The case for a house rule on what surviving an encounter pays."""

    battle: Story
    character: Character
    encounter: Encounter


@rule
def step(battle: Story) -> None:
    hero = battle.party[battle.turn]
    match battle.part:
        case Part.ACTION | Part.TITLE | Part.RESULT | Part.COMBAT | Part.CHANCE | Part.CONCLUDE:
            play_turn(battle, hero)
        case Part.FIRST_AID:
            first_aid(battle, hero)
        case Part.MENDING:
            recover(battle, hero)
        case Part.EVENTS:
            play_events(battle)
            return  # The next phase waits, even if nobody can act in it.
        case Part.OPENING:
            battle.factor = throw(battle, "battle_factor", battle, battle.factor_dice)
            note(battle, "factored", battle)
            scouting.offer_missions(battle)
        case Part.MISSION:
            scouting.choose_mission(battle)
        case Part.SEND:
            scouting.send(battle)
        case Part.SPY:
            scouting.spy(battle, hero)
        case Part.VERDICT:
            ending.reckon(battle)
        case Part.REWARDS:
            ending.roll_rewards(battle)
        case Part.BOOTY:
            ending.roll_booty(battle, hero)
    if battle.part == Part.NEXT:
        next_turn(battle)


# Turns and phases


@rule
def next_turn(battle: Story) -> None:
    if not find_turn(battle):
        end_phase(battle)


@rule
def find_turn(battle: Story) -> bool:
    """Gives the turn to the next in the party who has yet to act."""
    turn = battle.turn
    for _ in range(len(battle.party)):
        if can_act(battle, battle.party[turn]):
            battle.turn = turn
            battle.part = Part.ACTION
            return True
        turn = turn + 1 if turn + 1 < len(battle.party) else 0
    return False


@rule
def end_phase(battle: Story) -> None:
    if battle.owed:
        battle.owed = False
        for encounter in battle.encounters:
            encounter.used = max(0, encounter.used - encounter.returning)
            encounter.returning = 0
    if battle.round:
        note(battle, "phase_ended", battle)
    if len(battle.events) and battle.events_tested < battle.round:
        battle.part = Part.EVENTS
    else:
        next_phase(battle)


@rule
def play_events(battle: Story) -> None:
    """One event a step."""
    none_left = events.play_event(battle)
    events.fell_the_beaten(battle)
    if none_left or battle.called:
        battle.events_tested = battle.round
        next_phase(battle)


@rule
def next_phase(battle: Story) -> None:
    if battle.called or battle.round >= battle.phases:
        battle.part = Part.VERDICT
        return
    battle.round += 1
    battle.turn = 0
    battle.part = Part.NEXT
    if bring_arrivals(battle):
        events.follow(battle)
    find_turn(battle)


# One character's phase


@rule
def play_turn(battle: Story, hero: Character) -> None:
    """Plays one part of it or, if nobody is watching, all that are left."""
    first = battle.part
    if first == Part.ACTION or first == Part.TITLE:
        choose_action(battle, hero)
    if due(battle, first, Part.RESULT):
        settle_encounter(battle, hero)
    if due(battle, first, Part.COMBAT):
        combat.quick_combat(battle, hero)
    if due(battle, first, Part.CHANCE):
        combat.by_chance(battle, hero)
    if due(battle, first, Part.CONCLUDE):
        conclude(battle, hero)


@rule
def due(battle: Story, first: Part, part: Part) -> bool:
    return part == (first if watched(battle) else battle.part)


@rule
def choose_action(battle: Story, hero: Character) -> None:
    action = wish = doctrine.wish(battle, hero)
    if battle.part == Part.ACTION:
        action = choose(battle, "action", hero, doctrine.action(battle, hero, wish))
        if is_level(action):
            battle.fight.level = level_named(action)
            battle.part = Part.TITLE
            if watched(battle):
                return
    if battle.part == Part.TITLE:
        action = choose(battle, "title", hero, doctrine.title(battle, hero, wish))
    hero.ready = battle.round + 1
    hero.deeds[battle.round].action = action
    if action == REST:
        rest(battle, hero)
    elif is_healing(action):
        battle.fight.patient = patient_of(action)
        begin_fight(battle, HEALING, battle.encounters[HEALING].foes, 0, 0)
        note(battle, "tending", hero)
    else:
        enter(battle, hero, action)


@rule
def rest(battle: Story, hero: Character) -> None:
    hero.stamina = hero.constitution
    note(battle, "rested", hero)
    battle.part = Part.FIRST_AID if hurt(hero) else Part.NEXT


@rule
def first_aid(battle: Story, hero: Character) -> None:
    bandages = ("bandages", 1 if hero.bandages else 0)
    salve = ("salve", 1 if hero.salve else 0)
    works = check(battle, "medical_aid", hero, D20, ("Medical Aid", hero.medical_aid), bandages, salve) >= TARGET
    note(battle, "treated", hero, works)
    battle.part = Part.MENDING if works else Part.NEXT


@rule
def recover(battle: Story, hero: Character) -> None:
    before = hero.hit_points
    mend(hero, check(battle, "healing", hero, MEDICAL_AID))
    note(battle, "recovered", hero, hero.hit_points - before)
    battle.part = Part.NEXT


@rule
def mend(hero: Character, healed: int) -> None:
    hero.hit_points = min(hero.full_hit_points, max(0, hero.hit_points) + max(0, healed))


@rule
def enter(battle: Story, hero: Character, index: int) -> None:
    encounter = battle.encounters[index]
    bonus = fatigue_bonus(battle, hero.stamina, encounter.points)
    begin_fight(battle, index, encounter.foes, level_of(encounter.points), bonus)
    hero.stamina -= encounter.points
    if encounter.offensive:
        hero.offensives += 1
    encounter.used += 1
    note(battle, "entered", hero, encounter)


@rule
def settle_encounter(battle: Story, hero: Character) -> None:
    usual = Result.QUICK_COMBAT if hero.quick else Result.FAILED if beaten(hero) else Result.BY_CHANCE
    result = choose(battle, "result", hero, usual)
    battle.fight.result = result
    if result == Result.QUICK_COMBAT:
        battle.part = Part.COMBAT
    elif result == Result.BY_CHANCE:
        battle.part = Part.CHANCE
    else:
        battle.part = Part.CONCLUDE
        if result == Result.FAILED or result == Result.DIED:
            fall(battle, hero, result == Result.DIED)


@rule
def conclude(battle: Story, hero: Character) -> None:
    fight = battle.fight
    if hero.down:
        abandon(battle, hero)
        return
    leave_fight(battle, hero)
    battle.part = Part.NEXT
    if fight.encounter == GUARDS:
        hero.deeds[battle.round].result = Result.SURVIVED
        note(battle, "fought_free", hero)
        battle.part = Part.SPY
    elif fight.encounter == HEALING:
        hero.deeds[battle.round].result = Result.SURVIVED
        heal(battle, hero, battle.party[fight.patient])
    elif earns_points(battle, hero):
        hero.deeds[battle.round].result = Result.SURVIVED
        survival = Survival(battle, hero, battle.encounters[battle.fight.encounter])
        points = ruled(battle, "award", survival, pay(battle))
        hero.deeds[battle.round].award = points
        score(battle, hero, points)
        if fight.points > 0:
            battle.encounters_won += 1
        note(battle, "survived", hero, points)
    else:
        hero.deeds[battle.round].result = Result.UNREWARDED
        hand_back(battle)
        note(battle, "unrewarded", hero)


@rule
def abandon(battle: Story, hero: Character) -> None:
    """The character is down, or the GM has called the battle, so their encounter or mission is over."""
    leave_fight(battle, hero)
    if hero.deeds[battle.round].result == Result.OPEN:
        hero.deeds[battle.round].result = Result.BROKEN_OFF
    battle.part = Part.NEXT
    if battle.round:
        hand_back(battle)
    else:
        scouting.end_mission(battle)


@rule
def leave_fight(battle: Story, hero: Character) -> None:
    hero.deeds[battle.round].award = pay(battle)
    hero.nimble = False
    if battle.fight.staked:
        return_stakes(battle)
    if battle.fight.covered:
        battle.fight.covered = 0
        for helper in battle.party:
            helper.standing_in = 0


@rule
def return_stakes(battle: Story) -> None:
    """At the table the GM gives every use its effect. Where the kit rolls, one that came to nothing is free."""
    fight = battle.fight
    fight.staked = False
    for hero in battle.party:
        if hero.staked and (fight.result == Result.QUICK_COMBAT or fight.result == Result.BY_CHANCE):
            hero.superiority = min(hero.full_superiority, hero.superiority + hero.staked)
        hero.staked = 0
        hero.nimble = hero.keen = False


@rule
def hand_back(battle: Story) -> None:
    if battle.fight.encounter != HEALING and not battle.spent_on_attempt:
        battle.encounters[battle.fight.encounter].returning += 1
        battle.owed = True


@rule
def earns_points(battle: Story, hero: Character) -> bool:
    kind = battle.encounters[battle.fight.encounter].check
    result = battle.fight.result
    if kind == Check.NONE or result == Result.SURVIVED or result == Result.UNREWARDED:
        return result != Result.UNREWARDED
    fatigue = -penalty(hero.stamina)
    return check(battle, "deed", hero, D20, ("bonus", skill(hero, kind)), ("fatigue", fatigue)) >= TARGET


@rule
def heal(battle: Story, healer: Character, patient: Character) -> None:
    if patient.status == Status.DEAD:
        if revives(battle, patient):
            become(battle, patient, Status.SAVED)
            healer.guarding = True
        note(battle, "fought_death", healer, patient)
        return
    before = max(0, patient.hit_points)
    raised = patient.status == Status.FALLEN
    if hurt(patient):
        mend(patient, throw(battle, "healing", healer, healer.healing_dice))
    if raised:
        become(battle, patient, Status.FIGHTING)
        patient.ready = max(patient.ready, battle.round + 1)
    note(battle, "healed", healer, patient, patient.hit_points - before, raised)
