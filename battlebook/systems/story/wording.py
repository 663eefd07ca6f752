"""Story's stages, and what each roll needs."""

from battlebook.engine.chances import needs
from battlebook.engine.events.wording import stage as events_stage
from battlebook.engine.log import Roll
from battlebook.engine.system import Stage
from battlebook.engine.wording import RollWording, Wording
from battlebook.systems.story.actions import REST, is_encounter, is_healing, is_level, level_named, patient_of
from battlebook.systems.story.basics import TARGET
from battlebook.systems.story.combat import CERTAIN, bands
from battlebook.systems.story.cues import check_name, level_name
from battlebook.systems.story.rewards import spoils
from battlebook.systems.story.state import IN_A_FIGHT, RESTING, Character, Part, Story

wording = Wording()


def stage(battle: Story) -> Stage:
    if battle.over:
        return Stage("The end", "Battle over", "outcome", f"The outcome is {battle.outcomes[battle.outcome].name}.")
    errand = f"Scouting, mission {battle.errands + 1}"
    match battle.part:
        case Part.OPENING:
            return Stage("Battle Factor", "Roll the Battle Factor", "battle_factor", "Keep it from the players.")
        case Part.MISSION | Part.SEND | Part.SPY:
            return Stage(errand, "Roll the mission", "scouting", "The scout reports.")
        case part if part in (Part.ACTION, Part.TITLE, *IN_A_FIGHT, *RESTING):
            name = f"{battle.party[battle.turn].name}'s turn" if battle.round else errand
            exchange = battle.fight.round if part in IN_A_FIGHT else 0
            return Stage(name, "Roll the dice", "settling", "No more dice are due.", exchange)
        case Part.EVENTS:
            return events_stage(battle)
        case Part.VERDICT:
            hints = [f"Enter the value of the goods from {won.name}" for won in spoils(battle) if not won.booty_value]
            hint = hints[0] if hints else "Last call to adjust an award or take a wound."
            return Stage("Outcome", "Announce the outcome", "outcome", hint)
        case Part.REWARDS | Part.BOOTY:
            return Stage("Rewards", "Roll the rewards", "rewards", "Each survivor gets a reward slip.")
    if not battle.round:
        return Stage("Lull", "Begin the battle", "phases", "There is nothing more to scout.")
    return Stage("Lull", "End the phase", "phases", "Nobody is left to act in this phase.")


def action_name(battle: Story, action: int) -> str:
    if is_encounter(action):
        return battle.encounters[action].name
    if is_healing(action):
        return f"Heal {battle.party[patient_of(action)].name}"
    if is_level(action):
        return level_name(level_named(action))
    return "Rest" if action == REST else ""


def faces_of(battle: Story, hero: Character) -> str:
    """Such as `dies on 1–5, fails on 6–20, survives on 21–100`."""
    death, failure = (100 * edge / CERTAIN for edge in bands(battle, battle.fight.level, hero.stamina))
    if death % 1 or failure % 1:
        return f"the lowest {death:g}% is death, the next {failure - death:g}% failure"
    spans = {"dies": (1, death), "fails": (death + 1, failure), "survives": (failure + 1, 100)}
    return ", ".join(f"{fate} on {_span(low, high)}" for fate, (low, high) in spans.items() if low <= high)


def _span(low: float, high: float) -> str:
    return f"{low:g}–{high:g}" if high > low else f"{low:g}"


@wording.roll("by chance", "by_chance")
def risk(battle: Story, hero: Character, roll: Roll) -> str:
    return f"d100, {faces_of(battle, hero)}"


@wording.roll("by chance", "by_chance")
def finer_risk(battle: Story, hero: Character, roll: Roll) -> str:
    return "that face is on the line, so another d100 divides it; high is safer"


@wording.roll("check for the points", "encounters")
def deed(battle: Story, hero: Character, roll: Roll) -> str:
    return f"{check_name(battle.encounters[battle.fight.encounter].check)}, {needs(roll, TARGET)}"


@wording.roll("scouting", "scouting")
def scouting(battle: Story, hero: Character, roll: Roll) -> str:
    return f"{check_name(battle.missions[battle.mission].check)}, {needs(roll, TARGET)}"


def _to_hit(battle: Story, hero: Character, roll: Roll) -> str:
    worse = " (the worse of two)" if roll.dice.keep else ""
    return f"round {battle.fight.round}, to hit AC {battle.fight.needed}{worse}, {needs(roll, battle.fight.needed)}"


def _to_pass(battle: Story, hero: Character, roll: Roll) -> str:
    return needs(roll, TARGET)


@wording.roll("Battle Factor, in secret", "battle_factor")
def battle_factor(battle: Story, _: Story, roll: Roll) -> str:
    return f"roll {roll.dice.number}d{roll.dice.sides}"


def _amount(battle: Story, hero: Character, roll: Roll) -> str:
    return f"roll {roll.dice.number}d{roll.dice.sides}"


wording.rolls |= {
    what: RollWording(label, rule, need)
    for what, label, rule, need in [
        ("stealth", "Stealth", "guards", _to_pass),
        ("perception", "Perception", "quick_combat", _to_pass),
        ("conviction", "Conviction", "quick_combat", _to_pass),
        ("attack", "attack", "quick_combat", _to_hit),
        ("damage", "damage dealt", "quick_combat", _amount),
        ("foe_attack", "the foe's attack", "quick_combat", _to_hit),
        ("foe_damage", "the foe's damage", "quick_combat", _amount),
        ("revival", "revival check", "revival", _to_pass),
        ("medical_aid", "Medical Aid", "rest", _to_pass),
        ("healing", "hit points healed", "healing", _amount),
        ("loot", "loot", "rewards", _amount),
        ("berserk", "Charisma, for a berserker's booty", "personal_rewards", _to_pass),
    ]
}
