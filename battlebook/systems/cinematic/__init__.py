"""The Cinematic Battle System, for the Cinematic Unisystem."""

from battlebook.engine.scenario import winners
from battlebook.engine.system import System
from battlebook.systems.cinematic import doctrine, edits, rules, scenario, settling, state, tables, wording

SYSTEM = System(
    name="cinematic",
    scenario=scenario.CinematicScenario,
    state=state.Cinematic,
    start=state.start,
    step=rules.step,
    stage=wording.stage,
    wording=wording.wording,
    edits=(edits.AddModifier, edits.UseModifier, edits.Reinforce, edits.AddHero, edits.Heal, edits.Duel, edits.Call),
    settle=settling.settle,
    amends=("hero", "battle_test"),
    outcomes=lambda battle: winners(battle.sides),
    measures=tables.measures,
    tactics=doctrine.tactics,
    rows=tables.rows,
    summary=tables.summary,
)
