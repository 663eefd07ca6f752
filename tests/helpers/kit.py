"""Helpers that the tests of every system share."""

import subprocess
import sys
from pathlib import Path

import battlebook
from battlebook.engine.system import system_names
from battlebook.files.scenarios import validate
from battlebook.widgets.forms import inputs

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
SCENARIOS = [
    path
    for path in sorted([*ROOT.glob("scenarios/*.yaml"), *DATA.glob("*.yaml")])
    if any(f"system: {name}" in path.read_text() for name in system_names())
]
SMALL = [each for each in map(battlebook.load, SCENARIOS) if len(each.rule_system.rows(each.start())) <= 12]


def example(name):
    """A scenario from the test data or from the kit, by its file's stem."""
    return battlebook.load(next(path for path in SCENARIOS if path.stem == name))


def scenario(**keys):
    return validate(keys, str)


def command(*args, **options):
    line = [sys.executable, "-m", "battlebook", *map(str, args)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **options)


def standing(battle):
    """Everything that must match for two battles to be the same."""
    return battle.timeline.snapshot(), battle.lines, battle.prompt, battle.given


def ending(battle):
    """The battle's end, in the form that the compiled rules give it."""
    state, system = battle.state, battle.system
    outcome = state.outcome if state.over else len(system.outcomes(state))
    sums = [sum(getattr(actor, name) for actor, name in measure.fields) for measure in system.measures(state)]
    return [outcome, state.rounds_played, *sums]


def form_values(kind, state, luck):
    """Something in each box of an edit's form."""
    values = {}
    for box in inputs(kind, state):
        if box.options:
            values[box.name] = luck.choice(list(box.options))
        elif isinstance(box.value, bool):
            values[box.name] = luck.random() < 0.5
        elif kind.model_fields[box.name].is_required() or luck.random() < 0.5:
            values[box.name] = str(luck.randint(1, 12))
    return values


def act_at_random(battle, luck):
    """One legal action of the kind that a GM takes at the table."""
    question = battle.question
    if battle.choices and luck.random() < 0.4:
        choice = luck.choice(battle.choices)
        battle.pick({choice.key: luck.choice([each for each in choice.options if not each.locked]).value})
    elif question and question.roll and luck.random() < 0.4:
        battle.enter([luck.randint(1, question.roll.dice.sides)])
    else:
        battle.next(one_roll=luck.random() < 0.3)
