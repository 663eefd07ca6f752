"""What the commander may try in a Cinematic battle, and what it values."""

from battlebook.engine.command import Choice, Command, Offers, offer, yes_or_no
from battlebook.engine.verbs import rule
from battlebook.systems.cinematic.doctrine import DOING
from battlebook.systems.cinematic.events import lost
from battlebook.systems.cinematic.state import (
    HALF_THE_LOSSES,
    NO_RECOVERY,
    Broken,
    Cinematic,
    Hero,
    Modifier,
    Phase,
    Side,
    Stance,
    Use,
)

AN_ARMY = 600  # What a side's troops are worth, all together.
A_HERO = 120


@rule
def stances(battle: Cinematic, hero: Hero, offers: Offers) -> None:
    for stance in (Stance.OUT, Stance.RANGED, Stance.MELEE):
        offer(offers, stance.value)


@rule
def timings(battle: Cinematic, modifier: Modifier, offers: Offers) -> None:
    offer(offers, Use.NOW.value)
    offer(offers, Use.NEXT_ROUND.value)


@rule
def recoveries(battle: Cinematic, side: Side, offers: Offers) -> None:
    offer(offers, NO_RECOVERY)
    offer(offers, HALF_THE_LOSSES)
    for index, troop in enumerate(side.troops):
        if troop.losses:
            offer(offers, index)


@rule
def last_stands(battle: Cinematic, side: Side, offers: Offers) -> None:
    offer(offers, Broken.RETREAT.value)
    offer(offers, Broken.FIGHT_ON.value)


@rule
def worth(battle: Cinematic, side: int) -> int:
    ours, our_number = lost(battle, side)
    theirs, their_number = lost(battle, 1 - side)
    total = AN_ARMY * theirs // max(1, their_number) - AN_ARMY * ours // max(1, our_number)
    for hero in battle.sides[side].heroes:
        if hero.down:
            total -= A_HERO
    return total


@rule
def still_open(battle: Cinematic) -> bool:
    return battle.phase <= Phase.BATTLE_TEST


def _stance(battle: Cinematic, hero: Hero, stance: int) -> str:
    return f"{hero.name} {DOING[Stance(stance)]}"


def _feat(battle: Cinematic, who: Hero | Side, spends: int) -> str:
    return f"{who.name}: {'spend a Drama Point on a Heroic Feat' if spends else 'keep a Drama Point'}"


def _timing(battle: Cinematic, modifier: Modifier, use: int) -> str:
    return f"{modifier.name}: {'use it' if use == Use.NOW else 'hold it back'}"


def _recovery(battle: Cinematic, side: Side, use: int) -> str:
    return f"{side.name}: {'keep a Drama Point' if use == NO_RECOVERY else 'spend a Drama Point to cancel losses'}"


def _last_stand(battle: Cinematic, side: Side, broken: int) -> str:
    return f"{side.name}: {'retreat' if broken == Broken.RETREAT else 'fight on'} when morale fails"


COMMAND = Command(
    choices={
        "stance": Choice(stances, _stance),
        "hero_feat": Choice(yes_or_no, _feat),
        "heroic_feat": Choice(yes_or_no, _feat),
        "one_use": Choice(timings, _timing),
        "recovery": Choice(recoveries, _recovery),
        "broken": Choice(last_stands, _last_stand),
    },
    worth=worth,
    still_open=still_open,
)
