"""The builder, the lab and Balance with the players' side played well, and advice that can be applied."""

import pytest

from battlebook import Battle, odds, whatif
from battlebook.battle.commanded import CommandedPosition
from battlebook.charts import whatif as charts
from battlebook.engine.errors import BattlebookError
from battlebook.whatif.choices import take
from battlebook.widgets import Advice, well_played
from battlebook.widgets.builder.preview import DraftOdds
from battlebook.widgets.whatif.lab import WhatIfLab
from tests.helpers.cinematic import battle_of, side
from tests.helpers.kit import example


def ambush():
    """Whoever loses the first Battle Test flees. B wins it unless A's asset is spent before its usual round."""
    asset = {"name": "Fireball", "value": 4, "once": True, "round": 2}
    return battle_of(side("A", brains=8, willpower=-9, modifiers=[asset]), side("B", willpower=-9))


@pytest.fixture(autouse=True)
def few_battles(monkeypatch):
    monkeypatch.setattr(well_played, "MOST_BATTLES", 20)


def test_the_preview_plays_well_only_when_seen_and_forgets_at_an_edit():
    preview = DraftOdds()
    preview.follow(Battle(example("skirmish")))
    preview.well_played.worker.wait()
    assert preview.well_played.odds is None

    preview._view_count = 1
    preview.worker.wait()
    preview.well_played.worker.wait()
    assert preview.well_played.odds.outcomes == whatif.played_well(example("skirmish"), battles=20).outcomes
    assert "Its gain and its price" in preview.html

    preview.follow(ambush())
    assert "Played well: thinking" in preview.html
    assert "Its gain and its price" not in preview.html
    preview.close()


def test_a_slider_drops_the_variants_figure_and_keeps_the_baselines(tmp_path):
    skirmish = example("skirmish")
    sliders = WhatIfLab(skirmish, folder=tmp_path).tools["Sliders"]
    results = sliders.results
    results._view_count = 1
    sliders.knobs.act("turn", knob="Palisade", value="9")
    for worker in (results.worker, results.well_before.worker, results.well_after.worker):
        worker.wait()
    variant = whatif.variant(skirmish, {"Palisade": 9})
    assert results.well_after.odds.means == whatif.played_well(variant, battles=20).means
    assert results.well_before.odds.means == whatif.played_well(skirmish, battles=20).means
    assert "thinking" not in results.html

    sliders.knobs.act("turn", knob="Palisade", value="0")
    assert "<b>thinking…</b>" in results.html
    assert results.well_before.odds
    results.close()


def test_balance_played_well_finds_a_value_that_holds_on_other_dice():
    # With the asset kept for round 2, plain tactics lose at every value. Spent at once, a large enough one wins.
    asset = {"name": "Fireball", "value": 1, "once": True, "round": 2}
    battle = battle_of(side("A", brains=8, willpower=-9, modifiers=[asset]), side("B", willpower=-9))
    scenario = battle.scenario
    assert whatif.balance(scenario, "Fireball", 0.95, tolerance=0.1, battles=50).attrs["value"] is None
    frame = whatif.balance(scenario, "Fireball", 0.95, between=(0, 12), tolerance=0.1, battles=60, played_well=True)
    variant = whatif.variant(scenario, {"Fireball": frame.attrs["value"]})
    assert whatif.played_well(variant, battles=60, seed=9).outcomes["A"] > 0.75
    assert "played well" in frame.attrs["verdict"]
    assert "played well" in charts.balance(frame).to_json()
    assert frame.attrs["outcome"] == "A"


def test_balance_played_well_says_when_no_value_will_do():
    frame = whatif.balance(example("skirmish"), "Palisade", 0.1, between=(30, 31), battles=30, played_well=True)
    assert frame.attrs["value"] is None
    assert "makes no difference" in frame.attrs["note"]
    with pytest.raises(BattlebookError, match="number of battles"):
        whatif.balance(example("skirmish"), "Palisade", 0.5, battles=0, played_well=True)


def test_ctrl_c_stops_the_battle_in_hand(monkeypatch):
    stopped = []
    stop = CommandedPosition.stop
    monkeypatch.setattr(CommandedPosition, "stop", lambda position: stopped.append(stop(position)))

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        whatif.balance(example("skirmish"), "Palisade", 0.5, progress=interrupt, played_well=True)
    assert len(stopped) == 1


def advised(battle):
    panel = Advice(battle)
    panel.act("ask")
    panel.worker.wait()
    return panel


def test_advice_leads_with_what_to_do_and_leaves_out_what_makes_no_difference():
    html = advised(ambush()).html
    assert html.index("<b>Now</b>") < html.index("Apply") < html.index("<table")
    assert "Next" not in html
    assert "Left out: 1 option" in html


def test_advice_is_applied_as_one_action_and_only_once():
    battle = ambush()
    panel = advised(battle)
    assert panel.act("apply", plan="0")
    assert odds(battle, 100).outcomes["A"] == 1
    panel.act("apply", plan="0")
    battle.undo()
    assert not battle.can_undo
    assert odds(battle, 100).outcomes["A"] == 0


def test_advice_spends_nothing_that_adds_nothing():
    assets = [{"name": name, "value": 4, "once": True, "round": 2} for name in ("Fireball", "Lightning")]
    battle = battle_of(side("A", brains=8, willpower=-9, modifiers=assets), side("B", willpower=-9))
    [plan] = whatif.advice(battle, battles=200).attrs["plans"]
    assert (len(plan.picks), plan.before, plan.after) == (1, 0, 1)


def test_advice_with_nothing_to_gain_says_so():
    battle = ambush()
    advised(battle).act("apply", plan="0")
    html = advised(battle).html
    assert "Keep the choices as they are" in html
    assert "Apply" not in html


def test_advice_that_leads_to_a_second_choice_gives_the_chance_that_it_promised():
    battle = Battle(example("tors-creek"), seed=3).play(1)
    battle.edit("Win", at=9999)
    battle.edit("Draw", at=round(odds(battle, 500, seed=1).means["Total points"]))
    [plan] = whatif.advice(battle, battles=1000).attrs["plans"]
    take(battle, plan.picks)
    assert odds(battle, 1000, seed=0).outcomes["Draw"] == pytest.approx(plan.after)
    assert plan.after > plan.before


def test_the_labs_balance_aims_at_playing_well_and_can_be_cancelled(tmp_path):
    tool = WhatIfLab(ambush().scenario, folder=tmp_path).tools["Balance"]
    tool.act("choose", at="0", value="Fireball")
    values = {"low0": "9", "high0": "9", "wanted": "99", "outcome": "A", "play": "well"}
    tool.act("ask", values=values)
    tool.act("cancel")
    tool.worker.wait()
    assert (tool.frame, tool.progress, tool.error) == (None, None, "")
    tool.act("ask", values=values)
    tool.worker.wait()
    assert tool.frame.attrs["value"] == 9
