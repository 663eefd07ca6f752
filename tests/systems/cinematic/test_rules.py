"""Cinematic's rules, against the published example and sums done by hand."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.systems.cinematic import rules
from battlebook.systems.cinematic.edits import AddHero, AddModifier, Call, Duel, Heal, Reinforce
from battlebook.systems.cinematic.state import Hero, Troop
from battlebook.widgets import Roster
from tests.helpers.cinematic import PUBLISHED_DICE, battle_of, counts, exact_skirmish, side
from tests.helpers.kit import example

AXE = {"name": "Axe", "damage": 20, "multiplier": 2}


def hero(name="Hero", **keys):
    return {"name": name, "melee": 7, "ranged": 7, "life_points": 200, "stance": "melee", **keys}


def totals(battle):
    return [side.total for side in battle.state.sides]


@pytest.mark.parametrize("name", ["siege", "dreadaxe-siege"])
def test_the_published_round(name):
    battle = Battle(example(name)).play(1, PUBLISHED_DICE)
    assert battle.rolls["total"].tolist() == [15, 18, 5, 6, 10, 4, 9, 7]
    assert counts(battle) == [27, 18, 10, 405, 50, 22]
    assert (
        battle.log["arithmetic"][0]
        == "4 on d10 + 3 Intelligence + 4 Influence + 2 Fortifications + 2 Catapult bombs = 15"
    )
    assert "cannot fail" in battle.lines[-1].text


def test_a_round_takes_three_clicks():
    battle = Battle(example("dreadaxe-siege"), seed=1)
    battle.choose("Sir Jacob", "Melee")
    for _ in range(3):
        battle.next()
    assert (battle.round, battle.stage.name) == (2, "Battle Test")


def test_a_tie_has_no_penalty_and_no_morale():
    battle = Battle(example("siege")).play(1, [7, *PUBLISHED_DICE[1:]])
    assert battle.rolls["total"].tolist() == [18, 18, 7, 8, 12, 4, 9, 7]
    assert "morale" not in set(battle.log["rule"])


def test_the_prompt_says_what_is_needed():
    battle = Battle(example("siege"))
    assert battle.prompt == "Castle, Battle Test: to beat 18, 8 or more on the die: 30%"
    battle.enter([4, 4])
    assert battle.prompt == "Archers, Constitution: 9 or more on the die: 20%"
    # d10 + 8 beats d10 + 6 in 64 of the 100 pairs.
    assert Battle(example("skirmish")).prompt.endswith("64%")


@pytest.mark.parametrize(
    ("total", "levels"),
    [(-3, 0), (8, 0), (9, 1), (10, 1), (11, 2), (14, 3), (16, 4), (17, 5), (20, 5), (21, 6), (23, 6), (24, 7)],
)
def test_success_levels(total, levels):
    assert rules.success_levels(total) == levels


@pytest.mark.parametrize(
    ("stance", "bonuses", "hits"),
    [("melee", [0, 2, 2, 3, 3, 4], [3, 2, 2, 1, 1, 0]), ("ranged", [0, 1, 1, 2, 2, 3], [2, 1, 1, 0, 0, 0])],
)
@pytest.mark.parametrize(("armor", "each"), [(0, 40), (8, 24), (25, 0)])
def test_both_hero_tables(stance, bonuses, hits, armor, each):
    for total, bonus, struck in zip([8, 9, 12, 13, 16, 17], bonuses, hits, strict=True):
        battle = battle_of(side("A", heroes=[hero(stance=stance, armor=armor)]), side("B", weapons={stance: AXE}))
        battle.next([total - 7])
        assert totals(battle) == [10 + bonus, 10]
        assert battle.state.find("Hero", Hero).life_points == 200 - struck * each


def test_an_enemy_without_missiles_cannot_hurt_a_sniper():
    battle = battle_of(side("A", heroes=[hero(stance="ranged")]), side("B", weapons={"melee": AXE}))
    battle.next([1])
    assert battle.state.find("Hero", Hero).life_points == 200


@pytest.mark.parametrize(("house_rule", "total"), [("sum", 10 + 2 + 4 + 4), ("best", 10 + 4)])
def test_several_heroes(house_rule, total):
    battle = battle_of(side("A", heroes=[hero("X"), hero("Y"), hero("Z")]), hero_bonus=house_rule)
    battle.next([2, 10, 10])
    assert totals(battle)[0] == total


def test_a_fallen_hero_keeps_that_rounds_bonus_then_sits_out_and_undo_restores_them():
    battle = battle_of(side("A", heroes=[hero(life_points=30, drama_points=1)]), side("B", weapons={"melee": AXE}))
    battle.next([6])
    assert (totals(battle)[0], battle.state.find("Hero", Hero).life_points) == (13, -10)
    battle.finish_round()
    battle.next()
    assert totals(battle)[0] == 10
    battle.do(Heal(hero="Hero"))
    healed = battle.state.find("Hero", Hero)
    assert (healed.life_points, healed.down, healed.drama_points) == (10, False, 0)
    with pytest.raises(BattlebookError, match="no Drama Points"):
        battle.do(Heal(hero="Hero"))
    for _ in range(4):
        battle.undo()
    assert battle.state.find("Hero", Hero).life_points == 30


def test_a_heros_feat_and_duel_each_cost_a_point():
    battle = battle_of(side("A", heroes=[hero(drama_points=2)]))
    battle.do(Duel(hero="Hero", foe="the shaman", damage_taken=15, modifier=3))
    battle.choose("Hero", "Heroic Feat")
    battle.next([1])
    fighter = battle.state.find("Hero", Hero)
    assert (fighter.drama_points, fighter.life_points, battle.rolls["total"][0]) == (0, 185, 18)
    assert totals(battle)[0] == 10 + 4 + 3


def test_rolling_brains():
    battle = battle_of(side("A", brains=12), roll_brains=True)
    battle.next([9, 2])
    assert totals(battle) == [15, 6]


@pytest.mark.parametrize(("starting", "lost"), [(4, 1), (5, 1), (14, 1), (15, 2), (25, 3), (45, 5), (120, 12)])
def test_losses_are_a_tenth_of_the_starting_number(starting, lost):
    battle = battle_of(side("A", starting)).play(3, [1, 10] * 3)
    assert counts(battle) == [starting - 3 * lost, 100]


def test_without_the_minimum_a_small_type_loses_nobody():
    assert counts(battle_of(side("A", 4), minimum_loss=False).play(1, [1, 10])) == [4, 100]


@pytest.mark.parametrize(("left", "rolls"), [(30, []), (29, [8])])
def test_willpower_doubles_down_to_exactly_half(left, rolls):
    battle = battle_of(side("A", 60, brains=1))
    battle.edit("A0", count=left + 6)
    battle.play(1, [1, 10, 4])
    assert battle.rolls.query("roll == 'morale'")["total"].tolist() == rolls
    assert battle.outcome == ("B" if rolls else None)


def test_failed_morale_asks_and_fighting_on_doubles_losses_for_good():
    battle = battle_of(side("A", 25, brains=1, willpower=0))
    battle.enter([1, 10, 1])
    assert [option.label for option in battle.question.options] == ["Retreat", "Fight on"]
    battle.choose("A", "fight on")
    battle.play(2, [1, 10, 1, 10])
    assert counts(battle)[0] == 25 - 3 - 5 - 5
    assert len(battle.rolls.query("roll == 'morale'")) == 1


def test_a_side_that_retreats_keeps_its_survivors():
    broken = battle_of(side("A", brains=1, willpower=-10)).scenario
    odds = battlebook.odds(broken, 1000, seed=1)
    assert (odds.outcomes["B"], odds.means["A: casualties"]) == (1, 10)


def test_the_fearless_never_check_and_mutual_ruin_is_a_draw():
    battle = battle_of(side("A", 2, brains=1, willpower=0, fearless=True), side("B", 2)).play(dice=[1] * 4)
    assert (battle.outcome, battle.round) == ("draw", 2)


def test_a_heroic_feat_rules_out_recovery_that_round():
    battle = battle_of(side("A", drama_points=2))
    battle.choose("A", "Heroic Feat")
    battle.enter([1, 10])
    assert (totals(battle)[0], battle.choices, battle.state.sides[0].drama_points) == (20, [], 1)


@pytest.mark.parametrize(
    ("option", "left"), [("Keep the point", [27, 18]), ("A0", [30, 18]), ("Half the losses", [28, 19])]
)
def test_i_think_im_okay(option, left):
    battle = battle_of(side("A", 30, 20, drama_points=1))
    battle.enter([1, 1, 10])
    battle.choose("A", option)
    battle.next()
    assert counts(battle)[:2] == left


@given(st.lists(st.integers(0, 40) | st.integers(0, 2 * 10**8), min_size=1, max_size=8).filter(any))
def test_half_the_losses_are_shared_by_largest_remainder(losses):
    total = sum(losses)
    shares = [Fraction(each * (total // 2), total) for each in losses]
    saved = [math.floor(share) for share in shares]
    for at in sorted(range(len(losses)), key=lambda at: -(shares[at] % 1))[: total // 2 - sum(saved)]:
        saved[at] += 1
    army = battle_of(side("A", *[1] * len(losses))).state.sides[0]
    for troop, each in zip(army.troops, losses, strict=True):
        troop.losses = each
    rules.negate_half(army, total)
    assert [troop.losses for troop in army.troops] == [each - back for each, back in zip(losses, saved, strict=True)]


def test_one_use_modifiers_follow_their_plan_and_may_stack():
    plan = [
        {"name": "First", "value": 1, "once": True},
        {"name": "Second", "value": 2, "once": True},
        {"name": "Planned", "value": 4, "once": True, "round": 2},
        {"name": "Late", "value": 8, "round": 4},
    ]
    battle = battle_of(side("A", modifiers=plan)).play(5, [10] * 10)
    assert battle.rolls.query("name == 'A'")["total"].tolist() == [11, 16, 10, 18, 18]


def test_a_modifier_that_is_held_back_is_not_spent_unasked():
    battle = Battle(example("siege"), seed=1)
    battle.choose("Catapult bombs", "Wait")
    battle.choose("Ball of Abyssal Flame", "Now")
    battle.play(3)
    assert battle.rolls.query("name == 'Castle' and roll == 'battle_test'")["bonus"].tolist() == [13, 11, 9]


@pytest.mark.parametrize("put_off", ["Wait", "Next"])
def test_putting_one_modifier_off_does_not_spend_another(put_off):
    plan = [{"name": "First", "value": 1, "once": True}, {"name": "Second", "value": 2, "once": True}]
    battle = battle_of(side("A", modifiers=plan))
    battle.choose("First", put_off)
    battle.next()
    assert totals(battle) == [10, 10]


def test_a_heros_prompt_reads_the_table_face_by_face():
    armed = side("B", weapons={"melee": AXE})
    assert battle_of(side("A", heroes=[hero()]), armed).prompt.endswith(
        "+0 (3 hits) on 1, +2 (2 hits) on 2–5, +3 (1 hit) on 6–9, +4 on 10"
    )
    assert battle_of(side("A", heroes=[hero(stance="ranged", ranged=12)]), armed).prompt.endswith(
        ": +2 on 1–4, +3 on 5+"
    )


@pytest.mark.parametrize(
    ("presses", "left"),
    [(["all the Archers"], [27, 20]), (["half the losses"], [28, 19]), (["all the Archers"] * 2, [27, 18])],
)
def test_the_rosters_save_buttons_spend_the_leaders_point_or_keep_it(presses, left):
    battle = Battle(example("dreadaxe-siege"))
    roster = Roster(battle)
    battle.enter(PUBLISHED_DICE)
    for what in presses:
        button = rf'data-question="([^"]+)" data-value="(-?\d)"[^>]+aria-label="Castle: save {what}'
        question, value = re.search(button, roster.html).groups()
        roster.act("pick", question=question, value=value)
    battle.next()
    assert counts(battle)[:2] == left


def test_a_forgotten_modifier_keeps_every_die():
    battle = Battle(example("siege")).play(1, PUBLISHED_DICE)
    battle.do(AddModifier(side="Castle", name="Cavalry", value=4, once=True))
    battle.amend()
    assert battle.rolls["total"].tolist() == [19, 18, 7, 8, 12, 2, 7, 5]
    assert counts(battle) == [27, 18, 10, 405, 45, 22]
    battle.undo()
    assert counts(battle) == [27, 18, 10, 405, 50, 22]


def test_reinforcements_raise_the_half_strength_line_and_withdrawal_lowers_it():
    battle = battle_of(side("A", 60))
    battle.do(Reinforce(side="A", name="Relief", count=40, constitution=2), AddHero(side="A", **hero(stance="out")))
    assert rules.headcount(battle.state.sides[0]) == (100, 100)
    battle.play(1, [1, 1, 10])
    assert battle.state.find("Relief", Troop).count == 36
    battle.edit("A0", withdrawn=True)
    assert rules.headcount(battle.state.sides[0]) == (36, 40)


@pytest.mark.parametrize(("winner", "outcome"), [("B", "B"), (None, "draw")])
def test_the_gm_can_call_the_battle(winner, outcome):
    battle = battle_of(side("A"))
    battle.do(Call(winner=winner))
    assert battle.outcome == outcome
    assert battlebook.odds(battle, 10).shown(1) == "100%"


def test_odds_match_the_exact_answer():
    assert exact_skirmish() == pytest.approx([0.41810, 0.58101, 0.00089], abs=1e-5)
    odds = battlebook.odds(example("skirmish"), 1_000_000, seed=1)
    for (name, chance), exact in zip(odds.outcomes.items(), exact_skirmish(), strict=True):
        assert chance == pytest.approx(exact, abs=1.5 * odds.margins[name])


def test_the_stated_margin_covers_the_exact_answer_95_times_in_100():
    skirmish = example("skirmish")
    runs = [battlebook.odds(skirmish, 1000, seed) for seed in range(600)]
    covered = sum(abs(odds.outcomes["Militia"] - exact_skirmish()[0]) <= odds.margins["Militia"] for odds in runs)
    assert 0.925 <= covered / len(runs) <= 0.975
