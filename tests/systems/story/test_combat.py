"""Quick combat, settling by chance, Superiority Points, and the odds that rest on them."""

import math
import random
from collections import Counter
from contextlib import suppress
from enum import IntEnum

import icepool
import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle.position import Position
from battlebook.engine.state import Actor, editables
from battlebook.systems.story import cues
from battlebook.systems.story.edits import Adapt, Call, ChangeResult, GoNext, Help, NewDay, Superiority, Wound
from battlebook.systems.story.state import Status
from tests.helpers.kit import act_at_random, ending, example, scenario
from tests.helpers.story_kit import FIGHTER, character, creek, hero, rolled, say, take


def fight(title, dice, *party, **keys):
    battle = creek(*party or [character(**FIGHTER)], **keys)
    take(battle, title, "Quick combat")
    assert battle.enter(dice) == []
    return battle


def duel(encounter, who, **keys):
    """One character, one phase, and a Win for scoring anything."""
    outcomes = [{"name": "Lose"}, {"name": "Win", "at": 1}]
    party = [who | {"plan": [encounter["title"]]}]
    return scenario(system="story", phases=1, outcomes=outcomes, encounters=[encounter], party=party, **keys)


def test_a_quick_fight_die_by_die():
    battle = Battle(duel({"title": "Fight!", "points": 5, "rounds": 3}, character(**FIGHTER)))
    battle.play(dice=[6, 4, 12, 5, 10, 1])
    assert (hero(battle).hit_points, hero(battle).points, len(battle.rolls)) == (15, 5, 6)


@pytest.mark.parametrize(
    ("title", "attacks"),
    [
        *[("Weak Defense", 2), ("Strong Defense", 4), ("Fight!", 3), ("Rally!", 2), ("Action!", 6), ("Push!", 6)],
        *[("Brace!", 3 + 2), ("Skilled foe!", 3), ("Front Line Clash!", 6 + 2), ("En Masse!", 12)],
        *[("Powerful Foe!", 5), ("Flank Attack!", 1 + 1 + 2 + 2 + 3 + 2), ("Blessings", 10)],
        *[("Covering Fire", 2 + 2), ("Skirmish", 2 + 2)],
    ],
)
def test_the_attacks_of_each_tors_creek_encounter_when_every_die_is_1(title, attacks):
    battle = creek(character(**FIGHTER))
    take(battle, title, "Quick combat")
    while battle.round == 1:
        battle.enter([1])
    assert len(rolled(battle, "foe_attack")) == attacks
    assert all(bool(roll.dice.keep) == title.endswith("Defense") for roll in rolled(battle, "foe_attack"))
    assert bool(rolled(battle, "attack")) == (title not in ("Rally!", "Blessings", "Covering Fire", "Skirmish"))


def test_cues_round_by_round():
    battle = creek(character())
    take(battle, "Front Line Clash!")
    plain = ["1 foe"]
    assert cues.round_cues(battle.state) == [
        *[plain] * 3,
        [*plain, "1 exposed attack"],
        [*plain, "1 opportunity attack"],
        plain,
    ]


def test_an_exposed_attack_meets_a_lower_armour_class():
    # Round 1 of Brace!: a miss each, then the exposed attack at +6.
    assert hero(fight("Brace!", [1, 11, 6, 8])).hit_points == 12
    assert fight("Brace!", [1, 11, 5]).question.what == "attack"
    armoured = character(**FIGHTER, exposed_armor_class=13)
    assert fight("Brace!", [1, 11, 6], armoured).question.what == "attack"


def test_fatigue_lowers_attacks_and_armour_class():
    battle = fight("En Masse!", [7, 10, 4], character(constitution=5, **FIGHTER))
    assert (rolled(battle, "attack")[0].total, rolled(battle, "foe_damage")[0].total) == (10, 4)


def test_skilled_and_powerful_foes():
    battle = fight("Skilled foe!", [7, 1, 1, 1], character(**FIGHTER | {"damage": "1d2+31"}))
    assert [roll.bonus for roll in rolled(battle, "foe_attack")] == [2]  # The spearman who replaces the officer.
    assert rolled(fight("Skilled foe!", [1, 1]), "foe_attack")[0].bonus == 4
    assert rolled(fight("Powerful Foe!", [1, 1]), "foe_attack")[0].bonus == 5 + 2


@pytest.mark.parametrize(("die", "attacks"), [(7, 5), (8, 4), (12, 4), (13, 3), (19, 3), (20, 2)])
def test_conviction_thins_the_press(die, attacks):
    battle = fight("Blessings", [die, *[1] * 2 * attacks], character(**FIGHTER, checks={"conviction": 2}))
    assert (battle.round, len(rolled(battle, "foe_attack"))) == (2, 2 * attacks)


def test_danger_sense_spots_an_ambush():
    battle = fight("Covering Fire", [6, 1, 1], character(**FIGHTER, danger_sense=True))
    assert (battle.round, hero(battle).points) == (2, 5)


@pytest.mark.parametrize(("damage", "die", "points"), [(10, 8, -5), (10, 7, -10), (11, 8, -10), (11, 9, -5)])
def test_at_0_hit_points_a_revival_check_decides(damage, die, points):
    frail = character(constitution=14, **FIGHTER, current_hit_points=1)
    assert hero(fight("Skilled foe!", [1, 20, damage, die], frail)).points == points


def test_kills_pay_what_the_scenario_says_and_damage_can_mix_dice():
    rogue = character(**FIGHTER | {"damage": "1d8+2d6-1d4+1"})
    assert hero(fight("Fight!", [6, 5, 3, 4, 2], rogue, kill_points=2)).points == 7


def test_a_helper_takes_the_next_attack():
    battle = creek(character(**FIGHTER), character("Bob", **FIGHTER))
    take(battle, "Action!", "Quick combat")
    battle.do(Help(helper="Bob"))
    battle.enter([1, 20, 6, 1, 20, 3])
    assert list(battle.forces["hit_points"]) == [17, 14]


def test_the_gm_can_change_foes_and_dice():
    battle = creek(character(**FIGHTER))
    battle.do(Adapt(encounter="Fight!", foe="Knifeman"))
    battle.edit("Ann", damage="2d12")
    with pytest.raises(BattlebookError, match="not a roll"):
        battle.edit("Ann", damage="lots")
    take(battle, "Fight!", "Quick combat")
    battle.enter([20, 1, 1, 20, 4])
    assert list(battle.rolls["sides"][1:]) == [20, 12, 20, 4]


# Battlefield Superiority Points


def test_nimble_footwork_turns_a_hit_into_a_miss_after_the_die():
    battle = fight("Fight!", [1, 13], character(**FIGHTER, superiority_points=2))
    assert battle.question.what == "foe_damage"
    battle.do(Superiority(character="Ann"))
    with pytest.raises(BattlebookError, match="a use in round 1"):
        battle.do(Superiority(character="Ann"))
    battle.enter([1, 13, 5])
    assert (hero(battle).hit_points, hero(battle).superiority) == (15, 1)


def test_superiority_has_a_price_a_condition_and_a_refresh():
    battle = creek(character(charisma=15, superiority_points=3), character("Bob", **FIGHTER))
    with pytest.raises(BattlebookError, match="within 20 ft"):
        battle.do(Superiority(character="Ann", within_20_ft=9))
    with pytest.raises(BattlebookError, match="at least 4"):
        Superiority(character="Ann", use="rally resolve", allies=3)
    battle.do(Superiority(character="Ann", use="rally resolve", within_20_ft=9, outnumbered_over_2_to_1=True))
    with pytest.raises(BattlebookError, match="costs 2, and Ann has 0"):
        battle.do(Superiority(character="Ann", use="precision attack", combat_round=2))
    battle.do(NewDay())
    say(battle, "Rest")
    take(battle, "Fight!", "Quick combat")
    battle.enter([1, 20, 5])
    assert (hero(battle).superiority, hero(battle, "Bob").hit_points) == (3, 20 + 15 // 4 - 5)


# By chance, and the odds


def by_chance(constitution, dice, **risk):
    encounter = {"title": "Push", "points": 15}
    return Battle(duel(encounter, character(constitution=constitution), risk={"problematic": risk})).play(dice=dice)


@pytest.mark.parametrize(("constitution", "failures"), [(15, 14), (11, 14), (10, 19), (5, 24)])
def test_each_face_of_the_d100(constitution, failures):
    fates = [hero(by_chance(constitution, [face], die=0.07, fail="14%")).status for face in range(1, 101)]
    assert fates == sorted(fates, reverse=True)
    assert Counter(fates) == {Status.DEAD: 7, Status.FALLEN: failures, Status.FIGHTING: 93 - failures}


def test_a_risk_that_is_no_whole_percent_is_honoured_exactly():
    assert hero(by_chance(15, [3, 50], die=0.025)).status == Status.DEAD
    assert hero(by_chance(15, [3, 51], die=0.025)).status == Status.FALLEN
    odds = battlebook.odds(by_chance(15, [], die=0.0025, fail=1 / 3).scenario, 400_000, seed=1)
    assert odds.chances["Ann dies"] == pytest.approx(0.0025, abs=0.0003)
    assert odds.chances["Ann falls"] == pytest.approx(0.0025 + 1 / 3, abs=0.003)


def test_quick_combat_odds_match_an_exact_calculation():
    """Four unanswered attacks at +2 for 1d8, on armour class 14 and 9 hit points."""
    blow = icepool.Die({0: 11 * 8} | dict.fromkeys(range(1, 9), 9))
    falls = float((4 @ blow).probability(">=", 9))
    encounter = {"title": "Hold", "points": 5, "rounds": 4, "defend_only": True}
    odds = battlebook.odds(duel(encounter, character(constitution=10, **FIGHTER | {"hit_points": 9})), 200_000, seed=1)
    error = 4 * math.sqrt(0.25 / 200_000)
    assert odds.outcomes["Lose"] == odds.chances["Ann falls"] == pytest.approx(falls, abs=error)
    assert odds.chances["Ann dies"] == pytest.approx(falls * 9 / 20, abs=error)


def test_a_plan_rests_when_its_entry_is_not_on_offer():
    plan = ["Blessings", "Flank Attack!", "Blessings", "Healing Others"]
    battle = creek(character(plan=plan), character("Bob", plan=plan)).play(dice=[100])
    assert [line.what for line in battle.lines].count("rested") == 7


def test_doctrine_avoids_a_penalty_and_a_healer_heals():
    battle = creek(character(constitution=11), character("Bob", healer=True)).play(1, dice=[6, 100])
    assert "Ann takes Front Line Clash!" in battle.lines[1].text
    assert [line.what for line in battle.lines if line.who == "party/Bob"][-1] == "healed"


def meddle(battle, luck):
    state = battle.state
    name, actor = luck.choice(state.party).key, luck.choice([state, state.fight, *state.party, *state.every(Actor)])
    field = luck.choice(list(editables(type(actor))))
    value = getattr(actor, field)
    if isinstance(value, IntEnum):
        value = luck.choice(list(type(value))).name
    elif not isinstance(value, str):
        value = not value if isinstance(value, bool) else luck.choice([0, 1, value + 1, -3])
    with suppress(BattlebookError):
        match luck.randrange(12):
            case 0:
                battle.do(luck.choice([Help(helper=name), GoNext(character=name), Wound(character=name, wound="Ow")]))
            case 1:
                battle.do(Superiority(character=name) if luck.random() < 0.9 else Call())
            case 5:
                result = luck.choice(["survived", "unrewarded", "failed", "died"])
                battle.do(ChangeResult(character=name, result=result, phase=luck.choice([None, 1])))
            case 2 | 3 | 4:
                battle.edit(name, status=luck.choice(list(Status)).name)
            case _:
                battle.edit(actor.key, **{field: value})


@pytest.mark.parametrize("seed", range(12))
def test_play_and_odds_agree_whatever_the_gm_does(seed):
    luck, battle = random.Random(seed), Battle(example(["tors-creek", "lantern-gate", "harvest-barge"][seed % 3]), seed)
    for turn in range(60):
        (meddle if luck.random() < 0.5 else act_at_random)(battle, luck)
        assert all(choice.allows(choice.suggestion) for choice in battle.choices)
        assert all(each.points == sum(deed.points for deed in each.deeds) for each in battle.state.party)
        if turn % 20 == 19:
            assert Position.of(battle).fight(seed, 0, 1)[:, 0].tolist() == ending(battle.branch().play())


def test_what_the_players_hear_does_not_depend_on_a_secret():
    def heard(factor, phases, **changes):
        outcomes = [{"name": "Lose"}, {"name": "Win", "at": 500 + factor}]
        party = character(**FIGHTER), character("Bob")
        battle = creek(*party, factor=factor, phases=phases, outcomes=outcomes)
        battle.edit("Spearman", **changes)
        battle.edit("Easy", die=factor / 100)
        take(battle, "Fight!")
        battle.next([1, 1, 20, 1, 20, 3, 1, 1])
        take(battle, "Fight!")
        battle.next([1])
        return [line.public for line in battle.lines if line.public]

    short, long = heard(3, 1, armor_class=12, attack=1), heard(40, 9, hit_points=30)
    assert short == long
    assert "Bob dies: −10 points." in long
