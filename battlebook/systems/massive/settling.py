"""After any edit, makes what depends on it follow, or refuses it with the reason."""

from battlebook.engine.errors import BattlebookError
from battlebook.systems.massive import combat, doctrine, muster, sight, turns, walls
from battlebook.systems.massive.movement import enemies, gap
from battlebook.systems.massive.state import NOBODY, Attacks, Massive, Order, Phase, Status, Unit


def settle(battle: Massive, was: Massive) -> None:
    battle.survey()
    earlier = {unit.key: unit for unit in was.units}
    for unit in battle.units:
        old = earlier.get(unit.key, unit)
        _check(battle, unit, old)
        _resize(battle, unit, old)
        _settle_ratings(battle, unit, old)
        _settle_status(battle, unit, old)
        _settle_order(battle, unit, old)
    _settle_turn(battle)
    _settle_sight(battle, earlier)
    for area in battle.terrain:
        if area.is_wall and (area.manned_by == NOBODY or sight.deploying(battle)):
            walls.man(area, [unit for unit in battle.units if sight.is_seen(unit)])


def take_the_field(battle: Massive, unit: Unit) -> None:
    """A unit that missed this round's orders gets the suggested one, if it is in time to roll initiative."""
    if unit.readied < battle.round:
        in_time = battle.phase in (Phase.COMMAND, Phase.INITIATIVE) and battle.turn > unit.side
        unit.order = doctrine.order(battle, unit) if in_time else Order.NONE


def _check(battle: Massive, unit: Unit, old: Unit) -> None:
    if unit.ranged and not unit.range:
        raise BattlebookError(f"{unit.name} cannot have a Ranged Rating with no range. Change the other one first.")
    if unit.melee and not unit.has_melee:
        raise BattlebookError(
            f"{unit.name} cannot have a Melee Rating with no melee attack. Change the other one first."
        )
    if unit.hidden and unit.side == 0:
        raise BattlebookError(f"{unit.name} is the players' own, and only an enemy unit can be hidden from them.")
    if (unit.counted or battle.over) and (unit.size != old.size or unit.status != old.status):
        raise BattlebookError(f"The dead of {unit.name} have been counted from its size and status. Undo that first.")


def _resize(battle: Massive, unit: Unit, old: Unit) -> None:
    """A new size comes out of the lowest CR, or is added to it. The ratings change by what those creatures add."""
    if unit.size == old.size:
        return
    unit.creatures = [kind._replace(number=kind.number - lost) for kind, lost in unit.fallen(old.size - unit.size)]
    for kind, armed in ((Attacks.MELEE, unit.has_melee), (Attacks.RANGED, unit.range > 0)):
        before, _ = muster.rating(old.creatures, kind, battle.rating_table)
        after, working = muster.rating(unit.creatures, kind, battle.rating_table)
        if armed and before is not None and after is not None:
            name = kind.name.lower()
            setattr(unit, name, max(0, getattr(unit, name) + after - before))
            unit.fresh[name] = after
            unit.fresh_rating = max(unit.fresh.values())
            unit.working = [working[0] if line.startswith(name.title()) else line for line in unit.working]


def _settle_ratings(battle: Massive, unit: Unit, old: Unit) -> None:
    """A unit routs on losing the last of its rating, and comes back if it is given some again."""
    if not battle.rout_at_zero or battle.phase == Phase.DEAD:
        return
    if unit.status == Status.ON_THE_FIELD and combat.strength(old) and not combat.strength(unit):
        unit.status = Status.ROUTED
    elif unit.status == Status.ROUTED and combat.strength(unit) and not combat.strength(old):
        unit.status = Status.ON_THE_FIELD


def _settle_status(battle: Massive, unit: Unit, old: Unit) -> None:
    unit.routed = unit.status == Status.ROUTED
    if unit.status != Status.ON_THE_FIELD or old.status == Status.ON_THE_FIELD:
        return
    if battle.phase == Phase.DEAD:
        raise BattlebookError("The fighting is over. Undo to go back to it.")
    if battle.rout_at_zero and old.routed and not combat.strength(unit):
        raise BattlebookError(f"{unit.name} has no rating left. Give it one, and it returns to the field.")
    take_the_field(battle, unit)


def _settle_order(battle: Massive, unit: Unit, old: Unit) -> None:
    if unit.order == old.order or unit.status != old.status:
        return
    unit.ordered = battle.round if unit.order else 0
    if battle.phase == Phase.ACTION and turns.acting(battle) is unit:
        if battle.begun:
            raise BattlebookError(f"{unit.name} has begun to carry out its order. Undo that first.")
        # A move made by hand was made under the old order.
        unit.x, unit.y = battle.from_x, battle.from_y
        battle.moved = False


def _settle_sight(battle: Massive, earlier: dict[str, Unit]) -> None:
    """Refuses to hide a unit that is in plain view, and shows any that the edit has exposed."""
    alone = sight.is_left_alone(battle)
    # A move made by hand can still be taken back, so it finds nobody until the unit acts.
    undecided = battle.phase == Phase.ACTION and battle.moved and not battle.begun
    for unit in battle.sides[1].units:
        found = sight.is_found(battle, unit, alone)
        if unit.hidden and not earlier.get(unit.key, unit).hidden:
            if _is_fighting(battle, unit):
                raise BattlebookError(f"{unit.name} cannot hide in the middle of an attack.")
            if found:
                why = "the rest of its side has gone" if alone else "one of the players' units is too near"
                raise BattlebookError(f"{unit.name} cannot hide: {why}.")
        elif found and not undecided:
            unit.hidden = False


def _is_fighting(battle: Massive, unit: Unit) -> bool:
    if battle.phase != Phase.ACTION or not battle.begun:
        return False
    acting = turns.acting(battle)
    return unit is acting or unit is enemies(battle, acting)[battle.target]


def _settle_turn(battle: Massive) -> None:
    if battle.phase != Phase.ROLL_OFF:
        battle.roller = 0
    if battle.phase in (Phase.DEAD, Phase.EVENTS):
        return
    if battle.phase == Phase.MORALE or not turns.contested(battle):
        turns.next_check(battle, 0)
    elif battle.phase == Phase.ACTION:
        _settle_action(battle, turns.acting(battle))


def _settle_action(battle: Massive, unit: Unit) -> None:
    if battle.begun:
        foe = enemies(battle, unit)[battle.target]
        rolled = combat.first_of(battle.attacks) if battle.struck else 0
        battle.attacks &= 0 if foe.status else combat.open_attacks(battle, unit, foe, gap(unit, foe)) | rolled
    elif not battle.moved:
        battle.from_x, battle.from_y = unit.x, unit.y
    if unit.status or (battle.begun and not battle.attacks):
        turns.next_action(battle, battle.turn + 1)
