"""Given the same public events and the same taps, no secret changes a byte of what a seat or a TV is sent."""

import pytest

import battlebook
from battlebook.reports import players_view
from battlebook.seats.pages import Pages
from tests.helpers.players import ENEMY_UNIT, MASSIVE, STORY, varied
from tests.helpers.seats import EXAMPLES, HERE, Phone, card, press, seal, seat, seated
from tests.reports.test_players import SECRETS, secrets_changed_in_turn

LURKER = {"name": "Lurkers", "size": 9, "melee": 9, "speed": 300, "at": [560, 410], "hidden": True}
# Whether an encounter is on offer shows in the menu.
ON_THE_MENU = {"first", "closed", "limit", "used", "open_menu"}


def pages(battle, players=("Ann", "Ben")):
    made = Pages(players_view(battle, 16), battle.scenario, battle.system.seating.seal)
    return [made.watching(), *(made.seated(seat(battle, player)) for player in players)]


@pytest.mark.parametrize("secret", [secret for secret in SECRETS if secret != "our sealed order"])
def test_a_secret_in_the_scenario_changes_nothing(secret):
    name, clicks, change = SECRETS[secret]
    if secret == "encounters not chosen":
        # Which levels have anything on offer is no secret, and nor are the titles at one that has been named.
        change = "encounters", lambda old: [*old, {"title": "The dragon", "points": 1}]
    one, other = seated(varied(name)), seated(varied(name, change))
    for _ in range(min(clicks, 8) + 1):
        assert pages(one) == pages(other)
        one.next()
        other.next()


@pytest.mark.parametrize("system", EXAMPLES)
def test_no_field_of_the_other_side_shows_while_a_player_is_choosing(system):
    battle = seated(EXAMPLES[system]).play(1)
    while seat(battle, "Ann").status != "thinking":
        battle.next()
    if system == "story":
        battle.edit("battle", knows_plan=False, knows_offensive=False)
    before = pages(battle, ["Ann"])
    for field in secrets_changed_in_turn(battle, ON_THE_MENU):
        assert pages(battle, ["Ann"]) == before, field


def test_the_bytes_on_the_wire_are_the_same():
    def heard(seed, *changes):
        battle = seated(varied(MASSIVE, *changes), seed)
        with battlebook.invite(battle, host=HERE) as invitation:
            phone = Phone(invitation.links["Ben"])
            phone.answer(card(battle, "Ben", "Bows").choices[0].buttons[4].ticket)
            battle.narrate(f"The seed is {seed}.", secret=True)
            battle.next()
            phone.until("the orders are sealed")
            return phone.heard

    lurking = ("sides", 1, "units", lambda old: [LURKER, *old])
    assert heard(1) == heard(2, (*ENEMY_UNIT, "melee", 99), (*ENEMY_UNIT, "order", "rally"), lurking)


def test_an_order_is_kept_from_the_other_players_until_it_is_carried_out():
    one, other = seated(MASSIVE), seated(MASSIVE)
    for battle, order in ((one, "Rally"), (other, "Retreat")):
        press(battle, "Ben", "Bows", order)
        seal(battle, "Ben")
    for dice in ("", "", "1 20 2 9 12 14"):
        for battle in (one, other):
            battle.next(dice)
        assert pages(one, ["Ann"]) == pages(other, ["Ann"])
        assert "Rally" in pages(one, ["Ben"])[1]["own"]
    one.next()
    assert "Bows: Rally" in pages(one, ["Ann"])[1]["common"]


@pytest.mark.parametrize(
    "change",
    [
        ("sides", 1, "units", lambda old: [LURKER, *old]),
        (*ENEMY_UNIT, "speed", 1000),
        (*ENEMY_UNIT, "order", "retreat"),
        (*ENEMY_UNIT, "ranged", 99),
    ],
    ids=["a hidden unit", "speed", "a sealed retreat", "the easiest target"],
)
def test_trying_each_move_in_turn_finds_nothing_out(change):
    blast = {"name": "Blast", "rating": -2, "range": 200, "uses": 1}
    bows = [
        ("sides", 0, "units", 1, key, value)
        for key, value in {"order": "charge", "range": 900, "speed": 400, "powers": [blast]}.items()
    ]
    one, other = seated(varied(MASSIVE, *bows)), seated(varied(MASSIVE, *bows, change))
    for battle in (one, other):
        battle.next()
        battle.next()
        battle.next([1, 20, 2, 9, 12, 14, 17][: len(battle.now.units)])
    seen = set()
    for target in ("Goblins", "Orcs"):
        for move in ("Close in", "Stop short", "Fall back"):
            for battle in (one, other):
                press(battle, "Ben", "Bows", target, move)
            assert pages(one, ["Ben"])[1]["own"] == pages(other, ["Ben"])[1]["own"]
            seen.add(bool(card(one, "Ben", "Bows").die))
    assert seen == {True, False}


def test_an_encounters_worth_is_not_told_with_its_title():
    def titles(points):
        extra = ("encounters", lambda old: [*old, {"title": "The bridge", "points": points, "rounds": points}])
        battle = seated(varied(STORY, extra))
        while not (asked := [own for own in seat(battle, "Ann").cards if own.choices]):
            battle.next()
        menu = pages(battle)
        press(battle, "Ann", asked[0].who.name, "Average")
        return menu, pages(battle)

    assert titles(10) == titles(14)
    assert "The bridge" in titles(10)[1][1]["own"]
    assert "The bridge" not in str(titles(10)[1][2])
