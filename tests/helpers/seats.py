"""Players at their seats, on loopback: battles that have them, and a phone that speaks the page's own protocol."""

import json
import time
from html.parser import HTMLParser

from websocket import WebSocketConnectionClosedException, create_connection

from battlebook import Battle
from battlebook.engine.state import Playable
from battlebook.seats.seat import Moment
from tests.helpers.kit import example

HERE = "127.0.0.1"
EXAMPLES = {"cinematic": "dreadaxe-siege", "massive": "three-a-side", "story": "tors-creek"}
PATIENCE = 20


def seated(scenario, seed=1):
    """A battle in which Ann and Ben have the players' side by turns. It takes a scenario, or an example's name."""
    battle = Battle(example(scenario) if isinstance(scenario, str) else scenario, seed)
    ours = [who for who in battle.now.every(Playable) if not who.side]
    with battle.as_one_action():
        for at, who in enumerate(ours):
            battle.edit(who.key, player=("Ann", "Ben")[at % 2])
    return battle


def seat(battle, player):
    return Moment(battle).seat(player)


def card(battle, player, name):
    return next(card for card in seat(battle, player).cards if card.who.name == name)


def ticket(battle, player, name, label):
    own = card(battle, player, name)
    buttons = [*own.deeds, *(button for choice in own.choices for button in choice.buttons)]
    return next(button.ticket for button in buttons if button.label == label)


def press(battle, player, name, *labels):
    for label in labels:
        seat(battle, player).answer(ticket(battle, player, name, label))


def roll(battle, player, name, face):
    seat(battle, player).answer(card(battle, player, name).die.ticket, str(face))


def seal(battle, player):
    own = seat(battle, player)
    own.answer(own.seal)


def token(link):
    return link.rpartition("/")[2]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Tickets(HTMLParser):
    """What a page offers, as each ticket with whether it wants a die."""

    def __init__(self, html):
        super().__init__()
        self.found = {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if found := dict(attributes).get("data-ticket"):
            self.found[found] = tag == "form"


class Phone:
    def __init__(self, link):
        assert link.startswith(f"http://{HERE}:")
        self.socket = create_connection(f"ws{link[4:]}/socket", PATIENCE, http_no_proxy=[HERE])
        self.heard = []
        self.parts = {}
        self.listen()

    def listen(self):
        """The next message, or None once the socket is closed."""
        try:
            text = self.socket.recv()
        except ConnectionError, WebSocketConnectionClosedException:
            text = ""
        if not text:
            return None
        self.heard.append(text)
        message = json.loads(text)
        self.parts |= message.get("parts", {})
        return message

    def until(self, text):
        while text not in "".join(self.parts.values()):
            assert self.listen() is not None

    def answer(self, ticket, typed=""):
        """Why it was refused, if it was."""
        self.socket.send(json.dumps({"ticket": ticket, "typed": typed}))
        while "refused" not in (message := self.listen()):
            pass
        return message["refused"]

    def is_dropped(self):
        while self.listen() is not None:
            pass
        return True

    def close(self):
        self.socket.shutdown()
