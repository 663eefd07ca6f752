"""Widgets. Each takes a battle or a scenario and works alone; those given the same battle stay in step."""

from typing import Any

from battlebook.engine.system import system_named, system_names
from battlebook.widgets.builder.builder import Builder
from battlebook.widgets.campaign import Campaign
from battlebook.widgets.chart import Chart, Charts, LiveChart
from battlebook.widgets.controls import Controls
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.events import Events
from battlebook.widgets.game_table import GameTable
from battlebook.widgets.header import Header
from battlebook.widgets.modifiers import ModifierSliders
from battlebook.widgets.odds import OddsBar, OddsDetails
from battlebook.widgets.panels import Log, Rules, Tools
from battlebook.widgets.past_battles import PastBattles
from battlebook.widgets.players import PlayersScreen
from battlebook.widgets.roster import Roster
from battlebook.widgets.screen import TableScreen
from battlebook.widgets.share import Exports, Secrets, Share
from battlebook.widgets.whatif.background import Advice
from battlebook.widgets.whatif.lab import WhatIfLab
from battlebook.widgets.whatif.sliders import Sliders

__all__ = [
    "Advice",
    "Builder",
    "Campaign",
    "Chart",
    "Charts",
    "Controls",
    "DiceRoller",
    "Events",
    "Exports",
    "GameTable",
    "Header",
    "LiveChart",
    "Log",
    "ModifierSliders",
    "OddsBar",
    "OddsDetails",
    "PastBattles",
    "PlayersScreen",
    "Roster",
    "Rules",
    "Secrets",
    "Share",
    "Sliders",
    "TableScreen",
    "Tools",
    "WhatIfLab",
]


def __getattr__(name: str) -> Any:
    """A system's own parts, such as `BattleMap`, are found through the system."""
    if name[:1].isupper():
        for system in map(system_named, system_names()):
            for part in system.screen().parts:
                if part.__name__ == name:
                    return part
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
