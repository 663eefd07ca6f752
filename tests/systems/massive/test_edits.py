"""Corrections in a Massive Battle: what follows from them, and what is refused."""

import pytest

from battlebook import Battle, BattlebookError
from battlebook.reports import carry_over
from battlebook.systems.massive.edits import AddCircumstance, Call, Move, Reinforce, ZoomIn
from battlebook.systems.massive.state import Order, Status
from tests.helpers.campaign import filed
from tests.helpers.massive import ARCHER, duel, field, get, numbers, unit


def two_a_side(ours=(), **keys):
    """A is about to act, in contact with C."""
    blue = [unit("A", **{"order": "hold"} | dict(ours)), unit("B", 0, 900, order="rally")]
    battle = Battle(field(blue, [unit("C", 50, order="rally"), unit("D", 900, 900, order="rally")], **keys), seed=1)
    battle.next(), battle.next(), battle.next([20, 3, 2, 1])
    return battle


@pytest.mark.parametrize(("rule", "status"), [("rout", Status.ROUTED), ("fight_on", Status.ON_THE_FIELD)])
def test_a_rating_typed_to_0_follows_the_house_rule(rule, status):
    battle = two_a_side(house_rules={"at_zero_rating": rule})
    battle.edit("D", melee=0)
    assert get(battle, "D").status == status
    battle.next([1, 20])
    battle.edit("D", melee=4)
    assert (get(battle, "D").status, get(battle, "D").routed) == (Status.ON_THE_FIELD, False)


def test_one_rating_of_two_may_be_0():
    battle = two_a_side(ARCHER)
    battle.edit("A", melee=0)
    assert get(battle, "A").status == Status.ON_THE_FIELD


def test_a_slip_that_ends_the_battle_is_taken_back():
    battle = duel()
    battle.edit("B", melee=0)
    assert battle.stage.name == "The dead"
    battle.edit("B", melee=9)
    assert (battle.stage.name, get(battle, "B").status) == ("A (Blue)", Status.ON_THE_FIELD)


def test_a_unit_with_no_rating_cannot_return_without_one():
    battle = two_a_side()
    battle.do(ZoomIn(unit="D", what_happened="A dragon", rating_change=-10))
    with pytest.raises(BattlebookError, match="no rating left"):
        battle.edit("D", status="on the field")


def test_a_unit_that_returns_does_not_bring_an_old_order():
    battle = two_a_side({"order": "retreat"})
    battle.finish_round()
    assert get(battle, "A").status == Status.LEFT
    battle.edit("A", standing="hold")
    battle.next(), battle.next()
    battle.edit("A", status="on the field")
    assert get(battle, "A").order == Order.HOLD


def test_nobody_returns_once_the_fighting_is_over():
    battle = duel({"order": "retreat"})
    battle.next()
    with pytest.raises(BattlebookError, match="fighting is over"):
        battle.edit("A", status="on the field")


@pytest.mark.parametrize("change", [{"size": 5}, {"status": "routed"}])
def test_the_dead_that_were_counted_stand(change):
    battle = duel()
    battle.do(Call(winner="Blue"))
    battle.enter([5])
    with pytest.raises(BattlebookError, match="dead of A have been counted"):
        battle.edit("A", **change)
    battle.edit("B", **change)


def test_a_new_size_changes_the_ratings_by_what_the_creatures_add():
    creatures = [{"name": "Scout", "count": 50, "cr": "1/2", "range": 600}, {"name": "Knight", "count": 2, "cr": 3}]
    battle = two_a_side({"creatures": creatures})
    battle.next([1, 1, 20])
    assert numbers(battle, "A") == (13, 9, 0)
    battle.edit("A", size=27)
    assert numbers(battle, "A") == (8, 4, 0)
    assert get(battle, "A").working[1] == "Ranged: 25 Scout (CR 1/2) × 1/5 = 5"
    battle.edit("A", leader=1)
    battle.edit("A", size=52)
    assert (numbers(battle, "A"), get(battle, "A").fresh_rating) == ((13, 9, 0), 14)


def test_an_order_typed_before_sealing_is_the_one_sealed():
    battle = Battle(field([unit("A")], [unit("B", 900)]), seed=1)
    battle.choose("A", "Hold")
    battle.edit("A", order="rally")
    battle.next()
    assert get(battle, "A").order == Order.RALLY


def test_a_new_order_takes_back_a_move_but_not_an_attack():
    battle = two_a_side({"order": "charge"})
    battle.do(Move(unit="A", x=-200, y=0))
    battle.edit("A", order="hold")
    assert get(battle, "A").x == 0
    battle.enter([10])
    with pytest.raises(BattlebookError, match="has begun"):
        battle.edit("A", order="retreat")


def test_a_forgotten_circumstance_counts_in_both_parts_of_an_attack():
    battle = duel(ARCHER | {"order": "attack"}, {"melee": 20, "ranged": 20, "range": 600})
    battle.next([15, 4, 15, 4])
    assert get(battle, "B").melee == 20 - 3 - 3
    battle.do(AddCircumstance(unit="A", name="Ambush"))
    battle.amend()
    assert get(battle, "B").melee == 20 - 4 - 4


def test_a_forgotten_leader_rating_counts_in_initiative():
    battle = Battle(field([unit("A", order="hold")], [unit("B", 50, order="hold")]), seed=1)
    battle.next(), battle.next(), battle.next([9, 10])
    battle.edit("A", leader=2)
    battle.amend()
    assert (get(battle, "A").initiative, battle.stage.name) == (11, "A (Blue)")


def test_a_die_too_many_plays_nobody_elses_turn():
    battle = two_a_side()
    assert battle.next([1, 20, 7]) == [7]
    assert battle.stage.name == "B (Blue)"
    battle.next([1]), battle.next([1]), battle.next([1])
    assert battle.next([20, 7]) == [7]
    assert (battle.round, battle.stage.name) == (2, "Orders: Blue")


@pytest.mark.parametrize(
    ("who", "tell", "heard"),
    [("A", False, "A: now 9/– with Morale 0."), ("B", False, ""), ("B", True, "The duke's poison.")],
)
def test_the_players_hear_what_happened_in_a_zoom_only_if_told(who, tell, heard):
    battle = duel()
    told = {"tell_the_players": True} if tell else {}
    battle.do(ZoomIn(unit=who, what_happened="The duke's poison", rating_change=-1, **told))
    assert battle.lines[-1].public == heard
    assert battle.lines[-1].text.startswith("The duke's poison.")


def test_survivors_arrive_with_their_own_morale_and_ratings(tmp_path):
    battle = duel({"morale": 4})
    battle.edit("A", size=200)
    battle.do(Reinforce(side="Blue", name="C", size=100, melee=10, ranged=4, range=300, morale=-2))
    battle.do(ZoomIn(unit="C", what_happened="A fire", rating_change=-8, morale_change=-3), Call(winner="Blue"))
    battle.play(dice=[5, 5, 5])
    following = filed(field([unit("Fresh")], [unit("B", 900)]), tmp_path)
    _, first, second = carry_over(battle, following).scenario.sides[0].units
    assert (first.size, first.melee, first.morale) == (180, 9, 4)
    assert (second.melee, second.ranged, second.morale) == (9, 3, -2)
