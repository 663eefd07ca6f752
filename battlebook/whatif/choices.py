"""What each option that is open now is worth."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.engine.interpreter import Question
from battlebook.whatif.trials import Goal, Progress, Yardstick, goals, no_progress


def advice(
    battle: Battle, outcome: str | None = None, battles: int = 20_000, seed: int = 0, progress: Progress = no_progress
) -> pd.DataFrame:
    """A row for each option of each open choice, best first, with all else left to the usual tactics.

    The chance is that of `outcome`; by default, of victory for the side that is choosing, or in Story of
    reaching the outcome that the choice bears on most.
    `difference` is against the option that stands now.
    """
    battle = battle.branch()
    baseline = Position.of(battle)
    yardstick, rows = Yardstick(baseline, battles, seed), []
    for done, question in enumerate(battle.choices):
        progress(done, len(battle.choices))
        aims = _aims(baseline, question, outcome)
        tables: list[list[Any]] = [[] for _ in aims]
        for label, stands, line in _lines(battle, question):
            effects = yardstick.effects(aims, baseline if stands else Position.of(line))
            for table, aim, effect in zip(tables, aims, effects, strict=True):
                table.append((question.who.name, question.label, label, stands, aim.name, *effect[:3]))
            progress(done, len(battle.choices))
        found = max(tables, key=lambda table: max((abs(row[-2]) for row in table), default=0))
        rows += sorted(found, key=lambda row: (-row[-3], not row[3]))
    columns = ["who", "choice", "option", "stands", "outcome", "chance", "difference", "margin"]
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs["battles"] = battles
    return frame


def _aims(position: Position, question: Question, outcome: str | None) -> list[Goal]:
    if outcome or position.two_sided:
        return [Goal.of(position, outcome or position.outcomes[question.who.side])]
    best = position.outcomes[-2]
    return [Goal(name, outcomes) for name, outcomes in goals(position).items() if best in outcomes]


def _lines(battle: Battle, question: Question) -> Iterator[tuple[str, bool, Battle]]:
    """Each option, whether it stands now, and the battle once it is taken.

    An option that only leads to another choice (a level, then its encounters) is followed to that one.
    """
    for option in question.options:
        if option.locked:
            continue
        line, stands = battle.branch(), option.value == question.suggestion
        line.pick({question.key: option.value})
        after = line.question
        if after and after.what in battle.system.follow_ups and not question.quiet:
            for label, also, further in _lines(line, after):
                yield f"{option.label}: {label}", stands and also, further
        else:
            yield option.label, stands, line
