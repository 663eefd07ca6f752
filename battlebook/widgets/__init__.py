"""Widgets. Each takes a battle or a scenario and works alone; those given the same battle stay in step."""

from collections.abc import Iterator
from typing import Any

import ipywidgets

from battlebook.engine.system import system_named, system_names
from battlebook.widgets.builder.builder import Builder as Builder
from battlebook.widgets.campaign import Campaign as Campaign
from battlebook.widgets.chart import Chart as Chart
from battlebook.widgets.chart import Charts as Charts
from battlebook.widgets.chart import LiveChart as LiveChart
from battlebook.widgets.controls import Controls as Controls
from battlebook.widgets.dice import DiceRoller as DiceRoller
from battlebook.widgets.events import Events as Events
from battlebook.widgets.exports import Exports as Exports
from battlebook.widgets.game_table import GameTable as GameTable
from battlebook.widgets.header import Header as Header
from battlebook.widgets.invite import Invite as Invite
from battlebook.widgets.invite import Seats as Seats
from battlebook.widgets.modifiers import ModifierSliders as ModifierSliders
from battlebook.widgets.odds import OddsBar as OddsBar
from battlebook.widgets.odds import OddsDetails as OddsDetails
from battlebook.widgets.panels import Log as Log
from battlebook.widgets.panels import Rules as Rules
from battlebook.widgets.panels import Tools as Tools
from battlebook.widgets.past_battles import PastBattles as PastBattles
from battlebook.widgets.players import PlayersScreen as PlayersScreen
from battlebook.widgets.roster import Roster as Roster
from battlebook.widgets.screen import TableScreen as TableScreen
from battlebook.widgets.share import Secrets as Secrets
from battlebook.widgets.share import Share as Share
from battlebook.widgets.whatif.background import Advice as Advice
from battlebook.widgets.whatif.lab import WhatIfLab as WhatIfLab
from battlebook.widgets.whatif.sliders import Sliders as Sliders


def _own_parts() -> Iterator[type]:
    for system in map(system_named, system_names()):
        yield from system.screen().parts


def __getattr__(name: str) -> Any:
    """A system's own parts, such as `BattleMap`, are found through the system, for `import *` too."""
    if name == "__all__":
        classes = {key: found for key, found in globals().items() if isinstance(found, type)}
        shared = [key for key, found in classes.items() if issubclass(found, ipywidgets.Widget)]
        return [*shared, *(part.__name__ for part in _own_parts())]
    if name[:1].isupper():
        for part in _own_parts():
            if part.__name__ == name:
                return part
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
