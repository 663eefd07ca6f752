"""The GM's side of the seats: inviting the players, and seeing who is still thinking."""

from functools import lru_cache
from typing import Any

import segno
from markupsafe import Markup

from battlebook import seats
from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Playable
from battlebook.seats.address import LOOPBACK, home_addresses
from battlebook.seats.invitation import followers, open_invitations
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.forms import labels


class SeatsPanel(BattlePanel):
    """Templates get `invitation`, which is None until the players are invited."""

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        super().__init__(source, **keywords)
        followers.append(self._heard)
        seats.resume(self.battle)

    @property
    def invitation(self) -> seats.Invitation | None:
        return seats.invitation_of(self.battle)

    def view(self) -> dict[str, Any]:
        return {"invitation": self.invitation}

    def close(self) -> None:
        if self._heard in followers:
            followers.remove(self._heard)
        super().close()

    def do_noted(self) -> None:
        if self.invitation:
            self.invitation.tell("")

    def _heard(self, battle: Battle) -> None:
        if battle is self.battle:
            with battle.lock:
                self._followed()


class Seats(SeatsPanel):
    """A line that says who is connected and who is still thinking. It is empty until the players are invited."""

    template = "widgets/invite_seats.html"
    classes = "bb-seats"

    def keep_in_step(self) -> None:
        """The invitation says when there is news, so a click costs it nothing."""


class Invite(SeatsPanel):
    """A link and a QR code for each player and for a TV, and who has what."""

    template = "widgets/invite.html"
    classes = "bb-invite"
    shown: str | None = None  # Whose code is on show. One at a time, since a code is the key to a seat.
    sharing_out = False

    def view(self) -> dict[str, Any]:
        state, invitation = self.battle.now, self.invitation
        # The TV goes by the one name that no player can have.
        links = invitation.links | {"": invitation.watch} if invitation else {}
        networks = {} if invitation else {host: f"{name} ({host})" for host, name in home_addresses().items()}
        return super().view() | {
            "links": links,
            "shown": self.shown if self.shown in links else next(iter(links), None),
            "code": _code,
            "poster": f"bb-poster-{id(self)}",
            "networks": networks | {LOOPBACK: "This computer only"},
            "on_a_network": bool(networks),
            "local": invitation and invitation.host == LOOPBACK,
            "elsewhere": open_invitations[-1].battle.scenario.title if open_invitations else "",
            "playable": state.every(Playable),
            "names": labels(state, Playable),
        }

    def do_invite(self, values: dict[str, str]) -> None:
        seats.invite(self.battle, values["host"])
        self.sharing_out = not any(who.player for who in self.battle.now.every(Playable))

    def do_bring(self) -> None:
        if open_invitations and not self.invitation:
            open_invitations[-1].move_to(self.battle)

    def do_show(self, player: str) -> None:
        self.shown = player

    def do_share_out(self) -> None:
        self.sharing_out = not self.sharing_out

    def do_withdraw(self, player: str) -> None:
        if self.invitation:
            self.invitation.withdraw(player or None)

    def do_stop(self) -> None:
        if self.invitation:
            self.invitation.close()


@lru_cache(maxsize=32)
def _code(link: str) -> Markup:
    return Markup(segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", svgclass="bb-code"))
