"""Ratings and Morale round by round, and the dead."""

from functools import lru_cache
from statistics import fmean
from typing import Any

import altair as alt

from battlebook.battle.readable import ReadableBattle
from battlebook.battle.timeline import Step, Timeline
from battlebook.charts.chances import ROUNDS
from battlebook.charts.style import ROWS, SHADES, Plot, by_round, by_side
from battlebook.engine.system import Row, System
from battlebook.systems.massive.rows import ratings
from battlebook.systems.massive.state import Massive, Unit
from battlebook.systems.massive.wording import the_dead

MOST_BARS = 30
LONGEST_NAME = 170  # In pixels.
KINDS = ["melee", "ranged"]
BRIGHT_FIRST = (0, 1, 3, 4, 2, 5)  # A thin line in the darkest shade is hard to see in the dark theme.
UNITS = alt.Legend(
    orient="right",
    labelLimit=LONGEST_NAME,
    labelExpr="slice(datum.label, 2)",
    symbolType=alt.ExprRef("scale('shape', datum.value)"),
)


def _lines(title: str, legend: alt.Legend | None) -> tuple[alt.Chart, alt.Chart]:
    """A line for each unit, and its points. Their shapes tell the units apart without colour."""
    base = alt.Chart(ROWS, title=title).encode(
        x=by_round("round").title(None),
        y=alt.Y("value:Q", title=None, axis=alt.Axis(tickCount=4, tickMinStep=1, format="d")),
        color=alt.Color("key:N", title=None, scale=alt.Scale(range={"field": "colour"}), legend=legend),
        tooltip=["round:O", "side:N", "unit:N", "kind:N", "value:Q"],
    )
    points = base.mark_point(filled=True, size=30, opacity=1).encode(shape=alt.Shape("key:N", legend=None))
    return base.mark_line(strokeWidth=1.8), points


def draw_ratings(battle: ReadableBattle) -> Any:
    lines, points = _lines("Ratings by round (ranged is dashed)", UNITS)
    dashes = alt.StrokeDash("kind:N", legend=None, scale=alt.Scale(domain=KINDS, range=[[1, 0], [4, 3]]))
    return lines.encode(strokeDash=dashes) + points


def rating_rows(battle: ReadableBattle) -> list[Row]:
    return [row for row in _history(battle) if row["kind"] in KINDS]


def draw_morale(battle: ReadableBattle) -> Any:
    return alt.layer(*_lines("Morale by round", None))  # The ratings beside it have the legend.


def morale_rows(battle: ReadableBattle) -> list[Row]:
    return [row for row in _history(battle) if row["kind"] == "Morale"]


def _history(battle: ReadableBattle) -> list[Row]:
    ends = [battle.steps[steps - 1] for steps in battle.rounds(ROUNDS).values() if steps]
    # The same lines all the way along, even if reinforcements make a side too large for one a unit.
    pooled = any(len(side.units) > len(SHADES[0]) for side in battle.now.sides)
    return _at_the_start(battle.system, battle.timeline, pooled) + [
        row for step in ends for row in _after(battle.system, step, pooled)
    ]


@lru_cache(maxsize=2)
def _at_the_start(system: System[Massive], timeline: Timeline, pooled: bool) -> list[Row]:
    return _rows(system.restore(timeline.start), 0, pooled)


@lru_cache(maxsize=4 * ROUNDS)
def _after(system: System[Massive], step: Step, pooled: bool) -> list[Row]:
    return _rows(system.restore(step.snapshot), step.round, pooled)


def _rows(state: Massive, round_: int, pooled: bool) -> list[Row]:
    """A line ends when its unit leaves the field. A large army has one line, for those who are still on it."""
    rows = []
    for side in state.sides:
        groups = {side.name: side.units} if pooled else {unit.name: [unit] for unit in side.units}
        for at, (name, units) in enumerate(groups.items()):
            line = {"round": round_, "side": side.name, "colour": SHADES[side.side][BRIGHT_FIRST[at]]}
            values = [ratings(unit) | {"Morale": unit.morale} for unit in units if not unit.status]
            for kind in (*KINDS, "Morale"):
                if known := [each[kind] for each in values if each[kind] is not None]:
                    # Ratings add up, since their average would rise whenever a weak unit routed.
                    value = round(fmean(known), 1) if kind == "Morale" else sum(known)
                    pooling = " (average)" if kind == "Morale" else " (total)"
                    label = name + pooling if pooled else name
                    # The key sorts the legend, which shows it from the name on.
                    rows.append(line | {"unit": label, "key": f"{side.side}{at}{label}", "kind": kind, "value": value})
    return rows


def draw_dead(battle: ReadableBattle) -> Any:
    labels = alt.Axis(
        labelExpr="slice(datum.label, 5)", labelLimit=LONGEST_NAME, ticks=False, domain=False, labelPadding=4
    )
    share = alt.Scale(domain=[0, 0.6])  # Twice the most that can die, which leaves room for the words.
    base = alt.Chart(ROWS, title="The dead, once counted: share of each unit").encode(
        y=alt.Y("key:N", title=None, axis=labels, scale=alt.Scale(paddingInner=0.25)),
        x=alt.X("to:Q", title=None, axis=alt.Axis(format="%", values=[0, 0.1, 0.2, 0.3]), scale=share),
    )
    bars = base.mark_bar().encode(
        x2="from:Q",
        color=by_side(battle).legend(None),
        opacity=alt.Opacity("shade:Q", scale=None),
        tooltip=["side:N", "unit:N", "creature:N", "dead:Q", "of:Q"],
    )
    return bars + base.mark_text(align="left", dx=4, limit=160).encode(text="label:N")


def dead_rows(battle: ReadableBattle) -> list[Row]:
    """A bar for each unit, in parts by creature. In a very large battle, only the units that lost most."""
    state: Massive = battle.now
    worst = {unit.key for unit in sorted(state.units, key=lambda unit: -unit.dead)[:MOST_BARS]}
    return [
        row | {"key": f"{at:05}{unit.name}", "side": state.sides[unit.side].name, "unit": unit.name}
        for at, unit in enumerate(state.units)
        if unit.key in worst
        for row in _parts(unit, state.over)
    ]


def _parts(unit: Unit, counted: bool) -> list[Row]:
    shares = unit.fallen()
    shares, rows, so_far = [each for each in shares if each[1]] or shares[:1], [], 0
    for at, (creature, dead) in enumerate(shares):
        span = {"from": so_far / unit.size, "to": (so_far + dead) / unit.size, "shade": 0.55 if at % 2 else 1}
        rows.append(span | {"creature": creature.name, "dead": dead, "of": creature.number, "label": ""})
        so_far += dead
    if counted:
        rows[-1]["label"] = ", ".join(the_dead(unit)) or f"{unit.dead:,} of {unit.size:,}"
    return rows


RATINGS = Plot(draw_ratings, rating_rows)
MORALE = Plot(draw_morale, morale_rows)
DEAD = Plot(draw_dead, dead_rows)
PLOTS = [RATINGS, MORALE, DEAD]
