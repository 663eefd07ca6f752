"""Generated scenarios of every system, played with random legal actions, edits and undo."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlebook import Battle, BattlebookError
from battlebook.battle.position import Position
from battlebook.battle.run import edit_kinds
from battlebook.engine.system import system_names
from battlebook.whatif.knob import of_state
from battlebook.whatif.variants import Subject, edits
from battlebook.widgets.forms import filled_in
from tests.helpers.kit import SMALL, act_at_random, ending, form_values, standing


def any_value(knob, luck):
    if knob.options:
        return luck.choice(knob.options)
    return knob.within(luck.choice([0, 1, luck.uniform(*knob.span()), luck.uniform(*knob.span())]))


def generated(system, luck):
    """A known scenario with a fifth of its numbers, switches and members changed."""
    scenario = luck.choice([each for each in SMALL if each.system == system]).model_copy(update={"max_rounds": 25})
    for _ in range(8):
        subject = Subject(scenario)
        knobs = [knob for knob in subject.knobs.values() if knob.field != "max_rounds" and luck.random() < 0.025]
        with suppress(BattlebookError):
            scenario = subject.variant({knob.name: any_value(knob, luck) for knob in knobs})
    return scenario


def any_edit(battle, luck):
    kinds = edit_kinds(battle.system)
    name = luck.choice([*kinds, "Change", "Change", "Change"])
    if name == "Change":
        knob = luck.choice(of_state(battle.state))
        return edits([(knob, any_value(knob, luck))])[0]
    return filled_in(battle.system, name, form_values(kinds[name], battle.state, luck))


def check_ranges(battle):
    for knob in of_state(battle.state):
        assert knob.options or knob.low <= knob.value <= knob.high, knob.name
    for row in battle.system.rows(battle.state):
        assert 0 <= row.get("count", 0) <= row.get("starting", 0)
        assert 0 <= row.get("survivors", 0) <= row.get("size", 0)


@pytest.mark.parametrize("system", system_names())
@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_any_battle_played_any_way(tmp_path_factory, system, seed):
    luck = random.Random(seed)
    battle = Battle(generated(system, luck), seed)
    seen = {0: standing(battle)}
    for _ in range(luck.randint(5, 45)):
        what = luck.random()
        if what < 0.12:
            battle.undo()
            assert standing(battle) == seen[battle.timeline.cursor]
        elif what < 0.4:
            before = standing(battle)
            try:
                battle.do(any_edit(battle, luck)) if battle.cannot_amend else battle.amend()
            except BattlebookError:
                assert standing(battle) == before
        else:
            act_at_random(battle, luck)
        seen[battle.timeline.cursor] = standing(battle)
        check_ranges(battle)
    battle.save(tmp_path_factory.mktemp("save") / "a.battle")
    opened = Battle.open(battle.path, autosave=False)
    assert standing(opened) == standing(battle)

    # Odds know the present, but not the dice that a forgotten modifier has left waiting.
    opened.timeline.last.drafts = {
        key: value for key, value in opened.timeline.last.drafts.items() if key in opened.given
    }
    compiled = Position.of(opened).fight(seed, 0, 1)[:, 0].tolist()
    last_round = opened.last_round
    assert compiled == ending(opened.play())
    assert opened.over or opened.state.rounds_played == last_round
    check_ranges(opened)
