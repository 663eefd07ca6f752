"""The parts of the Story Battle lesson. Each result comes from a tiny battle, or from the rule itself."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from battlebook.battle import Battle
from battlebook.charts.bars import Bar
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted, minus, signed
from battlebook.engine.scenario import Scenario
from battlebook.lessons.bench import Shown, Tone, bands, chance_of, die, pick, slider
from battlebook.lessons.course import Course, example, lines, sketch
from battlebook.lessons.panels import Exercise, Quotation
from battlebook.systems.story import basics, ending, narration
from battlebook.systems.story.cues import level_name
from battlebook.systems.story.edits import Help
from battlebook.systems.story.screen.challenge import Challenge
from battlebook.systems.story.screen.panels import EncounterPicker
from battlebook.widgets import Roster
from battlebook.widgets.base import Group

course = Course("harvest-barge")
REST = 0
HARDY = 20  # Hild's Constitution, so that no one encounter tires her.
TITLES = {REST: "Rest", 5: "Fight!", 10: "Brace!", 15: "En Masse!", 20: "Flank Attack!"}
LEVELS = {points: f"{level_name(basics.level_of(points))} {points}" for points in TITLES if points}
RESULTS = ("Survived", "Failed", "Died")
READINGS = {"new_shortfall": "New shortfall", "whole_deficit": "Whole deficit", "per_five": "Per five"}


def _day(constitution: int, fatigue_bonus: str = "new_shortfall", name: str = "Wick", **keys: Any) -> Battle:
    """One character and a comrade, with an open menu and no combat statistics."""
    scenario = sketch(
        "story",
        phases=4,
        outcomes=[{"name": "Over"}],
        encounters=[{"title": title, "points": points} for points, title in TITLES.items() if points],
        party=[{"name": name, "constitution": constitution}, {"name": "Sela", "constitution": 12}],
        house_rules={"menu": "open", "fatigue_bonus": fatigue_bonus},
        **keys,
    )
    battle = Battle(scenario, seed=0)
    battle.next()
    return battle


def _survive(battle: Battle, plan: Sequence[int]) -> Battle:
    for points in plan:
        battle.choose("Wick", TITLES[points])
        if points:
            battle.choose("Wick", "Survived")
        battle.choose("Sela", "Rest")
    return battle


def _hero(battle: Battle) -> Any:
    return battle.now.party[0]


# Encounters and points


def _menu() -> Group:
    scenario = example("tors-creek").model_copy(update={"missions": []})
    party = [hero.model_copy(update={"missions": []}) for hero in scenario.party[:3]]  # type: ignore[attr-defined]
    battle = Battle(scenario.model_copy(update={"party": party}))
    battle.next()
    return Group(
        [Quotation(scenario, "menu", "limits"), EncounterPicker(battle), Roster(battle)], "bb-sandbox", column=True
    )


course.parts["menu"] = _menu


@course.bench(
    "points",
    "falling",
    "helping",
    points=pick("Level", LEVELS),
    helps=slider("Times helped", 0, 4),
    result=pick("Hild", {result: result for result in RESULTS}),
    axes=("What this encounter would score", ""),
)
def scoring(points: int = 15, helps: int = 0, result: str = "Survived") -> Shown:
    battle = _day(HARDY, name="Hild")
    refusal = ""
    battle.choose("Hild", TITLES[points])
    try:
        for _ in range(helps):
            battle.do(Help(helper="Sela"))
    except BattlebookError as error:
        refusal = f" {error}"
    endings = {label: battle.branch() for label in RESULTS}
    for label, branch in endings.items():
        branch.choose("Hild", label)
    scored = _hero(endings[result]).points
    shown = [Bar(label, _hero(branch).points, label == result) for label, branch in endings.items()]
    return Shown(f"{signed(scored)} points.{refusal}", lines(endings[result], "survived", "fell"), scored, bars=shown)


course.facts["scoring"] = lambda: [*(scoring(result=result).value for result in RESULTS), scoring(helps=1).value]


@course.quiz((15, 0, "Failed"), (20, 2, "Survived"), (10, 0, "Died"))
def predict_score(points: int, helps: int, result: str) -> Exercise:
    found = scoring(points, helps, result)
    fate = {"Survived": f"survives, with help {counted(helps, 'time')}", "Failed": "is knocked out", "Died": "dies"}
    slips = {points: "Each help takes 5 from the award.", points - basics.HELP: "Every help costs 5, not just one."}
    if result != "Survived":
        slips = {
            points + found.value: "The penalty replaces the award. It is not taken from it.",
            basics.FAILURE + basics.DEATH: "Failure and death do not add up.",
            0: "Falling costs the party points, and a total can go below zero.",
        }
    question = f"Hild, fresh, takes a {points}-point encounter and {fate[result]}. What does she score?"
    return Exercise(question, found.value, found.lines, slips)


# Stamina


@course.bench(
    "stamina",
    "rest",
    constitution=slider("Constitution", 6, 20),
    **{f"phase{at}": pick(f"Phase {at}", {REST: "Rest"} | LEVELS) for at in range(1, 5)},
    axes=("Wick's stamina, if he survives each time", ""),
)
def stamina(constitution: int = 10, phase1: int = 5, phase2: int = 10, phase3: int = REST, phase4: int = 10) -> Shown:
    battle = _day(constitution)
    shown = [Bar("Start", constitution)]
    for at, points in enumerate((phase1, phase2, phase3, phase4), 1):
        wick = _hero(_survive(battle, [points]))
        penalty = basics.penalty(wick.stamina)
        label = minus(wick.stamina) + (f" (rolls at −{penalty})" if penalty else "")
        shown.append(Bar(f"Phase {at}: scores {wick.deeds[at].points}", wick.stamina, wick.stamina < 0, label))
    return Shown(f"Wick scores {wick.points} in all.", value=wick.points, bars=shown)


def _tired(constitution: int, *plan: int) -> tuple[int, int, int]:
    """Stamina, penalty and score in the last of these encounters."""
    wick = _hero(_survive(_day(constitution), plan))
    return wick.stamina, -basics.penalty(wick.stamina), wick.deeds[len(plan)].points


course.facts["stamina"] = lambda: _tired(10, 5, 10)


@course.quiz((12, 5, 10), (10, 15, 10), (15, 5, 10))
def predict_fatigue(constitution: int, first: int, second: int) -> Exercise:
    battle = _survive(_day(constitution), [first, second])
    slips = {
        _hero(_survive(_day(constitution, reading), [first, second])).deeds[2].points: f"That is the “{name}” "
        "reading, a house rule that comes next. By default he earns 1 for each point of new shortfall."
        for reading, name in READINGS.items()
    }
    return Exercise(
        f"Wick has Constitution {constitution}. He survives a {first}-point encounter and then, with no rest, a "
        f"{second}-point one. What does the second one score?",
        _hero(battle).deeds[2].points,
        lines(battle, "entered", "survived"),
        slips | {second: "That leaves out the bonus for going below zero stamina."},
    )


@course.bench(
    "stamina",
    constitution=slider("Constitution", 6, 20),
    points=pick("Four times", LEVELS),
    fatigue_bonus=pick("Reading", READINGS),
    axes=("Wick's points after four encounters with no rest, under each reading", ""),
)
def readings(constitution: int = 10, points: int = 15, fatigue_bonus: str = "new_shortfall") -> Shown:
    wicks = {reading: _hero(_survive(_day(constitution, reading), [points] * 4)) for reading in READINGS}
    chosen = wicks[fatigue_bonus]
    shown = [Bar(READINGS[reading], wick.points, wick is chosen) for reading, wick in wicks.items()]
    return Shown(f"{' + '.join(str(deed.points) for deed in chosen.deeds[1:5])} = {chosen.points}", bars=shown)


course.facts["readings"] = lambda: [bar.height for bar in readings().bars]
course.odds("creek", lambda: example("tors-creek"), "fatigue_bonus", "first_phase")


# Settling, scouting and the outcome


@course.bench(
    "settling",
    "by_chance",
    points=pick("Level", LEVELS),
    before=slider("Stamina before", -10, 20, 5),
    face=die("d100", 100),
)
def chance(face: int = 50, points: int = 15, before: int = HARDY) -> Shown:
    battle = _facing(points, before).branch()
    battle.enter([face])
    hild = _hero(battle)
    tone: Tone = "bad" if hild.dead else "poor" if hild.down else "good"
    verdict = {"bad": "Dies", "poor": "Fails", "good": "Survives"}[tone]
    said = lines(battle, "entered", "chanced", "survived", "fell")
    return Shown(f"Hild {verdict.lower()}.", said, hild.down, verdict, tone)


@cache
def _facing(points: int, before: int) -> Battle:
    battle = _day(HARDY, name="Hild")
    battle.edit("Hild", stamina=before)
    battle.choose("Hild", TITLES[points])
    battle.choose("Hild", "By chance")
    return battle


course.facts["chance"] = lambda: [
    chance_of(partial(chance, before=before), 100, "Fails", "Dies") for before in (HARDY, 0)
]


@course.bench(
    "scouting",
    "guards",
    danger=pick("Mission", {0: "Weak"} | {danger: f"Danger {danger}" for danger in range(1, 5)}),
    sneak=die("Stealth d20", 20),
    look=die("Perception d20", 20),
)
def scouting(danger: int = 3, sneak: int = 14, look: int = 12) -> Shown:
    battle = _day(10, missions=[{"name": "Their camp", "danger": danger}])
    battle.pick({choice.key: 0 for choice in battle.choices if choice.what == "mission"})
    battle.choose("Their camp", "Roll it")
    battle.enter([sneak] if danger else [])
    if guards := battle.now.fight.foes:
        verdict = counted(guards, "guard")
        return Shown(f"Seen: {verdict} to fight first.", lines(battle, "sneaked"), guards, verdict, "bad")
    battle.enter([look])
    scored = _hero(battle).points
    learnt = battle.now.missions[0].learnt
    headline = f"{counted(scored, 'point')}, and {'the secret' if learnt else 'nothing learnt'}."
    said = lines(battle, "sneaked", "reported")
    verdict = counted(scored, "point") + (", secret" if learnt else "")
    return Shown(headline, said, scored, verdict, "good" if learnt else "fair")


course.facts["scouting"] = lambda: [scouting(0).value, scouting().value]


@course.bench(
    "battle_factor",
    "outcome",
    points=slider("Party's points", 0, 150, 5),
    survived=slider("Encounters survived", 0, 15),
    face=die("Battle Factor, d50", 50),
)
def outcome(face: int = 42, points: int = 50, survived: int = 6) -> Shown:
    state: Any = example("tors-creek").start()
    state.party[0].points = points
    state.factor = face
    state.encounters_won = survived
    earned = ending.earned(state)
    tones: list[Tone] = ["bad", "fair", "good"]
    name = state.outcomes[earned].name
    total = ending.party_total(state) + state.factor
    return Shown(f"{name}.", value=total, verdict=name, tone=tones[earned], working=[narration.reckoning(state)])


def _thresholds() -> list[int]:
    state: Any = example("tors-creek").start()
    _, draw, win = state.outcomes
    return [draw.at, win.at, win.min_encounters]


course.facts["outcome"] = lambda: [
    *_thresholds(),
    outcome().value,
    bands(outcome, 50)[1][1][0],
    chance_of(outcome, 50, "Draw"),
]


@course.quiz((20, 115, 7), (25, 65, 5), (9, 80, 9), (10, 120, 8))
def predict_outcome(face: int, points: int, survived: int) -> Exercise:
    found = outcome(face, points, survived)
    slips = {
        outcome(face + 1, points, survived).verdict: "One point short is short.",
        outcome(0, points, survived).verdict: "That leaves out the Battle Factor.",
        outcome(face - 1, points, survived).verdict: "Reaching a threshold exactly is enough.",
        outcome(face, points, 15).verdict: "The points are there, but a Win also needs 8 encounters.",
    }
    return Exercise(
        f"At Tors Creek the party earns {points} points from {survived} encounters survived, and the Battle Factor "
        f"is {face}. What is the outcome?",
        found.verdict,
        slips=slips,
        options=["Lose", "Draw", "Win"],
        working=found.working,
    )


# A score to beat


def graded_barge() -> Scenario:
    """The harvest barge, where every 10 points save more of the grain."""
    keys = example("harvest-barge").model_dump(mode="json", exclude_none=True)
    saved = [{"name": f"{counted(carts, 'cartload')} saved", "at": 50 + 10 * carts} for carts in range(1, 11)]
    keys["outcomes"] = [keys["outcomes"][0], *saved]
    return sketch(**keys)


course.parts["challenge"] = lambda: Challenge(graded_barge())
