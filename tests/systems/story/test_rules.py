"""The Story rules at the table, against the published sample and sums worked from the rules."""

import pytest

from battlebook import Battle, BattlebookError, odds
from battlebook.systems.story import cues
from battlebook.systems.story.edits import AddEncounter, Award, Call, GoNext, Help, Join, Reward, Withhold, Wound
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.state import Status
from tests.helpers.kit import example
from tests.helpers.story_kit import FIGHTER, character, creek, hero, locks, offered, say, take

ANN, BOB, CAT = character(), character("Bob"), character("Cat")


def scout(battle, mission, who, runner, result=None):
    say(battle, mission)
    battle.choose(mission, who, "scout")
    battle.choose(mission, runner, "runner")
    say(battle, result or "Roll it")


def test_the_published_sample_is_a_draw():
    battle = creek(*(character(name, plan=["Action!", "Rest", "Rest", "Rest"]) for name in "ABCDE"), factor=42)
    battle.play(dice=[100] * 5)
    assert (battle.summary()["total"], battle.outcome) == (92, "Draw")
    assert "50 points + Battle Factor 42 = 92." in battle.log["text"].str.cat()


def test_five_characters_from_scouting_to_rewards():
    party = {"Brann": 16, "Sela": 12, "Wick": 10, "Ilya": 13, "Dorn": 15}
    battle = creek(*(character(*each) for each in party.items()), scouting=True)
    scout(battle, "Battle Plan", "Wick", "Sela", "Succeeded")
    scout(battle, "How encompassing", "Ilya", "No runner", "Succeeded")
    say(battle, "Begin the battle")
    turns = (
        "Brann:Front Line Clash!, Wick:Fight!, Dorn:Flank Attack!, "
        "Brann:Rest, Sela:Blessings, Wick:Rally!, Ilya:Skirmish, Dorn:En Masse!:Died, "
        "Brann:Powerful Foe!, Sela:Brace!, Wick:Rest, Ilya:Covering Fire, "
        "Brann:Skilled foe!:Failed, Sela:Strong Defense:Failed, Wick:Rally!, Ilya:Skirmish"
    )
    for name, title, *result in (turn.split(":") for turn in turns.split(", ")):
        assert battle.question.who.name == name
        take(battle, title, None if title == "Rest" else (*result, "Survived")[0])
    battle.play()
    assert {each.name: [deed.points for deed in each.deeds] for each in battle.state.party} == {
        "Brann": [0, 15, 0, 15, -5],
        "Sela": [0, 0, 5, 13, -5],
        "Wick": [15, 5, 5, 0, 5],
        "Ilya": [2, 0, 10, 7, 20],
        "Dorn": [0, 25, -10, 0, 0],
    }
    assert list(battle.forces["points"]) == [25, 13, 30, 39, 15]
    assert (battle.summary()["total"], battle.outcome) == (123, "Draw")
    assert not any("medal" in slip(battle.state, each).items for each in battle.state.party)


# Stamina and the menu


@pytest.mark.parametrize(("rule", "total"), [("new_shortfall", 110), ("whole_deficit", 170), ("per_five", 82)])
def test_fatigue_bonus(rule, total):
    battle = creek(character(constitution=10), house_rules={"fatigue_bonus": rule})
    for _ in range(4):
        take(battle, "En Masse!", "Survived")
    assert (hero(battle).points, hero(battle).stamina) == (total, -50)


def test_the_cost_and_penalty_show_before_choosing():
    details = {each.label: each.detail for each in creek(character(constitution=10)).question.options}
    assert details["Average"] == "Costs 10 stamina, leaving 0; no penalty; pays 10"
    assert details["Flank Attack!"] == "Costs 20 stamina, leaving −10; penalty −2; pays 20 + 10"


def test_a_level_comes_before_its_titles_and_first_encounters_do_not_return():
    battle, levels = creek(ANN), ["Simple", "Easy", "Average", "Problematic"]
    assert offered(battle) == ["Front Line Clash!", "Flank Attack!", *levels, "Difficult", "Rest"]
    say(battle, "Rest")
    assert offered(battle) == [*levels, "Rest"]
    say(battle, "Problematic")
    assert offered(battle) == ["En Masse!", "Powerful Foe!"]
    assert locks(battle) == {"Front Line Clash!": "First phase only"}
    with pytest.raises(BattlebookError, match="First phase only"):
        say(battle, "Front Line Clash!")


def test_the_menu_house_rules():
    assert offered(creek(ANN, house_rules={"first_phase": "first_only"})) == [
        *["Front Line Clash!", "Flank Attack!"],
        *["Problematic", "Difficult", "Rest"],
    ]
    titles = [each.title for each in example("tors-creek").encounters]
    assert offered(creek(ANN, house_rules={"menu": "open"})) == [*titles, "Rest"]


@pytest.mark.parametrize(
    ("rule", "result", "back"),
    [
        ("success", "Failed", True),
        ("success", "Died", True),
        ("success", "Survived", False),
        ("attempt", "Failed", False),
    ],
)
def test_a_limited_use_comes_back_only_when_the_phase_ends(rule, result, back):
    battle = creek(ANN, BOB, house_rules={"limits_spent_on": rule, "menu": "open"})
    take(battle, "Powerful Foe!", result)
    assert locks(battle)["Powerful Foe!"].startswith("No uses left")
    say(battle, "Rest")
    assert ("Powerful Foe!" in offered(battle)) == back


def test_rally_pays_only_on_persuade():
    battle = creek(character(checks={"persuade": 2}))
    for die, points in ((7, 0), (8, 5)):
        take(battle, "Rally!")
        battle.next([100, die])
        assert (hero(battle).points, battle.state.encounters_won) == (points, points // 5)
    take(battle, "Rally!", "Survived, failed Persuade")
    assert (hero(battle).points, hero(battle).status) == (5, Status.FIGHTING)


def test_rest_restores_stamina_whatever_medical_aid_says():
    battle = creek(character(**FIGHTER, current_hit_points=10, bandages=True, salve=True))
    for dice, hit_points in (([7], 10), ([8, 3], 13)):
        take(battle, "Action!", "Survived")
        say(battle, "Rest")
        battle.enter(dice)
        assert (hero(battle).stamina, hero(battle).hit_points) == (20, hit_points)


# Comrades


@pytest.mark.parametrize(("helps", "pays"), [(1, 10), (2, 5), (3, 0)])
def test_each_help_costs_5(helps, pays):
    battle = creek(ANN, BOB)
    take(battle, "En Masse!")
    battle.do(*[Help(helper="Bob")] * helps)
    if not pays:
        with pytest.raises(BattlebookError, match="no more help"):
            battle.do(Help(helper="Bob"))
    say(battle, "Survived")
    assert list(battle.forces["points"]) == [pays, 0]
    assert battle.question.who.name == "Bob"


def test_the_fallen_sit_out_until_healed():
    battle = creek(character(**FIGHTER), BOB)
    take(battle, "Fight!")
    battle.edit("Ann", hit_points=-3)
    say(battle, "Rest", "Heal Ann", "Survived")
    battle.enter([1, 4])
    assert (battle.round, battle.question.who.name) == (3, "Ann")
    assert (hero(battle).hit_points, hero(battle).points, hero(battle, "Bob").points) == (1 + 4 + 2, -5, 0)


def test_nobody_survives_on_no_hit_points():
    battle = creek(character(hit_points=9), BOB)
    take(battle, "Fight!")
    battle.edit("Ann", hit_points=0)
    assert battle.question.who.name == "Bob"
    assert odds(battle, 200, seed=1).chances["Ann falls"] == 1
    assert (hero(battle).status, hero(battle).points) == (Status.FALLEN, -5)


def test_a_healer_who_falls_heals_nobody():
    battle = creek(ANN, BOB)
    take(battle, "Fight!", "Failed")
    say(battle, "Heal Ann", "Failed")
    assert list(battle.forces["status"]) == ["fallen", "fallen"]
    battle.edit("Bob", status="fighting")
    assert (battle.round, battle.question.who.name) == (2, "Bob")


@pytest.mark.parametrize(("die", "saved"), [(10, True), (9, False)])
def test_the_dead_can_be_saved_in_the_next_phase_only(die, saved):
    battle = creek(character(constitution=15, **FIGHTER), BOB)
    take(battle, "Fight!")
    battle.edit("Ann", hit_points=-29)
    battle.edit("Ann", status="dead")
    assert "Heal Ann" in locks(battle)
    say(battle, "Rest", "Heal Ann", "Survived")
    battle.enter([die])  # +2 for Constitution, and -2 for two full tens past zero.
    assert (hero(battle).status, hero(battle).points) == (Status.SAVED if saved else Status.DEAD, -10)
    assert "Heal Ann" not in offered(battle)
    if saved:
        for _ in range(2):
            assert offered(battle) == ["Strong Defense"]
            say(battle, "Strong Defense", "Survived")
        assert list(battle.forces["points"]) == [-10, 6]


def test_a_battle_wound_takes_the_place_of_death_even_after_the_end():
    battle = creek(ANN, BOB, foregone="Draw")
    with pytest.raises(BattlebookError, match="not dead"):
        battle.do(Wound(character="Ann", wound="Lame"))
    take(battle, "Fight!", "Died")
    loot = hero(battle.play(), "Bob").loot
    assert slip(battle.state, hero(battle)).lines("silver") == []
    battle.do(Wound(character="Ann", wound="Lame"))
    battle.next([37])
    assert (hero(battle).wounds, hero(battle).points, hero(battle).status) == (["Lame"], -10, Status.WOUNDED)
    assert [each.loot for each in battle.state.party] == [37, loot]


# Scouting


def test_strong_scouting_pays_by_danger_and_its_runner_misses_one_phase():
    battle, paid = creek(ANN, BOB, factor=33, scouting=True), []
    for mission in ("Morale and leadership", "Rank and file", "Battle Plan", "Tactical Outlay"):
        scout(battle, mission, "Ann", "Bob", "Succeeded")
        paid.append(hero(battle).points - sum(paid))
    assert (paid, battle.state.party_points, hero(battle, "Bob").ready) == ([5, 10, 15, 20], 2, 2)
    assert offered(battle) == ["How encompassing", "Begin the battle"]
    assert any("The Battle Factor is 33." in (line.public or "") for line in battle.lines)
    scout(battle, "How encompassing", "Ann", "Bob", "Learnt nothing")
    assert (hero(battle).points, hero(battle, "Bob").ready, battle.state.knows_offensive) == (52, 3, False)


def test_two_scouts_at_most_and_strong_scouting_needs_a_runner():
    battle = creek(ANN, BOB, CAT, scouting=True, npc_runners=False)
    scout(battle, "Battle Plan", "Ann", "Cat", "Learnt nothing")
    scout(battle, "How encompassing", "Bob", "No runner", "Succeeded")
    assert list(battle.forces["points"]) == [0, 2, 0]
    say(battle, "Rank and file")
    for what, label, why in (
        ("scout", "Cat", "At most 2"),
        ("runner", "No runner", "needs"),
        ("runner", "An NPC", "NPC"),
    ):
        with pytest.raises(BattlebookError, match=why):
            battle.choose("Rank and file", label, what)


@pytest.mark.parametrize(("stealth", "guards"), [(9, 3), (5, 3), (4, 6)])
def test_failed_stealth_brings_guards(stealth, guards):
    battle = creek(ANN, scouting=True, npc_runners=True)
    scout(battle, "Battle Plan", "Ann", "An NPC")
    battle.enter([stealth])
    assert cues.round_cues(battle.state) == [[f"{guards} foes"]] * 3
    caught = battle.branch()
    say(caught, "Failed")
    assert (hero(caught).points, caught.state.knows_plan) == (-5, False)
    say(battle, "Survived")
    battle.enter([10])
    assert (hero(battle).points, hero(battle).stamina, battle.state.knows_plan) == (15, 20, True)


# The end


def ended(points, encounters=8, dice=(), who=ANN, **keys):
    battle = creek(who, **keys)
    battle.edit("Ann", points=points)
    battle.edit("battle", encounters_won=encounters)
    battle.do(Call())
    return battle.play(dice=dice)


@pytest.mark.parametrize(
    ("total", "encounters", "outcome"),
    [(89, 8, "Lose"), (90, 0, "Draw"), (129, 8, "Draw"), (130, 8, "Win"), (130, 7, "Draw")],
)
def test_thresholds_are_inclusive_and_need_their_encounters(total, encounters, outcome):
    assert ended(total - 1, encounters).outcome == outcome


def test_too_few_offensive_encounters_cost_a_level():
    for title, outcome in (("Strong Defense", "Lose"), ("Fight!", "Draw")):
        battle = creek(character(plan=[title, "Rest", "Rest", "Rest"]), min_offensive=1)
        battle.edit("battle", party_points=90)
        assert battle.play(dice=[100]).outcome == outcome


def test_all_eight_levels_and_their_qualifiers():
    scenario, seen = example("lantern-gate"), []
    for outcome in scenario.outcomes:
        battle = Battle(scenario, seed=1)
        battle.edit("battle", party_points=outcome.at or 0, encounters_won=30, min_offensive=0)
        battle.do(Call())
        seen.append(battle.play().outcome)
        assert set(battle.forces["status"]) == {"fallen" if outcome.name == "Total Loss" else "fighting"}
        (told,) = (line.public for line in battle.lines if line.what == "reckoned")
        assert ("Every character falls" in told) == (outcome.name == "Total Loss")
        assert ("comes away" in told) == outcome.name.endswith("Win")
    assert seen == [each.name for each in scenario.outcomes]
    assert len({each.grade for each in scenario.outcomes}) == 8


def test_rewards_add_up_as_published():
    battle = ended(129, dice=[40, 17, 10], who=character(berserk=True))
    won = slip(battle.state, hero(battle))
    assert (won.experience, won.money, won.fame) == ("1 CP + 2 AP", 40 + 17 + 200 + 129 + 100, 10)
    assert "dagger" in won.items
    assert "Lost or spent weapons replaced" in won.items
    assert "captive" not in won.items
    battle = ended(79, factor=11, dice=[64, 9], who=character(berserk=True))
    won = slip(battle.state, hero(battle))
    assert (battle.outcome, won.money, won.fame, won.superiority) == ("Draw", 64, 5, 1)


def test_the_gm_values_booty_and_can_change_or_withhold_a_reward():
    battle = creek(character(plan=["Powerful Foe!", "Rest", "Rest", "Rest"])).play(dice=[100])
    battle.edit("Powerful Foe!", booty_value=255)
    assert slip(battle.state, hero(battle)).money == 25
    battle.do(Withhold(character="Ann"))
    assert slip(battle.state, hero(battle)).lines("silver") == ["1 CP + 2 AP"]
    battle.do(Reward(character="Ann", money=7, items="A mule"))
    assert slip(battle.state, hero(battle)).lines("silver") == ["1 CP + 2 AP", "7 silver", "A mule"]


def test_an_award_after_the_end_can_change_the_outcome():
    battle = ended(88)
    battle.do(Award(character="Ann", points=1))
    assert not battle.over
    assert hero(battle.play(dice=[55])).loot == 55
    assert battle.outcome == "Draw"


def test_the_gm_can_reorder_add_and_prolong():
    battle = creek(ANN, BOB, phases=1)
    battle.do(Join(name="Cat", constitution=9), AddEncounter(title="Dragon", points=30), GoNext(character="Bob"))
    for name in ("Bob", "Cat", "Ann"):
        assert battle.question.who.name == name
        say(battle, "Formidable", "Dragon", "Survived")
    assert (battle.stage.name, list(battle.forces["points"])) == ("Outcome", [40, 40, 51])
    battle.edit("battle", phases=2)
    battle.next()
    assert (battle.round, battle.question.who.name) == (2, "Ann")
    with pytest.raises(BattlebookError, match="Phase 2 has begun"):
        battle.edit("battle", phases=1)
