"""Brings a timeline from an earlier save format up to date."""

from typing import Any

from battlebook.battle.run import Run
from battlebook.battle.timeline import Timeline
from battlebook.engine.system import System


def finer_steps(system: System[Any], seed: int, timeline: Timeline) -> None:
    """In format 1 a step could hold many checks, so an action could end with dice given that now finish a step.

    Those steps join the action. The next action still follows the same number of steps, and so replaces them.
    """
    cursor = timeline.cursor
    timeline.go_to(0)
    for action in timeline.actions:
        for step in action.steps:
            step.mixed = step.span > 1
        timeline.redo()
        if action.answers:
            run = Run(system, seed, timeline, len(timeline.steps), action.answers, action.drafts)
            run.use_answers()
            action.steps += run.steps
            action.answers, action.drafts = run.answers, run.drafts
            timeline.steps += run.steps
    timeline.go_to(cursor)
    timeline.saved = 0
