"""The GM's side of the players' screen: telling secrets, and the tab that holds it."""

from collections import Counter
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.players import Secret
from battlebook.engine.scenario import Scenario
from battlebook.engine.secrets import Reveal, secrets_of
from battlebook.engine.state import Actor
from battlebook.widgets.base import Group
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.campaign import Campaign
from battlebook.widgets.exports import Exports
from battlebook.widgets.forms import labels
from battlebook.widgets.invite import Invite


class Secrets(BattlePanel):
    """Reveal a secret, give a figure that may be wrong in its place, or hide it again."""

    template = "widgets/secrets.html"
    who = ""

    def view(self) -> dict[str, Any]:
        state = self.battle.now
        secrets, names = secrets_of(state), labels(state, Actor) | {state.key: "The battle as a whole"}
        who = self.who if self.who in secrets else next(iter(secrets), "")
        told = {key: [secret for secret in kept if secret.known or secret.report] for key, kept in secrets.items()}
        listed = {key: f"{names[key]}, {len(told[key])} told" if told[key] else names[key] for key in secrets}
        kept = secrets.get(who, {})
        side = state.find(who, Actor).side if kept else 0
        untold = Counter(secret.name for secret in self._untold(side))
        return {
            "names": listed,
            "who": who,
            "secrets": kept,
            "side": side,
            "side_name": self.battle.system.sides(state)[side],
            "shared": {name for name, keepers in untold.items() if keepers > 1},
        }

    def do_open(self, value: str) -> None:
        self.who = value

    def do_reveal(self, who: str, what: str) -> None:
        self.battle.reveal(who, what)

    def do_reveal_side(self, side: str, what: str) -> None:
        secrets = [secret for secret in self._untold(int(side)) if secret.name == what]
        if secrets:
            self.battle.do(*(Reveal(who=secret.keeper.key, what=what) for secret in secrets))

    def do_report(self, who: str, what: str, values: dict[str, str]) -> None:
        self.battle.reveal(who, what, values["reported"])

    def do_hide(self, who: str, what: str) -> None:
        self.battle.hide(who, what)

    def _untold(self, side: int) -> list[Secret]:
        """Only of those whom the players can see, since any figure of the rest would give them away."""
        sheets = self.battle.system.players.sheets(self.battle.now)
        seen = [entry for sheet in sheets for entry in sheet.entries if not entry.unseen]
        secrets = dict.fromkeys(figure.secret for entry in seen for figure in entry.figures if figure.secret)
        return [secret for secret in secrets if secret.keeper.side == side and not secret.known]


class Share(Group):
    """The table screen's last tab."""

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.invite = Invite(battle)
        self.secrets = Secrets(battle)
        self.exports = Exports(battle)
        self.campaign = Campaign(battle) if battle.system.campaign else None
        parts = [part for part in (self.invite, self.secrets, self.exports, self.campaign) if part]
        super().__init__(parts, "bb-share", column=True, **keywords)
