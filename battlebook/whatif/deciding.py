"""What decides a lopsided battle: whichever advantage, once taken away, makes the most difference."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from statistics import mean
from typing import NamedTuple

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.battle.simulation import ON_THE_FIELD, Odds
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.whatif.knob import AS_IT_IS, INCLUDED, Knob, Value, of_state
from battlebook.whatif.trials import Chance, Goal, Progress, Pulse, no_progress, odds_of
from battlebook.whatif.variants import Source, Subject

LOPSIDED = 0.1  # One side's chance is below this.
DECISIVE = 0.15  # The least change in the chance that counts as a cause.
MOST_SUSPECTS = 24


class Suspect(NamedTuple):
    name: str
    supposing: str
    changes: dict[str, Value]
    is_edge: bool = False  # Both sides have it, and one has more.


def what_decides(source: Source, battles: int = 1000, seed: int = 0, progress: Progress = no_progress) -> str:
    """A sentence on why the players' chance is under 10% or over 90%. It is empty for any other battle."""
    subject = Subject.of(source)
    goal = Goal.of(subject.baseline, None)
    pulse = Pulse(progress)

    def fight(position: Position, number: int, done: int = 0) -> Odds:
        pulse(done, MOST_SUSPECTS)
        return odds_of(position, number, seed, pulse)

    odds = fight(subject.baseline, battles)
    now = goal.chance_in(odds)
    if odds.certain or LOPSIDED <= now.chance <= 1 - LOPSIDED:
        return ""
    if odds.outcomes.get("undecided", 0) > 0.5:
        limit = counted(subject.baseline.last_round, "round")
        return f"Nothing decides it: most battles are still going after {limit}."
    winning = now.chance > 0.5
    opening = f"With plain tactics the players {_fare(now, winning)}{_usual_way(odds)}"
    if points := _points(subject, goal, odds, winning):
        return f"{opening}: {points}."

    suspects = [*_edges(subject, winning), *_entries(subject, winning)][:MOST_SUSPECTS]
    swings = {}
    for at, suspect in enumerate(suspects):
        with suppress(BattlebookError):
            chance = goal.chance_in(fight(subject.position(suspect.changes), max(1, battles // 5), at)).chance
            swings[at] = now.chance - chance if winning else chance - now.chance
    if max(swings.values(), default=0) < DECISIVE:
        edges = ", ".join(suspect.name for suspect in suspects if suspect.is_edge)
        return f"{opening}, and no one thing decides it{f': the stronger side leads in {edges}' if edges else ''}."
    # Of two that would each be enough, an edge explains more than something that is merely there.
    cause = suspects[max(swings, key=lambda at: (suspects[at].is_edge and swings[at] > 2 * DECISIVE, swings[at]))]
    then = goal.chance_in(fight(subject.position(cause.changes), battles, len(suspects)))
    return f"{opening}, and what decides it is {cause.name}: {cause.supposing}, their chance is {then.roughly}."


def _fare(now: Chance, winning: bool) -> str:
    """In words, since the odds bar beside it has a sharper figure."""
    if min(now.chance, 1 - now.chance) < 0.01:
        return f"{'win' if winning else 'lose'} almost always"
    return "win most of the time" if winning else "seldom win"


def _usual_way(odds: Odds) -> str:
    """The event that ends most battles, if one does."""
    ways = [way for shares in odds.ways.values() for way, share in shares.items() if share > 0.5]
    return next((f" (mostly by “{way}”)" for way in ways if way != ON_THE_FIELD), "")


def _points(subject: Subject, goal: Goal, odds: Odds, winning: bool) -> str:
    """Where outcomes go by points, the gap between those earned and those needed says it all."""
    if not (ladder := subject.words["ladder"]) or ladder["measure"] not in odds.means:
        return ""
    needed = subject.knobs.get(f"{goal.outcomes[0]}/{ladder['key']}")
    earned = odds.means[ladder["measure"]]
    if not needed or (earned >= float(needed.value)) != winning:
        return ""
    return f"they earn about {earned:,.0f} points, and {goal.outcomes[0]} needs {needed.value:,}"


def _edges(subject: Subject, winning: bool) -> Iterator[Suspect]:
    """Each whole-side figure in which the stronger side leads, with the change that would make the sides level."""
    if not subject.baseline.two_sided:
        return
    strong, weak = subject.baseline.outcomes[:2] if winning else subject.baseline.outcomes[1::-1]
    theirs = {knob.field: knob for knob in subject.knobs.values() if knob.whole_side and knob.section == weak}
    source = subject.source
    on_the_field = of_state(source.now if isinstance(source, Battle) else source.start())
    for knob in subject.knobs.values():
        if not (knob.whole_side and knob.section == strong and knob.field in theirs):
            continue
        weighs = subject.words["whole"].get(knob.field, {}).get("weighs", [])
        more, less = (_weight(side, weighs, on_the_field) for side in (knob, theirs[knob.field]))
        if not more or less is None or (less <= 0 and not knob.parts):
            continue
        level = AS_IT_IS * less / more if knob.scales else float(knob.value) + less - more
        if (value := knob.within(round(level))) < float(knob.value):
            figures = " against ".join(f"{round(figure, 1):,g}" for figure in (more, less))
            name = f"{knob.noun.lower()} (a strength of {figures})" if knob.scales else f"{knob.noun} ({figures})"
            supposing = "on level terms" if value == round(level) else "with that gap narrowed"
            yield Suspect(name, supposing, {knob.name: value}, is_edge=True)


def _weight(knob: Knob, fields: list[str], on_the_field: list[Knob]) -> float | None:
    """A side's figure: the total of what is scaled, or else the average. Each entry counts with its best field."""
    if not knob.parts:
        return float(knob.value)
    best = defaultdict[tuple[str, ...], list[float]](list)
    for other in on_the_field:
        if other.section == knob.section and other.field in fields and len(other.owner) == 2:
            best[other.owner].append(float(other.value))
    figures = [max(values) for values in best.values()]
    return None if not figures else sum(figures) if knob.scales else mean(figures)


def _entries(subject: Subject, winning: bool) -> list[Suspect]:
    """Whatever can be left out, but for the weaker side's own. Walls, modifiers and heroes come before troops."""
    weak = subject.baseline.outcomes[1 if winning else 0]
    found = [
        knob
        for knob in subject.knobs.values()
        if knob.field == INCLUDED and len(knob.owner) <= 2 and knob.section != weak
    ]
    found.sort(key=lambda knob: subject.words["forces"] in knob.place)
    return [Suspect(f"“{knob.owner[-1]}”", "without that", {knob.name: False}) for knob in found]
