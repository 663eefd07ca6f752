"""What a side does when nobody says otherwise: the suggestion at the table, and the tactics of the odds."""

from battlebook.engine.system import Chosen
from battlebook.engine.verbs import rule
from battlebook.systems.cinematic.state import (
    ANY_ROUND,
    HALF_THE_LOSSES,
    HELD_BACK,
    NO_RECOVERY,
    Broken,
    Cinematic,
    Drama,
    Modifier,
    Side,
    Stance,
    Use,
)

DOING = {Stance.OUT: "stays out", Stance.MELEE: "fights in melee", Stance.RANGED: "shoots"}


@rule
def use(battle: Cinematic, modifier: Modifier, first_unplanned: bool) -> Use:
    if modifier.round == ANY_ROUND:
        return Use.NOW if first_unplanned else Use.WAIT
    return Use.NOW if HELD_BACK < modifier.round <= battle.round else Use.WAIT


@rule
def recovery(side: Side, losses: int) -> int:
    """Whichever use of I Think I'm Okay saves more troops."""
    if side.drama != Drama.RECOVER:
        return NO_RECOVERY
    best, saved = HALF_THE_LOSSES, losses // 2
    for index, troop in enumerate(side.troops):
        if troop.losses > saved:
            best, saved = index, troop.losses
    return best


def tactics(battle: Cinematic, chosen: Chosen) -> list[str]:
    return [line for side in battle.sides for line in _tactics(side, chosen)] + ["Heroes keep their own Drama Points."]


def _tactics(side: Side, chosen: Chosen) -> list[str]:
    if side.fearless or side.fighting_on:
        lines = [f"{side.name}: makes no morale checks."]
    else:
        lines = [f"{side.name}: {'retreats' if side.when_broken == Broken.RETREAT else 'fights on'} if morale fails."]
    if side.drama_points:
        plan = ("are kept", "go on Heroic Feats, one a round", "go on cancelling losses")[side.drama]
        lines.append(f"{side.name}: the leader's Drama Points {plan}.")
        if (feat := chosen.get((side.key, "heroic_feat"))) is not None:
            lines[-1] += f" This round, {'a' if feat else 'no'} Heroic Feat is declared."
    waiting = [modifier for modifier in side.modifiers if modifier.once and not modifier.retired]
    if uses := [f"{modifier.name} {_timing(modifier, chosen)}" for modifier in waiting]:
        lines.append(f"{side.name}: {'; '.join(uses)}.")
    if heroes := [
        f"{hero.name} {DOING[Stance(chosen.get((hero.key, 'stance'), hero.stance))]}"
        for hero in side.heroes
        if not hero.down and not hero.withdrawn
    ]:
        lines.append(f"{side.name}: {', '.join(heroes)}, until down.")
    return lines


def _timing(modifier: Modifier, chosen: Chosen) -> str:
    picked: dict[int | None, str] = {Use.NOW: "this round", Use.NEXT_ROUND: "next round", Use.WAIT: "not this round"}
    planned = {ANY_ROUND: "in its turn, one a round", HELD_BACK: "is held back"}
    usual = planned.get(modifier.round, f"in round {modifier.round}")
    return picked.get(chosen.get((modifier.key, "one_use")), usual)
