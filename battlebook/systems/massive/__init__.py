"""Massive Battle, for D&D 5e."""

from battlebook.engine.scenario import winners
from battlebook.engine.system import System
from battlebook.systems.massive import doctrine, edits, muster, rules, scenario, settling, state, tables, wording

SYSTEM = System(
    name="massive",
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
        edits.Move,
        edits.Call,
    ),
    settle=settling.settle,
    amends=("initiative", "attack", "rally", "morale"),
    low_is_lucky=("deaths",),
    outcomes=lambda battle: winners(battle.sides),
    measures=tables.measures,
    tactics=doctrine.tactics,
    rows=tables.rows,
    summary=tables.summary,
)
