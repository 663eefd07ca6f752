"""What a seat is asked, and what its answers do to the battle."""

import pytest

from battlebook import Battle, widgets
from battlebook.seats.seat import Moment, Refused
from tests.helpers.kit import standing
from tests.helpers.players import ENEMY_UNIT, MASSIVE, varied
from tests.helpers.seats import EXAMPLES, card, press, roll, seal, seat, seated, ticket


def labels(battle, player, name):
    return [[button.label for button in choice.buttons] for choice in card(battle, player, name).choices]


def orders(battle):
    return [unit.order.name for unit in battle.now.sides[0].units]


def until_asked(battle, player, name):
    while not card(battle, player, name).choices:
        battle.next()
    return battle


def bows_turn(*changes):
    """Ben's Bows hold, and act first."""
    battle = seated(varied(MASSIVE, *changes))
    battle.next()
    battle.next()
    battle.next("1 20 2 9 12 14")
    return battle


def test_a_scenario_says_who_has_what_and_the_gm_can_change_it():
    battle = Battle(
        varied(MASSIVE, *[("sides", 0, "units", at, "player", name) for at, name in enumerate(["Al", "AL"])])
    )

    def shares():
        return {player: [who.name for who in own] for player, own in Moment(battle).players.items()}

    assert shares() == {"Al": ["Pikes", "Bows"]}
    battle.edit("Pikes", player="")
    battle.edit("Horse", player=" Bo ")
    assert shares() == {"AL": ["Bows"], "Bo": ["Horse"]}
    assert battle.lines[-1].text == "Horse: player none → Bo"


def test_orders_are_given_at_once_sealed_logged_saved_and_undone(tmp_path):
    battle = seated(MASSIVE)
    battle.save(tmp_path / "a.battle")
    assert labels(battle, "Ann", "Pikes") == [["Charge", "Attack", "Hold", "March", "Rally", "Retreat"]]
    ann, ben = ticket(battle, "Ann", "Pikes", "Rally"), ticket(battle, "Ben", "Bows", "March")
    seat(battle, "Ben").answer(ben)
    seat(battle, "Ann").answer(ann)
    seal(battle, "Ann")
    assert [line.text for line in battle.lines[-3:]] == [
        "Ben chose for Bows, order: March.",
        "Ann chose for Pikes, order: Rally.",
        "Ann is ready: Pikes, Horse.",
    ]
    battle = Battle.open(battle.path)
    assert [seat(battle, player).status for player in ("Ann", "Ben")] == ["ready", "thinking"]
    with pytest.raises(Refused):
        seat(battle, "Ann").answer(ann)
    battle.next()
    assert orders(battle) == ["RALLY", "MARCH", "CHARGE"]
    for _ in range(3):
        battle.undo()
    assert (seat(battle, "Ann").status, card(battle, "Ann", "Pikes").choices[0].made) == ("thinking", "")
    battle.next()
    assert orders(battle) == ["CHARGE", "MARCH", "CHARGE"]


def test_a_player_may_think_again_and_a_second_tap_is_no_action():
    battle = seated(MASSIVE)
    press(battle, "Ben", "Bows", "Rally")
    cursor = battle.timeline.cursor
    press(battle, "Ben", "Bows", "Rally")
    assert battle.timeline.cursor == cursor
    seal(battle, "Ben")
    seal(battle, "Ben")
    press(battle, "Ben", "Bows", "March")
    battle.next()
    assert orders(battle)[1] == "MARCH"


@pytest.mark.parametrize(
    "overrule", [lambda battle: battle.choose("Bows", "Retreat"), lambda battle: battle.edit("Bows", order="retreat")]
)
def test_what_the_gm_overrules_stays_overruled(overrule):
    battle = seated(MASSIVE)
    press(battle, "Ben", "Bows", "Rally")
    again = ticket(battle, "Ben", "Bows", "March")
    overrule(battle)
    assert card(battle, "Ben", "Bows").choices[0].overruled
    with pytest.raises(Refused):
        seat(battle, "Ben").answer(again)
    battle.next()
    assert orders(battle)[1] == "RETREAT"


@pytest.mark.parametrize(
    "meanwhile",
    [Battle.next, Battle.finish_round, lambda battle: battle.edit("Bows", player="Ann")],
    ids=["sealed", "the next round", "reassigned"],
)
def test_a_stale_order_is_refused(meanwhile):
    battle = seated(MASSIVE)
    battle.edit("Horse", player="Ben")
    stale = ticket(battle, "Ben", "Bows", "Retreat")
    meanwhile(battle)
    before = standing(battle)
    for player in ("Ann", "Ben"):
        with pytest.raises(Refused, match="no longer open"):
            seat(battle, player).answer(stale)
    assert standing(battle) == before


def test_a_target_and_then_the_players_own_dice():
    battle = bows_turn()
    assert labels(battle, "Ben", "Bows") == [["Orcs", "Goblins", "Ogres", "Nobody"]]
    assert (card(battle, "Ben", "Bows").die, seat(battle, "Ann").status) == (None, "")
    press(battle, "Ben", "Bows", "Orcs")
    at_the_orcs = card(battle, "Ben", "Bows").die.ticket
    press(battle, "Ben", "Bows", "Ogres")
    with pytest.raises(Refused):
        seat(battle, "Ben").answer(at_the_orcs, "20")
    for typed in ("21", "0", "", "4 5", "four", "-1"):
        with pytest.raises(Refused, match="from 1 to 20"):
            roll(battle, "Ben", "Bows", typed)
    roll(battle, "Ben", "Bows", 4)
    assert card(battle, "Ben", "Bows").die.detail == "4 so far; another d20 +14 Ranged Rating"
    roll(battle, "Ben", "Bows", 17)
    assert battle.lines[-1].text == "Bows shooting at Ogres: attack 31."
    assert battle.question.who.name == "Ogres"


def test_a_target_picked_under_another_order_is_refused():
    battle = bows_turn()
    stale = ticket(battle, "Ben", "Bows", "Ogres")
    battle.edit("Bows", order="march")
    with pytest.raises(Refused):
        seat(battle, "Ben").answer(stale)


def test_all_may_roll_initiative_at_once_and_the_gms_own_die_comes_first():
    battle = seated(MASSIVE)
    battle.next()
    battle.next()
    roll(battle, "Ann", "Horse", 13)
    roll(battle, "Ben", "Bows", 12)
    roll(battle, "Ann", "Pikes", 11)
    assert battle.rolls["faces"].tolist() == [(11,)]
    assert "The player rolled 12" in widgets.Controls(battle).html
    battle.next("5")
    assert battle.rolls["faces"].tolist()[:3] == [(11,), (5,), (13,)]


def test_a_player_can_have_an_enemy_unit():
    battle = seated(varied(MASSIVE, (*ENEMY_UNIT, "player", "Cy"), (*ENEMY_UNIT, "hidden", True)))
    assert [figure.text for figure in card(battle, "Cy", "Orcs").entry.figures][:2] == ["120", "20/8"]
    battle.next()
    press(battle, "Cy", "Orcs", "Rally")
    battle.next()
    assert battle.now.sides[1].units[0].order.name == "RALLY"


def test_a_heros_stance_feat_and_die_settle_nothing_for_the_others():
    battle = seated(EXAMPLES["cinematic"])
    press(battle, "Ben", "Sir Jacob", "Melee", "Heroic Feat")
    no_feat = ticket(battle, "Ben", "Sir Jacob", "No feat")
    roll(battle, "Ben", "Sir Jacob", 0)
    with pytest.raises(Refused):
        seat(battle, "Ben").answer(no_feat)
    # Sir Edward is listed first, and Ann has yet to speak for him.
    assert battle.rolls.empty
    press(battle, "Ann", "Sir Edward", "Shoot")
    roll(battle, "Ann", "Sir Edward", 3)
    assert battle.rolls["total"].tolist() == [3 + 4]
    battle.next()
    assert battle.rolls["total"].tolist()[:2] == [3 + 4, 10 + 9 + 10]
    assert battle.now.sides[0].heroes[1].drama_points == 1


def test_a_drama_point_heals_once_for_each_tap():
    battle = seated(EXAMPLES["cinematic"])
    battle.edit("Justin", life_points=6)
    heal = ticket(battle, "Ann", "Justin", "I Think I'm Okay")
    seat(battle, "Ann").answer(heal)
    with pytest.raises(Refused):
        seat(battle, "Ann").answer(heal)
    justin = battle.now.sides[0].heroes[2]
    assert (justin.life_points, justin.drama_points) == (26, 1)
    assert battle.lines[-1].text.endswith("(Ann's choice)")


def test_a_level_then_a_title_and_the_result_is_the_gms():
    battle = until_asked(seated(EXAMPLES["story"]).play(1), "Ann", "Brann")
    assert "Brace!" not in labels(battle, "Ann", "Brann")[0]
    press(battle, "Ann", "Brann", "Average")
    stale = ticket(battle, "Ann", "Brann", "Brace!")
    battle.undo()
    press(battle, "Ann", "Brann", "Easy")
    with pytest.raises(Refused):
        seat(battle, "Ann").answer(stale)
    press(battle, "Ann", "Brann", "Fight!")
    assert (battle.question.what, seat(battle, "Ann").status) == ("result", "")
    battle.choose("Brann", "By chance")
    roll(battle, "Ann", "Brann", 100)
    battle.next()
    assert any(line.text.startswith("Brann survives Fight!") for line in battle.lines)


def test_a_tap_does_not_cancel_the_commander():
    battle = seated("boarding-action")
    controls = widgets.Controls(battle)
    with battle.lock:
        controls.act("command", side="1")
        press(battle, "Ann", "The engineer", "Out")
    controls.aide.worker.wait()
    assert battle.lines[-1].text.startswith("Commander:")
    controls.close()
