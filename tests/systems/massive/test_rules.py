"""Massive Battle's rules. Expected values are worked by hand from the rulebook."""

import json
import random
from contextlib import suppress
from itertools import product

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle.position import Position
from battlebook.engine.edits import Change
from battlebook.systems.massive.edits import AddCircumstance, AddTerrain, Call, Move, NewCommander, Reinforce, ZoomIn
from battlebook.systems.massive.state import Order, Phase, Status
from tests.helpers.kit import DATA, act_at_random, command, ending, example, scenario
from tests.helpers.massive import ARCHER, duel, field, get, numbers, unit


def test_the_worked_round():
    given = {
        "Horse": (18, None, 3, 3, "charge"),
        "Bows": (6, 12, 1, 1, "hold"),
        "Pikes": (14, None, 2, 2, "charge"),
        "Orcs": (16, 8, 1, 2, "attack"),
        "Goblins": (8, 8, -1, -1, "hold"),
        "Ogres": (16, None, 0, 2, "charge"),
    }
    units = [
        unit(name, 5 * at, melee=melee, ranged=ranged, range=ranged and 600, leader=leader, morale=morale, order=order)
        for at, (name, (melee, ranged, leader, morale, order)) in enumerate(given.items())
    ]
    battle = Battle(field(units[:3], units[3:]), seed=1)
    battle.next(), battle.next(), battle.next("18 16 7 18 16 13")
    for name, target, dice in [
        ("Horse", "Ogres", "3 6 19"),
        ("Orcs", "Horse", "2 10 1 9"),
        ("Bows", "Orcs", "16 20 13"),
        ("Goblins", "Horse", "14 13 19"),
        ("Ogres", "Horse", "15 5 12"),
        ("Pikes", "Orcs", "4 2 5"),
    ]:
        battle.choose(name, target)
        assert battle.next(dice) == []
    battle.next("16 9 14 7 14 10")
    assert battle.round == 2
    assert [numbers(battle, name) for name in given] == [
        (10, 0, 2),
        (4, 10, 1),
        (13, 0, 2),
        (5, 0, 0),
        (6, 6, -1),
        (14, 0, 2),
    ]


@pytest.mark.parametrize(("margin", "cost"), [(-3, 0), (0, 0), (1, 3), (4, 3), (5, 4), (9, 4), (10, 5)])
def test_what_a_margin_costs(margin, cost):
    battle = duel(theirs=ARCHER)
    battle.next([5 + margin, 5])
    assert numbers(battle, "B") == (10 - cost, 10 - cost, -(margin >= 5))
    assert numbers(battle, "A") == (9, 0, 0)


@pytest.mark.parametrize(
    ("total", "after"),
    [(5, None), (6, (8, 0, -1)), (10, (8, 0, -1)), (11, (8, 0, 0)), (15, (8, 0, 0)), (16, (9, 0, 0))],
)
def test_morale_bands(total, after):
    battle = duel({"leader": 2})
    battle.finish_round([1, 20, 1, total - 2])
    assert get(battle, "A").status == Status.ROUTED if after is None else numbers(battle, "A") == after


@pytest.mark.parametrize(
    ("fate", "size", "die", "dead", "house"),
    [
        ("routs", 120, 18, 33, {}),
        ("routs", 100, 19, 29, {}),
        ("leaves", 60, 7, 7, {}),
        ("leaves", 8, 10, 1, {}),
        ("leaves", 8, 1, 0, {}),
        ("routs", 100, 4, 24, {"rout_deaths": "1D10 + 20"}),
    ],
)
def test_deaths(fate, size, die, dead, house):
    battle = duel({"size": size}, house_rules=house)
    battle.do(ZoomIn(unit="A", what_happened="A dragon lands", fate=fate))
    battle.next([die, 3])
    assert battle.outcome == "Red"
    assert battle.forces[["dead", "survivors"]].values.tolist() == [[dead, size - dead], [8, 92]]


def test_victors_may_be_spared():
    battle = duel({"order": "retreat"}, house_rules={"victors_take_losses": False}).play(dice=[5])
    assert battle.forces["dead"].tolist() == [10, 0]


def test_the_lowest_cr_dies_first_and_the_commander_last_among_equals():
    creatures = [
        {"name": "Captain", "cr": 1},
        {"name": "Ogre", "count": 80, "cr": 2},
        {"name": "Spy", "count": 14, "cr": 1},
        {"name": "Guard", "count": 5, "cr": "1/8"},
    ]
    battle = duel({"creatures": creatures, "commander": "captain"})
    battle.edit("A", status="routed")
    battle.next([9, 1])
    dead = {creature.name: number for creature, number in get(battle, "A").fallen()}
    assert dead == {"Guard": 5, "Spy": 14, "Captain": 0, "Ogre": 0}


@pytest.mark.parametrize(("speed", "status"), [(50, Status.ON_THE_FIELD), (51, Status.LEFT)])
def test_leaving_fails_at_100_feet_and_works_at_101(speed, status):
    battle = duel({"order": "retreat", "speed": speed})
    battle.next()
    assert (get(battle, "A").x, get(battle, "A").status) == (-speed, status)


def test_a_unit_that_is_clear_may_stay():
    battle = duel({"order": "retreat"})
    battle.choose("A", "Stay")
    battle.next()
    assert (get(battle, "A").x, get(battle, "A").status) == (-300, Status.ON_THE_FIELD)


@pytest.mark.parametrize(
    ("order", "feet", "theirs", "keeps", "x"),
    [
        ("charge", 350, "rally", [1], 300),
        ("charge", 400, "rally", [0], 300),
        ("charge", 50, "retreat", [0], 0),
        ("hold", 400, "rally", [1], 0),
        ("hold", 400, "retreat", [0], 0),
        ("hold", 601, "rally", [], 0),
        ("attack", 50, "rally", [0, 0], 0),
        ("attack", 50, "retreat", [-1, -1], 0),
        ("attack", 51, "rally", [0], 0),
        ("march", 900, "rally", [], 600),
        ("march", 400, "rally", [], 350),
    ],
)
def test_each_order_moves_and_attacks_as_it_allows(order, feet, theirs, keeps, x):
    battle = duel(ARCHER | {"order": order}, {"order": theirs}, feet)
    battle.next()
    assert [roll.dice.keep for line in battle.lines for roll in line.rolls if roll.what == "attack"] == keeps
    assert (get(battle, "A").x, get(battle, "A").melee) == (x, 10 - len(keeps))


@pytest.mark.parametrize(
    ("house", "morale", "die", "after"),
    [
        ("morale_check", 3, 9, 3),
        ("morale_check", 3, 10, 4),
        ("morale_check", 3, 20, 4),
        ("morale_check", 10, 20, 10),
        ("inspire", 3, 7, 3),
        ("inspire", -5, 8, -4),
        ("inspire", 3, 20, 5),
    ],
)
def test_rally_and_inspire(house, morale, die, after):
    battle = duel({"order": "rally", "leader": 2, "morale": morale}, house_rules={"rally": house})
    battle.next([die])
    assert get(battle, "A").morale == after


def test_initiative_ties_go_to_the_leader_and_then_to_roll_offs():
    battle = Battle(field([unit("A"), unit("B"), unit("C", leader=1)], [unit("D", 900)]), seed=1)
    battle.next(), battle.next()
    assert battle.next("10 10 9 10  4 4 2  1 6") == []
    assert battle.lines[-1].text == "Order of action: C, B, A, D."


def test_circumstances_stack_by_kind_and_only_on_a_hit():
    hill = {"name": "Hill", "kind": "hill", "at": [0, 0], "size": [60, 60]}
    own = [{"name": "Flanking", "applies": "melee"}, {"name": "Sun", "applies": "ranged"}]
    battle = duel({"circumstances": own}, terrain=[hill])
    battle.do(AddCircumstance(unit="A", name="Ambush"))
    battle.next([6, 5])
    assert get(battle, "B").melee == 10 - 3 - 3
    assert "1 for Flanking, 1 for Ambush, 1 for Higher ground" in battle.lines[-1].text
    battle.finish_round([1, 20, 20])
    battle.next(), battle.next(), battle.next([20, 1]), battle.next([1, 6])
    assert get(battle, "B").melee == 4
    battle.undo()
    battle.next([1, 5])
    assert "−5 (3 for the hit, 1 for Flanking, 1 for Higher ground)" in battle.lines[-1].text


def test_a_forgotten_circumstance_keeps_the_dice():
    battle = duel()
    battle.next([6, 5])
    battle.do(AddCircumstance(unit="A", name="Ambush"))
    battle.amend()
    assert get(battle, "B").melee == 6


@pytest.mark.parametrize(
    ("house", "dice", "melee", "status"),
    [
        ({}, [5, 5, 15], 3, Status.ON_THE_FIELD),
        ({"tied_attack": "hit"}, [5, 5, 15], 0, Status.ROUTED),
        ({}, [5, 5, 13], 0, Status.ROUTED),
        ({"defend_ranged_with": "best"}, [5, 5, 13], 3, Status.ON_THE_FIELD),
        ({"at_zero_rating": "fight_on"}, [5, 5, 13], 0, Status.ON_THE_FIELD),
    ],
)
def test_house_rules_for_attacks(house, dice, melee, status):
    battle = duel(ARCHER, {"melee": 3}, 400, house_rules=house)
    battle.next(dice)
    assert (get(battle, "B").melee, get(battle, "B").status) == (melee, status)


@pytest.mark.parametrize(("tests", "checks"), [(True, ["A"]), (False, [])])
def test_attacking_calls_for_a_morale_check_even_at_rating_0(tests, checks):
    battle = duel({"melee": 0}, house_rules={"attacking_tests_morale": tests, "at_zero_rating": "fight_on"})
    battle.finish_round([1, 20, 1])
    assert battle.rolls.query("roll == 'morale'")["name"].tolist() == checks


def test_both_sides_routing_is_a_draw():
    assert duel().play(dice=[20, 1, 1, 1, 1]).outcome == "draw"


def test_the_chance_to_hit_keeps_a_sealed_retreat_secret():
    holding, retreating = (duel(theirs={"order": order}) for order in ("hold", "retreat"))
    assert holding.prompt == retreating.prompt
    retreating.next([20, 9, 3])
    assert "(retreating, so at a disadvantage): attack 19" in retreating.lines[-2].text
    assert "a hit by 6" in retreating.lines[-1].text
    assert not any("retreating" in line.public for line in retreating.lines)


def test_the_chance_to_hit_allows_for_a_retreat_that_has_been_revealed():
    battle = Battle(field([unit("A", order="hold")], [unit("B", 50, order="retreat", speed=0)]), seed=1)
    battle.next(), battle.next(), battle.next([1, 20]), battle.next()
    throws = list(product(range(1, 21), repeat=3))
    hit, telling = (sum(min(a, b) - d >= by for a, b, d in throws) / len(throws) for by in (1, 5))
    assert f"{hit:.0%} to hit B in melee ({telling:.0%} by 5+)" in battle.prompt


def test_the_prompts_give_exact_chances():
    battle = duel({"order": "charge", "morale": 1}, {"melee": 13})
    throws = list(product(range(1, 21), repeat=3))
    hit = sum(max(a, b) + 10 > d + 13 for a, b, d in throws) / len(throws)
    plain = sum(a + 10 > d + 13 for a, _, d in throws) / len(throws)
    assert f"{hit:.0%} to hit B in melee ({plain:.0%} if retreating)" in battle.prompt
    battle.enter([12, 3])
    assert "9 or more on the die: 60%" in battle.prompt
    battle.next([20]), battle.next([1])
    assert "routs on 4 or less on the die: 20%" in battle.prompt


def test_ratings_from_creatures_round_down_once():
    creatures = [
        {"name": "Guard", "count": 30, "cr": "⅛", "modes": ["swim"]},
        {"name": "Goblin", "count": 7, "cr": 0.25, "range": 320, "speed": 25, "modes": ["swim", "climb"]},
        {"name": "Ballista", "cr": 21, "range": 480, "melee": False, "modes": ["Swim"]},
    ]
    built = get(duel({"creatures": creatures}), "A")
    assert (built.melee, built.ranged, built.range, built.speed, built.size) == (2, 54, 320, 250, 38)
    assert built.mode_names == ["swim"]
    assert "30 Guard (CR 1/8) × 1/20 + 7 Goblin (CR 1/4) × 1/10 = 2 and 1/5, rounded down to 2" in built.working[0]
    assert get(duel({"creatures": creatures}, rating_table={0.125: "1/2"}), "A").melee == 15


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ranged": 3}, "both 'ranged'"),
        ({"size": None}, "either 'creatures'"),
        ({"creatures": [{"name": "Orc", "cr": 1}], "melee": 3}, "built from creatures"),
        ({"creatures": [{"name": "Orc", "cr": "1/3"}]}, "not a Challenge Rating"),
        ({"creatures": [{"name": "Orc", "cr": "1½"}]}, "should be a number"),
        ({"morale": 11}, "at most 10"),
        ({"at": [1, 2, 3]}, "two numbers"),
        ({"at": [600, 0]}, "off the map"),
    ],
)
def test_a_bad_unit_is_refused(keys, message):
    with pytest.raises(BattlebookError, match=message):
        field([unit("A", **keys)], [unit("B")], map={"width": 500, "height": 500})


def test_a_gap_of_20_draws_a_warning():
    assert field([unit("A", melee=29)], [unit("B")]).warnings() == []
    assert "outclasses B" in field([unit("A", melee=30)], [unit("B")]).warnings()[0]


def test_zooming_in_calls_for_a_morale_check():
    battle = duel({"order": "rally"}, ARCHER)
    battle.do(ZoomIn(unit="B", what_happened="Fireball", rating_change=-4, morale_change=-12))
    assert numbers(battle, "B") == (6, 6, -10)
    battle.finish_round([1, 1, 15])
    assert battle.outcome == "Blue"


def test_a_new_commander_sets_the_leader_rating():
    battle = duel({"leader": 3})
    battle.do(NewCommander(unit="A"))
    assert get(battle, "A").leader == 0
    battle.do(NewCommander(unit="A", name="Mira", charisma_modifier=4))
    assert (get(battle, "A").commander, get(battle, "A").leader) == ("Mira", 4)


def test_reinforcements_wait_for_the_next_initiative():
    battle = duel({"order": "rally"})
    battle.do(Reinforce(side="Blue", name="C", size=10, melee=5, at="0, 900"))
    battle.play(2)
    assert battle.rolls.query("name == 'C' and roll == 'initiative'")["round"].tolist() == [2]
    battle.next()
    battle.do(Reinforce(side="Blue", name="D", size=10, melee=5, at=[0, 50]))
    assert get(battle, "D").order == Order.CHARGE


def test_removing_the_target_between_two_attacks_ends_the_action():
    blue, red = [unit("A", order="attack", **ARCHER)], [unit("B", 50, order="rally"), unit("C", 900, order="rally")]
    battle = Battle(field(blue, red), seed=1)
    battle.next(), battle.next(), battle.next([20, 2, 1]), battle.enter([1, 20])
    battle.edit("B", status="left")
    assert battle.stage.name == "C (Red)"


def test_calling_the_battle_leads_to_the_dead():
    battle = duel()
    battle.do(Call(winner="Red"))
    assert (battle.state.phase, battle.over) == (Phase.DEAD, False)
    battle.next([1, 10])
    assert (battle.outcome, battle.forces["dead"].tolist()) == ("Red", [6, 15])


def test_the_players_hear_nothing_of_the_enemys_numbers():
    def heard(**theirs):
        battle = duel(theirs={"order": "hold"} | theirs).play(dice=[20, 1, 1, 20, 20, 1, 5, 5])
        return [line.public for line in battle.lines]

    assert heard(melee=10, morale=1, size=70, leader=0) == heard(melee=9, morale=-3, size=900, leader=2)


@pytest.mark.parametrize("seed", range(12))
def test_python_equals_compiled_under_house_rules_and_edits(seed):
    luck = random.Random(seed)
    house = {
        "tied_attack": "hit",
        "defend_ranged_with": "best",
        "at_zero_rating": "fight_on",
        "attacking_tests_morale": False,
        "rally": "inspire",
        "rout_deaths": "1d10+20",
        "victors_take_losses": False,
    }
    keys = example("toll-road").model_dump(mode="json", exclude_none=True) | {"max_rounds": 25}
    battle = Battle(scenario(**keys | {"house_rules": dict(luck.sample(sorted(house.items()), 4))}), seed)
    for turn in range(luck.randint(5, 40)):
        act_at_random(battle, luck)
        who, x, y = luck.choice(battle.state.units).key, luck.randint(0, 1200), luck.randint(0, 800)
        edits = [
            Move(unit=who, x=x, y=y, overrule=luck.random() < 0.5),
            AddCircumstance(unit=who, name="Ambush"),
            ZoomIn(unit=who, what_happened="A spell", rating_change=luck.randint(-9, 3)),
            Reinforce(side=luck.choice(["Town", "Brigands"]), name=f"New {turn}", size=9, melee=9, at=[x, y]),
            AddTerrain(name=f"Wall {turn}", kind="wall", at=[x, y], size=[30, 300], angle=x % 180),
            Change(who=who, field="status", value=luck.choice(list(Status))),
            Change(who=who, field=luck.choice(["order", "standing"]), value=luck.choice(list(Order))),
        ]
        if luck.random() < 0.5:
            with suppress(BattlebookError):
                battle.do(luck.choice(edits))
        assert battle.prompt
    assert Position.of(battle).fight(seed, 0, 1)[:, 0].tolist() == ending(battle.branch().play())


@pytest.mark.parametrize("standing", [None, "charge"])
def test_a_mirror_battle_is_even(standing):
    def army(east):
        return [
            unit("Foot", 400 * east, 0, melee=15, morale=3, order=standing),
            unit("Bows", 600 * east, 210, melee=4, morale=3, order=standing, **ARCHER),
            unit("Horse", 450 * east, 480, melee=14, leader=2, speed=600, order=standing),
        ]

    crag = {"name": "Crag", "kind": "cliff", "at": [0, 430], "size": [150, 300], "shape": "oval"}
    outcomes = battlebook.odds(field(army(-1), army(1), terrain=[crag]), 100_000, seed=1).outcomes
    assert outcomes["Blue"] == pytest.approx(outcomes["Red"], abs=4 / 100_000**0.5)


@pytest.mark.parametrize("name", ["toll-road", "heron-ford", "field-of-crows"])
def test_plain_tactics_have_a_chance_in_each_scenario(name):
    players, *_ = battlebook.odds(example(name), 2000, seed=1).outcomes.values()
    assert 0.1 < players < 0.55


def test_heron_ford_turns_on_its_terrain():
    ford = example("heron-ford")
    with_it, bare = (battlebook.odds(each, 2000, 1) for each in (ford, ford.model_copy(update={"terrain": []})))
    assert with_it.outcomes["Wardens"] > bare.outcomes["Wardens"] + 0.1


def test_the_play_command():
    result = json.loads(command("play", DATA / "three-a-side.yaml", "--rounds", 0, "--json").stdout)
    horse = result["forces"]["Blue"]["Horse"]
    assert (horse["melee"], horse["ranged"], horse["morale"]) == (19, None, 4)
