"""What a character does when nobody says otherwise: the suggestion at the table, and the tactics of the odds."""

from battlebook.engine.system import Chosen
from battlebook.engine.verbs import rule
from battlebook.systems.story import aim
from battlebook.systems.story.actions import HEAL_ANYONE, REST, healing, is_encounter, naming_level
from battlebook.systems.story.basics import can_be_saved, fatigue_bonus, hurt, level_of, on_offer
from battlebook.systems.story.state import NOBODY, Character, Check, Encounter, Status, Story

EASY = 5
NO_PENALTY = 4  # How far stamina can be overdrawn for free.
A_CHECK = 2  # The danger of having to pass a check for the points, in levels.
BY_THE_SCORE = (
    "Where there is no plan, taking the safest encounter that pays a share of the points still needed, tired or not, "
    "and resting once the outcome is safe"
)
AT_EASE = (
    "Taking the best-paid encounter that brings no fatigue penalty (Easy at most on half hit points, none on a "
    "quarter), or else resting"
)


@rule
def wish(battle: Story, hero: Character) -> int:
    """An encounter that is on offer, someone to heal, or Rest."""
    planned = battle.round <= len(hero.plan)
    entry = hero.plan[battle.round - 1] if planned else REST
    if entry == HEAL_ANYONE or (hero.healer and not planned):
        patient = neediest(battle, hero, planned)
        if patient != NOBODY:
            return healing(patient)
    if not planned:
        return by_the_score(battle, hero)
    return entry if is_encounter(entry) and on_offer(battle, battle.encounters[entry]) else REST


@rule
def action(battle: Story, hero: Character, wanted: int) -> int:
    """The first thing to say: on a blind menu, only the level of the wish."""
    if hero.guarding:
        return battle.vigil
    if not is_encounter(wanted) or battle.open_menu or battle.encounters[wanted].first:
        return wanted
    return naming_level(level_of(battle.encounters[wanted].points))


@rule
def title(battle: Story, hero: Character, wanted: int) -> int:
    """The wish or, if another level was named, the safest there."""
    if is_encounter(wanted) and level_of(battle.encounters[wanted].points) == battle.fight.level:
        return wanted
    best = NOBODY
    best_rank = (0, 0)
    for index, encounter in enumerate(battle.encounters):
        if level_of(encounter.points) == battle.fight.level and on_offer(battle, encounter):
            rank = (-danger(hero, encounter), encounter.points)
            if best == NOBODY or rank > best_rank:
                best = index
                best_rank = rank
    return best


@rule
def by_the_score(battle: Story, hero: Character) -> int:
    share = aim.share(battle, hero)
    if share == aim.NO_AIM:
        return best_within_reach(battle, hero)
    if hero.offensives < battle.min_offensive and not hero.fell:
        offensive = safest_that_pays(battle, hero, share, True)
        if offensive != REST:
            return offensive
    if share == aim.SAFE or (badly_hurt(hero) and battle.round < battle.phases):
        return REST
    return safest_that_pays(battle, hero, share, False)


@rule
def safest_that_pays(battle: Story, hero: Character, share: int, offensive: bool) -> int:
    """Or else the one that comes nearest to the share. Between equals, the better paid."""
    best = REST
    best_rank = (0, 0, 0)
    for index, encounter in enumerate(battle.encounters):
        if encounter.points and on_offer(battle, encounter) and (encounter.offensive or not offensive):
            pay = encounter.points + fatigue_bonus(battle, hero.stamina, encounter.points)
            rank = (min(pay, share), -danger(hero, encounter), pay)
            if best == REST or rank > best_rank:
                best = index
                best_rank = rank
    return best


@rule
def danger(hero: Character, encounter: Encounter) -> int:
    """A rough measure: its level and, in quick combat, the attacks that it may bring."""
    total = level_of(encounter.points)
    if hero.quick:
        total += encounter.rounds * (encounter.foes + encounter.press) + len(encounter.events)
    return total if encounter.check == Check.NONE else total + A_CHECK


@rule
def badly_hurt(hero: Character) -> bool:
    return hurt(hero) and 4 * hero.hit_points <= hero.full_hit_points


@rule
def best_within_reach(battle: Story, hero: Character) -> int:
    reach = hero.stamina + NO_PENALTY
    if 2 * hero.hit_points <= hero.full_hit_points and hurt(hero):
        reach = min(reach, 0 if badly_hurt(hero) else EASY)
    best = REST
    points = 0
    for index, encounter in enumerate(battle.encounters):
        if points < encounter.points <= reach and on_offer(battle, encounter):
            best = index
            points = encounter.points
    worth_resting = points < EASY and hero.stamina < hero.constitution and battle.round < battle.phases
    return REST if worth_resting else best


@rule
def neediest(battle: Story, healer: Character, even_the_hurt: bool) -> int:
    """The dead who can still be saved, then the fallen, then whoever has lost most hit points."""
    fallen = worst = NOBODY
    most = 0
    for index, other in enumerate(battle.party):
        if can_be_saved(battle, other):
            return index
        lost = other.full_hit_points - other.hit_points
        if other.status == Status.FALLEN and fallen == NOBODY:
            fallen = index
        elif lost > most and not other.down and other is not healer:
            worst = index
            most = lost
    if even_the_hurt:
        return worst if fallen == NOBODY else fallen
    return fallen if battle.round < battle.phases else NOBODY


def tactics(battle: Story, chosen: Chosen) -> list[str]:
    def named(names: list[str]) -> str:
        return ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")

    party = [hero for hero in battle.party if hero.status in (Status.FIGHTING, Status.FALLEN, Status.TO_COME)]
    unplanned = [hero for hero in party if len(hero.plan) < battle.phases]
    groups = {
        "Following a plan, and resting when its entry is not on offer": [hero for hero in party if hero.plan],
        BY_THE_SCORE if battle.foregone == NOBODY and len(battle.outcomes) > 1 else AT_EASE: unplanned,
        "Healing the dead and the fallen first": [hero for hero in unplanned if hero.healer],
        "Settled by quick combat": [hero for hero in party if hero.quick],
        "Settled by chance, at the assumed risks": [hero for hero in party if not hero.quick],
    }
    lines = [f"{what}: {named([hero.name for hero in who])}." for what, who in groups.items() if who]
    if battle.round == 0 and battle.missions:
        planned = [mission.name for mission in battle.missions if mission.scout != NOBODY and not mission.tried]
        lines.append(f"Scouting still to come: {named(planned) or 'none'}.")
    return [*lines, "Nobody helps another, spends Superiority Points or takes a battle wound."]
