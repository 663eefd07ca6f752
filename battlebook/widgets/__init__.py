"""Widgets. Each takes a battle or a scenario and works alone; those given the same battle stay in step."""

from battlebook.widgets.build import Builder
from battlebook.widgets.campaign import Campaign
from battlebook.widgets.chart import Chart, Charts
from battlebook.widgets.cinematic import ModifierSliders
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.game_table import GameTable
from battlebook.widgets.massive import OrderPicker
from battlebook.widgets.massive_map import BattleMap
from battlebook.widgets.odds import OddsBar
from battlebook.widgets.panels import Log, Roster
from battlebook.widgets.past_battles import PastBattles
from battlebook.widgets.players import PlayersScreen
from battlebook.widgets.screen import TableScreen
from battlebook.widgets.share import Exports, Secrets
from battlebook.widgets.story import EncounterPicker, RewardSlips, RiskSliders
from battlebook.widgets.whatif_lab import WhatIfLab
from battlebook.widgets.whatif_sliders import Sliders

__all__ = [
    "BattleMap",
    "Builder",
    "Campaign",
    "Chart",
    "Charts",
    "DiceRoller",
    "EncounterPicker",
    "Exports",
    "GameTable",
    "Log",
    "ModifierSliders",
    "OddsBar",
    "OrderPicker",
    "PastBattles",
    "PlayersScreen",
    "RewardSlips",
    "RiskSliders",
    "Roster",
    "Secrets",
    "Sliders",
    "TableScreen",
    "WhatIfLab",
]
