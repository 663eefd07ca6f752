"""The GM's side of the players' screen: telling secrets, and writing briefings, reports and spreadsheets."""

from collections import Counter
from pathlib import Path
from typing import Any

from battlebook import reports
from battlebook.battle import Battle
from battlebook.engine.players import Secret
from battlebook.engine.scenario import Scenario
from battlebook.engine.secrets import Reveal, secrets_of
from battlebook.engine.state import Actor
from battlebook.files.folder import Folder, slug, unused
from battlebook.files.writing import write_whole
from battlebook.reports.spreadsheets import as_csv
from battlebook.widgets.base import Group
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.campaign import Campaign, home_of
from battlebook.widgets.forms import labels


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


class Exports(BattlePanel):
    """Writes into `reports/` in the GM's folder, overwriting nothing."""

    template = "widgets/exports.html"

    def __init__(self, source: Battle | Scenario, folder: Path | None = None, **keywords: Any) -> None:
        self.root = folder
        self.written: list[Path] = []
        self._home = Path()  # Of what was last written.
        super().__init__(source, **keywords)

    @property
    def folder(self) -> Folder:
        return home_of(self.battle, self.root)

    def view(self) -> dict[str, Any]:
        return {"written": [path.relative_to(self._home) for path in self.written]}

    def do_briefing(self) -> None:
        path = self._unused("briefing", ".html")
        reports.write_briefing(self.battle, path)
        self.written = [path]

    def do_report(self, values: dict[str, str]) -> None:
        players, ending = values["edition"] == "players", values["format"]
        edition = "players" if players else "gm"
        if ending == "csv":
            home, tables = self._unused(f"tables-{edition}", ""), reports.tables(self.battle, players)
            for name, table in tables.items():
                write_whole(home / f"{name}.csv", as_csv(table))
            self.written = [home / f"{name}.csv" for name in tables]
        else:
            path = self._unused(f"report-{edition}", f".{ending}")
            reports.write_report(self.battle, path, players)
            self.written = [path]

    def _unused(self, kind: str, ending: str) -> Path:
        self._home = self.folder.root
        return unused(self._home / "reports" / f"{slug(self.battle.scenario.title)}-{kind}{ending}")


class Share(Group):
    """The table screen's last tab."""

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.secrets = Secrets(battle)
        self.exports = Exports(battle)
        self.campaign = Campaign(battle) if battle.system.campaign else None
        parts = [part for part in (self.secrets, self.exports, self.campaign) if part]
        super().__init__(parts, "bb-share", column=True, **keywords)
