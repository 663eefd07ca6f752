"""What several files of tests share: players."""

from battlebook import reports
from battlebook.reports.spreadsheets import as_csv
from tests.helpers.kit import example, scenario

CINEMATIC, MASSIVE, STORY = "siege", "three-a-side", "creek-plans"


def varied(name, *changes):
    """The example with each `(key, key, ..., value)` put in. A function is applied to the old value."""
    data = example(name).model_dump(exclude_unset=True)
    for *path, last, value in changes:
        part = data
        for key in path:
            part = part[key]
        part[last] = value(part.get(last, [])) if callable(value) else value
    return scenario(**data)


def written(battle):
    tables = {name: as_csv(table) for name, table in reports.tables(battle, players=True).items()}
    return reports.report(battle, players=True), reports.recap(battle), reports.briefing(battle), tables


def clicks(number):
    return lambda battle: [battle.next() for _ in range(number)]


ENEMY_TROOP, ENEMY_UNIT = ("sides", 1, "troops", 0), ("sides", 1, "units", 0)
