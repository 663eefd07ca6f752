"""The two ways in which the kit settles an encounter: quick combat, and by chance."""

from battlebook.engine.verbs import D20, D100, DISADVANTAGE, Dice, check, note, rule
from battlebook.systems.story.basics import TARGET, fall, penalty, revives, throw
from battlebook.systems.story.state import NOBODY, Character, Cue, Encounter, Foe, Part, Story

DANGER_SENSE = 4
NIMBLE_FOOTWORK = 2
CERTAIN = 10**12  # Chances are whole numbers out of this, so that 0.07 is exactly 7 faces of a d100.
FATIGUE_RISK = CERTAIN // 20


@rule
def bands(battle: Story, level: int, stamina: int) -> tuple[int, int]:
    """A draw below the first is death, and otherwise below the second, failure."""
    risk = battle.risks[level]
    death = int(risk.die * CERTAIN + 0.5)
    return death, min(CERTAIN, death + int(risk.fail * CERTAIN + 0.5) + FATIGUE_RISK * min(20, penalty(stamina)))


@rule
def by_chance(battle: Story, hero: Character) -> None:
    death, failure = bands(battle, battle.fight.level, hero.stamina)
    width = CERTAIN // 100
    draw = (check(battle, "risk", hero, D100) - 1) * width
    # Where a risk ends part of the way through a face, another d100 divides that face.
    while draw < death < draw + width or draw < failure < draw + width:
        width //= 100
        draw += (check(battle, "finer_risk", hero, D100) - 1) * width
    note(battle, "chanced", hero)
    if draw < failure:
        fall(battle, hero, draw < death)


@rule
def combat_round(battle: Story, hero: Character) -> None:
    fight = battle.fight
    encounter = battle.encounters[fight.encounter]
    fight.round += 1
    if fight.round == 1:
        opening_checks(battle, hero, encounter)
    fight.foes += cued(encounter, fight.round, Cue.ARRIVAL)
    fight.replaced = fight.kills > 0 and encounter.replacement != NOBODY
    if hero.hit_points > 0 and not encounter.defend_only and (fight.foes > 0 or fight.replaced):
        strike(battle, hero, encounter)
    for cue in (Cue.MELEE, Cue.REPLACEMENT, Cue.PRESS, Cue.EXPOSED, Cue.OPPORTUNITY, Cue.RETURN_FIRE):
        for _ in range(attacks(battle, encounter, cue)):
            if hero.hit_points > 0:
                foe_attacks(battle, hero, encounter, cue)
    if hero.hit_points <= 0:
        fall(battle, hero, not revives(battle, hero))
    if hero.down or fight.round >= encounter.rounds:
        battle.part = Part.CONCLUDE


@rule
def opening_checks(battle: Story, hero: Character, encounter: Encounter) -> None:
    fatigue = -penalty(hero.stamina)
    if encounter.ambush:
        sense = ("danger sense", DANGER_SENSE * hero.danger_sense)
        seen = check(battle, "perception", hero, D20, ("Perception", hero.perception), sense, ("fatigue", fatigue))
        battle.fight.ambush = 0 if seen >= TARGET else encounter.ambush
        note(battle, "looked_out", hero)
    if encounter.press:
        total = check(battle, "conviction", hero, D20, ("Conviction", hero.conviction), ("fatigue", fatigue))
        degree = 3 if total - hero.conviction - fatigue == 20 else 2 if total >= TARGET + 5 else int(total >= TARGET)
        battle.fight.press = max(0, encounter.press - degree)
        note(battle, "invoked", hero, degree)


@rule
def cued(encounter: Encounter, round_: int, cue: Cue) -> int:
    count = 0
    for event in encounter.events:
        count += event.round == round_ and event.cue == cue
    return count


@rule
def attacks(battle: Story, encounter: Encounter, cue: Cue) -> int:
    """How many of one kind come this round."""
    fight = battle.fight
    if cue == Cue.MELEE:
        return fight.foes
    if cue == Cue.REPLACEMENT:
        return int(fight.replaced)
    if cue == Cue.PRESS:
        return fight.press
    return cued(encounter, fight.round, cue) + (fight.ambush if cue == Cue.EXPOSED and fight.round == 1 else 0)


@rule
def strike(battle: Story, hero: Character, encounter: Encounter) -> None:
    """At the newest foe, until it falls. Its replacement steps in next round."""
    fight = battle.fight
    foe = battle.foes[encounter.replacement if fight.replaced else encounter.foe]
    fight.needed = foe.armor_class
    total = check(battle, "attack", hero, D20, ("attack", hero.attack), ("fatigue", -penalty(hero.stamina)))
    hit = total >= fight.needed
    damage = max(0, throw(battle, "damage", hero, hero.damage_dice)) if hit else 0
    fight.wounds += damage
    note(battle, "struck", hero, foe, hit, damage)
    if fight.wounds >= foe.hit_points:
        fight.foes -= not fight.replaced
        fight.kills, fight.wounds, fight.replaced = fight.kills + 1, 0, False


@rule
def attack_bonus(foe: Foe, hero: Character) -> int:
    return foe.attack + (hero.attack if foe.outmatches else 0)


@rule
def foe_attacks(battle: Story, hero: Character, encounter: Encounter, cue: Cue) -> None:
    fight, exposed = battle.fight, cue == Cue.EXPOSED
    foe = battle.foes[encounter.replacement if cue == Cue.REPLACEMENT else encounter.foe]
    target = stand_in(battle, hero) if fight.covered else hero
    if target is not hero and not target.quick:
        note(battle, "turned_aside", target)
        return
    fight.needed = target.armor_class - penalty(target.stamina) - target.exposure * exposed
    dice = Dice(2, 20, DISADVANTAGE) if encounter.guarded and not exposed else D20
    bonus = attack_bonus(foe, hero) + encounter.exposed_edge * exposed
    margin = check(battle, "foe_attack", target, dice, ("attack", bonus)) - fight.needed
    dodged = target.nimble and not exposed and 0 <= margin < NIMBLE_FOOTWORK
    target.nimble = target.nimble and not dodged
    hit = margin >= 0 and not dodged
    damage = max(0, throw(battle, "foe_damage", target, foe.damage_dice)) if hit else 0
    absorbed = min(damage, target.temporary)
    target.temporary -= absorbed
    target.hit_points -= damage - absorbed
    note(battle, "attacked", target, foe, cue, hit, damage, dodged)
    if target is not hero and target.hit_points <= 0:
        fall(battle, target, not revives(battle, target))


@rule
def stand_in(battle: Story, hero: Character) -> Character:
    for helper in battle.party:
        if helper.standing_in and not helper.down:
            helper.standing_in -= 1
            battle.fight.covered -= 1
            return helper
    return hero
