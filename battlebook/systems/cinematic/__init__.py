"""The Cinematic Battle System, for the Cinematic Unisystem."""

from pathlib import Path
from typing import Any

from battlebook.engine.events.system import with_events
from battlebook.engine.players import AllowList
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.system import Campaign, Screen, System, register
from battlebook.systems.cinematic import (
    campaign,
    command,
    doctrine,
    edits,
    events,
    players,
    rows,
    rules,
    scenario,
    seat,
    settling,
    state,
    telling,
    wording,
)

FOLDER = Path(__file__).parent


def _screen() -> Screen:
    from battlebook.systems.cinematic.screen.board import SCREEN

    return SCREEN


def _plots() -> list[Any]:
    from battlebook.systems.cinematic.screen.charts import PLOTS

    return PLOTS


def _lesson() -> Any:
    from battlebook.systems.cinematic.screen.lesson import course

    return course


_WITHOUT_EVENTS = System(
    name="cinematic",
    rulebook=Rulebook.read(FOLDER / "rulebook.toml"),
    scenario=scenario.CinematicScenario,
    state=state.Cinematic,
    start=state.start,
    step=rules.step,
    stage=wording.stage,
    wording=wording.wording,
    edits=(edits.AddModifier, edits.UseModifier, edits.Reinforce, edits.AddHero, edits.Heal, edits.Duel, edits.Call),
    settle=settling.settle,
    amends=("hero", "battle_test"),
    sides=lambda battle: [side.name for side in battle.sides],
    measures=rows.measures,
    tactics=doctrine.tactics,
    rows=rows.rows,
    summary=rows.summary,
    rulings={"losses": rules.Losses},
    players=AllowList(players.sheets, players.aftermath, telling=telling.telling),
    seating=seat.SEATING,
    campaign=Campaign(campaign.carry, campaign.RECOVERY, campaign.RECOVERED),
    command=command.COMMAND,
    folder=FOLDER,
    screen=_screen,
    plots=_plots,
    lesson=_lesson,
)
SYSTEM = register(with_events(_WITHOUT_EVENTS, events.EVENTS))
