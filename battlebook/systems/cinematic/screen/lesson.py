"""The parts of the Cinematic lesson. Each result comes from a tiny battle, played with given dice."""

from functools import cache, partial
from itertools import pairwise
from typing import Any

from battlebook.battle import Battle
from battlebook.charts.bars import Bar
from battlebook.engine.log import counted, minus, signed
from battlebook.engine.scenario import Scenario
from battlebook.lessons.bench import Shown, Tone, chance_of, die, pick, slider, switch
from battlebook.lessons.coach import Match
from battlebook.lessons.course import Course, example, lines, sketch
from battlebook.lessons.panels import Exercise
from battlebook.systems.cinematic.rules import SNIPER, THICK_OF_IT, success_levels
from battlebook.whatif import variant
from battlebook.whatif.variants import Subject
from battlebook.widgets import Roster

course = Course("dreadaxe-siege")
PUBLISHED_DICE = (4, 4, 6, 8, 1, 5, 4)
ROLLERS = ("Edward", "Swordsmen", "Archers", "Knights", "Orcs", "Sergeants", "Goblins")
STALWART = 20  # A Constitution that cannot fail.
LATER = 9  # A round that keeps a one-use modifier out of the first.


@cache
def _siege() -> Subject:
    return Subject(example(course.first))


def _side(name: str, brains: int, willpower: int = 4, **keys: Any) -> dict[str, Any]:
    troops = [{"name": "Troops", "count": 60, "constitution": STALWART}]
    return {"name": name, "leader": {"brains": brains, "willpower": willpower}, "troops": troops} | keys


def _sortie(castle: dict[str, Any], minimum_loss: bool = True) -> Battle:
    """Against a Brains Score of 12, so that the castle's own decides the round with no die."""
    weapons = example(course.first).sides[1].weapons  # type: ignore[attr-defined]
    sides = [castle, _side("Dreadaxe", 12, weapons=weapons)]
    return Battle(sketch("cinematic", sides=sides, house_rules={"minimum_loss": minimum_loss}), seed=0)


def _first_round(rolls: int = len(PUBLISHED_DICE)) -> Battle:
    battle = Battle(example(course.first), seed=0)
    battle.enter(PUBLISHED_DICE[:rolls])
    return battle


def _troops(battle: Battle) -> list[Any]:
    return [troop for side in battle.now.sides for troop in side.troops]


course.parts["forces"] = lambda: Roster(example(course.first))
course.facts["forces"] = lambda: [sum(each.count for each in side.troops) for side in _first_round(0).state.sides]


# The Battle Test


@course.bench(
    "battle_test",
    "modifiers",
    bombs=switch("Catapult bombs"),
    flame=switch("Ball of Abyssal Flame"),
    face=die("Edward's d10", 10),
)
def battle_test(face: int = 4, bombs: bool = True, flame: bool = False) -> Shown:
    rounds = {"Catapult bombs/round": 1 if bombs else LATER, "Ball of Abyssal Flame/round": 1 if flame else LATER}
    battle = Battle(variant(_siege(), rounds), seed=0)
    battle.enter([face])
    results: dict[int, tuple[str, Tone]] = {0: ("Loses", "bad"), 1: ("Wins", "good")}
    verdict, tone = results.get(battle.now.loser, ("Tie", "fair"))
    return Shown(battle.lines[-1].text, lines(battle, "commanded"), battle.now.sides[0].total, verdict, tone)


course.facts["battle_test"] = lambda: [
    *(line.rolls[0].total for line in battle_test().lines),
    next(face for face in range(1, 11) if battle_test(face).verdict == "Tie"),
]


@course.quiz((3, False, True), (9, True, False), (2, True, True))
def predict_total(face: int, bombs: bool, flame: bool) -> Exercise:
    found = battle_test(face, bombs, flame)
    spent = " and ".join(["the catapult bombs (+2)"] * bombs + ["the Ball of Abyssal Flame (+4)"] * flame)
    return Exercise(
        f"Edward has Intelligence 3, Influence 4 and his walls (+2). He uses {spent}, and rolls {face}. "
        "What is his Battle Test?",
        found.value,
        found.lines[:1],
        {
            found.value - face + 6: "That counts the die as 6, as the published example's own slip does.",
            found.value - face: "That leaves out the die. Only a Brains Score does without one.",
            found.value - 2: "That leaves out a +2. The walls count every round, beside whatever is spent.",
            face + 7: "That leaves out the modifiers.",
        },
    )


# Casualties


@cache
def _losses(starting: int, minimum_loss: bool = True) -> int:
    troops = [{"name": "Knights", "count": starting, "constitution": 0}]
    battle = _sortie(_side("Castle", 12, troops=troops), minimum_loss)
    battle.enter([1, 1])
    return int(_troops(battle)[0].losses)


def _endure(face: int, starting: int, constitution: int, lost: bool, **edits: Any) -> Battle:
    troops = [{"name": "Swordsmen", "count": starting, "constitution": constitution}]
    battle = _sortie(_side("Castle", 11 if lost else 13, troops=troops))
    battle.edit("Swordsmen", count=edits.pop("left", starting))
    battle.edit("Castle", **edits)
    battle.enter([face, 10])
    return battle


@course.bench(
    "casualties",
    starting=slider("Starting number", 5, 150, 5),
    constitution=slider("Constitution", 1, 6),
    lost=switch("Lost the round"),
    face=die("Swordsmen's d10", 10),
)
def casualties(face: int = 4, starting: int = 30, constitution: int = 3, lost: bool = True) -> Shown:
    battle = _endure(face, starting, constitution, lost)
    said, fallen = lines(battle, "endured")[:1], _troops(battle)[0].losses
    verdict = f"Lose {fallen}" if fallen else "No losses"
    return Shown(f"{starting - fallen} of {starting} fight on.", said, fallen, verdict, "bad" if fallen else "good")


course.facts["casualties"] = lambda: [
    casualties().value,
    *(chance_of(partial(casualties, lost=lost), 10, "Lose 3") for lost in (True, False)),
]


@course.quiz((7, 120, 48, False), (3, 25, 25, False), (8, 40, 20, False), (2, 120, 48, True))
def predict_losses(face: int, starting: int, left: int, fighting_on: bool) -> Exercise:
    battle = _endure(face, starting, 3, True, left=left, fighting_on=fighting_on)
    slips = {0: "Did you forget the −2 for losing the round? They need a total of 9."}
    if fighting_on:
        slips[_losses(starting)] = "That is 10%, but they are fighting on."
    elif _troops(battle)[0].losses:
        slips[starting // 10] = "That rounds down. Halves round up."
    else:
        slips[_losses(starting)] = "A total of exactly 9 passes."
    if left < starting:
        share = round(left * (1 + fighting_on) / 10)
        slips[share] = "That is a share of those who are left. It is always a share of the starting number."
    return Exercise(
        f"Of {starting} swordsmen with Constitution 3, {left} are left. Their side "
        f"{'is fighting on after failed morale (20% a failure), and ' * fighting_on}lost the round. "
        f"They roll {face}. How many do they lose?",
        _troops(battle)[0].losses,
        lines(battle, "endured")[:1],
        slips,
    )


@course.bench(
    "round",
    rolls=pick("Roll", {at + 1: f"{who} {PUBLISHED_DICE[at]}" for at, who in enumerate(ROLLERS)}),
    axes=("Troops left, as a share of their starting number", ""),
)
def published(rolls: int = 1) -> Shown:
    whole = _first_round()
    said = lines(whole, "commanded", "round_decided") if rolls == 1 else [lines(whole, "endured")[rolls - 2]]
    left = [(each, each.count - each.losses * (at <= rolls)) for at, each in enumerate(_troops(whole), 2)]
    shares = [
        Bar(each.name, 100 * count // each.starting, at == rolls, f"{count} of {each.starting}")
        for at, (each, count) in enumerate(left, 2)
    ]
    return Shown(f"Roll {rolls} of {len(ROLLERS)}: {ROLLERS[rolls - 1]}", said, bars=shares)


course.facts["published"] = lambda: [*(each.count - each.losses for each in _troops(_first_round())), _losses(25)]


# Heroes and Drama Points


def _hero_table(stance: str) -> list[list[str | int]]:
    rows = THICK_OF_IT if stance == "melee" else SNIPER
    lowest = [next(total for total in range(30) if success_levels(total) == levels) for levels in (1, 3, 5)]
    middle = [f"{low} to {high - 1}" for low, high in pairwise(lowest)]
    return [
        ["His total", f"under {lowest[0]}", *middle, f"{lowest[-1]} or more"],
        ["Battle Test", *(signed(bonus) for bonus, _ in rows)],
        ["Counterattacks", *(hits for _, hits in rows)],
    ]


@course.bench(
    "heroes",
    stance=pick("Sir Jacob", {"melee": "Joins the melee", "ranged": "Shoots"}),
    skill=slider("Dexterity + skill", 2, 12),
    armor=slider("Armour", 0, 20),
    face=die("His d10", 10),
)
def heroes(face: int = 4, stance: str = "melee", skill: int = 7, armor: int = 8) -> Shown:
    full = 62
    jacob = {"name": "Sir Jacob", stance: skill, "life_points": full, "armor": armor, "stance": stance}
    battle = _sortie(_side("Castle", 12, heroes=[jacob]))
    battle.enter([face])
    hero = battle.now.sides[0].heroes[0]
    hurt = full - hero.life_points
    tone: Tone = "bad" if hero.down else "good" if not hurt else "fair" if hurt < full / 2 else "poor"
    headline = f"{signed(hero.bonus)} to the Battle Test, at a cost of {hurt} of his {full} Life Points."
    return Shown(
        headline,
        lines(battle, "hero_fought"),
        hurt,
        f"{signed(hero.bonus)}, {minus(-hurt)}",
        tone,
        table=_hero_table(stance),
    )


course.facts["heroes"] = lambda: [heroes(6, armor=0).value, heroes(6).value]


@course.quiz((3, 7, 5), (1, 6, 12), (8, 7, 3))
def predict_wounds(face: int, skill: int, armor: int) -> Exercise:
    found = heroes(face, "melee", skill, armor)
    hits = found.value // heroes(6, armor=armor).value
    return Exercise(
        f"Sir Jacob, with Dexterity + skill {skill} and armour {armor}, wades in among the axes (damage 20, "
        f"multiplier 2) and rolls {face}. How many Life Points does he lose?",
        found.value,
        found.lines,
        {
            found.value // hits: f"That is one counterattack, but he draws {hits}.",
            hits * (40 - armor): "That takes armour off after doubling. It comes off first.",
            hits * (20 - armor): "That leaves out the multiplier.",
            hits * 40: "That leaves out his armour.",
            0: "Success alone does not spare him: it takes 5 Success Levels to draw no counterattack.",
        },
    )


@course.bench(
    "heroic_feat",
    "recovery",
    use=pick("Edward's point", {each: each for each in ("Keep the point", "Half the losses", "Swordsmen", "Archers")}),
    axes=("The castle's losses in the published round", ""),
)
def drama(use: str = "Keep the point") -> Shown:
    battle = _first_round()
    battle.choose("Castle", use, "recovery")
    battle.next()
    troops = battle.now.sides[0].troops
    lost = sum(each.casualties for each in troops)
    said = [line for line in lines(battle, "recovered", "losses_taken") if line.side == 0]
    shown = [Bar(each.name, each.casualties, True) for each in troops]
    return Shown(f"The castle loses {lost}.", said, lost, bars=shown, top=3)


course.facts["drama"] = lambda: [drama(use).value for use in ("Keep the point", "Half the losses", "Swordsmen")]


# Morale


@course.bench(
    "morale",
    "fighting_on",
    left=slider("Left, of 60", 1, 60),
    willpower=slider("Willpower", 1, 6),
    face=die("Edward's d10", 10),
)
def morale(face: int = 4, left: int = 30, willpower: int = 4) -> Shown:
    battle = _sortie(_side("Castle", 11, willpower))
    battle.edit(battle.now.sides[0].troops[0].key, count=left)
    battle.play(1, [10, 10, face])
    said = lines(battle, "steady", "morale_checked")
    if battle.over:
        return Shown("The troops want to retreat.", said, verdict="Fails", tone="bad")
    return Shown("The troops stand.", said, verdict="Holds", tone="good")


course.facts["morale"] = lambda: [
    min(left for left in range(25, 36) if morale(1, left).verdict == "Holds"),
    chance_of(partial(morale, left=29), 10, "Fails"),
]


@course.quiz((3, 30, 3), (5, 29, 3), (6, 10, 3))
def predict_morale(face: int, left: int, willpower: int) -> Exercise:
    found = morale(face, left, willpower)
    doubled = "Exactly half is still at least half, so Willpower is doubled; and exactly 9 passes."
    return Exercise(
        f"A leader with Willpower {willpower} loses a round, and has {left} of 60 troops left. The die shows {face}. "
        "What of their morale?",
        found.verdict,
        found.lines,
        {"Holds": "Below half strength, Willpower is not doubled.", "Fails": doubled if left >= 30 else "9 passes."},
        ["Holds", "Fails"],
    )


# Where the text is silent


def _lasts(starting: int, minimum_loss: bool) -> int:
    """How many failed rolls wipe a type out; 0 if none do."""
    each = _losses(starting, minimum_loss)
    return each and -(-starting // each)


@course.bench(
    "casualties",
    starting=slider("Knights", 1, 26),
    minimum_loss=pick("Smallest loss", {True: "1", False: "0"}),
    axes=("Failed rolls that it takes to wipe out a troop type", "starting number"),
)
def rounding(starting: int = 14, minimum_loss: bool = True) -> Shown:
    lasts, each = _lasts(starting, minimum_loss), _losses(starting, minimum_loss)
    fate = f"gone after {counted(lasts, 'failure')}" if lasts else "never wiped out"
    sizes = {size: _lasts(size, minimum_loss) for size in range(1, 27)}
    shown = [Bar(size, rolls, size == starting, "" if rolls else "∞") for size, rolls in sizes.items()]
    return Shown(f"{counted(starting, 'knight')}: {each} lost at a time, and {fate}.", value=lasts, bars=shown)


course.facts["rounding"] = lambda: [_losses(4, False), _losses(4), _lasts(14, True), _losses(15), _lasts(15, True)]


def bridge() -> Scenario:
    def side(name: str, **types: tuple[int, int]) -> dict[str, Any]:
        troops = [{"name": each, "count": count, "constitution": hardy} for each, (count, hardy) in types.items()]
        leader = {"intelligence": 3, "influence": 3, "willpower": 4}
        return {"name": name, "leader": leader, "troops": troops, "fearless": True}

    sides = [side("Bridge guard", Knights=(14, 3)), side("Raiders", Orcs=(60, 3), Ogres=(4, 5))]
    return sketch("cinematic", title="The bridge", sides=sides)


course.odds("bridge", bridge, "Knights/count", "minimum_loss")
course.odds("house_rules", lambda: example("grain-elevator"), "hero_bonus", "roll_brains")
course.parts["match"] = lambda: Match(example("boarding-action"))
