"""The encounter picker's traits."""

import ipywidgets
import pytest

from battlebook import BattlebookError
from battlebook.widgets import EncounterPicker, RewardSlips, RiskSliders
from tests.helpers.kit import example
from tests.helpers.story_kit import character, creek, hero, say


@pytest.fixture
def picker():
    return EncounterPicker(creek(character(), character("Bob")), layout={"width": "50%"})


def test_a_title_is_taken_by_way_of_its_level_as_one_action(picker):
    battle = picker.battle
    heard = []
    picker.observe(lambda change: heard.append(change.new), "value")
    picker.value = "blessings"
    assert (hero(battle).stamina, picker.value, picker.options) == (15, "Blessings", ("Blessings",))
    battle.undo()
    assert (hero(battle).stamina, battle.question.what, picker.value) == (20, "action", None)
    battle.redo()
    say(battle, "Survived")
    assert heard == ["Blessings", None, "Blessings", None]
    assert "Blessings" not in picker.options


def test_every_option_can_be_taken(picker):
    assert picker.options == tuple(encounter.title for encounter in example("tors-creek").encounters)
    for title in picker.options:
        picker.value = title
        assert picker.value == title
        picker.battle.undo()


def test_a_named_level_narrows_the_options(picker):
    say(picker.battle, "Difficult")
    assert picker.options == ("Flank Attack!",)
    with pytest.raises(BattlebookError, match="Ann cannot take 'Blessings' now"):
        picker.value = "Blessings"
    picker.value = "Flank Attack!"
    with pytest.raises(BattlebookError, match="Settle it first"):
        picker.value = "Blessings"


def test_nothing_can_be_taken_before_the_first_phase():
    picker = EncounterPicker(example("tors-creek"))
    assert (picker.options, picker.value) == ((), None)
    with pytest.raises(BattlebookError, match="No encounter can be taken"):
        picker.value = "Blessings"


def test_a_linked_dropdown_plays_turn_after_turn(picker):
    dropdown = ipywidgets.Dropdown(options=picker.options, value=None)
    ipywidgets.link((picker, "value"), (dropdown, "value"))
    for name in ("Ann", "Bob"):
        dropdown.value = "En Masse!"
        say(picker.battle, "Survived")
        assert (hero(picker.battle, name).points, dropdown.value) == (15, None)


def test_it_is_an_argument_for_interactive(picker):
    box = ipywidgets.interactive(lambda title: title, title=picker)
    picker.value = "Blessings"
    assert box.result == "Blessings"


@pytest.mark.parametrize("panel", [EncounterPicker, RewardSlips, RiskSliders])
def test_another_systems_battle_is_refused(panel):
    with pytest.raises(BattlebookError, match="is for Story battles"):
        panel(example("skirmish"))
