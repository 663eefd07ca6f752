"""What each option that is open now is worth."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.engine.errors import BattlebookError
from battlebook.engine.interpreter import Question
from battlebook.whatif.trials import Effect, Goal, Progress, Pulse, Yardstick, goals, no_progress

Picks = list[tuple[str, int]]  # Question keys and their answers, in the order in which they are given.


class Candidate(NamedTuple):
    question: Question
    option: str
    stands: bool
    picks: Picks
    aim: Goal
    effect: Effect


class Plan(NamedTuple):
    """What one side should do, and what that makes of its chance."""

    deeds: list[tuple[str, str, str]]  # Who, which choice and which option.
    picks: Picks
    outcome: str
    before: float
    after: float


def advice(
    battle: Battle, outcome: str | None = None, battles: int = 20_000, seed: int = 0, progress: Progress = no_progress
) -> pd.DataFrame:
    """A row for each option of each open choice, best first, with all else left to the usual tactics.

    The chance is that of `outcome`; by default, of victory for the side that is choosing, or in Story of
    reaching the outcome that the choice bears on most.
    `difference` is against the option that stands now. `attrs["plans"]` has a `Plan` for each side that can
    clearly do better.
    """
    battle = battle.branch()
    baseline = Position.of(battle)
    progress = Pulse(progress)
    yardstick = Yardstick(baseline, battles, seed, progress)
    rows: list[tuple[Any, ...]] = []
    gains: dict[int, list[Candidate]] = {}  # By side.
    for done, question in enumerate(battle.choices):
        progress(done, len(battle.choices))
        aims = _aims(baseline, question, outcome)
        tables: list[list[Candidate]] = [[] for _ in aims]
        for label, stands, picks, line in _lines(battle, question):
            effects = yardstick.effects(aims, baseline if stands else Position.of(line))
            for table, aim, effect in zip(tables, aims, effects, strict=True):
                table.append(Candidate(question, label, stands, picks, aim, effect))
            progress(done, len(battle.choices))
        found = max(tables, key=lambda table: max((abs(row.effect.difference) for row in table), default=0))
        found.sort(key=lambda row: (-row.effect.chance, not row.stands))
        asked = question.who.name, question.label
        rows += [(*asked, row.option, row.stands, row.aim.name, *row.effect[:3]) for row in found]
        if found and found[0].effect.difference > found[0].effect.margin:
            gains.setdefault(question.who.side, []).append(found[0])
    columns = ["who", "choice", "option", "stands", "outcome", "chance", "difference", "margin"]
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs["battles"] = battles
    frame.attrs["plans"] = [_plan(battle, gains[side], yardstick, progress) for side in sorted(gains)]
    return frame


def take(battle: Battle, picks: Picks) -> None:
    """Makes those picks as one action."""
    with battle.as_one_action():
        for key, value in picks:
            battle.pick({key: value})


def _plan(battle: Battle, gains: list[Candidate], yardstick: Yardstick, progress: Pulse) -> Plan:
    """The largest gain, and each other that still clearly adds to it. Two that help alone may clash together."""
    first, *others = sorted(gains, key=lambda gain: -gain.effect.difference)
    taken = [first]
    chance = first.effect.chance
    battle = battle.branch()
    take(battle, first.picks)
    for done, gain in enumerate(others):
        progress(done, len(others))
        line = battle.branch()
        try:
            take(line, gain.picks)
        except BattlebookError:
            continue  # An earlier pick has closed this option.
        so_far = Yardstick(Position.of(battle), yardstick.battles, yardstick.seed, progress)
        effect = so_far.effect(first.aim, Position.of(line))
        if effect.difference > effect.margin:
            taken.append(gain)
            chance = effect.chance
            battle = line
    return Plan(
        deeds=[(gain.question.who.name, gain.question.label, gain.option) for gain in taken],
        picks=[pick for gain in taken for pick in gain.picks],
        outcome=first.aim.name,
        before=yardstick.effect(first.aim, yardstick.baseline).chance,
        after=chance,
    )


def _aims(position: Position, question: Question, outcome: str | None) -> list[Goal]:
    if outcome or position.two_sided:
        return [Goal.of(position, outcome or position.outcomes[question.who.side])]
    best = position.outcomes[-2]
    return [Goal(name, outcomes) for name, outcomes in goals(position).items() if best in outcomes]


def _lines(battle: Battle, question: Question) -> Iterator[tuple[str, bool, Picks, Battle]]:
    """Each option, whether it stands now, the picks that take it, and the battle once it is taken.

    An option that only leads to another choice (a level, then its encounters) is followed to that one.
    """
    for option in question.options:
        if option.locked:
            continue
        line, stands = battle.branch(), option.value == question.suggestion
        pick = question.key, option.value
        take(line, [pick])
        after = line.question
        if after and after.what in battle.system.follow_ups and not question.quiet:
            for label, also, picks, further in _lines(line, after):
                yield f"{option.label}: {label}", stands and also, [pick, *picks], further
        else:
            yield option.label, stands, [pick], line
