"""A Cinematic battle between two steps, and how one starts."""

from dataclasses import dataclass
from enum import IntEnum

from battlebook.engine.events.state import Eventful
from battlebook.engine.state import MAX_COUNT, Actor, Playable, editable, key_of
from battlebook.engine.verbs import rule
from battlebook.systems.cinematic import scenario as spec
from battlebook.systems.cinematic.switches import Switches

# What `Modifier.round` holds in place of a round.
ANY_ROUND, HELD_BACK = 0, -1
NOBODY = -1
# A leader's I Think I'm Okay is one of these, or the index of the troop type to save.
NO_RECOVERY, HALF_THE_LOSSES = -2, -1


class Phase(IntEnum):
    HEROES = 0
    BATTLE_TEST = 1
    CONSTITUTION = 2
    LOSSES = 3
    MORALE = 4
    BROKEN = 5  # Morale has failed, and the side has yet to retreat or fight on.
    EVENTS = 6


class Stance(IntEnum):
    OUT = 0
    MELEE = 1
    RANGED = 2


class Drama(IntEnum):
    SAVE = 0
    HEROIC_FEAT = 1
    RECOVER = 2


class Broken(IntEnum):
    RETREAT = 0
    FIGHT_ON = 1


class Use(IntEnum):
    WAIT = 0
    NOW = 1
    NEXT_ROUND = 2


@dataclass(kw_only=True, eq=False)
class Troop(Actor):
    count: int = editable("count", 0, MAX_COUNT, result=True)
    starting: int = editable("starting number", 1, MAX_COUNT)
    constitution: int = editable("Constitution")
    losses: int = editable("losses this round", 0, MAX_COUNT, default=0, result=True)
    withdrawn: bool = editable("withdrawn", default=False)
    awaited: bool = False
    casualties: int = 0


@dataclass(kw_only=True, eq=False)
class Modifier(Actor):
    value: int = editable("value")
    once: bool = editable("one use", default=False)
    round: int = editable("round", HELD_BACK, default=ANY_ROUND, overrules="one_use")
    retired: bool = editable("retired", default=False)
    bonus: int = 0  # What it added to the latest Battle Test.


@dataclass(kw_only=True, eq=False)
class Hero(Playable):
    melee: int = editable("melee")
    ranged: int = editable("ranged")
    life_points: int = editable("Life Points", result=True)
    full_life: int = editable("full Life Points", 1)
    armor: int = editable("armour", 0)
    drama_points: int = editable("Drama Points", 0)
    stance: Stance = editable("stance", overrules="stance")
    withdrawn: bool = editable("withdrawn", default=False)
    awaited: bool = False
    down: bool = False
    bonus: int = 0  # For this round's Battle Test.


@dataclass(kw_only=True, eq=False)
class Weapon(Actor):
    damage: int = editable("damage", 0)  # 0 if the side has no such weapon.
    multiplier: int = editable("multiplier", 1, 100)


@dataclass(kw_only=True, eq=False)
class Side(Actor):
    leader: str = editable("leader")
    has_brains: bool = editable("uses a Brains Score")
    intelligence: int = editable("Intelligence")
    influence: int = editable("Influence")
    brains: int = editable("Brains")
    willpower: int = editable("Willpower")
    drama_points: int = editable("Drama Points", 0)
    fearless: bool = editable("fearless")
    when_broken: Broken = editable("when broken")
    drama: Drama = editable("Drama Point plan", overrules="heroic_feat")
    fighting_on: bool = editable("fighting on", default=False, result=True)
    troops: list[Troop]
    modifiers: list[Modifier]
    heroes: list[Hero]
    melee_weapon: Weapon
    ranged_weapon: Weapon
    total: int = 0  # Of the latest Battle Test.
    spent_drama: bool = False  # This round.


@dataclass(kw_only=True, eq=False)
class Cinematic(Eventful, Switches):
    sides: list[Side]
    phase: Phase = Phase.HEROES
    turn: int = 0  # Which side rolls next, and which of its heroes or troop types.
    hero: int = 0
    troop: int = 0
    loser: int = NOBODY  # Of the latest Battle Test.


@rule
def fielded(who: Troop | Hero) -> bool:
    return not (who.withdrawn | who.awaited)


def start(scenario: spec.CinematicScenario) -> Cinematic:
    return Cinematic(name=scenario.title, sides=[_side(side, index) for index, side in enumerate(scenario.sides)])


def new_troop(side: Side, troop: spec.Recruits) -> Troop:
    key = f"{side.key}/{key_of('troops', troop.name)}"
    return Troop(
        key=key,
        name=troop.name,
        side=side.side,
        count=troop.count,
        starting=troop.count,
        constitution=troop.constitution,
        told={"Number": troop.reported} if troop.reported else {},
    )


def new_modifier(side: Side, modifier: spec.Modifier) -> Modifier:
    key, round_ = f"{side.key}/{key_of('modifiers', modifier.name)}", modifier.round or ANY_ROUND
    return Modifier(key=key, name=modifier.name, side=side.side, value=modifier.value, once=modifier.once, round=round_)


def new_hero(side: Side, hero: spec.Champion) -> Hero:
    return Hero(
        key=f"{side.key}/{key_of('heroes', hero.name)}",
        side=side.side,
        full_life=hero.life_points,
        life_points=hero.life_points - hero.wounds,
        down=hero.wounds >= hero.life_points,
        stance=Stance[hero.stance.upper()],
        player=hero.player or "",
        **hero.model_dump(include=set(spec.Champion.model_fields) - {"player", "stance", "life_points", "wounds"}),
    )


def _side(given: spec.Side, index: int) -> Side:
    def weapon(kind: str, weapon: spec.Weapon | None) -> Weapon:
        weapon = weapon or spec.Weapon(name=f"{kind.title()} weapon", damage=0)
        return Weapon(key=key_of(given.name, "weapons", kind), side=index, **weapon.model_dump())

    leader = given.leader
    side = Side(
        key=key_of(given.name),
        name=given.name,
        side=index,
        leader=leader.name,
        has_brains=leader.brains is not None,
        intelligence=leader.intelligence or 0,
        influence=leader.influence or 0,
        brains=leader.brains or 0,
        willpower=leader.willpower,
        drama_points=leader.drama_points,
        fearless=given.fearless,
        when_broken=Broken[given.when_broken.upper()],
        drama=Drama[given.drama.upper()],
        troops=[],
        modifiers=[],
        heroes=[],
        melee_weapon=weapon("melee", given.weapons.melee),
        ranged_weapon=weapon("ranged", given.weapons.ranged),
    )
    side.troops = [new_troop(side, troop) for troop in given.troops]
    side.modifiers = [new_modifier(side, modifier) for modifier in given.modifiers]
    side.heroes = [new_hero(side, hero) for hero in given.heroes]
    return side
