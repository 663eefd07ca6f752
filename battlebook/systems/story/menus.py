"""The options of each choice, with what they cost and why any is locked."""

from typing import NamedTuple

from battlebook.engine.log import counted, minus, signed
from battlebook.engine.wording import Option
from battlebook.systems.story import scouting
from battlebook.systems.story.actions import REST, healing, naming_level
from battlebook.systems.story.basics import (
    DEATH,
    FAILURE,
    beaten,
    can_be_saved,
    fatigue_bonus,
    hurt,
    level_of,
    on_offer,
    pay,
    penalty,
    skill,
)
from battlebook.systems.story.cues import check_name, level_name
from battlebook.systems.story.entries import MAX_SCOUTS
from battlebook.systems.story.state import NOBODY, NPC, VIGIL, Character, Encounter, Mission, Result, Status, Story
from battlebook.systems.story.wording import action_name, faces_of, wording


class Cost(NamedTuple):
    """What an encounter of so many points would mean for one character."""

    points: int
    stamina: int  # Afterwards.
    penalty: int
    bonus: int

    def __str__(self) -> str:
        fatigue = f"penalty {signed(-self.penalty)}" if self.penalty else "no penalty"
        pays = f"pays {self.points} + {self.bonus}" if self.bonus else f"pays {self.points}"
        return f"Costs {self.points} stamina, leaving {minus(self.stamina)}; {fatigue}; {pays}"


def cost(battle: Story, hero: Character, points: int) -> Cost:
    left = hero.stamina - points
    return Cost(points, left, penalty(left), fatigue_bonus(battle, hero.stamina, points))


def menu(battle: Story) -> dict[int, Encounter]:
    """The scenario's own encounters, by index."""
    return dict(list(enumerate(battle.encounters))[VIGIL + 1 :])


def offered_at(battle: Story, level: int) -> list[Encounter]:
    return [offer for offer in menu(battle).values() if level_of(offer.points) == level and on_offer(battle, offer)]


def uses_left(encounter: Encounter) -> str:
    return f"{max(0, encounter.limit - encounter.used)} of {encounter.limit} left" if encounter.limit else ""


def why_locked(battle: Story, encounter: Encounter) -> str:
    if on_offer(battle, encounter):
        return ""
    if encounter.closed:
        return "The GM has taken it off the menu"
    if encounter.first and battle.round > 1:
        return "First phase only"
    if 0 < encounter.limit <= encounter.used:
        return "No uses left; one comes back next phase" if encounter.returning else "No uses left"
    return "Only First encounters in phase 1"


def _encounter(battle: Story, hero: Character, index: int) -> Option:
    encounter = battle.encounters[index]
    detail = "; ".join(filter(None, [str(cost(battle, hero, encounter.points)), uses_left(encounter)]))
    return Option(index, encounter.name, detail, why_locked(battle, encounter))


def _patient(battle: Story, index: int) -> Option:
    patient = battle.party[index]
    name = action_name(battle, healing(index))
    if not patient.dead:
        return Option(healing(index), name, "Back on their feet next phase" if patient.down else "Restores hit points")
    early = "" if can_be_saved(battle, patient) else "The dead can be saved only in the next phase"
    return Option(healing(index), name, "The only chance: a revival check, then stand guard to the end", early)


@wording.choice("choose what to do", "menu")
def action(battle: Story, hero: Character) -> list[Option]:
    if hero.guarding:
        return [_encounter(battle, hero, battle.vigil)._replace(locked="")]
    shown = [
        _encounter(battle, hero, index)
        for index, offer in menu(battle).items()
        if battle.open_menu or (offer.first and battle.round == 1)
    ]
    for level in range(0 if battle.open_menu else len(battle.risks)):
        if offered := offered_at(battle, level):
            costs = sorted({offer.points for offer in offered})
            detail = " or: ".join(dict.fromkeys(str(cost(battle, hero, points)) for points in (costs[0], costs[-1])))
            shown.append(Option(naming_level(level), level_name(level), detail))
    shown.append(Option(REST, "Rest", f"No points; stamina returns to {hero.constitution}"))
    return shown + [
        _patient(battle, index)
        for index, other in enumerate(battle.party)
        if other is not hero
        and (other.status == Status.FALLEN or (hurt(other) and not other.down) or savable(battle, other))
    ]


def savable(battle: Story, hero: Character) -> bool:
    """Dead, and the phase for saving them is this one or the next."""
    return hero.dead and battle.round <= hero.died_in + 1 <= battle.phases


@wording.choice("choose an encounter", "menu")
def title(battle: Story, hero: Character) -> list[Option]:
    at_level = [index for index, offer in menu(battle).items() if level_of(offer.points) == battle.fight.level]
    return [_encounter(battle, hero, index) for index in at_level]


@wording.choice("enter the result, or let the kit roll", "settling")
def result(battle: Story, hero: Character) -> list[Option]:
    check = battle.encounters[battle.fight.encounter].check
    unarmed = "" if hero.quick else "It needs hit points, armour class, attack and damage"
    out = f"{hero.name} has no hit points left" if beaten(hero) else ""
    return [
        Option(Result.SURVIVED, "Survived", signed(pay(battle)), out),
        *([Option(Result.UNREWARDED, f"Survived, failed {check_name(check)}", "0", out)] if check else []),
        Option(Result.FAILED, "Failed", signed(FAILURE)),
        Option(Result.DIED, "Died", signed(DEATH)),
        Option(Result.QUICK_COMBAT, "Quick combat", "The kit plays each round", unarmed),
        Option(Result.BY_CHANCE, "By chance", f"d100: {faces_of(battle, hero)}", out),
    ]


@wording.choice("send a scout, or begin", "scouting")
def mission(battle: Story, _: Story) -> list[Option]:
    scouts = any(scouting.may_scout(battle, hero) for hero in battle.party)

    def option(index: int, task: Mission) -> Option:
        strong = f"Strong, danger {task.danger}: {scouting.STRONG * task.danger} points on success"
        detail = f"{strong if task.danger else f'Weak: {scouting.WEAK} points'}; {check_name(task.check)}"
        locks = {"Already tried": task.tried, "No scout is left": not scouts}
        locks["It needs a runner"] = not scouting.manned(battle, task)
        return Option(index, task.name, detail, next((why for why, locked in locks.items() if locked), ""))

    return [*(option(index, task) for index, task in enumerate(battle.missions)), Option(NOBODY, "Begin the battle")]


@wording.choice("scout", "scouting", quiet=True)
def scout(battle: Story, mission: Mission) -> list[Option]:
    def option(index: int, hero: Character) -> Option:
        detail = f"{check_name(mission.check)} {signed(skill(hero, mission.check))}"
        if mission.danger:
            detail += f", Stealth {signed(hero.stealth)}"
        why = "Out of the battle" if hero.down else f"At most {counted(MAX_SCOUTS, 'character')} may scout"
        return Option(index, hero.name, detail, "" if scouting.may_scout(battle, hero) else why)

    return [option(index, hero) for index, hero in enumerate(battle.party)]


@wording.choice("runner", "scouting", quiet=True)
def runner(battle: Story, mission: Mission) -> list[Option]:
    options = [
        Option(NPC, "An NPC", "Nobody misses a phase", "No NPC can be spared"),
        Option(NOBODY, "No runner", "The scout misses a phase", "Strong scouting needs a runner"),
        *(
            Option(index, hero.name, "Misses a phase", "Out of the battle" if hero.down else "They are the scout")
            for index, hero in enumerate(battle.party)
        ),
    ]
    return [
        option._replace(locked="") if scouting.may_run(battle, mission, option.value) else option for option in options
    ]


@wording.choice("enter the result, or let the kit roll", "scouting")
def report(battle: Story, mission: Mission) -> list[Option]:
    return [
        Option(Result.SURVIVED, "Succeeded", "The scout comes back with the secret"),
        Option(Result.UNREWARDED, "Learnt nothing", "The scout comes back without it"),
        Option(Result.BY_CHANCE, "Roll it", "Stealth, then the check" if mission.danger else "One check"),
    ]
