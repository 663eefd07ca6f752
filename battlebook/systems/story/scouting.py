"""Scouting before the battle."""

from battlebook.engine.verbs import D20, check, choose, note, rule
from battlebook.systems.story.basics import TARGET, begin_fight, score, skill
from battlebook.systems.story.entries import MAX_SCOUTS
from battlebook.systems.story.state import GUARDS, NOBODY, NPC, Character, Mission, Part, Result, Secret, Story

WEAK = 2
STRONG = 5
STEP = 5  # Each of these, or part of one, by which Stealth is missed is a step of failure.


@rule
def may_scout(battle: Story, hero: Character) -> bool:
    if hero.down or hero.scout:
        return not hero.down
    scouts = 0
    for other in battle.party:
        if other.scout:
            scouts += 1
    return scouts < MAX_SCOUTS


@rule
def may_run(battle: Story, mission: Mission, runner: int) -> bool:
    if runner == NPC:
        return battle.npc_runners
    if runner == NOBODY:
        return mission.danger == 0
    return runner != mission.scout and not battle.party[runner].down


@rule
def manned(battle: Story, mission: Mission) -> bool:
    """Whether the mission could have a runner, if it needs one."""
    if battle.npc_runners or mission.danger == 0:
        return True
    standing = 0
    for hero in battle.party:
        if not hero.down:
            standing += 1
    return standing > 1


@rule
def usual_scout(battle: Story, mission: Mission) -> int:
    """The planned scout, or else whoever is best at its check."""
    if mission.scout != NOBODY and may_scout(battle, battle.party[mission.scout]):
        return mission.scout
    best = NOBODY
    for index, hero in enumerate(battle.party):
        better = best == NOBODY or skill(hero, mission.check) > skill(battle.party[best], mission.check)
        if better and may_scout(battle, hero):
            best = index
    return best


@rule
def usual_runner(battle: Story, mission: Mission) -> int:
    """The planned runner, or else an NPC, nobody or the last in the party."""
    for runner in (mission.runner, NPC, NOBODY):
        if may_run(battle, mission, runner):
            return runner
    runner = len(battle.party) - 1
    while not may_run(battle, mission, runner):
        runner -= 1
    return runner


@rule
def planned_mission(battle: Story) -> int:
    for index, mission in enumerate(battle.missions):
        planned = mission.scout != NOBODY and not mission.tried
        if planned and may_scout(battle, battle.party[mission.scout]) and manned(battle, mission):
            return index
    return NOBODY


@rule
def offer_missions(battle: Story) -> None:
    """Scouting goes on while a mission is untried."""
    battle.part = Part.NEXT
    for mission in battle.missions:
        if not mission.tried:
            battle.part = Part.MISSION


@rule
def choose_mission(battle: Story) -> None:
    battle.mission = choose(battle, "mission", battle, planned_mission(battle))
    battle.part = Part.NEXT if battle.mission == NOBODY else Part.SEND


@rule
def send(battle: Story) -> None:
    mission = battle.missions[battle.mission]
    battle.turn = mission.scout = choose(battle, "scout", mission, usual_scout(battle, mission))
    mission.runner = choose(battle, "runner", mission, usual_runner(battle, mission))
    result = choose(battle, "report", mission, Result.BY_CHANCE)
    scout = battle.party[mission.scout]
    scout.scout = mission.tried = True
    if mission.runner != NPC:
        away = scout if mission.runner == NOBODY else battle.party[mission.runner]
        # Each weak check costs another phase. Any number of strong missions cost their runner one.
        if mission.danger == 0 or not away.strong_runner:
            away.ready += 1
        away.strong_runner = away.strong_runner or mission.danger > 0
    note(battle, "sent", mission)
    battle.part = Part.SPY
    if result != Result.BY_CHANCE:
        report(battle, scout, result == Result.SURVIVED)
    elif mission.danger:
        missed_by = TARGET - check(battle, "stealth", scout, D20, ("Stealth", scout.stealth))
        guards = min(20, max(0, missed_by + STEP - 1) // STEP) * mission.danger
        note(battle, "sneaked", scout, guards)
        if guards:
            begin_fight(battle, GUARDS, guards, min(guards, 5), 0)


@rule
def spy(battle: Story, scout: Character) -> None:
    bonus = skill(scout, battle.missions[battle.mission].check)
    report(battle, scout, check(battle, "scouting", scout, D20, ("bonus", bonus)) >= TARGET)


@rule
def report(battle: Story, scout: Character, success: bool) -> None:
    mission = battle.missions[battle.mission]
    points = WEAK
    if mission.danger:
        points = STRONG * mission.danger if success else 0
    score(battle, scout, points)
    if success:
        mission.learnt = True
        battle.party_points += mission.party_points
        battle.knows_battle_factor |= mission.reveals == Secret.BATTLE_FACTOR
        battle.knows_foes |= mission.reveals == Secret.FOES
        battle.knows_plan |= mission.reveals == Secret.PLAN
        battle.knows_offensive |= mission.reveals == Secret.OFFENSIVE
        battle.knows_thresholds |= mission.reveals == Secret.THRESHOLDS
    note(battle, "reported", scout, mission, success, points)
    end_mission(battle)


@rule
def end_mission(battle: Story) -> None:
    battle.errands += 1
    offer_missions(battle)
