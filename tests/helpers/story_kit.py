"""Small Story battles, for the tests of its rules."""

from battlebook import Battle
from tests.helpers.kit import example, scenario

FIGHTER = {"hit_points": 20, "armor_class": 14, "attack": 5, "damage": "1d8+3"}


def creek(*party, factor=1, **keys):
    """Tors Creek with another party, and no scouting unless it is asked for, once the Battle Factor is rolled."""
    data = example("tors-creek").model_dump(mode="json", exclude_none=True) | {"party": list(party)}
    if not keys.pop("scouting", False):
        data["missions"] = []
    battle = Battle(scenario(**data | keys), seed=1)
    battle.next([factor])
    return battle


def character(name="Ann", constitution=20, **keys):
    return {"name": name, "constitution": constitution} | keys


def hero(battle, name="Ann"):
    return next(each for each in battle.state.party if each.name == name)


def say(battle, *labels):
    """Answers each choice that play has stopped for."""
    for label in labels:
        battle.choose(battle.question.who.key, label, battle.question.what)


def take(battle, title, result=None):
    """Takes an encounter, by way of its level unless it is offered by name."""
    if title not in offered(battle):
        points = next(each.points for each in battle.state.encounters if each.name == title)
        say(battle, ["Simple", "Easy", "Average", "Problematic", "Difficult", "Formidable"][points // 5])
    say(battle, title, *[result] * bool(result))


def offered(battle):
    return [each.label for each in battle.question.options if not each.locked]


def locks(battle):
    return {each.label: each.locked for each in battle.question.options if each.locked}


def rolled(battle, what):
    return [roll for line in battle.lines for roll in line.rolls if roll.what == what]
