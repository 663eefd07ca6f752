"""Hidden units: when they are seen, and that the players learn nothing before then."""

import pytest

from battlebook import Battle, BattlebookError
from battlebook.reports.contents import players_account
from battlebook.reports.map import drawn
from battlebook.reports.retelling import Recap
from battlebook.reports.view import players_view
from battlebook.systems.massive.edits import Call, Move, NewCommander, Reinforce, ZoomIn
from battlebook.widgets.players import PlayersScreen
from tests.helpers.massive import ARCHER, field, get, unit

SQUARE = {"name": "Square", "at": [3000, 3000], "size": [200, 200]}
OBJECTIVES = [
    {"name": "Taken", "when": {"holds": "Square", "side": "Red", "rounds": 9}, "win": "Red"},
    {"name": "Beaten", "when": {"losses": 90, "side": "Red"}, "win": "Blue"},
]


def lurker(name="Lurkers", x=3000, y=3000, **keys):
    return unit(name, x, y, hidden=True, **{"order": "hold"} | keys)


def ambush(*hidden, ours=(), **keys):
    blue = [unit("A", **ARCHER | dict(ours))]
    red = [{"name": "B", "size": 50, "melee": 30, "ranged": 1, "range": 2000, "morale": 10, "order": "hold"}, *hidden]
    return Battle(field(blue, red, **keys), seed=3)


def everything_sent(battle):
    view, account = players_view(battle), players_account(battle, Recap(battle))
    charts = [chart.to_json() for chart in account.charts]
    return repr(view), drawn(view.sketch), PlayersScreen(battle).html, account.aftermath, account.turning_points, charts


def story_of(*hidden):
    """What the players are sent after each press, while the GM handles the hidden units."""
    battle = ambush(*hidden, ours={"order": "rally", "morale": 10, "melee": 30}, terrain=[SQUARE], events=OBJECTIVES)
    sent = [everything_sent(battle)]
    for entry in hidden:
        battle.do(Move(unit=entry["name"], x=entry["at"][0] + 5, y=entry["at"][1]))
        battle.do(NewCommander(unit=entry["name"], name="Grub", charisma_modifier=entry.get("leader", 0)))
    while battle.round < 3 and not battle.over:
        sent.append(everything_sent(battle))
        battle.next()
    for entry in hidden:
        if "arrives" not in entry or entry["arrives"] < 3:
            battle.do(ZoomIn(unit=entry["name"], what_happened="A rockfall", fate="routs"))
    if hidden:
        battle.do(Reinforce(side="Red", name="More", size=9, melee=2, hidden=True, at=(5000, 5000)))
    battle.do(Call(winner="Red"))
    sent.append(everything_sent(battle.play()))
    return [frame for at, frame in enumerate(sent) if at == 0 or frame != sent[at - 1]]


def test_changing_a_hidden_unit_changes_no_byte_that_the_players_are_sent():
    with_none = story_of()
    assert story_of(lurker()) == with_none
    assert story_of(lurker("Wolves", -4000, 50, size=900, leader=30, order="march"), lurker(arrives=2)) == with_none
    assert story_of(lurker(leader=30, order="rally"), unit("Late", 9000, 0, arrives=5)) == with_none


def test_the_players_never_aim_at_a_hidden_unit():
    battle = ambush(lurker(x=200, y=0), ours={"order": "hold", "range": 5000})
    battle.next(), battle.next(), battle.next([20, 1, 2])
    assert [option.label for option in battle.choices[0].options] == ["B", "Nobody"]
    battle.next()
    assert get(battle, "Lurkers").melee == 10


@pytest.mark.parametrize(("feet", "hidden"), [(100, False), (101, True)])
def test_it_is_seen_within_100_ft_but_not_during_deployment(feet, hidden):
    battle = ambush(lurker(x=500, y=0))
    battle.do(Move(unit="A", x=500 - feet, y=0))
    battle.next()
    assert get(battle, "Lurkers").hidden
    battle.next()
    assert get(battle, "Lurkers").hidden == hidden


@pytest.mark.parametrize("arms", [ARCHER, {"powers": [{"name": "Curse", "morale": -1, "range": 600}]}])
def test_it_is_seen_when_it_attacks(arms):
    battle = ambush(lurker(x=500, y=0, **arms))
    battle.finish_round()
    assert "Lurkers (Red): now in sight." in [line.text for line in players_view(battle).lines]


def test_a_charge_that_meets_it_stops_and_fights_it():
    battle = ambush(lurker(x=200, y=75), ours={"order": "charge"})
    battle.do(Move(unit="B", x=1000, y=375))
    battle.next(), battle.next(), battle.next([20, 1, 2]), battle.next([20, 20, 1])
    assert get(battle, "Lurkers").melee < 10


def test_it_is_seen_when_the_rest_of_its_side_has_gone():
    battle = ambush(lurker())
    battle.finish_round()
    battle.edit("B", status="routed")
    assert not get(battle, "Lurkers").hidden
    with pytest.raises(BattlebookError, match="rest of its side has gone"):
        battle.edit("Lurkers", hidden=True)


def test_the_gm_reveals_it_and_hides_it_again():
    battle = ambush(lurker())
    before = everything_sent(battle)
    battle.edit("Lurkers", hidden=False)
    assert "Lurkers" in PlayersScreen(battle).html
    battle.edit("Lurkers", hidden=True)
    assert everything_sent(battle) == before


def test_a_whole_side_may_lie_hidden():
    battle = Battle(field([unit("A")], [lurker(x=1500, y=0, order=None)]), seed=1)
    battle.finish_round()
    assert (get(battle, "A").x, get(battle, "Lurkers").hidden) == (0, True)
    assert battle.play().over


def test_the_players_own_units_cannot_be_hidden():
    with pytest.raises(BattlebookError, match="only an enemy unit"):
        field([lurker()], [unit("B")])
    with pytest.raises(BattlebookError, match="only an enemy unit"):
        ambush().edit("A", hidden=True)
