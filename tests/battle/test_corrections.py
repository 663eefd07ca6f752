"""The GM's own dice, slips and forgotten modifiers, mostly on the published siege."""

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle.position import Position
from battlebook.charts.style import SHADES
from battlebook.reports import players_view
from battlebook.systems.cinematic.edits import AddHero, AddModifier, Call, Reinforce, UseModifier
from battlebook.systems.cinematic.screen.charts import CASUALTIES
from battlebook.systems.cinematic.state import Hero, Troop
from tests.helpers.kit import example, scenario, standing


@pytest.fixture
def siege():
    return Battle(example("dreadaxe-siege"), seed=1)


def totals(battle, what="battle_test"):
    return [roll.total for line in battle.lines for roll in line.rolls if roll.what == what]


def troop(battle, name="Swordsmen"):
    found = battle.state.find(name, Troop)
    return found.count, found.starting, found.casualties


def modifier(name, value=2, side="Castle", **keys):
    return AddModifier(side=side, name=name, value=value, **keys)


# An edit counts from now


def test_a_constitution_roll_stands_when_constitution_is_raised(siege):
    siege.enter("4 5 5")
    shown = siege.lines
    siege.edit("Swordsmen", constitution=6)
    assert siege.lines[:-1] == shown
    assert "Swordsmen: 3 lost (10% of 30)." in siege.log["text"].tolist()
    assert players_view(siege).sheets[0].entries[0].note == "losing 3"
    assert troop(siege.play(1)) == (27, 30, 3)


def test_reinforcements_lose_no_typed_die(siege):
    siege.enter("4 5 5 5 7")
    siege.do(Reinforce(side="Castle", name="Militia", count=10, constitution=2))
    siege.play(1)
    assert siege.rolls.query("roll == 'constitution'")["faces"].tolist()[:4] == [(5,), (5,), (5,), (7,)]


@pytest.mark.parametrize(
    "end", [lambda battle: battle.do(Call()), lambda battle: battle.edit("Swordsmen", withdrawn=True)]
)
def test_losses_that_were_rolled_are_taken(siege, end):
    siege.enter("4 5")
    end(siege)
    assert troop(siege) == (27, 30, 3)


def test_a_change_between_the_leaders_rolls_counts_for_the_second_only():
    battle = Battle(example("skirmish"), seed=1)
    plain = totals(battle.branch().play(1, [4, 4]))
    battle.enter([4])
    battle.do(
        modifier("Rain", side="Militia"), modifier("Sun", 3, "Raiders"), modifier("Horn", 1, "Raiders", once=True)
    )
    battle.enter([4])
    assert totals(battle) == [plain[0], plain[1] + 4]


# Forgot it?


def test_every_change_since_the_roll_is_counted(siege):
    siege.enter("4")
    siege.do(modifier("Rain"))
    siege.narrate("The sky darkens.")
    siege.do(modifier("Mud"))
    said = siege.amend()
    assert totals(siege) == [4 + 7 + 2 + 2 + 2 + 2, 18]
    assert said == siege.lines[-1].text == "2 changes now counted from the start of Battle Test. The dice are the same."
    assert siege.lines[-2].text == "The sky darkens."


def test_changes_to_one_number_are_counted_in_order(siege):
    siege.enter("4")
    for influence in (5, 6):
        siege.edit("Castle", influence=influence)
    siege.amend()
    assert (siege.state.sides[0].influence, totals(siege)[0]) == (6, 17)


@pytest.mark.parametrize(
    "use",
    [
        lambda battle: battle.do(UseModifier(modifier="Powder arrows")),
        lambda battle: battle.edit("Powder arrows", round=1),
    ],
)
def test_a_listed_one_use_modifier_is_counted_late(siege, use):
    siege.enter("4")
    use(siege)
    siege.amend()
    assert totals(siege)[0] == 17
    assert siege.state.sides[0].modifiers[2].retired


def test_a_heros_corrected_skill_is_counted(siege):
    siege.choose("Silverleaf", "Shoot")
    siege.enter("3 4")
    siege.edit("Silverleaf", ranged=14)
    siege.amend()
    # 3 + 14 is five Success Levels, for +3, where 3 + 9 gave +1 and a crossbow bolt.
    assert (totals(siege, "hero"), totals(siege)[0]) == ([17], 18)
    assert siege.state.find("Silverleaf", Hero).life_points == 38


def test_a_typed_result_stays_as_typed(siege):
    siege.play(1, [4, 4, 6, 8, 1, 5, 4])
    siege.edit("Swordsmen", count=25)
    assert "Nothing that bears on a roll" in siege.cannot_amend
    siege.do(modifier("Rain", 1))
    siege.amend()
    assert (troop(siege), siege.round) == ((25, 30, 5), 2)


def test_it_says_when_it_stops_early_and_keeps_the_later_dice(siege):
    siege.edit("Dreadaxe", willpower=1)
    siege.play(1, [4, 4, 6, 8, 1, 5, 4])
    siege.do(modifier("Rain", 4))
    assert "Play now stands at Morale" in siege.amend()
    assert (siege.round, siege.question.what) == (1, "morale")


def test_a_die_that_is_set_aside_is_shown_before_it_is_used(siege):
    siege.enter("4 5 6")
    siege.edit("Silverleaf", stance="ranged")
    assert "3 later dice are set aside" in siege.amend()
    controls = battlebook.show(siege).controls
    controls.act("enter", dice="10")
    assert "The earlier 4 is kept" in controls.html
    controls.act("next")
    assert siege.rolls["faces"].tolist()[:2] == [(10,), (4,)]


def test_it_says_when_nothing_differs_and_why_it_cannot(siege):
    siege.do(modifier("Rain"))
    with pytest.raises(BattlebookError, match="no roll to count it in"):
        siege.amend()
    siege.enter("4")
    siege.edit("Justin", armor=9)
    assert siege.amend().endswith("No roll came out differently.")


# Typed dice


def test_spare_dice_wait_at_the_end_of_a_stage(siege):
    assert siege.enter("4 4 6 8 1 5 4 9 9", one_stage=True) == [9, 9]
    assert siege.stage.name == "Morale"
    before = standing(siege)
    assert siege.enter("9 9", one_stage=True) == [9, 9]
    assert standing(siege) == before
    assert siege.next("9 9") == [9, 9]
    assert (siege.round, len(totals(siege))) == (2, 2)


def test_spare_dice_neither_seal_orders_nor_play_another_units_turn():
    battle = Battle(example("three-a-side"), seed=1)
    assert (battle.enter("5", one_stage=True), battle.can_undo) == ([5], False)
    assert (battle.next("5"), battle.next("5"), battle.stage.name) == ([5], [5], "Initiative")
    assert battle.enter("20 17 14 11 7 1 9 9 9", one_stage=True) == [9, 9, 9]
    assert battle.lines[-1].what == "lined_up"


# Slips


@pytest.mark.parametrize("between", [lambda battle: battle.edit("Archers", count=19), lambda battle: battle.enter("4")])
def test_a_corrected_slip_leaves_no_trace(siege, between):
    siege.edit("Swordsmen", count=300)
    siege.edit("Ericka", life_points=300)
    between(siege)
    siege.edit("Swordsmen", count=30)
    siege.edit("Ericka", life_points=28)
    ericka = siege.state.find("Ericka", Hero)
    assert (troop(siege), ericka.life_points, ericka.full_life) == ((30, 30, 0), 28, 30)


def test_a_slip_is_not_taken_back_once_losses_have_been_reckoned_from_it(siege):
    siege.edit("Swordsmen", count=300)
    siege.play(1, [4, 1])
    siege.edit("Swordsmen", count=200)
    assert troop(siege) == (200, 300, 100)


def test_a_larger_force_keeps_its_casualties(siege):
    siege.play(1, [4, 1])
    siege.edit("Swordsmen", count=40)
    assert troop(siege) == (40, 43, 3)
    assert siege.lines[-1].text == "Swordsmen: count 27 → 40; starting number 30 → 43"


def test_the_count_follows_the_starting_number(siege):
    siege.play(1, [4, 1])
    siege.edit("Swordsmen", starting=20)
    assert troop(siege) == (17, 20, 3)
    with pytest.raises(BattlebookError, match="have lost 3"):
        siege.edit("Swordsmen", starting=2)
    siege.edit("Swordsmen", count=35, starting=50)
    assert troop(siege) == (35, 50, 15)


def test_losses_are_taken_as_typed_or_refused(siege):
    with pytest.raises(BattlebookError, match="no losses waiting"):
        siege.edit("Swordsmen", losses=5)
    siege.enter("4 5")
    with pytest.raises(BattlebookError, match="only 30"):
        siege.edit("Swordsmen", losses=99)
    siege.edit("Swordsmen", losses=5)
    assert troop(siege.play(1)) == (25, 30, 5)


def test_a_preset_can_be_used_again(siege):
    for _ in range(3):
        siege.do(modifier("Minor asset", once=True))
        siege.play(1)
    siege.edit("Fortifications", retired=True)
    siege.do(modifier("Fortifications", 1))
    siege.edit("Fortifications", value=3)
    assert siege.log["arithmetic"].str.contains("2 Minor asset").sum() == 3
    with pytest.raises(BattlebookError, match="taken"):
        siege.do(modifier("fortifications"))


def test_reinforcements_join_a_troop_type_but_not_after_the_end(siege):
    siege.play(1, [4, 1])
    siege.do(Reinforce(side="Castle", name="swordsmen", count=10))
    assert troop(siege) == (37, 40, 3)
    with pytest.raises(BattlebookError, match="Constitution 3"):
        siege.do(Reinforce(side="Castle", name="Swordsmen", count=10, constitution=5))
    siege.do(Call())
    for late in (
        Reinforce(side="Castle", name="Swordsmen", count=1),
        AddHero(side="Castle", name="Scout", life_points=9),
    ):
        with pytest.raises(BattlebookError, match="is over"):
            siege.do(late)


def test_a_withdrawn_hero_adds_no_bonus(siege):
    siege.choose("Silverleaf", "Shoot")
    siege.enter("10")
    siege.edit("Silverleaf", withdrawn=True)
    siege.enter("4")
    assert totals(siege)[0] == 15


def test_the_state_is_a_copy(siege):
    siege.state.sides[0].troops[0].count = 1
    assert (troop(siege)[0], siege.forces["count"][0]) == (30, 30)


def test_calls_made_as_one_action_are_undone_or_refused_together(siege):
    with siege.as_one_action():
        siege.do(modifier("Rain"))
        siege.enter("4")
    assert (totals(siege)[0], siege.timeline.cursor) == (17, 1)
    before = standing(siege)
    with pytest.raises(BattlebookError), siege.as_one_action():
        siege.enter("5")
        siege.enter("11")
    assert standing(siege) == before


# What is shown


def test_saving_half_says_who_was_saved(siege):
    siege.enter("4 1 1 1 9 9 9")
    siege.choose("Castle", "Half the losses")
    siege.next()
    # Half of 3 + 2 + 1, and the odd one goes to the type listed first.
    assert any(line.text.endswith("which saves 2 Swordsmen, 1 Archers.") for line in siege.lines)


def test_the_assumed_tactics_follow_what_has_been_picked(siege):
    siege.choose("Silverleaf", "Shoot")
    siege.choose("Catapult bombs", "Next")
    tactics = " ".join(Position.of(siege).tactics)
    assert "Ericka stays out, Silverleaf shoots" in tactics
    assert "Catapult bombs next round" in tactics


def test_each_troop_type_keeps_one_colour_of_its_own_side(siege):
    siege.play(1)
    siege.edit("Swordsmen", withdrawn=True)
    siege.do(Reinforce(side="Dreadaxe", name="Knights", count=5, constitution=3))
    rows = CASUALTIES.rows(siege.play(1))
    pairs = {(row["key"], row["colour"]) for row in rows}
    assert len(pairs) == len(dict(pairs)) == len({colour for _, colour in pairs}) == 7
    assert all(row["colour"] in SHADES[row["place"]] for row in rows)


def test_a_side_may_be_called_battle():
    keys = example("skirmish").model_dump(mode="json", exclude_none=True)
    keys["sides"][0]["name"] = "battle"
    battle = Battle(scenario(**keys))
    battle.edit("battle/Levy", constitution=keys["sides"][0]["troops"][0]["constitution"])
    assert battlebook.odds(battle, 40_000, seed=1).outcomes["battle"] == pytest.approx(0.4181, abs=0.01)
