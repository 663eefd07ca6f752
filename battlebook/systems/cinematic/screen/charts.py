"""Casualties and Battle Test totals, round by round."""

from functools import lru_cache
from typing import Any, NamedTuple

import altair as alt

from battlebook.battle.readable import ReadableBattle
from battlebook.battle.timeline import Step
from battlebook.charts.chances import ROUNDS
from battlebook.charts.style import ROWS, SHADES, Plot, by_side
from battlebook.engine.system import Row, System
from battlebook.systems.cinematic.rules import headcount
from battlebook.systems.cinematic.state import Cinematic, Phase, Side, fielded

ROUND = alt.X("round:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4))


def draw_casualties(battle: ReadableBattle) -> Any:
    share = alt.Y("share:Q", title=None, axis=alt.Axis(format="%", values=[0, 0.5, 1]), scale=alt.Scale(domain=[0, 1]))
    legend = alt.Legend(columns=3, columnPadding=3, labelLimit=76, labelOffset=2, labelExpr="slice(datum.label, 2)")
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


def casualty_rows(battle: ReadableBattle) -> list[Row]:
    counts = {step.round: _counts(battle.system, step) for step in _round_ends(battle)} or {1: _counted(battle.now)}
    # Names and colours are today's in every round. Vega pairs them off by position, so each name must keep one colour.
    return [
        row
        for side in battle.now.sides
        for place, (name, keys) in enumerate(_groups(battle.now, side))
        for round_, counted in counts.items()
        if (row := _casualty_row(side, place, name, [counted[key] for key in keys if key in counted], round_))
    ]


def draw_totals(battle: ReadableBattle) -> Any:
    side = by_side(battle).legend(labelLimit=80)
    base = alt.Chart(ROWS, title="Battle Test totals").encode(
        x=ROUND, y=alt.Y("total:Q", title=None, axis=alt.Axis(tickCount=4, format="d")), color=side
    )
    shapes = alt.Shape("side:N", title=None, scale=alt.Scale(domain=[each.name for each in battle.now.sides]))
    points = base.mark_point(filled=True, size=36, opacity=1).encode(
        shape=shapes, tooltip=["round:O", "side:N", "total:Q"]
    )
    return base.mark_line(strokeWidth=1.5) + points


def total_rows(battle: ReadableBattle) -> list[Row]:
    return [
        {"round": step.round, "side": side["name"], "total": side["total"]}
        for step in _round_ends(battle)
        if step.snapshot["round"] > step.round or step.snapshot["phase"] > Phase.BATTLE_TEST
        for side in step.snapshot["sides"]
    ]


def _round_ends(battle: ReadableBattle) -> list[Step]:
    return [battle.steps[steps - 1] for steps in battle.rounds(ROUNDS).values() if steps]


class Count(NamedTuple):
    casualties: int
    starting: int
    side_starting: int


@lru_cache(maxsize=4 * ROUNDS)
def _counts(system: System[Cinematic], step: Step) -> dict[str, Count]:
    return _counted(system.restore(step.snapshot))


def _counted(state: Cinematic) -> dict[str, Count]:
    whole = [headcount(side)[1] for side in state.sides]
    troops = [troop for side in state.sides for troop in side.troops if fielded(troop)]
    return {troop.key: Count(troop.casualties, troop.starting, whole[troop.side]) for troop in troops}


def _groups(state: Cinematic, side: Side) -> list[tuple[str, list[str]]]:
    """A name and the troop types' keys for each of the side's shades. Late types are pooled."""
    namesakes = {troop.name for troop in state.sides[1 - side.side].troops}
    alone = len(SHADES[side.side]) - 1
    groups = []
    for troops in filter(None, [*([troop] for troop in side.troops[:alone]), side.troops[alone:]]):
        name = troops[0].name if len(troops) == 1 else "Others"
        if name in namesakes or len(troops) > 1:
            name = f"{name} ({side.name})"
        groups.append((name, [troop.key for troop in troops]))
    return groups


def _casualty_row(side: Side, place: int, name: str, counts: list[Count], round_: int) -> Row | None:
    """A share of the side's own force, so that 450 orcs do not flatten 10 knights."""
    if not counts:
        return None
    lost = sum(count.casualties for count in counts)
    starting = sum(count.starting for count in counts)
    return {
        "round": round_,
        "side": side.name,
        "place": side.side,
        "key": f"{side.side}{place}{name}",  # Sorts the legend, which shows it from the name on.
        "troops": name,
        "colour": SHADES[side.side][place],
        "casualties": f"{lost:,} of {starting:,} ({lost / starting:.0%})",
        "share": round(lost / counts[0].side_starting, 4),
    }


CASUALTIES = Plot(draw_casualties, casualty_rows)
TOTALS = Plot(draw_totals, total_rows)
PLOTS = [CASUALTIES, TOTALS]
