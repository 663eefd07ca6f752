"""Given the same public events, no secret changes anything that is sent to the players or written for them."""

from enum import IntEnum

import pytest

from battlebook import Battle, BattlebookError, reports
from battlebook.engine.state import Actor, editables
from battlebook.widgets import PlayersScreen
from tests.helpers.kit import example
from tests.helpers.players import CINEMATIC, ENEMY_TROOP, ENEMY_UNIT, MASSIVE, STORY, clicks, varied, written


def sent_while(battle, play):
    """The whole state of the players' widget, and then every change to it."""
    screen = PlayersScreen(battle)
    sent = [{name: value for name, value in screen.get_state().items() if name != "layout"}]
    screen.observe(lambda change: sent.append((change.name, change.new)), names=screen.keys)
    screen.send = lambda *message: sent.append(message)
    play(battle)
    screen.unobserve_all()
    screen.close()
    return sent


def heard(battle):
    return [line.public for line in battle.lines if line.public]


LATER_PLOT = {"name": "Traitor", "value": -3, "round": 90}
NEVER_TAKEN = {"title": "The dragon", "points": 25}
SECRETS = {
    "enemy numbers": (CINEMATIC, 9, (*ENEMY_TROOP, "count", 9000)),
    "enemy Willpower": (CINEMATIC, 9, ("sides", 1, "leader", "willpower", 9)),
    "enemy Drama Points": (CINEMATIC, 9, ("sides", 1, "leader", "drama_points", 7)),
    "enemy modifiers": (CINEMATIC, 9, ("sides", 1, "modifiers", lambda old: [*old, {"name": "Bluff", "value": 0}])),
    "an event in store": (CINEMATIC, 9, ("sides", 0, "modifiers", lambda old: [*old, LATER_PLOT])),
    "the GM's briefing": (CINEMATIC, 0, ("briefing", "The steward is a spy.")),
    "enemy size": (MASSIVE, 400, (*ENEMY_UNIT, "size", 7777)),
    "enemy ratings": (MASSIVE, 3, (*ENEMY_UNIT, "melee", 99)),
    "an enemy's sealed order": (MASSIVE, 3, (*ENEMY_UNIT, "order", "rally")),
    "our sealed order": (MASSIVE, 3, ("sides", 0, "units", 0, "order", "rally")),
    "the Battle Factor": (STORY, 12, ("battle_factor", "1d4+900")),
    "thresholds": (STORY, 12, ("outcomes", 2, "at", 777)),
    "encounters not chosen": (STORY, 12, ("encounters", lambda old: [*old, NEVER_TAKEN])),
    "the number of phases": (STORY, 12, ("phases", 9)),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_in_the_scenario_changes_nothing(secret):
    name, number, change = SECRETS[secret]
    one, other = Battle(varied(name), seed=1), Battle(varied(name, change), seed=1)
    sent = [sent_while(battle, clicks(number)) for battle in (one, other)]
    assert one.scenario != other.scenario
    assert heard(one) == heard(other)
    assert sent[0] == sent[1]
    assert written(one) == written(other)


@pytest.mark.parametrize(
    ("name", "change"),
    [(CINEMATIC, (*ENEMY_TROOP, "count", 4500)), (STORY, ("outcomes", 2, "min_encounters", 1))],
    ids=["cinematic", "story"],
)
def test_the_end_of_a_battle_gives_nothing_away(name, change):
    one, other = (Battle(each, seed=1).play() for each in (varied(name), varied(name, change)))
    assert heard(one) == heard(other)
    assert written(one) == written(other)
    assert reports.report(one, players=True, markdown=True) == reports.report(other, players=True, markdown=True)


@pytest.mark.parametrize("name", [CINEMATIC, MASSIVE, STORY])
def test_secret_notes_reasons_and_the_seed_leave_no_trace(name):
    one = Battle(example(name), seed=1).play(1)
    other = one.branch()
    other.seed = 987654

    def scheme(battle):
        battle.narrate("The bridge is mined.", secret=True)
        battle.edit(
            "battle",
            reason="A bribe",
            **{(field := next(iter(editables(type(battle.state))))): getattr(battle.state, field)},
        )

    assert sent_while(other, scheme) == sent_while(one, lambda _: None)
    assert written(one) == written(other)


# What anyone on the field can see of the other side.
IN_PLAIN_SIGHT = {"hidden", "x", "y", "status", "withdrawn", "fighting_on", "party_points", "encounters_won"}


def secrets_changed_in_turn(battle, spared=frozenset()):
    """Tries every field that the GM can edit, so that one added later is covered too."""
    tried = 0
    party = getattr(battle.now, "party", None)
    theirs = [each for each in battle.now.every(Actor) if (each not in party if party else each.side)]
    for actor in {type(each): each for each in theirs}.values():
        for field in editables(type(actor)).keys() - IN_PLAIN_SIGHT - spared:
            old = getattr(actor, field)
            if isinstance(old, str) or field.startswith("knows_") or field == "learnt":
                continue
            new = (
                not old
                if isinstance(old, bool)
                else (old + 1) % len(type(old))
                if isinstance(old, IntEnum)
                else old + 1
            )
            try:
                battle.edit(actor.key, **{field: new})
            except BattlebookError:
                continue
            yield field
            tried += 1
            battle.undo()
    assert tried >= 8


@pytest.mark.parametrize("name", ["dreadaxe-siege", "heron-ford", "tors-creek"])
def test_no_field_of_the_other_side_shows(name):
    battle = Battle(example(name), seed=1).play(1)
    clicks(1)(battle)
    if name == "tors-creek":
        battle.edit("battle", knows_plan=False, knows_offensive=False)
    before = reports.players_view(battle)
    for field in secrets_changed_in_turn(battle):
        after = reports.players_view(battle)
        assert (after.sheets, after.sketch, after.lines) == (before.sheets, before.sketch, before.lines), field
