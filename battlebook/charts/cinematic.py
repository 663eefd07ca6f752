"""Casualties and Battle Test totals, round by round."""

from functools import lru_cache
from typing import Any

import altair as alt

from battlebook.battle.record import Record
from battlebook.battle.timeline import Step
from battlebook.charts.chances import ROUNDS
from battlebook.charts.style import ROWS, SHADES, Plot, by_side
from battlebook.engine.system import Row, System
from battlebook.systems.cinematic.rules import headcount
from battlebook.systems.cinematic.state import Cinematic, Phase

ROUND = alt.X("round:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4))


def draw_casualties(battle: Record) -> Any:
    share = alt.Y("share:Q", title=None, axis=alt.Axis(format="%", values=[0, 0.5, 1]), scale=alt.Scale(domain=[0, 1]))
    legend = alt.Legend(columns=3, columnPadding=3, labelLimit=56, labelOffset=2, labelExpr="slice(datum.label, 2)")
    bars = (
        alt.Chart(ROWS)
        .mark_bar()
        .encode(
            x=ROUND,
            xOffset="place:N",
            y=share,
            color=alt.Color("key:N", title=None, scale=alt.Scale(range={"field": "colour"}), legend=legend),
            order="key:O",
            tooltip=[
                "round:O",
                "side:N",
                "troops:N",
                "casualties:N",
                alt.Tooltip("share:Q", title="of the side", format=".0%"),
            ],
        )
    )
    half = alt.Chart(alt.InlineData([{"share": 0.5}])).encode(y=share)
    label = half.mark_text(text="half strength", align="left", dx=3, dy=-6).encode(x=alt.value(0))
    return alt.layer(bars, half.mark_rule(strokeDash=[4, 3]), label, title="Casualties so far, by round")


def casualty_rows(battle: Record) -> list[Row]:
    return [row for step in _round_ends(battle) for row in _casualties(battle.system, step)] or [
        row | {"round": 1} for row in _troop_rows(battle.now)
    ]


def draw_totals(battle: Record) -> Any:
    side = by_side(battle).legend(labelLimit=80)
    base = alt.Chart(ROWS, title="Battle Test totals").encode(
        x=ROUND, y=alt.Y("total:Q", title=None, axis=alt.Axis(tickCount=4, format="d")), color=side
    )
    shapes = alt.Shape("side:N", title=None, scale=alt.Scale(domain=[each.name for each in battle.now.sides]))
    points = base.mark_point(filled=True, size=36, opacity=1).encode(
        shape=shapes, tooltip=["round:O", "side:N", "total:Q"]
    )
    return base.mark_line(strokeWidth=1.5) + points


def total_rows(battle: Record) -> list[Row]:
    return [
        {"round": step.round, "side": side["name"], "total": side["total"]}
        for step in _round_ends(battle)
        if step.snapshot["round"] > step.round or step.snapshot["phase"] > Phase.BATTLE_TEST
        for side in step.snapshot["sides"]
    ]


def _round_ends(battle: Record) -> list[Step]:
    return [battle.steps[steps - 1] for steps in battle.rounds(ROUNDS).values() if steps]


@lru_cache(maxsize=4 * ROUNDS)
def _casualties(system: System[Cinematic], step: Step) -> list[Row]:
    return [row | {"round": step.round} for row in _troop_rows(system.restore(step.snapshot))]


def _troop_rows(state: Cinematic) -> list[Row]:
    """Shares of each side's own force, so that 450 orcs do not flatten 10 knights. Late types are pooled."""
    rows = []
    for side in state.sides:
        troops, shades = [troop for troop in side.troops if not troop.withdrawn], SHADES[side.side]
        namesakes = {troop.name for troop in state.sides[1 - side.side].troops}
        groups = [[troop] for troop in troops[: len(shades) - 1]] + [troops[len(shades) - 1 :]]
        for at, group in enumerate(filter(None, groups)):
            name = group[0].name if len(group) == 1 else "Others"
            name = f"{name} ({side.name})" if name in namesakes or len(group) > 1 else name
            lost, starting = sum(each.casualties for each in group), sum(each.starting for each in group)
            rows.append(
                {
                    "side": side.name,
                    "place": side.side,
                    "key": f"{side.side}{at}{name}",  # Sorts the legend, which shows it from the name on.
                    "troops": name,
                    "colour": shades[at],
                    "casualties": f"{lost:,} of {starting:,} ({lost / starting:.0%})",
                    "share": round(lost / headcount(side)[1], 4),
                }
            )
    return rows


CASUALTIES = Plot(draw_casualties, casualty_rows)
TOTALS = Plot(draw_totals, total_rows)
PLOTS = [CASUALTIES, TOTALS]
