"""An invitation to the players: their links, the server behind them, and who is at which seat."""

import errno
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.reports import screen
from battlebook.reports.view import players_view
from battlebook.seats import address, keys
from battlebook.seats.keys import WATCHERS, Keys
from battlebook.seats.pages import Pages, Parts
from battlebook.seats.seat import Moment, Refused, Seat, players
from battlebook.seats.server import Server

# Each is called with a battle, whenever there is news of its invitation.
followers: list[Callable[[Battle], object]] = []
open_invitations: list[Invitation] = []
_earlier_keys = WeakKeyDictionary[Battle, Keys]()  # For battles that have no save to keep them beside.


class Presence(NamedTuple):
    connected: bool = False
    status: str = ""


class Invitation:
    """Use `battlebook.invite` to make one. As a context manager, it closes itself."""

    def __init__(self, battle: Battle, known: Keys, listener: socket.socket) -> None:
        self.battle = battle
        self.host, self.port = listener.getsockname()[:2]
        self.present: dict[str, Presence] = {}  # By player.
        self.watchers = False  # Whether a TV is connected.
        self.notice = ""  # For the GM.
        self._keys = known.model_copy(update={"host": self.host, "port": self.port, "listening": True}, deep=True)
        self._kept = Keys()
        self._server = Server(self, listener)
        open_invitations.append(self)
        self._sit_down()

    @property
    def links(self) -> dict[str, str]:
        """Each player's own address."""
        with self.battle.lock:
            return {player: self._link(player) for player in players(self.battle.now)}

    @property
    def watch(self) -> str:
        """The address of the players' screen, which has no controls."""
        return self._link(WATCHERS)

    @property
    def is_open(self) -> bool:
        return self._keys.listening

    def withdraw(self, player: str | None = None) -> None:
        """Ends that player's link, or with no name the TV's, and makes a new one."""
        with self.battle.lock:
            known = self.links
            if player is not None and player.casefold() not in map(str.casefold, known):
                raise BattlebookError(f"No player is called '{player}'. {did_you_mean(player, known)}")
            if not self.is_open:
                raise BattlebookError("This invitation is closed. Invite the players again first.")
            self._keys.tokens.pop((player or WATCHERS).casefold(), None)
            self._link(player or WATCHERS)
            self._server.refresh()
            self._announce()

    def move_to(self, battle: Battle) -> None:
        """Takes the players to another battle, with the same links."""
        if battle is self.battle:
            return
        if other := invitation_of(battle):
            other.close()
        with self.battle.lock:
            left = self.battle
            left.unwatch(self._server.refresh)
            self._keys.sitting += battle.path is None or battle.path != left.path
            self.battle = battle
            _earlier_keys.pop(left, None)
            self._announce(left)
        self._sit_down()

    def close(self) -> None:
        """Stops listening. Inviting the players again gives the same links."""
        with self.battle.lock:
            if self.is_open:
                self._keys.listening = False
                self.battle.unwatch(self._server.refresh)
                self._server.stop()
                open_invitations.remove(self)
                self._keep()
                self.present = {}
                self._announce()

    def tell(self, notice: str) -> None:
        """Puts a notice on the GM's screen, or with none takes it away."""
        self.notice = notice
        self._announce()

    def __enter__(self) -> Invitation:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Invitation at {address.site(self.host, self.port)}{'' if self.is_open else ', closed'}>"

    # For the server

    def admits(self, token: str) -> bool:
        return self.is_open and self._keys.holder(token) is not None

    def pages(self, tokens: set[str]) -> dict[str, Parts]:
        try:
            return self._pages(tokens)
        except Exception as error:
            logging.getLogger("battlebook").debug("The seats could not be drawn", exc_info=True)
            self.tell(f"The players' screens could not be drawn. {type(error).__name__}: {error}")
            return {}

    def answer(self, token: str, ticket: str, typed: str) -> str:
        battle = self.battle
        try:
            with battle.lock:
                player = self._keys.holder(token) if self.is_open and battle is self.battle else None
                if not player or not (seat := Moment(battle, self._keys.sitting).seat(player)):
                    raise Refused("This link has nothing to answer.")
                seat.answer(ticket, typed)
        except Refused as refusal:
            return str(refusal)
        except Exception as error:
            # The reason may tell a secret, so it is for the GM alone.
            logging.getLogger("battlebook").debug("A player's answer failed", exc_info=True)
            self.tell(f"A player's answer failed: {error}")
            return "That did not work. The GM has been told why."
        return ""

    def _pages(self, tokens: set[str]) -> dict[str, Parts]:
        battle = self.battle
        with battle.lock:
            if not self.is_open or battle is not self.battle:
                return {}
            holders = {token: player for token in tokens if (player := self._keys.holder(token)) is not None}
            moment = Moment(battle, self._keys.sitting)
            seats = {player.casefold(): Seat(moment, player) for player in moment.players}
            self._call_the_roll(seats, set(holders.values()))
            self._keep()
            if not holders:
                return {}
            view = players_view(battle, screen.LINES)
        pages = Pages(view, battle.scenario, moment.seating.seal)
        return {
            token: pages.watching() if player == WATCHERS else pages.seated(seats.get(player))
            for token, player in holders.items()
        }

    def _call_the_roll(self, seats: dict[str, Seat], connected: set[str]) -> None:
        present = {seat.player: Presence(name in connected, seat.status) for name, seat in seats.items()}
        if (present, WATCHERS in connected) != (self.present, self.watchers):
            self.present = present
            self.watchers = WATCHERS in connected
            self._announce()

    def _sit_down(self) -> None:
        battle = self.battle
        with battle.lock:
            # A battle that has only been set up has no file yet, and a restart would not come back to it.
            if battle.path and not battle.path.exists():
                with suppress(BattlebookError):
                    battle.save(battle.path)
            _earlier_keys[battle] = self._keys
            self.present = {player: Presence() for player in players(battle.now)}
            self._keep()
            battle.watch(self._server.refresh)
            self._server.refresh()
            self._announce()

    def _link(self, player: str) -> str:
        with self.battle.lock:
            token = self._keys.token(player)
            if self.is_open:
                self._keep()
            return f"{address.site(self.host, self.port)}/{token}"

    def _keep(self) -> None:
        """Keeps the keys beside wherever the battle is now saved. A second copy could revive a withdrawn link."""
        self._keys.save = self.battle.path
        if (was := self._kept) == self._keys:
            return
        self._kept = self._keys.model_copy(deep=True)
        try:
            if was.save and was.save != self._keys.save:
                keys.remove(was.save)
            keys.write(self._keys)
        except OSError as error:
            self.tell(f"The links could not be saved, so after a restart they may not be the same: {error}.")

    def _announce(self, battle: Battle | None = None) -> None:
        for follower in list(followers):
            follower(battle or self.battle)


def invitation_of(battle: Battle) -> Invitation | None:
    """The one that is open, if any."""
    return next((invitation for invitation in open_invitations if invitation.battle is battle), None)


def invite(battle: Battle, host: str | None = None, port: int | None = None) -> Invitation:
    if not isinstance(battle, Battle):
        raise BattlebookError("Players are invited to a battle. Make one first, with battlebook.Battle(scenario).")
    if port is not None and port not in range(65536):
        raise BattlebookError(f"A port is a whole number from 1 to 65535, and {port!r:.20} is not.")
    with battle.lock:
        running = _taken_over(battle)
        host = running.host if running and host is None else address.chosen(host)
        if running and running.host == host and port in (None, 0, running.port):
            return running
        known = keys.read(battle.path) or _earlier_keys.get(battle) or Keys()
        listener = _listen(host, port, known.port)
        if running:
            running.close()
        invitation = Invitation(battle, known, listener)
        if known.host and (known.host, known.port) != (invitation.host, invitation.port):
            invitation.tell("The address is not the same as last time, so the players need their new links.")
        return invitation


def resume(battle: Battle) -> None:
    """Carries on with the invitation that was open when the kernel stopped, if that was during this evening's play."""
    if not _taken_over(battle) and battle.path and (known := keys.left_open(battle.path)):
        # Another window may have it open, or the computer may be on another network by now.
        with suppress(BattlebookError):
            Invitation(battle, known, _listen(address.chosen(known.host), known.port))


def _taken_over(battle: Battle) -> Invitation | None:
    """A cell that is run again opens the same save afresh, and the players go with it."""
    for invitation in list(open_invitations):
        if battle.path and invitation.battle.path == battle.path:
            invitation.move_to(battle)
    return invitation_of(battle)


def _listen(host: str, port: int | None, usual: int = 0) -> socket.socket:
    """On that port. With none, on the usual one if it is free, and otherwise on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not port:
        with suppress(OSError):
            return socket.create_server((host, usual), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        known = {errno.EADDRINUSE: f"Port {port} is in use", errno.EADDRNOTAVAIL: "It is not this computer's address"}
        raise BattlebookError(
            f"The players cannot be invited at {host}. {known.get(error.errno or 0, error)}."
        ) from None
