"""What a phone or a TV is sent: one page that holds no battle, and then the HTML of each part that changes."""

import base64
import hashlib
from functools import cache, cached_property

from markupsafe import Markup

from battlebook.engine.markup import render, resource
from battlebook.engine.scenario import Scenario
from battlebook.engine.seating import Seal
from battlebook.reports import screen
from battlebook.reports.view import PlayersView
from battlebook.seats.seat import Seat

Parts = dict[str, str]  # HTML, by the id of the element that holds it.
SCRIPTS = ("widgets/panel.js", "widgets/players_fit.js", "seats/seat.js")
STYLES = ("widgets/panel.css", "widgets/players.css", "seats/seat.css")


@cache
def shell() -> tuple[str, str]:
    """The page, and the policy by which a browser runs no script but ours, and fetches nothing."""
    script, style = ("\n".join(map(resource, names)) for names in (SCRIPTS, STYLES))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    return render("seats/page.html", script=Markup(script), style=Markup(style)), policy


class Pages:
    """Whatever the seats have in common is drawn once."""

    def __init__(self, view: PlayersView, scenario: Scenario, seal: Seal) -> None:
        self._view = view
        self._scenario = scenario  # For its rules.
        self._seal = seal
        self._arranged = screen.arranged(view)
        self._picture = screen.picture(view)

    def watching(self) -> Parts:
        return {"own": "", "common": render(screen.TEMPLATE, **self._arranged), "picture": self._picture}

    def seated(self, seat: Seat | None) -> Parts:
        if not seat:
            return {"own": render("seats/seat.html", seat=None), "common": "", "picture": ""}
        own = render("seats/seat.html", seat=seat, view=self._view, scenario=self._scenario, words=self._seal)
        return {"own": own, "common": self._field, "picture": self._picture}

    @cached_property
    def _field(self) -> str:
        return render("seats/field.html", **self._arranged)
