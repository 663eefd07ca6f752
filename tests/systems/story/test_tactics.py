"""Plain tactics watch the score, and the lesson ends with the commander's score to beat."""

import pytest

from battlebook import Battle
from battlebook.systems.story.screen.challenge import Challenge
from battlebook.systems.story.screen.lesson import graded_barge
from battlebook.widgets.base import discard
from tests.helpers.kit import example, scenario


def suggested(battle):
    question = battle.question
    return next(option.label for option in question.options if option.value == question.suggestion)


def last_turn(at, min_encounters=0, plan=(), **keys):
    battle = Battle(
        scenario(
            system="story",
            phases=1,
            outcomes=[{"name": "Lose"}, {"name": "Win", "at": at, "min_encounters": min_encounters}],
            encounters=[{"title": f"For {points}", "points": points} for points in (2, 5, 10, 20)],
            party=[{"name": "Ann", "constitution": 6, "plan": list(plan)}],
            house_rules={"menu": "open"},
            **keys,
        ),
        seed=1,
    )
    battle.next()
    return battle


# With 6 stamina, the 10-point encounter pays 14 and the 20-point one 34.
@pytest.mark.parametrize(("at", "title"), [(0, "Rest"), (2, "For 2"), (5, "For 5"), (14, "For 10"), (15, "For 20")])
def test_the_safest_encounter_that_wins_is_suggested(at, title):
    assert suggested(last_turn(at)) == title


def test_the_minimums_are_met_although_the_points_are_there():
    assert suggested(last_turn(0, min_encounters=1)) == "For 2"
    assert suggested(last_turn(0, min_offensive=1)) == "For 5"


def test_a_plan_is_followed_whatever_the_score():
    assert suggested(last_turn(5, plan=["Rest"])) == "Rest"


def test_brann_does_not_rest_away_the_win():
    battle = Battle(example("tors-creek"), seed=1).play(3)
    assert battle.question.who.name == "Brann"
    assert suggested(battle) != "Rest"


def test_the_learner_is_told_the_commanders_score_on_the_same_dice():
    challenge = Challenge(graded_barge())
    score = challenge.coach
    score.worker.wait()
    assert score.rival.seed == challenge.battle.seed
    assert f"to beat is the commander's: {score.rival.outcome}" in score.tip
    battle = challenge.battle
    while not battle.over:
        if battle.choices:
            battle.choose(battle.question.who.name, "Rest")
        else:
            battle.next()
    assert "You: Barge lost" in score.tip
    discard(challenge)
