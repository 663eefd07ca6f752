"""An encounter in words, for the GM who plays it at the table, and what scouts have learnt."""

from battlebook.engine.log import counted, signed
from battlebook.systems.story.basics import TARGET
from battlebook.systems.story.combat import DANGER_SENSE, cued
from battlebook.systems.story.state import NOBODY, Check, Cue, Encounter, Foe, Level, Secret, Story

ATTACKS = {Cue.EXPOSED: "exposed attack", Cue.OPPORTUNITY: "opportunity attack", Cue.RETURN_FIRE: "ranged attack"}


def level_name(level: int) -> str:
    return Level(level).name.title()


def check_name(check: Check) -> str:
    return check.name.replace("_", " ").title()


def foe_attack(foe: Foe, edge: int = 0) -> str:
    bonus = signed(foe.attack + edge)
    return f"the character's attack {bonus}" if foe.outmatches else bonus


def foe_line(foe: Foe) -> str:
    return f"{foe.name}: {foe_attack(foe)} to hit, {foe.damage} damage, AC {foe.armor_class}, {foe.hit_points} hp"


def conditions(battle: Story, encounter: Encounter) -> list[str]:
    """What holds throughout."""
    foe = battle.foes[encounter.foe]
    lines = [foe_line(foe)]
    if encounter.replacement == encounter.foe:
        lines.append("Each foe that falls is replaced")
    elif encounter.replacement != NOBODY:
        lines.append(f"Replaced, on falling, by {foe_line(battle.foes[encounter.replacement])}")
    if encounter.exposed_edge:
        lines.append(f"Exposed attacks are at {foe_attack(foe, encounter.exposed_edge)}")
    if encounter.guarded:
        lines.append("Doubled defence: attacks are at disadvantage")
    if encounter.defend_only:
        lines.append("Defence only")
    if encounter.check:
        lines.append(f"Pays only on a {check_name(encounter.check)} check of {TARGET}")
    if encounter.booty_percent:
        lines.append(f"Booty: {encounter.booty_percent}% of the foe's goods")
    return lines


def round_cues(battle: Story) -> list[list[str]]:
    """For each round of the encounter under way, what the character faces if no foe falls."""
    encounter = battle.encounters[battle.fight.encounter]
    foes = battle.fight.first_foes
    rounds = []
    for number in range(1, encounter.rounds + 1):
        foes += cued(encounter, number, Cue.ARRIVAL)
        lines = [counted(foes, "foe")] if foes else []
        if encounter.ambush and number == 1:
            attacks = counted(encounter.ambush, "exposed attack")
            lines.append(f"Perception (+{DANGER_SENSE} with danger sense), or {attacks}")
        if encounter.press:
            if number == 1:
                lines.append("Conviction check")
            lines.append(f"{encounter.press} attacks, less its degree")
        lines += [counted(count, noun) for cue, noun in ATTACKS.items() if (count := cued(encounter, number, cue))]
        rounds.append(lines)
    return rounds


def secret(battle: Story, which: Secret) -> str:
    match which:
        case Secret.BATTLE_FACTOR:
            return f"The Battle Factor is {battle.factor}."
        case Secret.FOES:
            return f"The enemy fields: {', '.join(foe.name for foe in battle.foes)}."
        case Secret.PLAN:
            needs = [
                f"{outcome.name} needs {outcome.min_encounters}"
                for outcome in battle.outcomes
                if outcome.min_encounters
            ]
            needed = f"Encounters survived: {', '.join(needs)}." if needs else "No number of encounters is required."
            return f"The battle will last {counted(battle.phases, 'phase')}. {needed}"
        case Secret.OFFENSIVE if battle.min_offensive:
            return f"Everyone must take at least {counted(battle.min_offensive, 'offensive encounter')}."
        case Secret.OFFENSIVE:
            return "Nobody is bound to take an offensive encounter."
        case Secret.THRESHOLDS:
            thresholds = [f"{outcome.name} {outcome.at}" for outcome in battle.outcomes[1:]]
            return f"Points needed: {', '.join(thresholds) or 'none'}."
    return ""
