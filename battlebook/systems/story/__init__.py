"""The i20 Story Battle System, by Kelly Berger, for Incarna."""

from pathlib import Path

from battlebook.engine.events.system import with_events
from battlebook.engine.players import AllowList
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.system import Campaign, System, register
from battlebook.systems.story import (
    campaign,
    command,
    doctrine,
    edits,
    events,
    menus,
    narration,
    players,
    rows,
    rules,
    scenario,
    seat,
    settling,
    setup,
    state,
    wording,
)

__all__ = ["SYSTEM", "menus", "narration"]  # Importing these two adds them to the wording.
from battlebook.systems.story import telling
lazy from battlebook.systems.story.screen.board import SCREEN
lazy from battlebook.systems.story.screen.charts import PLOTS
lazy from battlebook.systems.story.screen.lesson import course

FOLDER = Path(__file__).parent


_WITHOUT_EVENTS = System(
    name="story",
    rulebook=Rulebook.read(FOLDER / "rulebook.toml"),
    scenario=scenario.StoryScenario,
    state=state.Story,
    start=setup.start,
    step=rules.step,
    stage=wording.stage,
    wording=wording.wording,
    edits=(
        edits.Help,
        edits.Award,
        edits.ChangeResult,
        edits.GoNext,
        edits.Wound,
        edits.Cure,
        edits.Superiority,
        edits.NewDay,
        edits.Join,
        edits.AddEncounter,
        edits.Adapt,
        edits.Reward,
        edits.AsEarned,
        edits.Withhold,
        edits.Call,
    ),
    settle=settling.settle,
    amends=(
        "risk",
        "attack",
        "foe_attack",
        "deed",
        "stealth",
        "scouting",
        "perception",
        "conviction",
        "revival",
        "medical_aid",
    ),
    sides=lambda battle: ["The party"],
    grades=lambda battle: [outcome.name for outcome in battle.outcomes],
    measures=rows.measures,
    tactics=doctrine.tactics,
    rows=rows.rows,
    summary=rows.summary,
    round_word="phase",
    low_is_lucky=("foe_attack", "foe_damage"),
    follow_ups=("title",),
    rulings={"award": rules.Survival},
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
