"""A GM's own rules: at the table, in the odds, in the what-if lab and in saves."""

import pytest

import battlebook
from battlebook import Battle, BattlebookError, reports, whatif
from battlebook.battle import position
from battlebook.battle.position import Position
from battlebook.engine import house_rules
from battlebook.engine.system import system_named, system_names
from tests.helpers.kit import SMALL, ending, example, standing

pytestmark = pytest.mark.usefixtures("own_definitions")


@pytest.fixture
def harsher():
    @battlebook.house_rule("massive", "damage")
    def crushing_blow(case, usual):
        """A natural 20 costs 1 more."""
        return usual + 1 if case.die == 20 else usual

    return example("three-a-side").with_rules(crushing_blow)


def agree(scenario, seeds=3):
    for seed in range(seeds):
        assert Position.of(scenario).fight(seed, 0, 1)[:, 0].tolist() == ending(Battle(scenario, seed).play())


def first_hit(scenario):
    """The first attack is a natural 20, and its defence a 1."""
    battle = Battle(scenario, seed=1)
    while not (battle.question and battle.question.what == "attack"):
        battle.next(one_roll=True)
    while battle.question.what == "attack":
        battle.enter([20])
    before = battle.forces["melee"].sum()
    battle.enter([1])
    return before - battle.forces["melee"].sum(), battle


def test_a_rule_counts_at_the_table_and_is_named_in_the_log(harsher):
    (usual, _), (lost, battle) = first_hit(example("three-a-side")), first_hit(harsher)
    assert lost == usual + 1
    assert any("House rule, Crushing blow:" in line.text for line in battle.lines)


def test_a_rule_counts_in_compiled_odds_and_is_a_switch_in_the_lab(harsher):
    agree(harsher)
    assert battlebook.odds(harsher, 10).slow == ""
    plain = battlebook.odds(example("three-a-side"), 4000, seed=0)
    for source in (harsher, Battle(harsher)):
        rounds = whatif.compare(source, {"crushing_blow": False}, 4000).set_index("figure").loc["Rounds"]
        assert rounds["baseline"] != rounds["variant"] == pytest.approx(plain.mean_rounds)


def test_losses_and_awards_can_be_changed():
    @battlebook.house_rule("cinematic", "losses")
    def massacre(case, usual):
        return 2 * usual if case.die == 1 else usual

    @battlebook.house_rule("story", "award")
    def glory(case, usual):
        return usual + case.encounter.points

    siege = example("siege").with_rules(massacre)
    assert Battle(siege).play(1, [4, 4, 6, 8, 1, 5, 4]).forces["count"].tolist() == [27, 18, 10, 360, 50, 22]
    agree(siege)
    battle = Battle(example("tors-creek").with_rules(glory), seed=1)
    battle.next([1])
    for who, option in [("Tors Creek", "Begin the battle"), ("Brann", "Front Line Clash!"), ("Brann", "Survived")]:
        battle.choose(who, option)
    assert battle.forces["points"][0] == 30
    agree(battle.scenario)


@pytest.mark.parametrize("system", system_names())
def test_every_check_can_be_changed(system):
    rules = []
    for what in system_named(system).wording.rolls:

        def lucky(case, usual):
            return usual + 1 if case.who.side == 0 and case.die % 2 else usual

        lucky.__name__ = f"lucky_{what}"
        rules.append(battlebook.house_rule(system, what)(lucky))
    scenario = next(small for small in SMALL if small.system == system).with_rules(*rules)
    assert Position.of(scenario).why_slow == ""
    agree(scenario)
    rolls = [roll for line in Battle(scenario, seed=1).play().lines for roll in line.rolls]
    assert all(("(house rule)" in roll.arithmetic) == (roll.side == 0 and roll.natural % 2 == 1) for roll in rolls)


def test_a_rule_that_cannot_be_compiled_runs_in_python_and_says_why():
    @battlebook.house_rule("cinematic", "constitution")
    def hardy(case, usual):
        return usual + 3 if case.who.name.startswith("Le") else usual

    odds = battlebook.odds(example("skirmish").with_rules(hardy), 200, seed=1)
    same = whatif.variant(
        example("skirmish"), {"Levy/constitution": example("skirmish").sides[0].troops[0].constitution + 3}
    )
    assert "the house rule hardy cannot be compiled" in odds.slow
    assert odds.outcomes == battlebook.odds(same, 200, seed=1).outcomes


def test_odds_fall_back_to_python_when_numba_fails(monkeypatch):
    battle = Battle(example("siege"), seed=1)
    battle.choose("Catapult bombs", "Wait")
    compiled = battlebook.odds(battle, 60, seed=2)
    monkeypatch.setattr(position, "kernel", lambda *_: 1 / 0)
    monkeypatch.setattr(position, "_compiler_problem", position._compiler_problem.__wrapped__)
    slow = battlebook.odds(battle, 60, seed=2)
    assert "Numba could not compile" in slow.slow
    assert (slow.outcomes, slow.means) == (compiled.outcomes, compiled.means)


def test_odds_follow_a_variable_that_the_notebook_changes():
    bonus = 0

    @battlebook.house_rule("cinematic", "battle_test")
    def inspired(case, usual):
        return usual + bonus if case.who.side == 0 else usual

    scenario = example("skirmish").with_rules(inspired)
    agree(scenario)
    bonus = 9
    agree(scenario)


def test_a_save_opens_and_reports_without_its_rule_and_names_it_before_playing_on(harsher, tmp_path):
    battle = Battle(harsher, seed=1).play(2)
    battle.save(tmp_path / "a.battle")
    house_rules._defined.clear()
    opened = Battle.open(battle.path)
    assert standing(opened) == standing(battle)
    assert "A natural 20 costs 1 more." in reports.report(opened)
    for play in (opened.next, lambda: battlebook.odds(opened, 10)):
        with pytest.raises(BattlebookError, match="house rule crushing_blow, which is not defined"):
            play()
    opened.edit("crushing_blow", value=False)
    assert opened.play().over


@pytest.mark.parametrize(
    ("body", "message"), [(lambda usual: usual / 7, "whole number"), (lambda usual: 1 // 0, "Zero")]
)
def test_a_faulty_rule_is_named_and_changes_nothing(body, message):
    @battlebook.house_rule("cinematic", "battle_test")
    def faulty(case, usual):
        return body(usual)

    battle = Battle(example("siege").with_rules(faulty), seed=1)
    before = standing(battle)
    for play in (lambda: battle.next("4"), lambda: battlebook.odds(battle, 10)):
        with pytest.raises(BattlebookError, match=f"faulty.*{message}"):
            play()
    assert standing(battle) == before


def test_mistakes_in_defining_a_rule_are_explained(harsher):
    with pytest.raises(BattlebookError, match="Did you mean 'damage'"):
        battlebook.house_rule("massive", "damages")
    with pytest.raises(BattlebookError, match=r"\(case, usual\)"):
        battlebook.house_rule("massive", "damage")(lambda usual: usual)
    with pytest.raises(BattlebookError, match="is a rule for massive"):
        example("siege").with_rules(*house_rules._defined.values())
