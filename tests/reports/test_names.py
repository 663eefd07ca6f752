"""Whatever the GM calls something, it is never taken for one of our own names, and it breaks no chart."""

import json
import subprocess
import sys

import pytest
import vl_convert

import battlebook
from battlebook import Battle, BattlebookError, whatif
from battlebook.charts import whatif as charts
from battlebook.charts.style import to_spec
from battlebook.whatif.variants import Subject
from battlebook.widgets import Charts, OddsBar
from tests.helpers.cinematic import battle_of, side
from tests.helpers.kit import ROOT, example
from tests.helpers.names import renamed

OURS = ["battle", "house_rules", "sides", "Rounds", "chance", "margin", "figure", "constructor", "__proto__"]
UNPRINTABLE = "Old\x0bGuard\nof\x00the\r\x1b\u2028\uffffNorth"


@pytest.mark.parametrize("name", OURS)
def test_a_side_may_have_any_of_our_names(name):
    skirmish = renamed("skirmish", Militia=name)
    usual = battlebook.odds(example("skirmish"), 4000, seed=1).outcomes["Militia"]
    for source in (skirmish, Battle(skirmish)):
        frame = whatif.compare(source, {f"{name}/Palisade/value": 4}, 4000)
        assert frame["figure"].is_unique
        assert frame.set_index("figure").loc[name, "baseline"] == pytest.approx(usual, abs=0.04)
        assert Subject(source).knob(f"{name}/fearless").title == f"{name} · Fearless"
    curve = whatif.sweep(skirmish, {"Palisade": [1, 2]}, name, 50)
    assert curve.columns.is_unique
    for chart in (charts.compare(frame), charts.sweep(curve), charts.luck(whatif.luck(Battle(skirmish).play(1)))):
        assert f"{name}</text>" in vl_convert.vegalite_to_svg(to_spec(chart)).replace("\N{WORD JOINER}", "")


def test_an_outcome_may_have_the_name_of_one_of_our_figures_or_goals():
    creek = renamed("tors-creek", Lose="Draw or better", Win="Total points")
    frame = whatif.compare(creek, {}, 500).set_index("figure")
    assert frame.index.is_unique
    for goal, outcomes in {
        "Draw or better": ["Draw or better"],
        "Draw or better (2)": ["Draw", "Total points"],
    }.items():
        chance = whatif.sweep(creek, {"kill_points": [creek.kill_points]}, goal, 500)["chance"][0]
        assert chance == pytest.approx(frame.loc[outcomes, "baseline"].sum())


def test_a_modifier_is_not_mistaken_for_the_statistic_of_its_name():
    battle = battle_of(side("A", modifiers=[{"name": "Minimum loss", "value": 1}]))
    with pytest.raises(BattlebookError, match="Say which"):
        whatif.variant(battle.scenario, {"Minimum loss": 1})


# In a process of its own, which a chart could abort.
REPORTS = """
import sys
from battlebook import Battle, reports
for path in sys.argv[1:]:
    assert "Old Guard of the North" in reports.report(Battle.open(path))
    assert "Old Guard of the North" in reports.report(Battle.open(path), players=True, markdown=True)
"""


def unprintable_battles():
    scenarios = [
        renamed("skirmish", Militia=UNPRINTABLE, Levy=UNPRINTABLE),
        renamed("three-a-side", Blue=UNPRINTABLE, Pikes=UNPRINTABLE),
        renamed("tors-creek", Win=UNPRINTABLE, Sela=UNPRINTABLE),
    ]
    return [Battle(scenario, seed=1).play(2) for scenario in scenarios]


def test_control_characters_in_a_saved_battle_break_no_report(tmp_path):
    for battle in unprintable_battles():
        battle.save(tmp_path / f"{battle.system.name}.battle")
    subprocess.run([sys.executable, "-c", REPORTS, *tmp_path.glob("*.battle")], cwd=ROOT, check=True)


def test_live_charts_get_the_same_printable_names_in_their_rows_and_their_scales():
    for battle in unprintable_battles():
        bar = OddsBar(battle)
        shown = [bar.chart(), *Charts(battle).children]
        bar.worker.wait()
        sent = json.dumps([chart.get_state(["spec", "rows"]) for chart in shown])
        assert sent.count("Old ") == sent.count("Old Guard of the North") > 2
        assert "Old\\" not in sent
