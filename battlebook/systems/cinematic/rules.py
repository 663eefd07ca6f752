"""The Cinematic Battle System. This one source runs at the table and, compiled, for odds."""

from typing import NamedTuple

from battlebook.engine.events.rules import bring_arrivals
from battlebook.engine.scenario import DRAW
from battlebook.engine.verbs import D10, NO_DICE, check, choose, either, note, rule, ruled, watched
from battlebook.systems.cinematic import doctrine
from battlebook.systems.cinematic.events import play_event
from battlebook.systems.cinematic.state import (
    ANY_ROUND,
    HALF_THE_LOSSES,
    HELD_BACK,
    NO_RECOVERY,
    NOBODY,
    Broken,
    Cinematic,
    Drama,
    Hero,
    Modifier,
    Phase,
    Side,
    Stance,
    Troop,
    Use,
    Weapon,
    fielded,
)

TARGET = 9
HEROIC_FEAT = 10
LOSERS_PENALTY = -2
ROLL_IN_BRAINS = 6
# The bonus and the counterattacks for a failure, then for 1-2, 3-4 and 5 or more Success Levels.
THICK_OF_IT = ((0, 3), (2, 2), (3, 1), (4, 0))
SNIPER = ((0, 2), (1, 1), (2, 0), (3, 0))


class Losses(NamedTuple):
    """The case for a house rule on what a troop type loses when it fails its roll."""

    battle: Cinematic
    side: Side
    troop: Troop
    die: int


@rule
def step(battle: Cinematic) -> None:
    """Plays one part of a round or, if nobody is watching, all that are left."""
    first = battle.phase
    if due(battle, first, Phase.HEROES):
        next_hero(battle)
    while due(battle, first, Phase.BATTLE_TEST):
        battle_test(battle)
        if watched(battle):
            return
    if due(battle, first, Phase.CONSTITUTION):
        next_troop(battle)
    if due(battle, first, Phase.LOSSES):
        take_losses(battle)
    if due(battle, first, Phase.MORALE):
        check_morale(battle)
    if due(battle, first, Phase.BROKEN):
        retreat_or_fight_on(battle, battle.sides[battle.loser])
    if due(battle, first, Phase.EVENTS) and play_event(battle) and not wiped_out(battle):
        next_round(battle)


@rule
def due(battle: Cinematic, first: Phase, phase: Phase) -> bool:
    return phase == (first if watched(battle) else battle.phase)


# Heroes


@rule
def next_hero(battle: Cinematic) -> None:
    while battle.turn < 2:
        heroes = battle.sides[battle.turn].heroes
        if battle.hero == len(heroes):
            battle.turn, battle.hero = battle.turn + 1, 0
            continue
        hero = heroes[battle.hero]
        battle.hero += 1
        hero.bonus = 0
        if not hero.down and fielded(hero):
            hero.stance = choose(battle, "stance", hero, hero.stance)
            if hero.stance != Stance.OUT:
                fight(battle, hero, battle.sides[1 - hero.side])
                if watched(battle):
                    return
    battle.turn, battle.phase = 0, Phase.BATTLE_TEST


@rule
def fight(battle: Cinematic, hero: Hero, enemy: Side) -> None:
    feat = hero.drama_points > 0 and choose(battle, "hero_feat", hero, False)
    hero.drama_points -= feat
    in_melee = hero.stance == Stance.MELEE
    skill = hero.melee if in_melee else hero.ranged
    levels = success_levels(check(battle, "hero", hero, D10, ("skill", skill), ("Heroic Feat", HEROIC_FEAT * feat)))
    hero.bonus, hits = hero_table(hero.stance, levels)
    weapon = enemy.melee_weapon if in_melee else enemy.ranged_weapon
    hero.life_points -= hits * counterattack(weapon, hero.armor)
    hero.down = hero.life_points <= 0
    note(battle, "hero_fought", hero, levels, hits, weapon)


@rule
def success_levels(total: int) -> int:
    if total < 17:
        return max(0, (total - 7) // 2)
    return 5 + max(0, (total - 18) // 3)


@rule
def hero_table(stance: Stance, levels: int) -> tuple[int, int]:
    """The bonus to the Battle Test, and the number of counterattacks."""
    return (THICK_OF_IT if stance == Stance.MELEE else SNIPER)[min((levels + 1) // 2, 3)]


@rule
def counterattack(weapon: Weapon, armor: int) -> int:
    return max(0, weapon.damage - armor) * weapon.multiplier


# The Battle Test


@rule
def battle_test(battle: Cinematic) -> None:
    """One leader's roll. Both declare before the first."""
    if battle.turn == 0:
        for side in battle.sides:
            declare(battle, side)
    side = battle.sides[battle.turn]
    side.total = command(battle, side)
    note(battle, "commanded", side)
    battle.turn = 1 - battle.turn
    if battle.turn == 0:
        lead = battle.sides[0].total - battle.sides[1].total
        battle.loser = NOBODY if lead == 0 else int(lead > 0)
        note(battle, "round_decided", battle)
        battle.phase = Phase.CONSTITUTION


@rule
def declare(battle: Cinematic, side: Side) -> None:
    """Settles what is spent this round."""
    first_unplanned = True
    for modifier in side.modifiers:
        modifier.bonus = 0
        if modifier.once and not modifier.retired:
            planned = doctrine.use(battle, modifier, first_unplanned)
            # Putting one off must not spend the next in its place.
            first_unplanned = first_unplanned and modifier.round != ANY_ROUND
            spend(battle, modifier, planned)
    side.spent_drama = side.drama_points > 0 and choose(battle, "heroic_feat", side, side.drama == Drama.HEROIC_FEAT)
    if side.spent_drama:
        side.drama_points -= 1
        note(battle, "feat_declared", side)


@rule
def count_modifiers(battle: Cinematic, side: Side) -> None:
    """As they stand when the leader rolls, since the GM may have changed them after the other leader's roll."""
    for modifier in side.modifiers:
        if not modifier.once:
            modifier.bonus = modifier.value if not modifier.retired and modifier.round <= battle.round else 0
        elif not modifier.retired and ANY_ROUND < modifier.round <= battle.round:
            modifier.bonus = modifier.value
            modifier.retired = True
    if battle.best_hero_only:
        keep_best_hero(side)


@rule
def spend(battle: Cinematic, modifier: Modifier, planned: Use) -> None:
    use = choose(battle, "one_use", modifier, planned)
    if use == Use.NOW:
        modifier.bonus, modifier.retired = modifier.value, True
    elif use == Use.NEXT_ROUND:
        modifier.round = battle.round + 1
    elif planned == Use.NOW:
        modifier.round = HELD_BACK


@rule
def keep_best_hero(side: Side) -> None:
    best = 0
    for index, hero in enumerate(side.heroes):
        if hero.bonus > side.heroes[best].bonus:
            best = index
    for index, hero in enumerate(side.heroes):
        if index != best:
            hero.bonus = 0


@rule
def command(battle: Cinematic, side: Side) -> int:
    count_modifiers(battle, side)
    by_brains = side.has_brains
    return check(
        battle,
        "battle_test",
        side,
        NO_DICE if by_brains and not battle.roll_brains else D10,
        ("Brains", side.brains if by_brains else 0),
        ("for the roll in Brains", -ROLL_IN_BRAINS if by_brains and battle.roll_brains else 0),
        ("Intelligence", 0 if by_brains else side.intelligence),
        ("Influence", 0 if by_brains else side.influence),
        side.modifiers,
        side.heroes,
        ("Heroic Feat", HEROIC_FEAT * side.spent_drama),
    )


# Casualties


@rule
def next_troop(battle: Cinematic) -> None:
    for turn in range(battle.turn, 2):
        side = battle.sides[turn]
        for place, troop in enumerate(side.troops):
            if place >= battle.troop and troop.count > 0 and fielded(troop):
                endure(battle, side, troop)
                if watched(battle):
                    battle.turn, battle.troop = turn, place + 1
                    return
        battle.troop = 0
    battle.turn, battle.phase = 0, Phase.LOSSES


@rule
def endure(battle: Cinematic, side: Side, troop: Troop) -> None:
    own = ("Constitution", troop.constitution)
    penalty = ("for losing the round", LOSERS_PENALTY if side.side == battle.loser else 0)
    failed = check(battle, "constitution", troop, D10, own, penalty) < TARGET
    lost = loss(troop, side.fighting_on, battle.minimum_loss)
    if len(battle.own_rules) and failed:
        lost = max(0, ruled(battle, "losses", Losses(battle, side, troop, battle.natural), lost))
    troop.losses = either(failed, min(troop.count, lost), troop.losses)
    note(battle, "endured", troop, failed)


@rule
def loss(troop: Troop, fighting_on: bool, minimum_loss: bool) -> int:
    """A tenth of the starting number, or two tenths when fighting on, with halves rounded up."""
    tenths = 2 if fighting_on else 1
    return max(troop.starting * tenths + 5, 10 if minimum_loss else 0) // 10


@rule
def take_losses(battle: Cinematic) -> None:
    for side in battle.sides:
        if may_recover(side):
            recover(battle, side)
        note(battle, "losses_taken", side)
        for troop in side.troops:
            lose(troop)
    battle.phase = Phase.MORALE


@rule
def lose(troop: Troop) -> None:
    troop.count -= troop.losses
    troop.casualties += troop.losses
    troop.losses = 0


@rule
def may_recover(side: Side) -> bool:
    return side.drama_points > 0 and not side.spent_drama and round_losses(side) > 0


@rule
def recover(battle: Cinematic, side: Side) -> None:
    """The leader's I Think I'm Okay."""
    use = choose(battle, "recovery", side, doctrine.recovery(side, round_losses(side)))
    if use != NO_RECOVERY:
        side.drama_points -= 1
        note(battle, "recovered", side, use)
        save(side, use)


@rule
def save(side: Side, use: int) -> None:
    if use == HALF_THE_LOSSES:
        negate_half(side, round_losses(side))
    else:
        side.troops[use].losses = 0


@rule
def negate_half(side: Side, total: int) -> None:
    """Saves half the total, rounded down, in proportion, by largest remainder.

    That comes to half of each type's losses, rounded down, and the troops left over go to the odd counts:
    in listed order if the total is even, where their remainders tie, and otherwise smallest first.
    """
    left_over = total // 2
    for troop in side.troops:
        left_over -= troop.losses // 2
    for _ in range(left_over):
        best = NOBODY
        for index, troop in enumerate(side.troops):
            if troop.losses % 2 and (best == NOBODY or (total % 2 and troop.losses < side.troops[best].losses)):
                best = index
        side.troops[best].losses -= 1
    for troop in side.troops:
        troop.losses -= troop.losses // 2


@rule
def round_losses(side: Side) -> int:
    total = 0
    for troop in side.troops:
        total += troop.losses
    return total


@rule
def headcount(side: Side) -> tuple[int, int]:
    """How many are left, and how many there were."""
    left = starting = 0
    for troop in side.troops:
        if fielded(troop):
            left += troop.count
            starting += troop.starting
    return left, starting


@rule
def stands(side: Side) -> bool:
    for troop in side.troops:
        if troop.count > 0 and fielded(troop):
            return True
    return False


# Morale, and the end


@rule
def check_morale(battle: Cinematic) -> None:
    if wiped_out(battle):
        return
    if battle.loser != NOBODY and breaks(battle, battle.sides[battle.loser]):
        battle.phase = Phase.BROKEN
    else:
        end_round(battle)


@rule
def wiped_out(battle: Cinematic) -> bool:
    """Ends the battle if a side has no troops on the field."""
    first_stands = stands(battle.sides[0])
    second_stands = stands(battle.sides[1])
    if first_stands and second_stands:
        return False
    battle.outcome = 0 if first_stands else 1 if second_stands else DRAW
    note(battle, "wiped_out", battle)
    return True


@rule
def end_round(battle: Cinematic) -> None:
    if len(battle.events):
        battle.phase = Phase.EVENTS
    else:
        next_round(battle)


@rule
def next_round(battle: Cinematic) -> None:
    battle.round += 1
    battle.phase = Phase.HEROES
    bring_arrivals(battle)


@rule
def breaks(battle: Cinematic, side: Side) -> bool:
    if side.fearless or side.fighting_on:
        return False
    left, starting = headcount(side)
    doubling = side.willpower if 2 * left >= starting else 0
    if 1 + side.willpower + doubling >= TARGET:
        note(battle, "steady", side, doubling)
        return False
    held = check(battle, "morale", side, D10, ("Willpower", side.willpower), ("doubled", doubling)) >= TARGET
    note(battle, "morale_checked", side, held)
    return not held


@rule
def retreat_or_fight_on(battle: Cinematic, side: Side) -> None:
    side.fighting_on = choose(battle, "broken", side, side.when_broken) == Broken.FIGHT_ON
    note(battle, "broke", side)
    if side.fighting_on:
        end_round(battle)
    else:
        battle.outcome = 1 - side.side
