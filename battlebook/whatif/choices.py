"""What each option that is open now is worth."""

from collections.abc import Iterator

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.simulation import Position
from battlebook.engine.table import Question
from battlebook.whatif.trials import Goal, Progress, Yardstick, no_progress


def advice(
    battle: Battle, outcome: str | None = None, battles: int = 20_000, seed: int = 0, progress: Progress = no_progress
) -> pd.DataFrame:
    """A row for each option of each open choice, best first, with all else left to the usual tactics.

    The chance is that of `outcome`; by default, of victory for the side that is choosing.
    `difference` is against the option that stands now.
    """
    battle = battle.branch()
    baseline = Position.of(battle)
    yardstick, rows = Yardstick(baseline, battles, seed), []
    for done, question in enumerate(battle.choices):
        progress(done, len(battle.choices))
        own = baseline.outcomes[question.who.side] if baseline.two_sided else None
        goal, found = Goal.of(baseline, outcome or own), []
        for label, stands, line in _lines(battle, question):
            effect = yardstick.effect(goal, baseline if stands else Position.of(line))
            found.append((question.who.name, question.label, label, stands, goal.name, *effect[:3]))
            progress(done, len(battle.choices))
        rows += sorted(found, key=lambda row: (-row[-3], not row[3]))
    columns = ["who", "choice", "option", "stands", "outcome", "chance", "difference", "margin"]
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs["battles"] = battles
    return frame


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
