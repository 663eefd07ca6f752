"""Run tabletop mass battles in JupyterLab."""

from battlebook import systems
from battlebook.battle import Battle, Odds, odds
from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import house_rule
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import register
from battlebook.files.scenarios import load
lazy from battlebook import seats
lazy from battlebook.seats import Invitation
lazy from battlebook.widgets import TableScreen

__all__ = [
    "Battle",
    "BattlebookError",
    "Odds",
    "Scenario",
    "house_rule",
    "invite",
    "load",
    "odds",
    "register",
    "show",
    "systems",
]


def show(battle: Battle | Scenario) -> TableScreen:
    """The table screen for a battle, or for a new battle of a scenario."""
    return TableScreen(battle if isinstance(battle, Battle) else Battle(battle))


def invite(battle: Battle, host: str | None = None, port: int | None = None) -> Invitation:
    """Lets the players join from their phones: at that address of this computer, or else on its home network."""
    return seats.invite(battle, host, port)
