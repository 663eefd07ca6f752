"""Each what-if tool, against an answer that is known without it."""

import math
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count
from multiprocessing import get_context
from types import SimpleNamespace

import pytest
import vl_convert

import battlebook
from battlebook import Battle, BattlebookError, whatif
from battlebook.charts import whatif as charts
from battlebook.charts.style import to_spec
from battlebook.widgets import Sliders, WhatIfLab
from tests.helpers.cinematic import PUBLISHED_DICE, battle_of, exact_skirmish, side
from tests.helpers.kit import SCENARIOS, example, standing


def militia(palisade):
    return exact_skirmish(palisade)[0]


def drawn(chart):
    return vl_convert.vegalite_to_svg(to_spec(chart))


def test_compare_finds_the_exact_difference():
    frame = whatif.compare(example("skirmish"), {"palisade": 4})
    row = frame.set_index("figure").loc["Militia"]
    assert row.difference == pytest.approx(militia(4) - militia(2), abs=1.5 * row.margin)
    # Two unrelated runs of this size would have a margin of 0.43 points.
    assert row.margin < 0.003
    assert {"Rounds", "Militia: casualties"} < set(frame["figure"])
    assert "variant" in drawn(charts.compare(frame))


def test_the_margin_of_a_difference_covers_it_95_times_in_100():
    subject, truth = whatif.variants.Subject(example("skirmish")), militia(3) - militia(2)
    rows = [whatif.compare(subject, {"Palisade": 3}, 2000, seed).iloc[0] for seed in range(400)]
    assert 0.92 <= sum(abs(row.difference - truth) <= row.margin for row in rows) / len(rows) <= 0.98


def test_what_matters_knows_what_cannot():
    frame = whatif.what_matters(example("ambush"), battles=4000)
    verdicts = dict(zip(frame["knob"], frame["verdict"], strict=True))
    assert verdicts["Risen/leader/willpower"] == "no effect"
    assert verdicts["Escort/Hunter/melee"] == "no effect"
    assert verdicts["Risen/Skeletons/constitution"] == verdicts["house_rules/hero_bonus"] == "matters"
    assert "Skeletons" in drawn(charts.what_matters(frame))


def test_what_matters_measures_the_exact_effect():
    rows = whatif.what_matters(example("skirmish"), battles=20_000).query("knob == 'Militia/Palisade/value'")
    assert rows["tried"].tolist() == [1, 3]
    assert rows["difference"].tolist() == pytest.approx([militia(1) - militia(2), militia(3) - militia(2)], abs=0.01)


def test_a_sweep_follows_the_exact_curve_on_any_executor():
    values = {"Palisade": range(-2, 6, 2)}
    frame = whatif.sweep(example("skirmish"), values)
    assert frame["chance"].tolist() == pytest.approx([militia(each) for each in values["Palisade"]], abs=0.012)
    for pool in (ThreadPoolExecutor(2), ProcessPoolExecutor(1, get_context("spawn"))):
        with pool:
            assert whatif.sweep(example("skirmish"), values, executor=pool).equals(frame)
    assert "Chance of Militia" in drawn(charts.sweep(frame))


def test_a_sweep_of_two_reports_progress_and_can_be_cancelled():
    cancel, seen = threading.Event(), []

    def progress(done, total):
        seen.append((done, total))
        if done == 5:
            cancel.set()

    values = {"Palisade": [1, 2, 3], "Raiders/leader/influence": [3, 4, 5]}
    frame = whatif.sweep(example("skirmish"), values, progress=progress, cancel=cancel)
    assert (len(frame), seen[-1]) == (5, (5, 9))
    # Only the gap between the two leaders counts.
    assert frame["chance"][0] == frame["chance"][4]
    assert "rect" in drawn(charts.sweep(frame))


def test_balance_finds_the_value_or_says_that_there_is_none():
    found = whatif.balance(example("skirmish"), "Palisade", militia(5), tolerance=0.01)
    assert found.attrs["value"] == 5
    between = whatif.balance(example("skirmish"), "Palisade", (militia(2) + militia(3)) / 2, tolerance=0.01)
    assert between.attrs["value"] is None
    assert between.attrs["verdict"].startswith("No value from -8 to 12")
    assert "wanted" in drawn(charts.balance(found))


def test_balance_does_not_assume_that_more_is_better():
    frame = whatif.balance(example("siege"), "Knights/count", 0.26, between=(13, 20), tolerance=0.01)
    chances = dict(zip(frame.iloc[:, 0], frame["chance"], strict=True))
    assert frame.attrs["value"] == 14
    assert (chances[14], chances[15]) == pytest.approx((0.26, 0.18), abs=0.015)


def test_balance_closes_in_on_a_wide_range():
    # One round, which A loses. Its lone troop survives only on a 9 or 10 at a Constitution of 2.
    duel = battle_of(side("A", 1, brains=1, fearless=True), side("B", 1000)).scenario.model_copy(
        update={"max_rounds": 1}
    )
    frame = whatif.balance(duel, "A0/constitution", 0.8, "B", between=(-2000, 2000), battles=2000)
    assert frame.attrs["value"] == 2


def test_thresholds_for_a_smaller_party():
    three = whatif.variant(
        example("tors-creek"), {f"{each.name}/included": False for each in example("tors-creek").party[3:]}
    )
    value = whatif.balance(three, "Draw/at", 0.6, "Draw or better", battles=2000).attrs["value"]
    odds = battlebook.odds(whatif.variant(three, {"Draw/at": value}), 50_000, seed=9)
    assert (len(three.party), 1 - odds.outcomes["Lose"]) == (3, pytest.approx(0.6, abs=0.03))


def test_advice_values_each_option():
    # Whoever loses the Battle Test flees at once, and B wins it unless the asset is spent now.
    asset = {"name": "Fireball", "value": 4, "once": True, "round": 2}
    battle = battle_of(side("A", brains=8, willpower=-9, modifiers=[asset]), side("B", willpower=-9))
    frame = whatif.advice(battle, battles=500)
    assert frame[["option", "stands", "chance"]].values.tolist() == [
        ["Now", False, 1],
        ["Wait", True, 0],
        ["Next", False, 0],
    ]
    assert not battle.can_undo
    assert "Fireball" in drawn(charts.advice(frame))


def test_rewinding_replays_the_same_dice_and_keeps_both_lines():
    battle = Battle(example("siege"), seed=1).play(1, PUBLISHED_DICE)
    before = standing(battle)
    assert standing(whatif.rewind(battle, 0))[:3] == before[:3]
    other = whatif.rewind(battle, 0, {"Fortifications": 6})
    assert other.rolls["total"].tolist()[:8] == [19, 18, 7, 8, 12, 2, 7, 5]
    assert standing(battle) == before
    frame = whatif.compare_lines(battle, other)
    assert frame["chance"].iloc[-1] > frame["chance"].iloc[1]
    assert "what if" in drawn(charts.compare_lines(frame))


def test_luck_is_the_dice_against_fair_ones():
    frame = whatif.luck(Battle(example("siege")).play(1, PUBLISHED_DICE))
    assert frame["luck"].tolist() == pytest.approx([(22 - 22) / math.sqrt(4 * 8.25), (10 - 16.5) / math.sqrt(3 * 8.25)])
    assert "Dreadaxe" in drawn(charts.luck(frame))


def test_the_turning_point_is_the_round_that_decided_it():
    battle = Battle(example("skirmish")).play(dice=[5, 7, 10, 10] * 2 + [1, 10, 10, 10, 1])
    frame = whatif.turning_points(battle)
    assert (battle.outcome, frame["round"].tolist()[0], frame["after"][0]) == ("Raiders", 3, 0)
    assert frame["before"][0] == pytest.approx(militia(2), abs=0.015)
    assert "Turning points" in drawn(charts.turning_points(frame))


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"count": 3}, "could be"), ({"Palisad": 3}, "Did you mean"), ({"Levy/count": 0}, "at least 1")],
)
def test_a_wrong_change_is_explained(changes, message):
    with pytest.raises(BattlebookError, match=message):
        whatif.compare(example("skirmish"), changes)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_the_tools_serve_every_system_before_and_during_a_battle(path):
    scenario = battlebook.load(path)
    battle = Battle(scenario, seed=1).play(1)
    for source in (scenario, battle):
        subject = whatif.variants.Subject(source)
        unchanged = {name: knob.value for name, knob in subject.knobs.items()}
        same = whatif.compare(subject, dict(list(unchanged.items())[:: len(unchanged) // 25 + 1]), 200)
        assert not same["difference"].any()
    advice = whatif.advice(battle, battles=2)
    assert advice["stands"].sum() == len(battle.choices)


def test_advice_weighs_choices_and_not_their_results():
    battle = Battle(example("tors-creek"), seed=3).play(1)
    options = list(whatif.advice(battle, battles=2)["option"])
    assert any(option.startswith("Easy: ") for option in options)
    assert any(option.startswith("Heal ") for option in options)
    assert not any(option.endswith("Died") for option in options)


def test_advice_looks_at_a_draw_when_a_win_is_out_of_reach():
    battle = Battle(example("tors-creek"), seed=3).play(1)
    battle.edit("Win", at=9999)
    battle.edit("Draw", at=200)  # Hard enough that one choice matters.
    frame = whatif.advice(battle, battles=300)
    assert set(frame["outcome"]) == {"Draw or better"}
    assert frame["difference"].abs().max() > 0.1


def test_the_lab_keeps_a_variant_and_a_second_line(tmp_path):
    lab = WhatIfLab(example("skirmish"), folder=tmp_path)
    sliders = lab.tools["Sliders"]
    assert not sliders.knobs.act("turn", knob="Militia/Levy/count", value="lots")
    assert sliders.knobs.act("turn", knob="Militia/Palisade/value", value="4")
    sliders.results.worker.wait()
    assert sliders.results.frame["variant"][0] == pytest.approx(militia(4), abs=0.01)
    for _ in range(2):
        assert sliders.results.act("keep", values={"title": "High walls"})
    assert battlebook.load(tmp_path / "scenarios/high-walls-2.yaml").sides[0].modifiers[0].value == 4

    played = Battle(example("siege"), seed=1).play(1, PUBLISHED_DICE)
    played.save(tmp_path / "battles/real.battle")
    lab.picker.use(played)
    lab.tools["Sliders"].knobs.act("turn", knob="Castle/Fortifications/value", value="6")
    lab.picker.act("step", value="0")  # The change goes back with it.
    rewind = lab.tools["Rewind"]
    assert rewind.act("ask", values={"outcome": "Castle"})
    assert rewind.act("keep")
    rewind.worker.wait()
    assert Battle.open(rewind.kept).rolls["total"][0] == 19
    assert list(lab.picker.battles) == [played.path, rewind.kept]


def test_a_slash_in_a_name_stays_in_the_list_of_knobs(tmp_path):
    lab = WhatIfLab(battle_of(side("East/West"), side("B")).scenario, folder=tmp_path)
    assert "East/West · leader" in lab.tools["Sweep"].html


def test_a_first_estimate_stays_within_the_baselines_known_battles(monkeypatch):
    slow_machine = SimpleNamespace(thread_time=count().__next__)
    monkeypatch.setattr("battlebook.widgets.whatif.sliders.time", slow_machine)
    results = Sliders(example("field-of-crows")).results
    results.worker.start(None)
    results.worker.wait()
    knob = next(knob for knob in results.subject.knobs.values() if knob.field == "morale")
    seen = []
    for changes in ({}, {knob.name: knob.value - 1}, {}):
        next(results._compare(results.subject.position(changes), moving=True))()
        seen.append(results.frame.attrs["battles"])
    assert max(seen) <= results._known.shape[1] <= 40


def test_a_name_cannot_break_out_of_a_chart():
    name = 'a.b[0]\\"+<b>'
    scenario = battle_of(side(name), side("B", brains=9)).scenario
    battle, knob = Battle(scenario, seed=1).play(2), f"{name}/leader/brains"
    for chart in (
        charts.sweep(whatif.sweep(scenario, {knob: [8, 9]}, battles=9)),
        charts.sweep(whatif.sweep(scenario, {knob: [8, 9], "B0/count": [5, 6]}, battles=9)),
        charts.what_matters(whatif.what_matters(scenario, battles=200)),
        charts.turning_points(whatif.turning_points(battle, battles=9)),
    ):
        assert "a.b[0]" in drawn(chart)


@pytest.mark.parametrize("tool", [whatif.what_matters, whatif.advice, whatif.turning_points])
def test_a_tool_can_be_cancelled_in_the_middle_of_one_long_fight(tool):
    told = []

    def progress(done, total):
        told.append(done)
        if len(told) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tool(battlebook.Battle(example("dreadaxe-siege"), seed=1), None, 100_000_000, 0, progress)
    assert told == [0, 0, 0]
