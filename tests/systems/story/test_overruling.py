"""Story when the GM steps in: own dice, corrections and second thoughts."""

import random
import shutil

import pytest

from battlebook import Battle, BattlebookError, odds
from battlebook.files.scenarios import loads
from battlebook.systems.story import players, superiority
from battlebook.systems.story.edits import (
    AsEarned,
    Award,
    Call,
    ChangeResult,
    Cure,
    Help,
    Reward,
    Superiority,
    Withhold,
    Wound,
)
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.state import Status
from battlebook.widgets import EncounterPicker, RewardSlips, Roster
from tests.helpers.kit import DATA, example
from tests.helpers.story_kit import FIGHTER, character, creek, hero, locks, rolled, say, take

ANN, BOB = character(**FIGHTER), character("Bob", **FIGHTER)
VETERAN = character(**FIGHTER, superiority_points=3)


def seen(battle, name="Ann"):
    """A character's row on the players' screen."""
    (entry,) = (entry for entry in players.sheets(battle.state)[0].entries if entry.name == name)
    return {figure.label: figure.text for figure in entry.figures}


def numbers(battle, name="Ann"):
    who = hero(battle, name)
    return who.hit_points, who.status, who.points


def money(battle):
    return slip(battle.state, hero(battle)).money


# One check a step


@pytest.mark.parametrize("seed", range(4))
def test_each_check_is_in_the_log_as_soon_as_its_dice_are_typed(seed):
    luck, battle = random.Random(seed), Battle(example(["tors-creek", "harvest-barge"][seed % 2]), seed)
    typed = 0
    while not battle.over:
        question = battle.question
        if question and question.roll:
            battle.enter([luck.randint(1, question.roll.dice.sides)])
            typed += 1
            logged = sum(len(roll.faces) for line in battle.lines for roll in line.rolls)
            following = battle.question
            assert logged == typed or following.what == question.what
        elif question:
            battle.pick({question.key: question.suggestion})
        else:
            battle.next(one_roll=True)
            typed = sum(len(roll.faces) for line in battle.lines for roll in line.rolls)


def sela_en_masse():
    battle = Battle(example("tors-creek"), seed=1)
    battle.next([1])
    say(battle, "Begin the battle", "Rest")
    take(battle, "En Masse!", "Quick combat")
    battle.enter("2 20 8 20 7")
    return battle


def test_hit_points_are_the_same_everywhere_between_two_dice():
    battle = sela_en_masse()
    assert "12 hp left" in battle.lines[-1].text
    assert (hero(battle, "Sela").hit_points, seen(battle, "Sela")["Hit points"]) == (27 - 8 - 7, "12")
    battle.edit("Sela", hit_points=15)
    battle.enter([1])
    assert numbers(battle, "Sela") == (15, Status.FIGHTING, 0)


def test_help_takes_the_next_attack_and_none_that_has_landed():
    battle = sela_en_masse()
    battle.do(Help(helper="Dorn"))
    battle.enter([20, 3])
    assert (hero(battle, "Sela").hit_points, hero(battle, "Dorn").hit_points) == (12, 32 - 3)


def dying():
    battle = creek(character(**FIGHTER, current_hit_points=3), BOB)
    take(battle, "Fight!", "Quick combat")
    battle.enter([1, 20, 8])
    assert (battle.question.what, battle.forces["status"][0]) == ("revival", "dying")
    return battle


def test_hit_points_given_before_the_revival_check_keep_the_fight_going():
    battle = dying()
    battle.edit("Ann", hit_points=4)
    assert (battle.question.what, numbers(battle)) == ("attack", (4, Status.FIGHTING, 0))


def test_calling_the_battle_keeps_a_blow_that_has_landed():
    battle = dying()
    battle.do(Call())
    assert (battle.stage.name, numbers(battle)) == ("Outcome", (-5, Status.FALLEN, -5))


def test_an_edit_between_the_two_rolls_of_a_rest_counts_from_then():
    battle = creek(character(**FIGHTER, current_hit_points=5), BOB)
    say(battle, "Rest")
    battle.enter([10])
    battle.edit("Ann", medical_aid=-9, hit_points=9)
    battle.enter([3])
    assert hero(battle).hit_points == 12


def test_a_forgotten_bonus_counts_from_the_start_of_the_combat_round():
    battle = creek(ANN, BOB)
    take(battle, "Fight!", "Quick combat")
    battle.enter([4, 1, 4])
    battle.edit("Ann", attack=7)
    battle.amend()
    assert ([roll.total for roll in rolled(battle, "attack")], battle.question.what) == ([9, 11], "damage")


# Typed dice


@pytest.mark.parametrize(
    ("action", "way", "dice", "spare", "after"),
    [
        ("roll", "Quick combat", "6 4 12 5 10 1 17", [17], (15, Status.FIGHTING, 5)),
        ("roll", "By chance", "1 17", [17], (0, Status.DEAD, -10)),
        ("own_dice", "Quick combat", "6 4 12 5", [], (15, Status.FIGHTING, 0)),
    ],
)
def test_the_cards_buttons_use_the_dice_in_the_box(action, way, dice, spare, after):
    battle = creek(ANN, BOB)
    take(battle, "Fight!")
    picker, question = EncounterPicker(battle), battle.question
    value = next(int(option.value) for option in question.options if option.label == way)
    assert 'data-do="roll" data-rolls' in picker.html
    assert picker.act(action, question=question.key, value=str(value), dice=dice)
    assert (picker.reply, numbers(battle)) == (spare, after)
    assert hero(battle, "Bob").stamina == 20
    battle.undo()
    assert battle.question.key == question.key


def test_roll_it_uses_the_dice_in_the_box():
    battle = creek(ANN, BOB, scouting=True)
    say(battle, "Battle Plan")
    picker, question = EncounterPicker(battle), battle.question
    assert picker.act("roll", question=question.key, value=str(question.suggestion), dice="10 10 3")
    assert (picker.reply, hero(battle).points) == ([3], 15)


# Hit points, status and points


def test_status_follows_hit_points():
    battle = creek(ANN, BOB)
    battle.edit("Bob", hit_points=0)
    assert numbers(battle, "Bob") == (0, Status.FALLEN, -5)
    take(battle, "Fight!", "Failed")
    assert numbers(battle) == (0, Status.FALLEN, -5)
    battle.edit("Ann", hit_points=10)
    assert numbers(battle) == (10, Status.FIGHTING, -5)


def test_a_slip_to_no_hit_points_leaves_no_trace():
    battle = creek(ANN, BOB)
    take(battle, "Fight!")
    battle.edit("Ann", hit_points=0)
    battle.edit("Ann", hit_points=10)
    assert (numbers(battle), battle.question.what) == ((10, Status.FIGHTING, 0), "result")


def test_the_dead_have_no_hit_points():
    battle = creek(ANN, BOB)
    take(battle, "Fight!", "Died")
    assert numbers(battle) == (0, Status.DEAD, -10)
    with pytest.raises(BattlebookError, match="Ann is dead"):
        battle.edit("Ann", hit_points=10)


def test_a_typed_status_scores_once_and_can_be_taken_back():
    battle = creek(ANN, BOB)
    for status, hit_points, points in (("dead", 0, -10), ("fallen", 0, -5), ("dead", 0, -10), ("fighting", 20, 0)):
        battle.edit("Bob", status=status)
        assert numbers(battle, "Bob") == (hit_points, Status[status.upper()], points)
    assert not hero(battle, "Bob").fell


def test_full_hit_points_for_someone_who_had_none_start_full():
    battle = Battle(example("lantern-gate"), seed=1)
    before = odds(battle, 2000, seed=1).chances["Tam falls"]
    battle.edit("Tam", full_hit_points=30)
    assert numbers(battle, "Tam") == (30, Status.FIGHTING, 0)
    assert odds(battle, 2000, seed=1).chances["Tam falls"] == pytest.approx(before, abs=0.05)


def test_a_new_maximum_is_taken_as_typed():
    battle = creek(character(**FIGHTER, current_hit_points=12))
    for full, left in ((30, 12), (10, 10)):
        battle.edit("Ann", full_hit_points=full)
        assert (hero(battle).full_hit_points, hero(battle).hit_points) == (full, left)


def test_points_before_a_first_turn_belong_to_the_phase():
    battle = creek(ANN, BOB)
    battle.edit("Bob", points=4)
    battle.do(Award(character="Bob", points=2))
    assert [deed.points for deed in hero(battle, "Bob").deeds] == [0, 6, 0, 0, 0]
    assert "Scouting" not in seen(battle, "Bob")
    assert "go next" in Roster(battle).html


# Change this result


def test_a_changed_result_carries_points_status_and_encounters_won():
    battle = creek(character(constitution=10, **FIGHTER), BOB)
    take(battle, "En Masse!", "Died")
    say(battle, "Rest")
    grid = Roster(battle)
    assert "Ann, phase 1: change this result" in grid.html
    for result, after, won, shown in (
        ("survived", (20, Status.FIGHTING, 15 + 5), 1, "En Masse! +20"),
        ("failed", (0, Status.FALLEN, -5), 0, "En Masse! (fell) −5"),
        ("died", (0, Status.DEAD, -10), 0, "En Masse! (died) −10"),
        ("unrewarded", (20, Status.FIGHTING, 0), 0, "En Masse! (no points)"),
    ):
        assert grid.act("edit", kind="ChangeResult", character="party/Ann", phase="1", values={"result": result})
        assert (numbers(battle), battle.state.encounters_won, seen(battle)["Phase 1"]) == (after, won, shown)
    assert not hero(battle).fell


def test_an_early_fall_leaves_later_deeds_and_adjustments_standing():
    battle = creek(ANN)
    take(battle, "Fight!", "Survived")
    battle.do(Award(character="Ann", points=2))
    take(battle, "Action!", "Survived")
    battle.do(ChangeResult(character="Ann", phase=1, result="failed"))
    assert (numbers(battle), battle.state.encounters_won) == ((20, Status.FIGHTING, -5 + 2 + 10), 1)
    with pytest.raises(BattlebookError, match="no finished encounter in phase 3"):
        battle.do(ChangeResult(character="Ann", phase=3))


@pytest.mark.parametrize("phase_over", [False, True])
@pytest.mark.parametrize(("first", "then", "free"), [("Failed", "survived", False), ("Survived", "failed", True)])
def test_a_limited_use_follows_the_changed_result(first, then, free, phase_over):
    battle = creek(ANN, BOB, house_rules={"menu": "open"})
    take(battle, "Powerful Foe!", first)
    if phase_over:
        say(battle, "Rest")
    battle.do(ChangeResult(character="Ann", result=then))
    if not phase_over:
        say(battle, "Rest")
    assert ("Powerful Foe!" not in locks(battle)) == free


def test_a_result_changed_after_the_end_can_change_the_outcome():
    battle = creek(ANN, phases=1, factor=50)
    battle.edit("battle", party_points=30)
    take(battle, "Action!", "Failed")
    assert battle.play().outcome == "Lose"
    battle.do(ChangeResult(character="Ann"))
    assert battle.play().outcome == "Draw"


def test_a_result_in_a_released_save_can_be_changed(tmp_path):
    battle = Battle.open(shutil.copy(DATA / "saves-0.1.0" / "story.battle", tmp_path))
    before, title = hero(battle, "Sela").points, seen(battle, "Sela")["Phase 2"].split(" (")[0]
    worth = next(encounter.points for encounter in battle.state.encounters if encounter.name == title)
    battle.do(ChangeResult(character="Sela"))
    assert numbers(battle, "Sela") == (1, Status.FIGHTING, before + 10 + worth)


# The slips


def drawn(dice=(20,), **keys):
    battle = creek(character(**keys), factor=50)
    battle.edit("battle", party_points=40, encounters_won=8)
    battle.edit("Ann", points=10)
    battle.do(Call())
    return battle.play(dice=dice)


def test_typed_money_belongs_to_its_outcome():
    battle = drawn()
    battle.do(Reward(character="Ann", money=25))
    battle.edit("battle", party_points=90)
    battle.play(dice=[1, 1])
    assert (battle.outcome, money(battle)) == ("Win", 202)
    assert any("no longer count: Ann" in line.text for line in battle.lines)
    battle.do(Reward(character="Ann", fame=3))
    assert money(battle) == 202


def test_a_slip_can_go_back_to_what_was_earned():
    battle = drawn()
    battle.do(Reward(character="Ann", money=25, fame=3), AsEarned(character="Ann", part="money"))
    assert (money(battle), slip(battle.state, hero(battle)).fame) == (20, 3)
    battle.do(AsEarned(character="Ann"))
    assert slip(battle.state, hero(battle)).fame == 0


def test_the_slips_list_what_all_share_once():
    battle = drawn()
    battle.edit("Ann", points=40)
    battle.edit("battle", party_points=0)
    slips = RewardSlips(battle.play(dice=[20]))
    assert (slips.html.count("weapons replaced"), "<small>A medal</small>" in slips.html) == (1, True)
    battle.do(Reward(character="Ann", items="A mule"))
    assert "Only: 1 CP + 2 AP; A mule" in slips.html


def test_withholding_keeps_what_was_typed():
    battle = drawn()
    battle.do(Reward(character="Ann", money=25), Withhold(character="Ann"))
    assert money(battle) == 0
    battle.do(Withhold(character="Ann", withheld=False))
    assert money(battle) == 25


@pytest.mark.parametrize(("die", "booty"), [(10, 10), (9, 0)])
def test_a_berserkers_check_is_made_once(die, booty):
    battle = drawn([20, die], berserk=True)
    battle.edit("battle", party_points=90)
    battle.play(dice=[1, 1])
    assert (money(battle), len(rolled(battle, "berserk"))) == (202 + booty, 1)


# Rulings


def test_tors_creeks_runners_come_from_the_party():
    battle = Battle(example("tors-creek"), seed=1)
    battle.next([1])
    say(battle, "Battle Plan")
    with pytest.raises(BattlebookError, match="No NPC"):
        battle.choose("Battle Plan", "An NPC", "runner")
    say(battle, "Succeeded")
    assert hero(battle, "Sela").ready == 2


def test_runners_and_guarding_healers_cannot_help():
    battle = creek(ANN, BOB, character("Cat"), character("Dan"))
    battle.edit("Bob", ready=2)
    battle.edit("Cat", guarding=True)
    take(battle, "Action!")
    for name, why in (("Bob", "out of this phase"), ("Cat", "standing guard")):
        with pytest.raises(BattlebookError, match=why):
            battle.do(Help(helper=name))
    html = EncounterPicker(battle).html
    assert [name for name in ("Bob", "Cat", "Dan") if f'value="party/{name}"' in html] == ["Dan"]


@pytest.mark.parametrize(("die", "next_roll"), [(4, "damage"), (3, "foe_attack")])
@pytest.mark.parametrize("after_the_die", [True, False])
def test_2_points_turn_a_miss_by_2_into_a_hit(die, next_roll, after_the_die):
    battle = creek(VETERAN, BOB)
    take(battle, "Fight!", "Quick combat")
    battle.enter([die] if after_the_die else [])
    battle.do(Superiority(character="Ann", use="sure strike"))
    battle.enter([] if after_the_die else [die])
    assert battle.question.what == next_roll
    while battle.question.roll:
        battle.enter([1])
    assert hero(battle).superiority == (1 if next_roll == "damage" else 3)


@pytest.mark.parametrize(("way", "left"), [("Survived", 1), ("Quick combat", 3), ("By chance", 3)])
def test_points_that_the_kit_gives_no_effect_are_kept(way, left):
    battle = creek(VETERAN, BOB)
    take(battle, "Fight!")
    battle.do(Superiority(character="Ann", use="precision attack"))
    say(battle, way)
    while battle.question.roll:
        battle.enter([battle.question.roll.dice.sides if way == "By chance" else 1])
    assert hero(battle).superiority == left


@pytest.mark.parametrize(
    ("title", "way", "uses"),
    [
        ("Fight!", None, ["nimble_footwork", "sure_strike", "precision_attack", "rally_resolve"]),
        ("Fight!", "Quick combat", ["nimble_footwork", "sure_strike"]),
        ("Rally!", "Quick combat", ["nimble_footwork"]),
        ("Fight!", "By chance", []),
    ],
)
def test_only_uses_that_can_work_are_offered(title, way, uses):
    battle = creek(VETERAN)
    take(battle, title, way)
    assert list(superiority.on_offer(battle.now, battle.now.party[0])) == uses
    for use in superiority.PRICES.keys() - uses:
        with pytest.raises(BattlebookError, match="would do nothing"):
            battle.do(Superiority(character="Ann", use=use))


def test_a_wound_can_be_cured():
    battle = creek(character(wounds=["A limp"]), BOB)
    take(battle, "Fight!", "Died")
    battle.do(Wound(character="Ann", wound="One eye"))
    assert "Cure Ann: A limp" in Roster(battle).html
    battle.do(Cure(character="Ann", wound="a limp"))
    assert (hero(battle).wounds, hero(battle).points) == (["One eye"], -10)
    with pytest.raises(BattlebookError, match="only: One eye"):
        battle.do(Cure(character="Ann", wound="A limp"))


def test_powerful_foe_asks_for_the_value_of_the_goods():
    battle = creek(ANN)
    take(battle, "Powerful Foe!", "Survived")
    picker = EncounterPicker(battle)
    assert "goods worth?" in picker.html
    assert picker.act("change", who="encounters/Powerful Foe!", field="booty_value", value="300")
    assert "goods worth?" not in picker.html


# What is shown


def test_the_revealed_champion_has_the_characters_attack():
    (entry,) = (entry for entry in players.sheets(creek(ANN).state)[2].entries if entry.name == "Champion")
    assert entry.figures[0].text.startswith("the character's attack +2, 1d12")


def test_only_the_screen_drops_early_phases():
    party = players.sheets(creek(character(), phases=9).play().state)[0]
    assert party.columns[:9] == [f"Phase {phase}" for phase in range(1, 10)]
    assert party.brief.columns[:6] == [f"Phase {phase}" for phase in range(4, 10)]


SMALL = "system: story\nphases: 5\nencounters: [{title: Fight, points: 5}]\nparty: [{name: Ann, constitution: 99}]\n"


@pytest.mark.parametrize(
    ("outcomes", "warning", "order"),
    [
        ("{name: Lose}, {name: Draw, at: 90}, {name: Win, at: 13}", "Win needs less than Draw", "Lose Win Draw"),
        ("{name: Draw, at: 90}, {name: Win, at: 13}", "Win needs less than Draw", "Win Draw"),
        ("{name: Rout}, {name: Hold, at: 90}, {name: Rich, at: 13}", "Rich needs less than Hold", "Rout Rich Hold"),
    ],
)
def test_outcomes_out_of_order_are_pointed_out(outcomes, warning, order):
    scenario = loads(f"{SMALL}outcomes: [{outcomes}]")
    assert scenario.warnings()[0].startswith(warning)
    assert [outcome.name for outcome in scenario.start().outcomes] == order.split()


def test_every_phase_is_played_whatever_max_rounds_says():
    scenario = loads(SMALL + "max_rounds: 2\noutcomes: [{name: Lose}, {name: Win, at: 25}]")
    assert "'max_rounds' is below 'phases'" in scenario.warnings()[0]
    assert Battle(scenario).play(dice=[100] * 5).outcome == "Win"
    assert odds(scenario, 20_000, seed=1).outcomes["Win"] == pytest.approx(0.95**5, abs=0.01)
