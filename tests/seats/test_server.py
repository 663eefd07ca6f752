"""The invitation and its server, on loopback."""

import json
import logging
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import psutil
import pytest
from websocket import WebSocketBadStatusException

import battlebook
from battlebook import Battle, BattlebookError, widgets
from battlebook.files.folder import Folder
from battlebook.seats import address, invitation_of, server
from battlebook.seats.invitation import open_invitations
from battlebook.widgets.base import discard
from tests.helpers.kit import ROOT, example, standing
from tests.helpers.players import MASSIVE, varied
from tests.helpers.seats import HERE, Phone, Tickets, seated, ticket, token, until


@pytest.fixture(autouse=True)
def quietly(caplog, monkeypatch):
    """Nothing is left listening or printed in the notebook, and there is no network but loopback to choose."""
    interfaces(monkeypatch)
    yield
    for invitation in list(open_invitations):
        invitation.close()
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


@pytest.fixture
def battle(tmp_path):
    battle = seated(MASSIVE)
    battle.save(tmp_path / "battles" / "a.battle")
    return battle


@pytest.fixture
def invitation(battle, stopped_clock):
    return battlebook.invite(battle, host=HERE)


@pytest.fixture
def stopped_clock(monkeypatch):
    """So that no allowance grows back, however slow the machine."""
    monkeypatch.setattr(server, "time", SimpleNamespace(monotonic=lambda: 0))


def interfaces(monkeypatch, down=(), **addresses):
    held = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: held)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name not in down) for name in held})


def fetch(invitation, path, method="GET"):
    with closing(HTTPConnection(HERE, invitation.port, timeout=20)) as connection:
        connection.request(method, path)
        response = connection.getresponse()
        return SimpleNamespace(status=response.status, text=response.read().decode(), headers=response.headers)


def die(invitation):
    """As when the kernel is killed: nothing is closed in good order."""
    invitation.battle.unwatch(invitation._server.refresh)
    invitation._server.stop()
    open_invitations.remove(invitation)


def test_importing_the_kit_loads_no_widget_or_server():
    code = "import sys, battlebook; battlebook.invite; print({'ipywidgets', 'tornado', 'segno'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        ({"lo": HERE, "docker0": "172.17.0.1", "wlan0": "10.0.0.7"}, "10.0.0.7"),
        ({"vEthernet (WSL)": "192.168.64.1", "Wi-Fi": "172.20.10.2"}, "172.20.10.2"),
        ({"utun3": "10.8.0.2", "en0": "192.168.1.20", "en5": "169.254.3.3"}, "192.168.1.20"),
        ({"eth0": "203.0.113.9", "unplugged": "192.168.0.2", "wlan0": "10.1.1.1"}, "10.1.1.1"),
    ],
)
def test_the_home_networks_address_is_chosen(monkeypatch, held, expected):
    interfaces(monkeypatch, down=["unplugged"], **held)
    assert address.chosen(None) == expected


def test_a_public_address_is_never_chosen_and_a_bad_one_is_refused(monkeypatch):
    interfaces(monkeypatch, lo=HERE, eth0="203.0.113.9")
    for host, cause in [(None, "not on a home network"), ("my laptop", "not an address"), ("0.0.0.0", "cannot lead")]:
        with pytest.raises(BattlebookError, match=cause):
            address.chosen(host)


def test_bad_arguments_are_refused(invitation):
    with pytest.raises(BattlebookError, match="Make one first"):
        battlebook.invite(example(MASSIVE), host=HERE)
    for port, cause in [(70_000, "A port is"), (invitation.port, "is in use")]:
        with pytest.raises(BattlebookError, match=cause):
            battlebook.invite(seated(MASSIVE), host=HERE, port=port)
    with pytest.raises(BattlebookError, match="Did you mean 'Ann'"):
        invitation.withdraw("Anne")


def test_it_serves_one_page_and_only_for_a_token(invitation):
    own = token(invitation.links["Ann"])
    page = fetch(invitation, f"/{own}")
    assert (page.status, page.text) == (200, fetch(invitation, f"/{token(invitation.watch)}").text)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    wrong = ["/", f"/{own[:-1]}", f"/{own}x", "/%C3%A9", "/api/contents", f"/{own}/../battles/a.battle", "/favicon.ico"]
    assert {fetch(invitation, path).status for path in wrong} == {404}
    assert fetch(invitation, f"/{own}", "POST").status == 405
    with pytest.raises(WebSocketBadStatusException, match="404"):
        Phone(invitation.links["Ann"] + "x")


def test_tokens_owe_nothing_to_the_battle_and_are_not_in_its_save(battle, invitation):
    other = battlebook.invite(seated(MASSIVE), host=HERE)
    tokens = {token(link) for each in (invitation, other) for link in [*each.links.values(), each.watch]}
    assert len(tokens) == 6
    battle.next()
    assert all(len(each) >= 22 and each.encode() not in battle.path.read_bytes() for each in tokens)


def test_a_seat_answers_only_for_its_own_and_a_tv_for_nobody(battle, invitation):
    ann, ben, tv = map(Phone, [*invitation.links.values(), invitation.watch])
    bows, before = ticket(battle, "Ben", "Bows", "Rally"), standing(battle)
    assert "no longer open" in ann.answer(bows)
    assert "nothing to answer" in tv.answer(bows)
    assert standing(battle) == before
    assert ben.answer(bows) == ""
    assert battle.lines[-1].text == "Ben chose for Bows, order: Rally."
    screen = widgets.PlayersScreen(battle)
    assert tv.parts["common"] == screen.html
    screen.close()


def test_a_withdrawn_link_is_dead_at_once_and_for_good(battle, invitation):
    old, bens = invitation.links.values()
    ann, order = Phone(old), ticket(battle, "Ann", "Pikes", "Rally")
    invitation.withdraw("ann")
    assert invitation.answer(token(old), order, "")
    assert ann.is_dropped()
    die(invitation)
    again = battlebook.invite(Battle.open(battle.path), host=HERE)
    assert fetch(again, f"/{token(old)}").status == 404
    assert again.links["Ben"] == bens
    assert Phone(again.links["Ann"]).answer(order) == ""


def test_a_player_who_is_left_with_nothing_is_sent_nothing(battle, invitation):
    ben = Phone(invitation.links["Ben"])
    battle.edit("Bows", player="Cy")
    ben.until("nobody to command")
    assert ben.parts["common"] == ""
    assert 'aria-label="Bows"' in Phone(invitation.links["Cy"]).parts["own"]


@pytest.mark.parametrize(
    "messages",
    [["x" * 100_000], ["{"], ['{"ticket": 1, "typed": 2}'], ["{}"] * 200],
    ids=["long", "torn", "odd", "many"],
)
def test_an_oversized_garbled_or_rapid_message_ends_that_socket_alone(battle, invitation, messages):
    ann, ben = map(Phone, invitation.links.values())
    # The battle is busy, so no refusal can have needed it.
    with battle.lock:
        try:
            for message in messages:
                ann.socket.send(message)
        except ConnectionError:
            pass
        assert ann.is_dropped()
    assert ben.answer(ticket(battle, "Ben", "Bows", "Rally")) == ""


def test_rapid_answers_are_refused_however_many_sockets_share_them(invitation):
    phones = [Phone(invitation.links["Ann"]) for _ in range(2)]
    refusals = [phones[at % 2].answer("a guess") for at in range(22)]
    assert ["too quick" in refusal for refusal in refusals] == [False] * 20 + [True] * 2


def test_a_visitor_who_asks_too_often_is_dropped(invitation):
    with pytest.raises(ConnectionError):
        for _ in range(201):
            assert fetch(invitation, "/guess").status == 404


def test_names_and_narration_stay_text():
    nasty = "<img src=x onerror=alert(1)>"
    battle = seated(varied(MASSIVE, ("title", nasty), ("sides", 0, "units", 0, "name", nasty)))
    battle.edit("Blue/" + nasty, player=nasty)
    battle.narrate(nasty)
    invitation = battlebook.invite(battle, host=HERE)
    panels = widgets.Invite(battle), widgets.Seats(battle)
    shown = [*Phone(invitation.links[nasty]).parts.values(), *(panel.html for panel in panels)]
    assert "<img" not in "".join(shown)
    assert "&lt;img" in shown[0]


def test_a_failure_is_told_to_the_gm_alone(battle, invitation):
    @battle.watch
    def spill():
        raise BattlebookError("The Orcs number 120.")

    assert "120" not in Phone(invitation.links["Ben"]).answer(ticket(battle, "Ben", "Bows", "Rally"))
    assert "The Orcs number 120." in widgets.Seats(battle).html


def test_a_screen_of_ones_own_that_can_invite_shows_the_seats(battle):
    controls = widgets.Controls(battle)
    screen = widgets.TableScreen(battle, top=[], bar=[controls], charts=[], tabs={"Share": widgets.Share(battle)})
    assert screen.children[1].children == (controls, screen.part(widgets.Seats))


def test_the_table_shows_who_is_there_and_who_is_thinking(battle):
    screen = battlebook.show(battle)
    screen.odds.close()
    line, panel = screen.part(widgets.Seats), screen.share.invite
    assert (line.html.strip(), invitation_of(battle)) == ("", None)
    assert panel.act("invite", values={"host": HERE})
    link = invitation_of(battle).links["Ben"]
    panel.act("show", player="Ben")
    assert link in panel.html
    assert 'class="bb-code"' in panel.html

    def says(text):
        until(lambda: f"Ben</b> {text} </span>" in " ".join(line.html.split()))

    says("thinking, away")
    ben = Phone(link)
    says("thinking")
    ben.answer(list(Tickets(ben.parts["own"]).found)[-1])
    says("ready")
    ben.close()
    says("ready, away")
    port = invitation_of(battle).port
    panel.act("stop")
    assert line.html.strip() == ""
    socket.create_server((HERE, port)).close()
    discard(screen)


def test_the_table_carries_on_with_the_same_links_after_a_restart(battle, invitation):
    links = invitation.links
    die(invitation)
    reopened = Battle.open(battle.path)
    widgets.Seats(reopened)
    assert invitation_of(reopened).links == links
    # The cell is run again.
    again = Battle.open(battle.path)
    widgets.Seats(again)
    assert Phone(links["Ben"]).answer(ticket(again, "Ben", "Bows", "Rally")) == ""
    assert (again.lines[-1].what, invitation_of(reopened)) == ("seat", None)


@pytest.mark.parametrize("why", ["closed", "last week", "a copy", "damaged"])
def test_otherwise_nothing_listens_until_the_gm_invites(battle, invitation, tmp_path, why):
    links, path = invitation.links, battle.path
    invitation.close() if why == "closed" else die(invitation)
    for file in path.parent.iterdir():
        if why == "last week":
            os.utime(file, (0, 0))
        elif why == "damaged" and file != path:
            file.write_text(json.dumps({"port": "?"}))
    if why == "a copy":
        path = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    reopened = Battle.open(path)
    widgets.Invite(reopened)
    assert open_invitations == []
    assert (battlebook.invite(reopened, host=HERE).links == links) == (why != "damaged")


def test_the_gm_is_told_if_the_old_port_is_taken(battle, invitation):
    invitation.close()
    with socket.create_server((HERE, invitation.port)):
        assert "new links" in battlebook.invite(battle, host=HERE).notice


def test_the_players_follow_the_gm_to_the_next_battle_but_their_old_taps_do_not(tmp_path):
    Folder(tmp_path).keep(varied(MASSIVE, ("sides", 0, "units", 1, "player", "Ben")))
    table = widgets.GameTable("massive", folder=tmp_path, screen=widgets.Invite)
    invitation = battlebook.invite(table.battle, host=HERE)
    assert table.battle.path.exists()
    ben = Phone(link := invitation.links["Ben"])
    stale = next(iter(Tickets(ben.parts["own"]).found))
    table.battle.next()
    table.picker.act("start", values={"file": "three-a-side.yaml"})
    assert invitation_of(table.battle).links == {"Ben": link}
    assert "no longer open" in ben.answer(stale)
    assert ben.answer(next(iter(Tickets(ben.parts["own"]).found))) == ""
    assert len(list(tmp_path.glob("battles/.*.seats"))) == 1
    elsewhere = widgets.Invite(seated(MASSIVE))
    assert "Bring them here" in elsewhere.html
    elsewhere.act("bring")
    assert link in elsewhere.invitation.links.values()
