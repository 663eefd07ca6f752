"""What every system must do, checked on every scenario. A new system is covered without a change here."""

import json
import math
import random
import re
from functools import cache

import pytest

import battlebook
from battlebook import Battle, reports, whatif
from battlebook.battle.position import Position
from battlebook.engine.system import system_named, system_names
from battlebook.widgets import PlayersScreen, WhatIfLab
from battlebook.widgets.base import discard, within
from tests.helpers.kit import DATA, ROOT, SCENARIOS, act_at_random, ending, example, standing

EXPECTED = json.loads((DATA / "expected.json").read_text())


FOURTH = ROOT / "docs" / "own-system.md"


@cache
def fourth_system():
    """The system that the manual builds outside the package, and its scenario."""
    names = {}
    exec(re.search(r"```python\n(.*?)```", FOURTH.read_text(), re.DOTALL)[1], names)
    return names["ford"].rule_system, names["ford"]


@pytest.fixture(params=[*SCENARIOS, FOURTH], ids=lambda path: path.stem)
def scenario(request, own_definitions):
    if request.param != FOURTH:
        return battlebook.load(request.param)
    system, ford = fourth_system()
    battlebook.register(system)
    return ford


def test_a_system_from_outside_gets_every_tool(own_definitions, tmp_path):
    system, ford = fourth_system()
    battlebook.register(system)
    battle = Battle(ford, seed=1)
    screen = battlebook.show(battle)
    screen.controls.act("enter", dice="3 3")
    assert screen.tools.act("change", who="Fyrd", field="drill", value="5")
    assert screen.lines.act("amend")
    # 3 + 5 against 3 + 1 + 2.
    assert battle.forces["ranks"].tolist() == [10, 6]
    for at in range(len(screen.tabs.children)):
        screen.tabs.selected_index = at
    screen.odds.worker.wait()
    assert (screen.odds.odds.slow, screen.odds.error) == ("", "")
    assert any('data-who="Raiders" data-field="ranks"' in getattr(part, "html", "") for part in within(screen))
    assert whatif.what_matters(ford, battles=2000)["knob"][0].endswith("/drill")
    assert "Fyrd" in reports.report(battle.play())
    for widget in (screen, WhatIfLab(ford, folder=tmp_path), PlayersScreen(battle)):
        discard(widget)


def test_battles_end(scenario):
    battle = Battle(scenario, seed=1).play()
    assert battle.outcome in battle.system.outcomes(battle.state)
    assert battle.question is None
    assert set(battle.history["round"]) == set(range(battle.round + 1))
    assert json.loads(json.dumps(battle.summary()))["outcome"] == battle.outcome


def test_the_main_button_plays_the_same_battle_as_play(scenario):
    battle = Battle(scenario, seed=2)
    for _ in range(150):
        if question := battle.question:
            assert question.allows(question.suggestion)
        assert all(choice.allows(choice.suggestion) for choice in battle.choices)
        assert battle.prompt
        battle.next()
    assert standing(battle.play()) == standing(Battle(scenario, seed=2).play())


def test_python_equals_compiled(scenario):
    position = Position.of(scenario)
    for seed in range(6):
        assert position.fight(seed, 0, 1)[:, 0].tolist() == ending(Battle(scenario, seed).play())


def test_python_equals_compiled_from_any_point(scenario):
    luck, battle = random.Random(3), Battle(scenario, seed=3)
    for _ in range(6):
        for _ in range(luck.randint(1, 7)):
            act_at_random(battle, luck)
        assert Position.of(battle).fight(3, 0, 1)[:, 0].tolist() == ending(battle.branch().play())


def test_undo_and_redo_restore_every_point(scenario):
    luck, battle = random.Random(4), Battle(scenario, seed=4)
    seen = {0: standing(battle)}
    for _ in range(40):
        act_at_random(battle, luck)
        seen[battle.timeline.cursor] = standing(battle)
    for cursor in reversed(range(max(seen))):
        battle.undo()
        assert standing(battle) == seen[cursor]
    for cursor in range(1, max(seen) + 1):
        battle.redo()
        assert standing(battle) == seen[cursor]


def test_undo_is_no_free_reroll(scenario):
    battle = Battle(scenario, seed=5)
    first = standing(battle.play(2))
    battle.undo()
    assert standing(battle.play(2)) == first


def test_a_save_resumes_at_any_prompt(scenario, tmp_path):
    luck, battle = random.Random(6), Battle(scenario, seed=6)
    battle.save(tmp_path / "a.battle")
    for _ in range(25):
        act_at_random(battle, luck)
        opened = Battle.open(battle.path, autosave=False)
        assert standing(opened) == standing(battle)
    assert opened.scenario.start().name == scenario.start().name
    assert opened.scenario.model_dump() == scenario.model_dump()
    assert standing(opened.play()) == standing(battle.play())


def test_one_seed_gives_one_answer_on_any_number_of_threads(scenario):
    one, three = (battlebook.odds(scenario, 2000, seed=7, threads=threads) for threads in (1, 3))
    assert one == three
    assert sum(one.outcomes.values()) == pytest.approx(1)
    assert one.tactics


@pytest.mark.parametrize("name", [path.name for path in SCENARIOS if path.name in EXPECTED])
def test_odds_match_an_independent_implementation(name):
    expected, battles = EXPECTED[name], 400_000
    odds = battlebook.odds(example(name.removesuffix(".yaml")), battles, seed=1)
    for outcome, chance in expected["outcomes"].items():
        error = math.sqrt(chance * (1 - chance) * (1 / battles + 1 / expected["battles"]))
        assert odds.outcomes[outcome] == pytest.approx(chance, abs=4 * error)
    assert odds.mean_rounds == pytest.approx(expected["mean_rounds"], abs=0.04)


@pytest.mark.parametrize("name", system_names())
def test_every_rule_that_is_cited_has_its_wording(name):
    system = system_named(name)
    wording, rules = system.wording, system.rulebook.rules
    entries = [*wording.rolls.values(), *wording.choices.values(), *wording.notes.values(), *system.edits]
    sources = [*system.folder.glob("*.py"), *ROOT.glob("battlebook/engine/events/*.py" if "events" in rules else "-")]
    source = "".join(path.read_text() for path in sources)
    assert {entry.rule for entry in entries} <= set(rules)
    assert set(re.findall(r'\bnote\(\s*\w+,\s*"(\w+)"', source)) == set(wording.notes)
    switches = {switch for rule in rules.values() for switch in rule.house_rules}
    assert switches == set(system.scenario.model_fields["house_rules"].annotation.model_fields)
