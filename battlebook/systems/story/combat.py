"""The two ways in which the kit settles an encounter: quick combat, and by chance."""

from battlebook.engine.verbs import D20, D100, DISADVANTAGE, Dice, check, either, note, rule, watched
from battlebook.systems.story.basics import TARGET, fall, penalty, revives, throw
from battlebook.systems.story.entries import MAX_COMBAT_ROUNDS
from battlebook.systems.story.state import NOBODY, Beat, Character, Cue, Encounter, Fight, Foe, Part, Story

DANGER_SENSE = 4
EDGE = 2  # What Nimble Footwork adds to an armour class, and Sure Strike to an attack.
NIMBLE_PRICE = 1
SURE_PRICE = 2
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
    battle.part = Part.CONCLUDE


@rule
def quick_combat(battle: Story, hero: Character) -> None:
    """Plays one beat or, if nobody is watching, all that are left."""
    fight = battle.fight
    encounter = battle.encounters[fight.encounter]
    first = fight.beat
    while battle.part == Part.COMBAT:
        if due(battle, first, Beat.NEW_ROUND):
            next_round(battle, hero, encounter)
        if due(battle, first, Beat.PERCEPTION):
            look_out(battle, hero, encounter)
        if due(battle, first, Beat.CONVICTION):
            invoke(battle, hero, encounter)
        if due(battle, first, Beat.STRIKE):
            strike(battle, hero, encounter)
        if due(battle, first, Beat.DAMAGE):
            deal_damage(battle, hero, encounter)
        if due(battle, first, Beat.FOE_ATTACK):
            if find_attack(battle, encounter):
                foe_attacks(battle, hero, encounter)
            else:
                next_round(battle, hero, encounter)
        if due(battle, first, Beat.FOE_DAMAGE):
            take_damage(battle, battle.party[fight.target], encounter)
        if due(battle, first, Beat.REVIVAL):
            cling_to_life(battle, hero, battle.party[fight.target])
        if watched(battle):
            return


@rule
def due(battle: Story, first: Beat, beat: Beat) -> bool:
    return beat == (first if watched(battle) else battle.fight.beat)


@rule
def next_round(battle: Story, hero: Character, encounter: Encounter) -> None:
    fight = battle.fight
    if fight.round >= encounter.rounds:
        battle.part = Part.CONCLUDE
        return
    fight.round += 1
    fight.cued = False
    if fight.round >= fight.next_cued:
        read_cues(fight, encounter)
    fight.replaced = fight.kills > 0 and encounter.replacement != NOBODY
    fight.cue = Cue.MELEE
    fight.made = fight.missed_by = 0
    if hero.hit_points <= 0:
        drop(battle, battle.turn)
    elif (encounter.ambush or encounter.press) and fight.round == 1:
        fight.beat = Beat.PERCEPTION if encounter.ambush else Beat.CONVICTION
    else:
        fight.beat = Beat.STRIKE


@rule
def read_cues(fight: Fight, encounter: Encounter) -> None:
    """Brings on this round's foes, and notes when to look again."""
    fight.next_cued = MAX_COMBAT_ROUNDS
    for listed in encounter.events:
        now = listed.round == fight.round
        fight.cued |= now
        fight.foes += either(now and listed.cue == Cue.ARRIVAL, 1, 0)
        fight.next_cued = either(listed.round > fight.round, min(fight.next_cued, listed.round), fight.next_cued)


@rule
def look_out(battle: Story, hero: Character, encounter: Encounter) -> None:
    sense = ("danger sense", DANGER_SENSE if hero.danger_sense else 0)
    fatigue = ("fatigue", -penalty(hero.stamina))
    seen = check(battle, "perception", hero, D20, ("Perception", hero.perception), sense, fatigue)
    battle.fight.ambush = 0 if seen >= TARGET else encounter.ambush
    note(battle, "looked_out", hero)
    battle.fight.beat = Beat.CONVICTION if encounter.press else Beat.STRIKE


@rule
def invoke(battle: Story, hero: Character, encounter: Encounter) -> None:
    fatigue = -penalty(hero.stamina)
    total = check(battle, "conviction", hero, D20, ("Conviction", hero.conviction), ("fatigue", fatigue))
    degree = 0
    if battle.natural == D20.sides:
        degree = 3
    elif total >= TARGET:
        degree = 2 if total >= TARGET + 5 else 1
    battle.fight.press = max(0, encounter.press - degree)
    note(battle, "invoked", hero, degree)
    battle.fight.beat = Beat.STRIKE


@rule
def cued(encounter: Encounter, round_: int, cue: Cue) -> int:
    count = 0
    for listed in encounter.events:
        if listed.round == round_ and listed.cue == cue:
            count += 1
    return count


@rule
def attacks(battle: Story, encounter: Encounter, cue: Cue) -> int:
    """How many of one kind come this round."""
    fight = battle.fight
    if cue == Cue.MELEE:
        return fight.foes
    if cue == Cue.REPLACEMENT:
        return 1 if fight.replaced else 0
    if cue == Cue.PRESS:
        return fight.press
    ambush = fight.ambush if cue == Cue.EXPOSED and fight.round == 1 else 0
    return ambush + cued(encounter, fight.round, cue) if fight.cued else ambush


@rule
def find_attack(battle: Story, encounter: Encounter) -> bool:
    """Moves on to the kind of the next attack, if this round has one left."""
    fight = battle.fight
    if fight.made < attacks(battle, encounter, fight.cue):
        return True
    # Most rounds hold nothing else, and odds spend much of their time here.
    if not (fight.replaced or fight.press or fight.ambush or fight.cued):
        return False
    return (
        turn_to(battle, encounter, Cue.REPLACEMENT)
        or turn_to(battle, encounter, Cue.PRESS)
        or turn_to(battle, encounter, Cue.EXPOSED)
        or turn_to(battle, encounter, Cue.OPPORTUNITY)
        or turn_to(battle, encounter, Cue.RETURN_FIRE)
    )


@rule
def turn_to(battle: Story, encounter: Encounter, cue: Cue) -> bool:
    """Moves on to that kind of attack, if any of them is still to come."""
    fight = battle.fight
    if cue.value <= fight.cue.value or not attacks(battle, encounter, cue):
        return False
    fight.cue = cue
    fight.made = 0
    return True


@rule
def nearest_foe(battle: Story, encounter: Encounter) -> Foe:
    """The newest, until it falls. Its replacement steps in next round."""
    return battle.foes[either(battle.fight.replaced, encounter.replacement, encounter.foe)]


@rule
def attacker(battle: Story, encounter: Encounter) -> Foe:
    return battle.foes[either(battle.fight.cue == Cue.REPLACEMENT, encounter.replacement, encounter.foe)]


@rule
def strike(battle: Story, hero: Character, encounter: Encounter) -> None:
    fight = battle.fight
    fight.beat = Beat.FOE_ATTACK
    if encounter.defend_only or not (fight.foes > 0 or fight.replaced):
        return
    foe = nearest_foe(battle, encounter)
    fight.needed = foe.armor_class
    total = check(battle, "attack", hero, D20, ("attack", hero.attack), ("fatigue", -penalty(hero.stamina)))
    fight.missed_by = max(0, fight.needed - total)
    helped = hero.keen and near_miss(battle)
    if helped:
        strike_surely(battle, hero)
    elif not fight.missed_by:
        fight.beat = Beat.DAMAGE
    note(battle, "swung", hero, foe, helped)


@rule
def near_miss(battle: Story) -> bool:
    """Whether Sure Strike would turn the attack that the character has just made."""
    return battle.fight.beat == Beat.FOE_ATTACK and 0 < battle.fight.missed_by <= EDGE


@rule
def strike_surely(battle: Story, hero: Character) -> None:
    hero.keen = False
    hero.staked = max(0, hero.staked - SURE_PRICE)
    battle.fight.missed_by = 0
    battle.fight.beat = Beat.DAMAGE


@rule
def deal_damage(battle: Story, hero: Character, encounter: Encounter) -> None:
    fight = battle.fight
    foe = nearest_foe(battle, encounter)
    damage = max(0, throw(battle, "damage", hero, hero.damage_dice))
    fight.wounds += damage
    note(battle, "struck", hero, foe, damage)
    if fight.wounds >= foe.hit_points:
        fight.foes = either(fight.replaced, fight.foes, max(0, fight.foes - 1))
        fight.kills += 1
        fight.wounds = 0
        fight.replaced = False
    fight.beat = Beat.FOE_ATTACK


@rule
def attack_bonus(foe: Foe, hero: Character) -> int:
    return foe.attack + (hero.attack if foe.outmatches else 0)


@rule
def foe_attacks(battle: Story, hero: Character, encounter: Encounter) -> None:
    fight = battle.fight
    fight.made += 1
    fight.missed_by = 0
    fight.target = stand_in(battle) if fight.covered else battle.turn
    target = battle.party[fight.target]
    if not target.quick and target is not hero:
        note(battle, "turned_aside", target)
        return
    foe = attacker(battle, encounter)
    exposed = fight.cue == Cue.EXPOSED
    fight.needed = target.armor_class - penalty(target.stamina) - (target.exposure if exposed else 0)
    dice = Dice(2, 20, DISADVANTAGE) if encounter.guarded and not exposed else D20
    bonus = attack_bonus(foe, hero) + (encounter.exposed_edge if exposed else 0)
    fight.margin = check(battle, "foe_attack", target, dice, ("attack", bonus)) - fight.needed
    if fight.margin >= 0:
        fight.beat = Beat.FOE_DAMAGE
    dodged = target.nimble and narrow_hit(battle)
    if dodged:
        dodge(battle, target)
    note(battle, "assailed", target, foe, dodged)


@rule
def narrow_hit(battle: Story) -> bool:
    """Whether Nimble Footwork would turn the attack that has just hit."""
    fight = battle.fight
    return fight.beat == Beat.FOE_DAMAGE and fight.cue != Cue.EXPOSED and fight.margin < EDGE


@rule
def dodge(battle: Story, target: Character) -> None:
    target.nimble = False
    target.staked = max(0, target.staked - NIMBLE_PRICE)
    battle.fight.beat = Beat.FOE_ATTACK


@rule
def take_damage(battle: Story, target: Character, encounter: Encounter) -> None:
    foe = attacker(battle, encounter)
    damage = max(0, throw(battle, "foe_damage", target, foe.damage_dice))
    absorbed = min(damage, target.temporary)
    target.temporary -= absorbed
    target.hit_points -= damage - absorbed
    battle.fight.beat = Beat.FOE_ATTACK
    if target.hit_points <= 0:
        drop(battle, battle.fight.target)
    note(battle, "attacked", target, foe, damage)


@rule
def drop(battle: Story, who: int) -> None:
    battle.party[who].dying = True
    battle.fight.target = who
    battle.fight.beat = Beat.REVIVAL


@rule
def cling_to_life(battle: Story, hero: Character, target: Character) -> None:
    fall(battle, target, not revives(battle, target))
    battle.fight.beat = Beat.FOE_ATTACK
    if hero.down:
        battle.part = Part.CONCLUDE


@rule
def stand_in(battle: Story) -> int:
    for index, helper in enumerate(battle.party):
        if helper.standing_in and not helper.down:
            helper.standing_in -= 1
            battle.fight.covered -= 1
            return index
    return battle.turn
