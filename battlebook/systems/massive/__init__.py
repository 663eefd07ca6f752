"""Massive Battle, for D&D 5e."""

from pathlib import Path

from battlebook.engine.events.system import with_events
from battlebook.engine.players import AllowList
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.system import Campaign, System, register
from battlebook.systems.massive import (
    campaign,
    command,
    doctrine,
    edits,
    events,
    muster,
    players,
    rows,
    rules,
    scenario,
    seat,
    settling,
    state,
    telling,
    warnings,
    wording,
)
lazy from battlebook.systems.massive.screen.board import SCREEN
lazy from battlebook.systems.massive.screen.charts import PLOTS
lazy from battlebook.systems.massive.screen.lesson import course

FOLDER = Path(__file__).parent


_WITHOUT_EVENTS = System(
    name="massive",
    rulebook=Rulebook.read(FOLDER / "rulebook.toml"),
    scenario=scenario.MassiveScenario,
    state=state.Massive,
    start=muster.start,
    step=rules.step,
    stage=wording.stage,
    wording=wording.wording,
    edits=(
        edits.ZoomIn,
        edits.AddCircumstance,
        edits.NewCommander,
        edits.Reinforce,
        edits.AddTerrain,
        edits.RemoveTerrain,
        edits.Move,
        edits.Call,
    ),
    settle=settling.settle,
    amends=("initiative", "attack", "rally", "morale"),
    low_is_lucky=("deaths",),
    sides=lambda battle: [side.name for side in battle.sides],
    measures=rows.measures,
    tactics=doctrine.tactics,
    rows=rows.rows,
    summary=rows.summary,
    rulings={"damage": rules.Hit},
    players=AllowList(players.sheets, players.aftermath, players.sketch, players.stage, telling=telling.telling),
    seating=seat.SEATING,
    campaign=Campaign(campaign.carry, campaign.RECOVERY, campaign.RECOVERED),
    command=command.COMMAND,
    warnings=warnings.warnings,
    folder=FOLDER,
    screen=lambda: SCREEN,
    plots=lambda: PLOTS,
    lesson=lambda: course,
)
SYSTEM = register(with_events(_WITHOUT_EVENTS, events.EVENTS))
