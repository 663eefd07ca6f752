"""Rewriting how an encounter or a fall ended, with everything that hangs on it."""

from battlebook.engine.house_rules import insist_on_rules
from battlebook.engine.interpreter import Interpreter
from battlebook.engine.verbs import ruled
from battlebook.systems.story.actions import NOTHING, is_encounter
from battlebook.systems.story.basics import DEATH, FAILURE, become
from battlebook.systems.story.rules import Survival
from battlebook.systems.story.state import UNKNOWN, Character, Deed, Result, Status, Story
from battlebook.systems.story.wording import wording

PENALTIES = {Result.FAILED: FAILURE, Result.DIED: DEATH}
# The result that each way of being down is scored as.
FATES = {Status.FALLEN: Result.FAILED, Status.DEAD: Result.DIED, Status.SAVED: Result.DIED, Status.WOUNDED: Result.DIED}


def latest_phase(battle: Story, hero: Character) -> int:
    """The last phase in which the character had a turn or, before their first, this one."""
    return max((at for at, deed in enumerate(hero.deeds) if deed.action != NOTHING), default=battle.round)


def worth(battle: Story, deed: Deed, result: Result) -> int:
    """What the encounter scores with that result, apart from the GM's adjustments."""
    if result != Result.SURVIVED:
        return PENALTIES.get(result, 0)
    if deed.action == NOTHING:  # Getting away from guards earns nothing.
        return 0
    if deed.award != UNKNOWN:
        return deed.award
    # An older save has no record of the award.
    if deed.result == Result.SURVIVED:
        return deed.points
    return battle.encounters[deed.action].points if is_encounter(deed.action) else 0


def change_result(battle: Story, hero: Character, phase: int, result: Result) -> list[str]:
    """Returns what the GM's own rules have done to the award."""
    deed = hero.deeds[phase]
    old = deed.result
    deed.award = worth(battle, deed, Result.SURVIVED)
    deed.ruled = deed.ruled or old == Result.SURVIVED
    remarks = _rule_on_award(battle, hero, deed) if result == Result.SURVIVED else []
    _rescore(hero, deed, worth(battle, deed, result) - worth(battle, deed, old))
    deed.result = result
    if is_encounter(deed.action) and Result.SURVIVED in (old, result):
        _recount(battle, deed, phase)
    if old in PENALTIES or result in PENALTIES:
        _follow_fate(battle, hero, phase, old)
    return remarks


def _rule_on_award(battle: Story, hero: Character, deed: Deed) -> list[str]:
    if deed.ruled or not is_encounter(deed.action):
        return []
    insist_on_rules(battle)
    table = battle.interpreter = Interpreter(wording, 0, lambda question: question.suggestion)
    deed.award = ruled(battle, "award", Survival(battle, hero, battle.encounters[deed.action]), deed.award)
    deed.ruled = True
    return table.remarks


def change_fall(hero: Character, fate: Result) -> None:
    """The latest fall was a death after all, or the other way round. The two never add up."""
    for deed in reversed(hero.deeds):
        if deed.mishap in PENALTIES:
            _rescore(hero, deed, PENALTIES[fate] - PENALTIES[deed.mishap])
            deed.mishap = fate
            return
        if deed.result in PENALTIES:
            _rescore(hero, deed, PENALTIES[fate] - PENALTIES[deed.result])
            deed.result = fate
            return


def take_back_fall(battle: Story, hero: Character) -> None:
    """A fall that the GM declared with no blow or encounter, and undoes in the same phase, was a slip."""
    deed = hero.deeds[battle.round]
    if deed.mishap and (deed.health > 0 or not hero.full_hit_points):
        _rescore(hero, deed, -PENALTIES[deed.mishap])
        deed.mishap = Result.OPEN
        hero.hit_points = hero.hit_points or deed.health
        hero.fell = _ever_fell(hero)


def _ever_fell(hero: Character) -> bool:
    return any(deed.result in PENALTIES or deed.mishap for deed in hero.deeds)


def _rescore(hero: Character, deed: Deed, points: int) -> None:
    hero.points += points
    deed.points += points


def _recount(battle: Story, deed: Deed, phase: int) -> None:
    """An encounter has been won after all, or is won no longer."""
    encounter = battle.encounters[deed.action]
    change = 1 if deed.result == Result.SURVIVED else -1
    battle.encounters_won = max(0, battle.encounters_won + change)
    if battle.spent_on_attempt:
        return
    if phase == battle.round and not battle.fighting_over:
        encounter.returning = max(0, encounter.returning - change)
        battle.owed = True
    else:
        encounter.used = max(0, encounter.used + change)


def _follow_fate(battle: Story, hero: Character, phase: int, old: Result) -> None:
    deed = hero.deeds[phase]
    later = [other for other in hero.deeds[phase + 1 :] if other.action != NOTHING or other.mishap]
    undying = old == Result.DIED and FATES.get(hero.status) == Result.DIED
    if old not in PENALTIES:
        deed.health = hero.hit_points
    if deed.result == Result.DIED:
        become(battle, hero, Status.DEAD)
        hero.died_in = phase
    # Someone who has fought since a mere fall must have got up again.
    elif undying or not (later or hero.status == Status.WITHDRAWN):
        if hero.status == Status.WOUNDED and hero.wounds:
            hero.wounds.pop()
        last = later[-1] if later else deed
        statuses = {Result.FAILED: Status.FALLEN, Result.DIED: Status.DEAD}
        status = statuses.get(last.mishap or last.result, Status.FIGHTING)
        if status == Status.FIGHTING and hero.down:
            hero.hit_points = min(hero.full_hit_points, max(hero.hit_points, deed.health))
        become(battle, hero, status)
    hero.fell = _ever_fell(hero)
    if undying and not any(other.status == Status.SAVED for other in battle.party):
        for healer in battle.party:
            healer.guarding = False
