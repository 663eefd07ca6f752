"""The Cinematic Battle System, for the Cinematic Unisystem."""

from pathlib import Path

from battlebook.engine.events.system import with_events
from battlebook.engine.players import AllowList
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.system import Campaign, System, register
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
lazy from battlebook.systems.cinematic.screen.board import SCREEN
lazy from battlebook.systems.cinematic.screen.charts import PLOTS
lazy from battlebook.systems.cinematic.screen.lesson import course

FOLDER = Path(__file__).parent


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
    screen=lambda: SCREEN,
    plots=lambda: PLOTS,
    lesson=lambda: course,
)
SYSTEM = register(with_events(_WITHOUT_EVENTS, events.EVENTS))
