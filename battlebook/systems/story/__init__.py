"""The i20 Story Battle System, by Kelly Berger, for Incarna."""

from battlebook.engine.system import System
from battlebook.systems.story import (
    doctrine,
    edits,
    menus,
    narration,
    rules,
    scenario,
    settling,
    setup,
    state,
    tables,
    wording,
)

__all__ = ["SYSTEM", "menus", "narration"]  # Importing these two adds them to the wording.

SYSTEM = System(
    name="story",
    scenario=scenario.StoryScenario,
    state=state.Story,
    start=setup.start,
    step=rules.step,
    stage=wording.stage,
    wording=wording.wording,
    edits=(
        edits.Help,
        edits.Award,
        edits.GoNext,
        edits.Wound,
        edits.Superiority,
        edits.NewDay,
        edits.Join,
        edits.AddEncounter,
        edits.Adapt,
        edits.Reward,
        edits.Withhold,
        edits.Call,
    ),
    settle=settling.settle,
    amends=("risk", "attack", "foe_attack", "deed", "stealth", "scouting"),
    outcomes=lambda battle: [outcome.name for outcome in battle.outcomes],
    measures=tables.measures,
    tactics=doctrine.tactics,
    rows=tables.rows,
    summary=tables.summary,
    round_word="phase",
    low_is_lucky=("foe_attack", "foe_damage"),
    follow_ups=("title",),
)
