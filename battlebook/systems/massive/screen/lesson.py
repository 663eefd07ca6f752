"""The parts of the Massive Battle lesson. Each result comes from a tiny battle, played with given dice."""

from fractions import Fraction
from functools import cache, partial
from typing import Any

from battlebook.battle import Battle
from battlebook.charts.bars import Bar
from battlebook.engine.log import percent, signed
from battlebook.engine.state import words
from battlebook.lessons.bench import Shown, Tone, chance_of, die, pick, slider, switch
from battlebook.lessons.coach import Match
from battlebook.lessons.course import Course, example, lines, sketch
from battlebook.lessons.panels import Exercise
from battlebook.systems.massive import combat, wording
from battlebook.systems.massive.ratings import TABLE
from battlebook.systems.massive.screen.map import BattleMap
from battlebook.systems.massive.state import Order, Status

course = Course("toll-road")
SPEARS = {"name": "Spears", "size": 90, "melee": 16, "leader": 2, "speed": 300}
RIDERS = {"name": "Riders", "size": 20, "melee": 16, "leader": 3, "speed": 600}
LONGBOWS = {"name": "Longbows", "size": 50, "melee": 5, "ranged": 11, "range": 600, "speed": 300}
OGRES = {"name": "Ogres", "size": 9, "melee": 18, "morale": 5, "speed": 400, "order": "hold"}
FIRST = [20, 1]  # Initiative dice that let the town's unit act before the brigands'.
# The ranges that the text's prose gives, beside dice that give others.
PROSE = {"left": range(5, 16), "routed": range(20, 31)}


def _duel(ours: dict[str, Any], theirs: dict[str, Any] = OGRES, feet: int = 50, **house_rules: Any) -> Battle:
    sides = [
        {"name": "Town", "units": [ours | {"at": [0, 0]}]},
        {"name": "Brigands", "units": [theirs | {"at": [feet, 0]}]},
    ]
    return Battle(sketch("massive", sides=sides, house_rules=house_rules), seed=3)


course.parts["field"] = lambda: BattleMap(example(course.first))


# Units


def _muster(*creatures: tuple[str, int, str, int | None]) -> Any:
    kinds = [{"name": name, "count": count, "cr": cr, "range": far} for name, count, cr, far in creatures if count]
    return _duel({"name": "Levy", "creatures": kinds}).state.units[0]


@course.bench(
    "units",
    guards=slider("Guards, CR 1/8", 10, 200, 10),
    scouts=slider("Scouts, CR 1/2", 0, 60),
    knights=slider("Knights, CR 3", 0, 8),
    axes=("The unit's ratings", ""),
)
def ratings(guards: int = 60, scouts: int = 25, knights: int = 1) -> Shown:
    unit = _muster(("Guards", guards, "1/8", None), ("Scouts", scouts, "1/2", 600), ("Knights", knights, "3", None))
    shown = [Bar("Melee Rating", unit.melee, True), Bar("Ranged Rating", unit.ranged, True), Bar("Nine ogres", 18)]
    table = [["CR", *list(TABLE)[1:9]], ["Each adds", *list(TABLE.values())[1:9]]]
    return Shown(f"{unit.size} creatures make one unit.", working=unit.working, bars=shown, top=22, table=table)


course.facts["ratings"] = lambda: [bar.height for bar in ratings().bars[:2]]


@course.quiz((30, 8), (90, 13), (50, 2))
def predict_rating(guards: int, scouts: int) -> Exercise:
    unit = _muster(("Guards", guards, "1/8", None), ("Scouts", scouts, "1/2", 600))
    parts = guards * Fraction(TABLE["1/8"]), scouts * Fraction(TABLE["1/2"])
    return Exercise(
        f"A guard (CR 1/8) adds {TABLE['1/8']} to a rating, and a scout (CR 1/2) adds {TABLE['1/2']}. All have "
        f"swords. What is the Melee Rating of {guards} guards and {scouts} scouts?",
        unit.melee,
        slips={
            int(sum(parts)) + 1: "That rounds up. Ratings round down.",
            int(Fraction(guards, 8) + Fraction(scouts, 2)): "That adds up the CRs, not what each CR is worth.",
            sum(map(int, parts)): "That rounds each kind by itself. Add the fractions first, and round once.",
        },
        working=unit.working[:1],
    )


# Orders and initiative


@course.bench(
    order=pick("Order", {words(order): words(order).title() for order in wording.ORDERS}),
    feet=slider("Feet to the ogres", 50, 800, 50),
)
def orders(order: str = "charge", feet: int = 300) -> Shown:
    battle = _duel(LONGBOWS | {"order": order}, feet=feet)
    battle.enter(FIRST)
    battle.next()
    ours, theirs = battle.now.units
    places = [("Longbows", ours.x, "bb-side0"), ("Ogres", theirs.x, "bb-side1")]
    if ours.x:
        places.append(("", 0, "bb-before"))
    return Shown(
        f"{wording.ORDERS[ours.order]}.",
        lines(battle, "engaged", "struck", "attacked", "retreated", "rallied"),
        round(ours.x),
        lane=[(name, (x + 300) / 1100, kind) for name, x, kind in places],
        rules=("orders", order),
    )


course.facts["orders"] = lambda: [orders().value, orders("march", 800).value]


@course.bench("initiative", "leader", ours=die("Riders' d20, +3", 20), theirs=die("Ogres' d20, +0", 20))
def initiative(ours: int = 9, theirs: int = 12) -> Shown:
    battle = _duel(RIDERS)
    battle.enter([ours, theirs])
    first = battle.now.queue[0] == 0
    verdict = "Riders first" if first else "Ogres first"
    return Shown(f"{verdict}.", lines(battle, "readied"), first, verdict, "good" if first else "bad")


course.facts["initiative"] = lambda: [min(face for face in range(1, 21) if initiative(face).value)]


# Attacks


@course.bench(
    "attacks",
    "circumstances",
    favours=slider("Circumstances", 0, 3),
    tied_attack=pick("A tie", {"miss": "Misses", "hit": "Hits"}),
    ours=die("Spears' d20, +16", 20),
    theirs=die("Ogres' d20, +18", 20),
)
def attack(ours: int = 15, theirs: int = 6, favours: int = 0, tied_attack: str = "miss") -> Shown:
    circumstances = [{"name": name} for name in ("Higher ground", "Flanking", "Ambush")[:favours]]
    battle = _duel(SPEARS | {"order": "attack", "circumstances": circumstances}, tied_attack=tied_attack)
    before = battle.now.units[1]
    battle.enter([*FIRST, ours, theirs])
    after = battle.now.units[1]
    lost, shaken = before.melee - after.melee, after.morale < before.morale
    headline = f"The ogres lose {lost}{', and 1 Morale' if shaken else ''}." if lost else "A miss."
    tone: Tone = "good" if shaken else "fair" if lost else "bad"
    return Shown(headline, lines(battle, "struck", "attacked"), lost, f"−{lost}" if lost else "Miss", tone)


course.facts["attack"] = lambda: [*(line.rolls[0].total for line in attack().lines), attack().value]


@course.quiz((17, 3, 0), (12, 10, 1), (13, 7, 2), (14, 7, 0))
def predict_attack(ours: int, theirs: int, favours: int) -> Exercise:
    found = attack(ours, theirs, favours)
    offence, defence = (line.rolls[0].total for line in found.lines)
    slips = {offence - defence: "That is the margin. The loss is 3, and 1 more for each full 5 of the margin."}
    if not found.value:
        slips = dict.fromkeys([3, 3 + favours], "The totals are tied, and a tie misses.")
        slips[favours] = "Circumstances count only on a hit."
    elif favours:
        slips[found.value - favours] = "That leaves out the circumstances, which add 1 each."
    else:
        slips[found.value - 1] = "Every full 5 of the margin adds 1, the first 5 too."
        slips[3] = "That leaves out the margin: each full 5 of it adds 1."
    helped = ["", ", from higher ground", ", from higher ground and on the flank"][favours]
    return Exercise(
        f"The spears (Melee 16) attack the ogres (Melee 18){helped}. The spears roll {ours}, and the ogres "
        f"{theirs}. How much does the ogres' rating fall?",
        found.value,
        found.lines,
        slips,
    )


def _hit_chance(rating: int, order: Order, fleeing: bool) -> float:
    state = _duel(SPEARS | {"melee": rating}).state
    ours, theirs = state.units
    ours.order, theirs.order = order, Order.RETREAT if fleeing else Order.HOLD
    return wording.hit_chance(state, ours, theirs, combat.MELEE)


@course.bench(
    "charge",
    "hold",
    "retreat",
    rating=slider("Spears' Melee Rating", 0, 36),
    fleeing=switch("The ogres retreat"),
    axes=("The spears' chance to hit the ogres (Melee 18)", ""),
)
def advantage(rating: int = 16, fleeing: bool = False) -> Shown:
    chances = {order: _hit_chance(rating, order, fleeing) for order in (Order.ATTACK, Order.CHARGE)}
    shown = [
        Bar(words(order).title(), round(100 * chance), order == Order.CHARGE, percent(chance))
        for order, chance in chances.items()
    ]
    return Shown(f"Their rating is {signed(rating - 18)} against the ogres'.", bars=shown, top=100)


course.facts["advantage"] = lambda: [bar.label for bar in advantage().bars]


# Morale


@course.bench(
    "morale",
    spirit=slider("Leader + Morale", -5, 10),
    attacking_tests_morale=switch("Attacking calls for a check"),
    face=die("Morale d20", 20),
)
def morale(face: int = 8, spirit: int = 0, attacking_tests_morale: bool = True) -> Shown:
    archers = LONGBOWS | {"order": "hold", "morale": spirit}
    battle = _duel(archers, feet=400, attacking_tests_morale=attacking_tests_morale)
    battle.play(1, [*FIRST, 1, 2, 20, face])
    unit, checks = battle.now.units[0], lines(battle, "morale_checked")
    results: list[tuple[bool, str, Tone]] = [
        (not checks, "No check", "good"),
        (unit.routed, "Rout", "bad"),
        (unit.morale < spirit, "Some flee", "poor"),
        (unit.ranged < archers["ranged"] - 1, "Weakened", "fair"),  # type: ignore[operator]
        (True, "Steady", "good"),
    ]
    verdict, tone = next((verdict, tone) for applies, verdict, tone in results if applies)
    return Shown(f"{verdict}.", [*lines(battle, "struck", "attacked"), *checks], unit.routed, verdict, tone)


course.facts["morale"] = lambda: [chance_of(partial(morale, spirit=spirit), 20, "Rout") for spirit in (0, 4)]


@course.quiz((7, -2), (7, 4), (12, 3), (1, 9))
def predict_morale(face: int, spirit: int) -> Exercise:
    found = morale(face, spirit)
    slips = {morale(face).verdict: "That reads the die alone. Add Leader Rating and Morale first."}
    slips |= {morale(face, spirit + 1).verdict: "Close: a band includes its top number, so 5, 10 and 15 count low."}
    return Exercise(
        f"The longbows shoot and miss. Nobody attacks them. Their Leader Rating and Morale come to {signed(spirit)}, "
        f"and their morale die would be {face}. What becomes of them?",
        found.verdict,
        found.lines,
        slips | {"No check": "Shooting cost them 1 rating, and any loss of rating calls for a check."},
        ["No check", "Rout", "Some flee", "Weakened", "Steady"],
    )


course.odds("volleys", lambda: example("heron-ford"), "attacking_tests_morale", "defend_ranged_with", "at_zero_rating")


@course.bench(
    "rally",
    spirit=slider("Spears' Morale", -10, 9),
    rally=pick("A Rally is", {"morale_check": "A morale check", "inspire": "An Inspire roll"}),
    face=die("Their d20, Leader +2", 20),
)
def rallying(face: int = 12, spirit: int = -3, rally: str = "morale_check") -> Shown:
    battle = _duel(SPEARS | {"order": "rally", "morale": spirit}, feet=400, rally=rally)
    battle.enter([*FIRST, face])
    gain = battle.now.units[0].morale - spirit
    headline = f"Morale rises by {gain}." if gain else "A round wasted."
    return Shown(
        headline, lines(battle, "rallied"), gain, signed(gain) if gain else "Nothing", "good" if gain else "bad"
    )


course.facts["rallying"] = lambda: [
    chance_of(partial(rallying, rally=rally), 20, "+1", "+2") for rally in ("morale_check", "inspire")
]


# The dead


def _aftermath(fate: str, size: int = 100, rout_deaths: str = "1d20+10") -> Battle:
    """At the point where the spears' dead are to be counted."""
    battle = _duel(SPEARS | {"size": size}, feet=400, rout_deaths=rout_deaths, victors_take_losses=False)
    battle.edit("Spears", status=Status[fate.upper()])
    return battle


@cache
def _shares(fate: str, rout_deaths: str = "1d20+10") -> list[int]:
    """The dead of 100, for each face of the die."""
    battle = _aftermath(fate, rout_deaths=rout_deaths)
    assert battle.question and battle.question.roll
    faces = range(1, battle.question.roll.dice.sides + 1)
    return [battle.branch().play(dice=[face]).state.units[0].dead for face in faces]


@course.bench(
    "deaths",
    fate=pick("The unit", {"left": "Withdrew", "routed": "Routed"}),
    rout_deaths=pick("A rout costs", {"1d20+10": "1d20+10", "1d10+20": "1d10+20"}),
    axes=("Dead, of 100. Blue bars are within the range that the text's prose gives", "the die"),
)
def deaths(fate: str = "routed", rout_deaths: str = "1d20+10") -> Shown:
    shares, prose = _shares(fate, rout_deaths), PROSE[fate]
    shown = [Bar(face, share, share in prose) for face, share in enumerate(shares, 1)]
    return Shown(f"The dice give {shares[0]} to {shares[-1]}%. The prose says {prose[0]} to {prose[-1]}%.", bars=shown)


course.facts["deaths"] = lambda: [_shares(fate)[end] for fate in PROSE for end in (0, -1)]


@course.quiz(("routed", 120, 18), ("left", 60, 8), ("left", 8, 1))
def predict_deaths(fate: str, size: int, face: int) -> Exercise:
    battle = _aftermath(fate, size).play(dice=[face])
    said, dead = lines(battle, "buried"), battle.now.units[0].dead
    return Exercise(
        f"A unit of {size} {'routed' if fate == 'routed' else 'withdrew in good order'}. The die for its dead "
        f"shows {face}. How many died?",
        dead,
        said,
        {dead + 1: "That rounds up. The dead round down.", said[0].rolls[0].total: "That is the percentage."},
    )


course.parts["match"] = lambda: Match(example(course.first))
