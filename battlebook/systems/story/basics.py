"""The small rules that the others share: levels, stamina, what is on offer, points and falling."""

from battlebook.engine.verbs import D20, Dice, check, note, rule
from battlebook.systems.story.actions import NOTHING
from battlebook.systems.story.state import (
    CASUALTIES,
    NOBODY,
    Beat,
    Character,
    Check,
    Encounter,
    Fight,
    Part,
    Pool,
    Result,
    Status,
    Story,
)
from battlebook.systems.story.switches import Fatigue

TARGET = 10
FAILURE = -5
DEATH = -10
HELP = 5


@rule
def throw(battle: Story, what: str, who: Character | Story, pools: list[Pool]) -> int:
    total = 0
    for pool in pools:
        total += pool.sign * check(battle, what, who, Dice(pool.number, pool.sides, pool.keep), ("", pool.bonus))
    return total


@rule
def skill(hero: Character, kind: Check) -> int:
    # In the order of `Check`.
    return (
        0,
        hero.stealth,
        hero.perception,
        hero.intelligence,
        hero.reason,
        hero.conviction,
        hero.persuade,
        hero.medical_aid,
        hero.charisma,
        hero.athletics,
    )[kind.value]


@rule
def level_of(points: int) -> int:
    return min(points // 5, 5)


@rule
def penalty(stamina: int) -> int:
    """1 for each full 5 below zero."""
    return max(0, -stamina) // 5


@rule
def fatigue_bonus(battle: Story, stamina: int, cost: int) -> int:
    deficit = max(0, cost - stamina)
    if battle.fatigue_bonus == Fatigue.NEW_SHORTFALL:
        return min(deficit, cost)
    return deficit if battle.fatigue_bonus == Fatigue.WHOLE_DEFICIT else deficit // 5


@rule
def award(fight: Fight) -> int:
    """What surviving would pay, before kills."""
    return max(0, fight.points + fight.bonus - HELP * fight.helps)


@rule
def pay(battle: Story) -> int:
    """What surviving would pay, with kills."""
    return award(battle.fight) + battle.fight.kills * battle.kill_points


@rule
def on_offer(battle: Story, encounter: Encounter) -> bool:
    if encounter.closed or 0 < encounter.limit <= encounter.used:
        return False
    return battle.round == 1 if encounter.first else battle.round > 1 or not battle.first_only


@rule
def first_at(battle: Story, level: int) -> int:
    """The first encounter on offer at a level."""
    for index, encounter in enumerate(battle.encounters):
        if level_of(encounter.points) == level and on_offer(battle, encounter):
            return index
    return NOBODY


@rule
def can_act(battle: Story, hero: Character) -> bool:
    return hero.status == Status.FIGHTING and hero.ready <= battle.round


def why_no_help(battle: Story, helper: Character) -> str:
    """Empty if they can stand in for the character whose turn it is."""
    if helper is battle.party[battle.turn]:
        return f"It is {helper.name}'s own encounter. Choose someone else to help."
    if helper.down or helper.dying:
        return f"{helper.name} is out of the battle."
    if helper.guarding:
        return f"{helper.name} is standing guard, and can do nothing else."
    if helper.ready > battle.round and helper.deeds[battle.round].action == NOTHING:
        return f"{helper.name} is out of this phase, and joins the battle in phase {helper.ready}."
    return ""


@rule
def can_be_saved(battle: Story, hero: Character) -> bool:
    return hero.status == Status.DEAD and battle.round == hero.died_in + 1


@rule
def hurt(hero: Character) -> bool:
    return hero.hit_points < hero.full_hit_points


@rule
def beaten(hero: Character) -> bool:
    return hero.hit_points <= 0 < hero.full_hit_points


@rule
def begin_fight(battle: Story, index: int, foes: int, level: int, bonus: int) -> None:
    fight = battle.fight
    fight.encounter = index
    fight.level = level
    fight.foes = fight.first_foes = foes
    fight.points = battle.encounters[index].points
    fight.bonus = bonus
    fight.round = fight.helps = fight.kills = fight.wounds = fight.press = fight.ambush = 0
    fight.result = Result.OPEN
    fight.replaced = False
    fight.next_cued = 0
    fight.beat = Beat.NEW_ROUND
    battle.part = Part.RESULT


@rule
def score(battle: Story, hero: Character, points: int) -> None:
    hero.points += points
    hero.deeds[battle.round].points += points


@rule
def book_points(hero: Character, phase: int) -> None:
    """Points that no phase accounts for go to this one."""
    booked = 0
    for deed in hero.deeds:
        booked += deed.points
    hero.deeds[phase].points += hero.points - booked


@rule
def remeasure_stamina(hero: Character) -> None:
    """Stamina follows a change of Constitution."""
    hero.stamina += hero.constitution - hero.rested
    hero.rested = hero.constitution


@rule
def become(battle: Story, hero: Character, status: Status) -> None:
    if status == Status.DEAD and not hero.dead:
        hero.died_in = battle.round
    if status == Status.FIGHTING and hero.down and hero.full_hit_points:
        hero.hit_points = max(1, hero.hit_points)
    if status == Status.FALLEN or status == Status.DEAD:
        hero.hit_points = min(0, hero.hit_points)
    hero.status = status
    hero.down = status != Status.FIGHTING
    hero.dead = status == Status.DEAD
    hero.dying = False
    hero.casualty = status in CASUALTIES
    hero.absent = status == Status.TO_COME or (hero.absent and status == Status.WITHDRAWN)
    hero.fell = hero.fell or hero.casualty


@rule
def go_down(battle: Story, hero: Character, died: bool, own_encounter: bool) -> None:
    deed = hero.deeds[battle.round]
    deed.health = hero.hit_points
    if own_encounter:
        deed.result = Result.DIED if died else Result.FAILED
    else:
        deed.mishap = Result.DIED if died else Result.FAILED
    become(battle, hero, Status.DEAD if died else Status.FALLEN)
    score(battle, hero, DEATH if died else FAILURE)


@rule
def fall(battle: Story, hero: Character, died: bool) -> None:
    """In the encounter under way, which may be a comrade's."""
    go_down(battle, hero, died, hero is battle.party[battle.turn])
    note(battle, "fell", hero)


@rule
def revives(battle: Story, hero: Character) -> bool:
    vigour = (hero.constitution - 10) // 2
    past_zero = max(0, -hero.hit_points) // 10
    return check(battle, "revival", hero, D20, ("Constitution", vigour), ("for damage past zero", -past_zero)) >= TARGET
