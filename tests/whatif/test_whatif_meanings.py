"""A knob has one meaning and the builder's name, and a figure counts only the battles that have it."""

import numpy as np
import pytest

import battlebook
from battlebook import Battle, BattlebookError, whatif
from battlebook.battle.position import Position
from battlebook.engine.state import Actor, editables
from battlebook.whatif.variants import Subject
from battlebook.widgets import OddsBar, Sliders, WhatIfLab
from tests.helpers.cinematic import battle_of, side
from tests.helpers.kit import example


def numbers(state):
    # A scenario that leaves `offensive` out works it out from the rest. In a battle it is a switch of its own.
    fields = [(actor, name) for actor in state.every(Actor) for name in editables(type(actor)) if name != "offensive"]
    return {(actor.key, name): getattr(actor, name) for actor, name in fields}


def test_fewer_orcs_are_a_smaller_force_in_a_battle_too():
    siege, fewer = example("dreadaxe-siege"), {"Orcs/count": 225}
    assert whatif.compare(Battle(siege), fewer, 2000).equals(whatif.compare(siege, fewer, 2000))
    battle = Battle(siege, seed=1).play(8)
    before = battle.forces.set_index("name").loc["Orcs"]
    after = whatif.variant(battle, {"Orcs/count": before["count"] - 100}).forces.set_index("name").loc["Orcs"]
    assert before.casualties == after.casualties > 0
    assert (after["count"], after.starting) == (before["count"] - 100, 350)


@pytest.mark.parametrize("name", ["dreadaxe-siege", "three-a-side", "lantern-gate"])
def test_every_knob_does_to_an_unplayed_battle_what_it_does_to_the_scenario(name):
    scenario, battle = Subject(example(name)), Subject(Battle(example(name)))
    one_of_each_kind = {
        (knob.section, knob.field): knob for knob in scenario.knobs.values() if knob.name in battle.knobs
    }
    assert len(one_of_each_kind) > 8
    for knob in one_of_each_kind.values():
        assert knob.value == battle.knobs[knob.name].value
        for value in knob.nudged():
            try:
                rewritten = scenario.variant({knob.name: value})
            except BattlebookError:
                continue
            assert numbers(battle.variant({knob.name: value}).now) == numbers(rewritten.start()), knob.name


def test_knobs_are_in_the_builders_words():
    titles = {knob.title for name in ("tors-creek", "siege") for knob in Subject(example(name)).knobs.values()}
    assert {"Win · Points needed", "Castle · Catapult bombs · One use", "House rules · Roll brains"} <= titles


def test_a_flat_sweep_says_why():
    frame = whatif.sweep(example("dreadaxe-siege"), {"Orcs/count": range(1, 900, 100)}, battles=2000)
    assert "Outnumbering, which does not follow the count" in frame.attrs["note"]
    assert "no difference" in whatif.sweep(example("ambush"), {"Hunter/melee": [1, 9]}, battles=200).attrs["note"]
    assert not whatif.sweep(example("skirmish"), {"Palisade": [0, 2, 4]}, battles=2000).attrs["note"]


@pytest.mark.parametrize("in_play", [False, True])
def test_balance_keeps_each_threshold_between_its_neighbours(in_play):
    gate = example("lantern-gate")
    source = Battle(gate) if in_play else gate
    for worse, outcome, better in zip(gate.outcomes[1:], gate.outcomes[2:], gate.outcomes[3:], strict=False):
        frame = whatif.balance(source, f"{outcome.name}/at", 0.6, battles=20)
        assert worse.at <= frame.iloc[:, 0].min() <= outcome.at <= frame.iloc[:, 0].max() <= better.at
    with pytest.raises(BattlebookError, match="Win would need 13 points, fewer than"):
        whatif.variant(Battle(example("tors-creek")) if in_play else example("tors-creek"), {"Win/at": 13})


@pytest.mark.parametrize("in_play", [False, True])
def test_balances_answer_is_applied_kept_and_played(tmp_path, in_play):
    skirmish = example("skirmish")
    lab = WhatIfLab(Battle(skirmish) if in_play else skirmish, folder=tmp_path)
    lab.tools["Sliders"].knobs.act("turn", knob="Militia/Levy/count", value="200")
    balance = lab.tools["Balance"]
    wanted = battlebook.odds(whatif.variant(skirmish, {"Palisade": 4}), 20_000, seed=1).outcomes["Militia"]
    balance.act("choose", at="0", value="Militia/Palisade/value")
    assert balance.act("ask", values={"low0": "3", "high0": "5", "wanted": f"{wanted:.0%}", "outcome": "Militia"})
    balance.worker.wait()
    assert balance.act("play")
    assert lab.changes == {"Militia/Levy/count": 200, "Militia/Palisade/value": 4}
    assert lab.screen in lab.children
    [saved] = lab.folder.battles()
    kept = [battlebook.load(path).start() for path in tmp_path.glob("scenarios/*")]
    assert (saved, len(kept)) == (lab.screen.battle.path, 0 if in_play else 1)
    for state in (Battle.open(saved).now, *kept):
        assert (state.sides[0].modifiers[0].value, state.sides[0].troops[0].starting) == (4, 200)
    lab.picker.act("turn", to="lab")
    assert lab.tabs in lab.children


def cut_short(rounds):
    return example("three-a-side").model_copy(update={"max_rounds": rounds})


def test_undecided_battles_are_left_out_of_every_average():
    # The same battles, fought to their ends.
    _, rounds, dead, *_ = Position.of(example("three-a-side")).fight(0, 0, 3000)
    limit = int(np.median(rounds)) - 1
    odds = battlebook.odds(cut_short(limit), 3000, seed=0)
    assert odds.outcomes["undecided"] == pytest.approx((rounds > limit).mean())
    assert odds.means["Blue: dead"] == pytest.approx(dead[rounds <= limit].mean())
    assert odds.mean_rounds == pytest.approx(rounds[rounds <= limit].mean())
    assert f"those of the {(rounds <= limit).sum():,} decided battles" in odds.tactics[-1]
    row = whatif.compare(cut_short(limit), {"max_rounds": 100}, 3000).set_index("figure").loc["Blue: dead"]
    assert (row.baseline, row.variant) == pytest.approx((odds.means["Blue: dead"], dead[rounds <= 100].mean()))


def test_the_margin_of_such_an_average_is_its_spread_over_many_runs():
    subject = Subject(example("skirmish").model_copy(update={"max_rounds": 6}))
    rows = [whatif.compare(subject, {"Palisade": 0}, 600, seed).set_index("figure") for seed in range(100)]
    differences, margins = np.transpose([row.loc["Militia: casualties", ["difference", "margin"]] for row in rows])
    assert margins.mean() == pytest.approx(1.96 * differences.std(), rel=0.2)


def test_with_nothing_decided_there_are_no_losses_to_show():
    endless = battle_of(side("A", fearless=True), side("B", fearless=True)).scenario.model_copy(
        update={"max_rounds": 1}
    )
    bar, results = OddsBar(endless), Sliders(endless).results
    results.vary({"max_rounds": 100})
    bar.worker.wait()
    results.worker.wait()
    assert (bar.odds.means, bar.odds.chances) == ({}, {})
    assert "None was decided" in bar.details().html
    assert "on average" not in bar.details().html + bar.odds._repr_html_()
    assert "–" in results.html
    assert "nan" not in results.html
