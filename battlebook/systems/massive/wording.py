"""Massive Battle's stages, prompts, options and log lines."""

from dataclasses import replace

from battlebook.engine.chances import beats, needs
from battlebook.engine.events.wording import stage as events_stage
from battlebook.engine.log import ARRIVAL, FALL, ROUT, Moment, Roll, Said, counted, minus, openly, percent, signed
from battlebook.engine.scenario import DRAW
from battlebook.engine.state import words
from battlebook.engine.system import Stage
from battlebook.engine.verbs import D20
from battlebook.engine.wording import Option, Wording
from battlebook.systems.massive import combat, moves, objectives, powers, rules, turns
from battlebook.systems.massive.bestiary import plural
from battlebook.systems.massive.combat import HIT, MELEE, RANGED, TELLING
from battlebook.systems.massive.movement import CLEAR, allowance, enemies, gap
from battlebook.systems.massive.moves import Way
from battlebook.systems.massive.rows import ratings
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import NOBODY, Circumstance, Massive, Order, Phase, Power, Side, Status, Unit
from battlebook.systems.massive.terrain import distance

wording = Wording()

ORDERS = {
    Order.CHARGE: "Move, then make one attack. Melee has advantage",
    Order.ATTACK: "No move. Make a ranged attack and a melee attack on one enemy",
    Order.HOLD: "No move. Make one attack. Shooting has advantage",
    Order.MARCH: "Move at twice the speed. No attack",
    Order.RALLY: "No move or attack. Roll to raise Morale",
    Order.RETREAT: f"Move away, and leave if over {CLEAR} ft from every enemy. Attacks on it have disadvantage",
}
WAYS = {
    Way.USUAL: ("Advance", "as usual"),
    Way.CLOSE: ("Close in", "all the way"),
    Way.WARY: ("Stop short", "outside its charge"),
    Way.BACK: ("Fall back", "from the nearest enemy"),
    Way.LEFT: ("Go left", "facing the target"),
    Way.RIGHT: ("Go right", "facing the target"),
}


def stage(battle: Massive) -> Stage:
    if battle.over:
        return Stage("The end", "Battle over", "end", verdict(battle))
    match battle.phase:
        case Phase.COMMAND:
            name = battle.sides[battle.turn].name
            deploy = " Drag units to deploy them." if battle.round == 1 else ""
            return Stage(f"Orders: {name}", "Seal the orders", "orders", f"{name}: give each unit an order.{deploy}")
        case Phase.INITIATIVE | Phase.ROLL_OFF:
            return Stage("Initiative", "Roll initiative", "initiative", "Every unit has its initiative die.")
        case Phase.ACTION:
            unit = turns.acting(battle)
            name = turn_name(battle, unit)
            if not unit.order:
                return Stage(name, "Pass", "actions", f"{unit.name}: no order this round.", automatic=True)
            order = words(unit.order)
            action = f"{unit.name}: {order.title()}"
            power = " It also has a power to use or keep." if powers.any_usable(battle, unit) else ""
            return Stage(name, action, order, f"{action}. {_plan(unit)}{power}", automatic=is_idle(battle, unit))
        case Phase.EVENTS:
            return events_stage(battle)
        case Phase.MORALE:
            return Stage("Morale", "Roll all morale checks", "morale", "Every check has its die.")
    return Stage("The dead", "Count the dead", "deaths", f"{verdict(battle)} No unit has to roll.")


def turn_name(battle: Massive, unit: Unit) -> str:
    return f"{unit.name} ({battle.sides[unit.side].name})"


def is_idle(battle: Massive, unit: Unit) -> bool:
    """Whether its turn leaves nothing to decide or roll."""
    if battle.begun or unit.order in (Order.RALLY, Order.RETREAT) or allowance(unit):
        return False
    foes = [] if unit.order == Order.MARCH else filter(is_seen, enemies(battle, unit))
    can_attack = any(combat.open_attacks(battle, unit, foe, gap(unit, foe)) for foe in foes)
    return not can_attack and not powers.any_usable(battle, unit)


def _plan(unit: Unit) -> str:
    """Shown when the action has no die to roll."""
    if unit.order in (Order.MARCH, Order.RETREAT):
        return "Drag the unit, or take the move shown."
    if unit.order == Order.CHARGE:
        return "No attack as things stand. Drag it, or take the move shown."
    return "No attack as things stand."


def verdict(battle: Massive) -> str:
    return "The battle is a draw." if battle.winner == DRAW else f"Victory for {battle.sides[battle.winner].name}."


def shown(unit: Unit) -> str:
    """Such as `16/–`: the Melee and Ranged Ratings."""
    return "/".join("–" if value is None else f"{value:,}" for value in ratings(unit).values())


def the_dead(unit: Unit) -> list[str]:
    """Such as `20 Orcs`, `1 Chief` and `Mira`. It is empty for a unit that was typed as ratings."""
    return [
        f"{dead:,} {plural(kind.name)}" if dead > 1 else kind.name if kind.level else f"1 {kind.name}"
        for kind, dead in unit.fallen()
        if dead and kind.cr
    ]


def hit_chance(
    battle: Massive, attacker: Unit, defender: Unit, kind: int, by: int = 0, fallen: tuple[int, ...] = ()
) -> float:
    """The exact chance to hit, or to hit by at least that margin, given the attacker's dice that have fallen."""
    lead = combat.rating(attacker, kind) - combat.defence(battle, attacker, defender, kind)
    needed = max(by, combat.least_margin(battle)) - lead
    return beats(combat.attack_dice(attacker, defender, kind), D20, needed, fallen)


def from_the_ground(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> list[str]:
    """The names of the circumstances that `combat.advantages` counts for terrain."""
    return _names(battle, _granted(battle, attacker, defender), kind)


def _granted(battle: Massive, attacker: Unit, defender: Unit) -> list[Circumstance]:
    return [granted for area in battle.terrain if combat.holds(area, attacker, defender) for granted in area.grants]


def _names(battle: Massive, circumstances: list[Circumstance], kind: int) -> list[str]:
    counting = [circumstance for circumstance in circumstances if combat.counts(battle, circumstance, kind)]
    return list({circumstance.name_number: circumstance.name for circumstance in counting}.values())


def is_revealed(battle: Massive, target: Unit) -> bool:
    """Whether the order of the acting unit's target is known: it has acted, or the attack's dice have shown it."""
    return battle.struck or any(unit.key == target.key for unit in turns.has_acted(battle))


def explained(battle: Massive, unit: Unit, target: Unit | None, kind: int) -> str:
    """The unit's order, and what it does for this attack. It gives nothing away about an order that is sealed."""
    text = ORDERS.get(unit.order, "It has no order this round")
    if not target:
        return text
    favoured = combat.has_advantage(unit, kind)
    if not is_revealed(battle, target):
        return f"{text}, unless the target is retreating" if favoured else text
    if target.order != Order.RETREAT:
        return text
    result = "which cancels the advantage" if favoured else "so the attack has disadvantage"
    return f"The target is retreating, {result}"


# What each roll needs


@wording.roll("initiative", "initiative")
def initiative(battle: Massive, unit: Unit, roll: Roll) -> str:
    return f"d20 {signed(roll.bonus)}; the highest acts first"


@wording.roll("roll-off", "initiative")
def roll_off(battle: Massive, unit: Unit, roll: Roll) -> str:
    return f"tied on {unit.initiative}; the higher d20 acts first"


@wording.roll("attack", "attacks")
def attack(battle: Massive, unit: Unit, roll: Roll) -> str:
    defender = enemies(battle, unit)[battle.target]
    kind = combat.first_of(battle.attacks)

    def chance(order: Order, by: int = 0) -> str:
        return percent(hit_chance(battle, unit, replace(defender, order=order), kind, by, tuple(roll.faces)))

    aim = f"to hit {defender.name} {'in melee' if kind == MELEE else 'at range'}"
    if cover := combat.cover(battle, unit, defender, kind):
        aim += f" through cover {cover}"
    if defender not in turns.has_acted(battle):
        # Its order is sealed, and the one true chance would give a Retreat away.
        return f"{chance(Order.NONE)} {aim} ({chance(Order.RETREAT)} if retreating)"
    return f"{chance(defender.order)} {aim} ({chance(defender.order, TELLING)} by {TELLING}+)"


@wording.roll("defence", "attacks")
def defence(battle: Massive, unit: Unit, roll: Roll) -> str:
    return f"to fend off {battle.offence}, {needs(roll, battle.offence + 1 - combat.least_margin(battle))}"


@wording.roll("Rally", "rally")
def rally(battle: Massive, unit: Unit, roll: Roll) -> str:
    target = rules.rally_target(battle)
    return needs(roll, min(target, D20.sides + roll.bonus) if battle.inspire else target)


@wording.roll("morale", "morale")
def morale(battle: Massive, unit: Unit, roll: Roll) -> str:
    chance = rules.rout_chance(battle, unit)
    if chance in (0, 1):
        return "certain to rout" if chance else "cannot rout"
    return f"routs on {round(chance * D20.sides)} or less on the die: {percent(chance)}"


@wording.roll("deaths", "deaths")
def deaths(battle: Massive, unit: Unit, roll: Roll) -> str:
    return f"d{roll.dice.sides} + {roll.bonus} percent of {unit.size:,}"


# The options


@wording.choice("order", "orders", quiet=True)
def order(battle: Massive, unit: Unit) -> list[Option]:
    return [Option(order, words(order).title(), detail) for order, detail in ORDERS.items()]


@wording.choice("target", "actions", quiet=True)
def target(battle: Massive, unit: Unit) -> list[Option]:
    foes = [(index, foe) for index, foe in enumerate(enemies(battle, unit)) if is_seen(foe)]
    options = [Option(index, foe.name, f"{gap(unit, foe):,.0f} ft") for index, foe in foes]
    if unit.order == Order.MARCH and (post := objectives.destination(battle, unit)) != NOBODY:
        return [*options, Option(NOBODY, battle.terrain[post].name, "the objective")]
    return [*options, Option(NOBODY, "Nobody", "no attack")]


@wording.choice("move", "movement", quiet=True)
def move(battle: Massive, unit: Unit) -> list[Option]:
    options = [Option(way, label, detail) for way, (label, detail) in WAYS.items()]
    if (ground := moves.good_ground(battle, unit)) != NOBODY:
        options.append(Option(Way.GROUND, "Take ground", battle.terrain[ground].name))
    return options


def effect(power: Power) -> str:
    """Such as `−3 rating and −1 Morale`."""
    changes = {"rating": power.rating, "Morale": power.morale}
    return " and ".join(f"{signed(by)} {what}" for what, by in changes.items() if by) or "no effect"


def described(power: Power) -> str:
    whom = counted(power.targets, "enemy unit" if powers.harms(power) else "friendly unit")
    where = f"within {power.range:,} ft" if power.range else "in contact"
    return f"{effect(power)} for {whom} {where}; {counted(power.uses, 'use')} left"


@wording.choice("power", "powers", quiet=True)
def power(battle: Massive, unit: Unit) -> list[Option]:
    options = [
        Option(index, prepared.name, described(prepared))
        for index, prepared in enumerate(unit.powers)
        if powers.is_usable(battle, unit, prepared)
    ]
    return [*options, Option(NOBODY, "No power", "keep them for later")]


@wording.choice("aim the power at", "powers", quiet=True)
def power_target(battle: Massive, unit: Unit) -> list[Option]:
    prepared = unit.powers[battle.power]
    return [
        Option(index, other.name, f"{gap(unit, other):,.0f} ft")
        for index, other in enumerate(powers.meant_for(battle, unit, prepared))
        if powers.reaches(battle, unit, prepared, other)
    ]


@wording.choice("which attack", "attacks", quiet=True)
def weapon(battle: Massive, unit: Unit) -> list[Option]:
    return [Option(MELEE, "Melee", f"at {signed(unit.melee)}"), Option(RANGED, "Shoot", f"at {signed(unit.ranged)}")]


@wording.choice("leave the battle?", "retreat", quiet=True)
def leave(battle: Massive, unit: Unit) -> list[Option]:
    return [Option(True, "Leave the field", "It takes no further part"), Option(False, "Stay", "It may fight again")]


# The log. The players hear what anyone on the field would see, and their own units' rolls.


def told(unit: Unit, text: str, of_the_enemy: str = "") -> Said:
    if not unit.is_known:
        return Said(text)
    return Said(text, of_the_enemy if unit.side else text)


def in_view(unit: Unit, text: str) -> Said:
    """What anyone who can see the unit would know."""
    return told(unit, text, text)


def now(unit: Unit) -> str:
    return f"now {shown(unit)} with Morale {minus(unit.morale)}"


def _routs(*units: Unit) -> str:
    return "".join(f" {unit.name}: routed." for unit in units if unit.status == Status.ROUTED)


def _weight(usual: int, *units: Unit) -> int:
    """Whatever befalls the players' characters matters more."""
    return usual + (2 if any(unit.characters and not unit.side for unit in units) else 0)


def _fled(unit: Unit) -> list[Moment]:
    fled = Moment("{who} broke and fled", unit.name, weight=_weight(ROUT, unit))
    return [fled] if unit.status == Status.ROUTED else []


@wording.note("orders")
def sealed(battle: Massive, side: Side) -> Said:
    return openly(f"{side.name}: the orders are sealed.").in_passing()


@wording.note("initiative")
def readied(battle: Massive, unit: Unit) -> Said:
    return told(unit, f"{unit.name}: initiative {unit.initiative}.").in_passing()


@wording.note("initiative")
def rolled_off(battle: Massive, unit: Unit) -> Said:
    return Said(f"{unit.name}: {unit.rank} in the roll-off.").in_passing()


@wording.note("initiative")
def lined_up(battle: Massive, _: Massive) -> Said:
    queue = (turns.unit_at(battle, seat) for seat in battle.queue[: battle.queued])
    units = [unit for unit in queue if not unit.status]
    everyone = ", ".join(f"{unit.name} (hidden)" if unit.hidden else unit.name for unit in units)
    seen = ", ".join(unit.name for unit in units if not unit.hidden)
    return Said(f"Order of action: {everyone}.", f"Order of action: {seen}.").in_passing()


@wording.note("hidden")
def sighted(battle: Massive, unit: Unit) -> Said:
    said = openly(f"{turn_name(battle, unit)}: now in sight.")
    return said.marking(Moment("{who} came out of hiding", unit.name, weight=ARRIVAL))


@wording.note("actions")
def engaged(battle: Massive, unit: Unit) -> Said:
    # An attack has a line of its own, and the map shows where everyone went.
    return in_view(unit, _engagement(battle, unit)).in_passing(battle.target in (NOBODY, battle.aimed))


def _engagement(battle: Massive, unit: Unit) -> str:
    text = f"{unit.name}: {words(unit.order).title()}"
    feet = distance(battle.from_x, battle.from_y, unit.x, unit.y)
    moved = f", ending {feet:,.0f} ft from where it stood" if feet >= 0.5 else ""
    if battle.target == NOBODY:
        return f"{text}{moved}."
    foe = enemies(battle, unit)[battle.target]
    if battle.aimed != battle.target:
        text += f" towards {enemies(battle, unit)[battle.aimed].name}, stopped by {foe.name}"
        return f"{text}{moved}.{f' {foe.name} becomes its target.' if battle.attacks else ''}"
    if battle.attacks:
        return f"{text}, against {foe.name}{moved}."
    away = f"{text}{moved}. {foe.name}: {gap(unit, foe):,.0f} ft away"
    if unit.order == Order.MARCH:
        return f"{away}."
    return f"{away}, {'across a wall' if combat.in_range(battle, unit, gap(unit, foe)) else 'out of range'}."


@wording.note("powers")
def power_struck(battle: Massive, other: Unit, unit: Unit, power: Power) -> Said:
    deed = f"{unit.name}: {power.name} on {other.name}"
    text = f"{deed}: {effect(power)}, {now(other)}.{_routs(other)}"
    said = Said(text, told(other, text, f"{deed}.{_routs(other)}").public if unit.is_known else "")
    if other.side == unit.side:
        return said.marking(Moment("{who} called on {what}", unit.name, "", power.name, _weight(4, unit)))
    how, weight = ("routed", ROUT) if other.status == Status.ROUTED else ("struck", 6)
    clause = f"{{who}} {how} {{whom}} with {{what}}"
    return said.marking(Moment(clause, unit.name, other.name, power.name, _weight(weight, unit, other)))


def _deed(attacker: Unit, defender: Unit, kind: int) -> str:
    return f"{attacker.name} {'in melee with' if kind == MELEE else 'shooting at'} {defender.name}"


@wording.note("attacks")
def struck(battle: Massive, attacker: Unit, defender: Unit, kind: int) -> Said:
    retreating = ""
    if defender.order == Order.RETREAT:
        edge = "with no advantage" if combat.has_advantage(attacker, kind) else "at a disadvantage"
        retreating = f" (retreating, so {edge})"
    return Said(f"{_deed(attacker, defender, kind)}{retreating}: attack {battle.offence}.").in_passing()


@wording.note("attacks")
def attacked(battle: Massive, attacker: Unit, defender: Unit, kind: int, margin: int, lost: int) -> Said:
    deed = _deed(attacker, defender, kind)
    wear = f"{attacker.name}: −1, now {shown(attacker)}."
    routs = _routs(defender, attacker)
    if margin < combat.least_margin(battle):
        how = f"by {-margin}" if margin else "on a tie"
        return Said(f"{deed}: a miss {how}. {wear}{routs}", f"{deed}: a miss.{routs}").marking(*_fled(attacker))
    parts = [f"{HIT} for the hit"]
    if margin >= TELLING:
        parts.append(f"{margin // TELLING} for the margin")
    favours = _names(battle, attacker.circumstances + _granted(battle, attacker, defender), kind)
    parts += [f"1 for {name}" for name in favours]
    why = f" ({', '.join(parts)})" if len(parts) > 1 else ""
    cost = f"{f'−{lost}{why}' if lost else 'no rating lost'}{' and −1 Morale' if margin >= TELLING else ''}"
    text = f"{deed}: a hit by {margin}. {defender.name}: {cost}, {now(defender)}. {wear}{routs}"
    return Said(text, f"{deed}: a hit.{routs}").marking(_blow(attacker, defender, kind), *_fled(attacker))


def _blow(attacker: Unit, defender: Unit, kind: int) -> Moment:
    if defender.status == Status.ROUTED:
        clause, weight = "{who} routed {whom}" if kind == MELEE else "{who} put {whom} to flight", ROUT
    elif kind == RANGED:
        clause, weight = "{who} landed a volley on {whom}", 2
    elif attacker.order == Order.CHARGE:
        clause, weight = "{who} charged into {whom}", 3
    else:
        clause, weight = "{who} cut into {whom}", 2
    return Moment(clause, attacker.name, defender.name, weight=_weight(weight, attacker, defender))


@wording.note("rally")
def rallied(battle: Massive, unit: Unit, gain: int) -> Said:
    result = f"Morale is now {minus(unit.morale)}" if gain else "It has no effect"
    said = told(unit, f"{unit.name}: Rally. {result}.", f"{unit.name}: Rally.")
    # Whether an enemy's Rally worked is a secret, so it is routine either way.
    return said.marking(Moment("{who} rallied", unit.name, weight=3)) if gain and not unit.side else said.in_passing()


@wording.note("retreat")
def retreated(battle: Massive, unit: Unit, feet: float, clear: bool) -> Said:
    end = "stays on the field" if clear else f"an enemy is still within {CLEAR} ft"
    said = in_view(unit, f"{unit.name}: Retreat, {feet:,.0f} ft, and {'leaves the field' if unit.status else end}.")
    clause, weight = ("{who} quit the field", FALL) if unit.status else ("{who} fell back", 3)
    return said.marking(Moment(clause, unit.name, weight=_weight(weight, unit)))


@wording.note("morale")
def morale_checked(battle: Massive, unit: Unit, total: int) -> Said:
    if total <= rules.ROUTS:
        result = "routed"
    elif total <= rules.WEAKENS:
        result = (
            f"{'some flee, −1 rating and −1 Morale' if total <= rules.SHAKES else 'weakened, −1 rating'}, {now(unit)}"
        )
    else:
        result = "steady"
    text = f"{unit.name}, morale check {total}: {result}.{_routs(unit) if total > rules.ROUTS else ''}"
    return told(unit, text, _routs(unit).strip()).marking(*_fled(unit)).in_passing(total > rules.WEAKENS)


@wording.note("deaths")
def buried(battle: Massive, unit: Unit, share: int) -> Said:
    text = f"{unit.name} ({words(unit.status)}): {share}% of {unit.size:,}, so {unit.dead:,} dead"
    return told(unit, f"{text}: {kinds}." if (kinds := ", ".join(the_dead(unit))) else f"{text}.")


@wording.note("end")
def ended(battle: Massive, _: Massive) -> Said:
    dead = ", ".join(f"{side.name} {sum(unit.dead for unit in side.units):,}" for side in battle.sides)
    return Said(f"{verdict(battle)} The dead after {counted(battle.round, 'round')}: {dead}.", verdict(battle))
