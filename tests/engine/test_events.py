"""Events, objectives and arrivals, on Cinematic battles. The mechanism is the same in every system."""

import pytest

import battlebook
from battlebook import Battle, BattlebookError, reports, whatif
from battlebook.battle.position import Position
from battlebook.engine.events.edits import Arrive, Fire
from battlebook.files.scenarios import loads
from tests.helpers.kit import DATA, ending, example, scenario

SAFE = [10, 10, 10, 10]  # Keep wins the Battle Test, and nobody is lost.


def keep(*events, arrives=5):
    keys = example("relief").model_dump(mode="json", exclude_none=True) | {"events": list(events)}
    keys["sides"][0]["troops"][1]["arrives"] = arrives
    return scenario(**keys)


def counts(battle):
    return dict(zip(battle.forces["name"], battle.forces["count"], strict=True))


def heard(battle):
    return " ".join(line.text for line in reports.players_view(battle).lines)


def test_a_deadline_ends_the_battle_in_its_round_and_costs_no_click():
    battle = Battle(keep({"name": "Dawn", "when": {"round": 2}, "win": "keep"}, arrives=2), seed=1)
    for _ in range(6):
        battle.next()
    assert (battle.outcome, battle.round) == ("Keep", 2)
    assert heard(battle).endswith("Dawn. Victory for Keep.")


def test_the_systems_own_ending_stands():
    battle = Battle(keep({"name": "Dawn", "when": {"round": 1}, "win": "Keep"}, arrives=None), seed=1)
    for name in ("Garrison", "Relief column"):
        battle.edit(name, count=0)
    assert battle.play().outcome == "Besiegers"


def test_a_side_whose_field_is_cleared_has_lost_whoever_is_to_come():
    battle = Battle(keep({"name": "Treachery", "when": {"round": 1}, "remove": "Garrison"}, arrives=2), seed=1).play()
    assert (battle.outcome, battle.round) == ("Besiegers", 1)


def test_a_latecomer_rolls_nothing_and_counts_in_no_share_until_it_arrives():
    battle = Battle(keep({"name": "Yield", "when": {"losses": "20%", "side": "Keep"}, "win": "Besiegers"}), seed=1)
    battle.play(2, [10, 1, 10, 10] * 2)
    assert "Relief column" not in set(battle.rolls["name"])
    assert (battle.outcome, counts(battle)["Garrison"]) == ("Besiegers", 32)


def test_chance_is_rolled_only_when_the_rest_holds_and_calls_an_arrival():
    word = {"name": "The baron", "when": {"round": 2, "chance": 0.25}, "say": "Horns!"}
    battle = Battle(keep(word, arrives="the baron"), seed=1).play(3, [*SAFE, *SAFE, 26, *SAFE, 25])
    assert battle.rolls.query("roll == 'event_chance'")["round"].tolist() == [2, 3]
    assert heard(battle).endswith("Horns! Relief column (Keep): now on the field.")
    assert "baron" not in heard(battle)
    assert battle.play(1).rolls.query("name == 'Relief column'")["round"].tolist() == [4]


def test_the_die_for_a_chance_is_the_gms_to_type_and_spare_dice_wait():
    battle = Battle(keep({"name": "Storm", "when": {"chance": "50%"}}), seed=1)
    battle.enter(SAFE, one_stage=True)
    assert battle.next("7") == [7]
    assert battle.prompt == "Storm, its chance: it happens on 50 or less"
    battle.enter("7", one_stage=True)
    assert (battle.round, battle.state.events[0].happened) == (2, True)


def test_changes_add_to_numbers_once_and_in_listed_order():
    plague = {"name": "Plague", "when": {"round": 1}, "change": {"Engineers/count": -9, "Keep/constitution": 2}}
    silence = {"name": "Silence", "when": {"falls": "Engineers"}, "change": {"Besiegers/leader/brains": -3}}
    battle = Battle(keep(plague, silence), seed=1).play(2, [*SAFE, 10, 10, 10])
    assert battle.forces[["casualties", "constitution"]].values.tolist() == [[0, 5], [0, 6], [0, 2], [4, 3]]
    assert battle.state.sides[1].brains == 10
    for seed in range(4):
        assert Position.of(battle.scenario).fight(seed, 0, 1)[:, 0].tolist() == ending(
            Battle(battle.scenario, seed).play()
        )


def test_the_gm_fires_cancels_and_brings_on_by_hand():
    events = {"name": "Parley", "win": "draw"}, {"name": "Dusk", "when": {"round": 1, "chance": "100%"}, "win": "Keep"}
    battle = Battle(keep(*events), seed=1)
    battle.edit("Dusk", cancelled=True)
    battle.do(Arrive(who="Relief column"))
    assert "Relief column" in set(battle.play(2).rolls["name"])
    assert not battle.over
    battle.do(Fire(event="Parley"))
    assert battle.outcome == "draw"
    battle.undo()
    assert not battle.state.events[0].happened


def test_the_players_see_public_objectives_and_nothing_of_the_enemys_latecomers():
    keys = example("relief").model_dump(mode="json", exclude_none=True)
    keys["sides"][1]["troops"][1] |= {"arrives": 3, "reported": "a few"}
    keys["events"][1]["secret"] = True
    battle = Battle(scenario(**keys), seed=1).play(1)
    shown = reports.report(battle, players=True) + repr(reports.players_view(battle))
    assert "The engines fall silent" in shown
    assert "Engineers" not in shown
    assert "yields" not in shown


def test_odds_say_how_each_side_wins_and_how_long_it_takes():
    odds = battlebook.odds(example("relief"), 20_000, seed=1)
    assert set(odds.ways["Keep"]) == {"The engines fall silent", "(by the usual rules)"}
    assert sum(odds.ways["Keep"].values()) == pytest.approx(odds.outcomes["Keep"])
    rounds = sorted(Position.of(example("relief")).fight(1, 0, 20_000)[1].tolist())
    assert odds.usual_rounds == (rounds[1999], rounds[17_999])


def test_a_deadline_and_an_arrival_are_knobs_and_rewind_keeps_events():
    relief = keep({"name": "Dawn", "when": {"round": 8}, "win": "Keep"})
    early = whatif.variant(relief, {"Dawn/when/round": 4, "Relief column/arrives": 3})
    same = whatif.variant(Battle(relief), {"Dawn/when/round": 4, "Relief column/arrives": 3})
    assert battlebook.odds(early, 2000, seed=1).outcomes == battlebook.odds(same, 2000, seed=1).outcomes
    line = whatif.rewind(Battle(relief, seed=1).play(), 0, {"Dawn/when/round": 2})
    assert (line.outcome, line.round) == ("Keep", 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("falls: Engineers", "falls: Enginers", "line 17: .*Did you mean 'Engineers'"),
        ("win: Besiegers", "win: Besieger", "line 18: .*Did you mean 'Besiegers'"),
        ("side: Keep, ", "", "line 18: say whose"),
        ("falls: Engineers", "holds: Gate, side: Keep", "line 17: .*no map"),
        ("falls: Engineers", "round: 4", "line 10: Relief column can never arrive: the battle ends with round 4"),
        ("arrives: 5", "arrives: The keep yields", "line 10: .*ends the battle"),
        ("arrives: 5", "arrives: Dawn", "line 10: there is no event called 'Dawn'"),
        ("arrives: 5", "arrives: 0", "line 10: .*a round from 1"),
        (
            "constitution: 3}\n      - {name: Rel",
            "constitution: 3, arrives: 2}\n      - {name: Rel",
            "line 9: Keep would have nobody",
        ),
        ("win: Keep", "change: {Levy/moral: 1}", "line 17: Levy has no number called 'moral'"),
    ],
)
def test_a_mistake_is_refused_with_its_line(old, new, message):
    text = (DATA / "relief.yaml").read_text()
    assert old in text
    with pytest.raises(BattlebookError, match=message):
        loads(text.replace(old, new))
