"""Cinematic's stages, prompts, options and log lines."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from battlebook.engine.chances import beats, needs
from battlebook.engine.events.wording import stage as events_stage
from battlebook.engine.interpreter import foreseen
from battlebook.engine.log import FALL, Moment, Roll, Said, counted, minus, openly, percent, signed
from battlebook.engine.scenario import DRAW
from battlebook.engine.system import Stage
from battlebook.engine.wording import Option, Wording
from battlebook.systems.cinematic import rules
from battlebook.systems.cinematic.state import (
    HALF_THE_LOSSES,
    NO_RECOVERY,
    NOBODY,
    Broken,
    Cinematic,
    Hero,
    Modifier,
    Phase,
    Side,
    Stance,
    Troop,
    Use,
    Weapon,
)

wording = Wording()
GREAT_DEED = 3  # A hero's bonus to the Battle Test, from which the recap makes much of it.


def stage(battle: Cinematic) -> Stage:
    if battle.over:
        return Stage("The end", "Battle over", "end", verdict(battle))
    if battle.phase == Phase.EVENTS:
        return events_stage(battle)
    if battle.phase <= Phase.BATTLE_TEST:
        return Stage("Battle Test", "Roll the Battle Test", "battle_test", "The leaders compare their totals.")
    if battle.phase == Phase.CONSTITUTION:
        return Stage("Casualties", "Roll Constitution", "casualties", takes_spare_dice=True)
    losses = " and ".join(f"{side.name} {rules.round_losses(side):,}" for side in battle.sides)
    saving = " A leader's Drama Point can save some." * any(map(rules.may_recover, battle.sides))
    return Stage("Morale", "Take losses, check morale", "morale", f"Losses this round: {losses}.{saving}")


def verdict(battle: Cinematic) -> str:
    return "The battle is a draw." if battle.outcome == DRAW else f"Victory for {battle.sides[battle.outcome].name}."


# What each roll needs


@wording.roll("hero's roll", "heroes")
def hero(battle: Cinematic, hero: Hero, roll: Roll) -> str:
    """The table, face by face: even a hero who cannot fail may be struck."""
    enemy = battle.sides[1 - hero.side]
    armed = bool((enemy.melee_weapon if hero.stance == Stance.MELEE else enemy.ranged_weapon).damage)

    def result(face: int) -> str:
        bonus, hits = rules.hero_table(hero.stance, rules.success_levels(face + roll.bonus))
        return signed(bonus) + f" ({counted(hits, 'hit')})" * bool(armed and hits)

    def span(faces: list[int]) -> str:
        if len(faces) == 1:
            return str(faces[0])
        return f"{faces[0]}+" if faces[-1] == roll.dice.sides else f"{faces[0]}–{faces[-1]}"

    bands = groupby(range(1, roll.dice.sides + 1), result)
    return ", ".join(f"{text} on {span(list(faces))}" for text, faces in bands)


@wording.roll("Battle Test", "battle_test")
def battle_test(battle: Cinematic, side: Side, roll: Roll) -> str:
    if side.side == 1:
        return f"to beat {battle.sides[0].total}, {needs(roll, battle.sides[0].total + 1)}"
    enemy = foreseen(battle, wording, lambda: rules.command(battle, battle.sides[1]))
    if not enemy.dice.number:
        return f"to beat {enemy.total}, {needs(roll, enemy.total + 1)}"
    chance = percent(beats(roll.dice, enemy.dice, enemy.bonus - roll.bonus + 1))
    return f"d10 {signed(roll.bonus)} against d10 {signed(enemy.bonus)}, to win the round: {chance}"


@wording.roll("Constitution", "casualties")
def constitution(battle: Cinematic, troop: Troop, roll: Roll) -> str:
    return needs(roll, rules.TARGET)


@wording.roll("morale", "morale")
def morale(battle: Cinematic, side: Side, roll: Roll) -> str:
    return needs(roll, rules.TARGET)


# The options


@wording.choice("where to fight", "heroes", quiet=True)
def stance(battle: Cinematic, hero: Hero) -> list[Option]:
    return [
        Option(Stance.MELEE, "Melee", f"In the Thick of It, at {signed(hero.melee)}"),
        Option(Stance.RANGED, "Shoot", f"Sniper, at {signed(hero.ranged)}"),
        Option(Stance.OUT, "Out", "Stay out of the fighting"),
    ]


@wording.choice("Heroic Feat", "hero_drama", quiet=True)
def hero_feat(battle: Cinematic, hero: Hero) -> list[Option]:
    return [Option(False, "No feat"), Option(True, "Heroic Feat", "A Drama Point for +10 on this round's roll")]


@wording.choice("Heroic Feat", "heroic_feat", quiet=True)
def heroic_feat(battle: Cinematic, side: Side) -> list[Option]:
    return [Option(False, "No feat"), Option(True, "Heroic Feat", "A Drama Point for +10. The player tells how")]


@wording.choice("when to use it", "modifiers", quiet=True)
def one_use(battle: Cinematic, modifier: Modifier) -> list[Option]:
    return [
        Option(Use.NOW, "Now", "Spend it on this Battle Test"),
        Option(Use.NEXT_ROUND, "Next", "Plan it for the next round"),
        Option(Use.WAIT, "Wait", "Leave it for its planned round, or hold it back if that is now"),
    ]


@wording.choice("I Think I'm Okay", "recovery", quiet=True)
def recovery(battle: Cinematic, side: Side) -> list[Option]:
    return [
        Option(NO_RECOVERY, "Keep the point"),
        Option(HALF_THE_LOSSES, "Half the losses", f"saves {rules.round_losses(side) // 2:,}"),
        *(Option(at, troop.name, f"saves {troop.losses:,}") for at, troop in enumerate(side.troops) if troop.losses),
    ]


@wording.choice("morale has failed. Retreat, or fight on?", "fighting_on")
def broken(battle: Cinematic, side: Side) -> list[Option]:
    return [
        Option(Broken.RETREAT, "Retreat", "The other side wins"),
        Option(Broken.FIGHT_ON, "Fight on", "Each failed roll costs 20% from now on"),
    ]


# The log. The players hear all of their own side, and of the enemy only what they would see.


def told(side: int, text: str, of_the_enemy: str = "") -> Said:
    return Said(text, of_the_enemy if side else text)


@wording.note("heroes")
def hero_fought(battle: Cinematic, hero: Hero, levels: int, hits: int, weapon: Weapon) -> Said:
    deed = f"{hero.name} {'fights in melee' if hero.stance == Stance.MELEE else 'shoots'}"
    text = f"{deed}: {counted(levels, 'Success Level') if levels else 'a failure'}, {signed(hero.bonus)}."
    seen, each = text, rules.counterattack(weapon, hero.armor)
    if hits and weapon.damage:
        struck, left = f" Takes {counted(hits, 'counterattack')}", f", leaving {minus(hero.life_points)} Life Points."
        working = f"({weapon.damage} − {hero.armor} armour) × {weapon.multiplier}"
        text += f"{struck} of {each} damage ({weapon.name}: {working}){left}"
        seen += f"{struck} of {each} damage{left}"
    down = f" {hero.name} is down." if hero.down else ""
    said = Said(text + down, (f"{deed}." if hero.side else seen) + down)
    return said.marking(*_exploits(hero, each * hits if weapon.damage else 0))


def _exploits(hero: Hero, damage: int) -> Iterator[Moment]:
    """How well an enemy hero rolled, and how badly they are hurt, are secrets."""
    in_melee = hero.stance == Stance.MELEE
    if hero.side:
        yield Moment(
            "{who} led the enemy's attack" if in_melee else "{who} shot from the enemy's ranks", hero.name, weight=2
        )
    elif hero.bonus >= GREAT_DEED:
        yield Moment(
            "{who} cut a path through the enemy" if in_melee else "{who} picked off foe after foe", hero.name, weight=6
        )
    elif hero.bonus > 0:
        yield Moment("{who} held the line" if in_melee else "{who} shot true", hero.name, weight=3)
    if hero.down:
        yield Moment("{who} went down", hero.name, weight=11)
    elif not hero.side and hero.life_points <= hero.full_life / 2 < hero.life_points + damage:
        yield Moment("{who} took a grave wound", hero.name, weight=5)


@wording.note("heroic_feat")
def feat_declared(battle: Cinematic, side: Side) -> Said:
    said = told(side.side, f"{side.leader} spends a Drama Point on a Heroic Feat. What turns the tide?")
    return said.marking(Moment("{who} staked all on a heroic feat", side.leader, weight=6))


@wording.note("battle_test")
def commanded(battle: Cinematic, side: Side) -> Said:
    spent = [modifier.name for modifier in side.modifiers if modifier.once and modifier.bonus > 0]
    moments = (Moment("{who} brought {whom} into play", side.leader, name, weight=6) for name in spent)
    return told(side.side, f"{side.name}: Battle Test {side.total}.").marking(*moments)


@wording.note("battle_test")
def round_decided(battle: Cinematic, _: Cinematic) -> Said:
    if battle.loser == NOBODY:
        return Said(f"The round is tied at {battle.sides[0].total}.", "The round is tied.")
    winner, loser = battle.sides[1 - battle.loser], battle.sides[battle.loser]
    won = f"The round goes to {winner.name}"
    said = Said(f"{won}, {winner.total} to {loser.total}.", f"{won}.")
    return said.marking(Moment("{who} had the upper hand", winner.name, weight=5))


@wording.note("casualties")
def endured(battle: Cinematic, troop: Troop, failed: bool) -> Said:
    if not failed:
        return openly(f"{troop.name}: no losses.").in_passing()
    fighting_on = battle.sides[troop.side].fighting_on
    why, share = f"{20 if fighting_on else 10}% of {troop.starting:,}", rules.loss(troop, fighting_on, False)
    if not share and battle.minimum_loss:
        why += ", but at least 1"
    elif troop.losses == troop.count < share:
        why += ", but no more are left"
    return told(troop.side, f"{troop.name}: {troop.losses:,} lost ({why}).", f"{troop.name}: losses.")


@wording.note("recovery")
def recovered(battle: Cinematic, side: Side, use: int) -> Said:
    after = deepcopy(side)
    rules.save(after, use)
    saved = {troop.name: troop.losses - left.losses for troop, left in zip(side.troops, after.troops, strict=True)}
    named = ", ".join(f"{number:,} {name}" for name, number in saved.items() if number) or "nobody"
    how = " (half the losses)" if use == HALF_THE_LOSSES else ""
    said = told(side.side, f"{side.leader} spends a Drama Point on I Think I'm Okay{how}, which saves {named}.")
    return said.marking(
        Moment("{who} got the wounded back into the line", side.leader, weight=5 if any(saved.values()) else 0)
    )


@wording.note("casualties")
def losses_taken(battle: Cinematic, side: Side) -> Said:
    (left, starting), lost = rules.headcount(side), rules.round_losses(side)
    moments = [
        Moment("the last of {who} fell", troop.name, weight=FALL)
        for troop in side.troops
        if 0 < troop.count == troop.losses
    ]
    if 0 < left - lost <= starting / 2 < left:
        moments.append(Moment("your losses reached half of your troops", weight=6))
    return told(side.side, f"{side.name}: {lost:,} lost, {left - lost:,} of {starting:,} left.").marking(*moments)


@wording.note("morale")
def steady(battle: Cinematic, side: Side, doubling: int) -> Said:
    willpower = f"Willpower {side.willpower}" + (f", doubled to {2 * side.willpower}," if doubling else "")
    said = told(side.side, f"{side.name}: morale holds; {willpower} cannot fail.", f"{side.name}: morale holds.")
    return said.in_passing()


@wording.note("morale")
def morale_checked(battle: Cinematic, side: Side, held: bool) -> Said:
    said = openly(f"{side.name}: morale {'holds' if held else 'fails'}.")
    if held and not side.side:
        return said.marking(Moment("{who} wavered, but held", side.name, weight=4))
    # Whether the enemy had to roll is a secret, so it is routine either way.
    return said.in_passing(held)


@wording.note("fighting_on")
def broke(battle: Cinematic, side: Side) -> Said:
    if side.fighting_on:
        said = openly(f"{side.name}: fighting on. From now on a failed roll costs 20%.")
        return said.marking(Moment("{who} lost heart but fought on", side.name, weight=10))
    said = openly(f"{side.name}: in retreat. Victory for {battle.sides[1 - side.side].name}.")
    return said.marking(Moment("{who} broke and retreated", side.name, weight=12))


@wording.note("end")
def wiped_out(battle: Cinematic, _: Cinematic) -> Said:
    fallen = "Neither side has" if battle.outcome == DRAW else f"{battle.sides[1 - battle.outcome].name} has no"
    # The players' own troops have each been told of as they fell.
    moments = [] if battle.outcome == 1 else [Moment("{who} fell to the last", battle.sides[1].name, weight=12)]
    return openly(f"{fallen} troops left. {verdict(battle)}").marking(*moments)
