"""Accomplishment points against the thresholds, and stamina, phase by phase."""

from typing import Any

import altair as alt

from battlebook.battle.readable import ReadableBattle
from battlebook.charts.chances import ROUNDS
from battlebook.charts.style import GREY, ROWS, SIDES, Plot
from battlebook.engine.system import Row
from battlebook.systems.story.basics import penalty
from battlebook.systems.story.state import Outcome, Story

# Okabe and Ito's colours, which colour-blind readers can tell apart. A larger party shares the last.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9cc2b", "#7a5195"]
MOST_LABELS = 3
MOST_ROWS = 12
PHASE = alt.X("phase:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4))


def draw_points(battle: ReadableBattle) -> Any:
    def layer(kind: str) -> Any:
        return alt.Chart(ROWS).transform_filter(alt.FieldEqualPredicate(field="kind", equal=kind)).encode(y=points)

    points = alt.Y("points:Q", title=None, axis=alt.Axis(tickCount=4, format="d", grid=False))
    legend = alt.Legend(orient="right", labelLimit=92, labelExpr="slice(datum.label, 1)")
    colour = alt.Color("key:N", title=None, scale=alt.Scale(range={"field": "colour"}), legend=legend)
    bars = layer("share").mark_bar().encode(x=PHASE, color=colour, order="key:N", tooltip=["name:N", "points:Q"])
    totals = layer("total").mark_tick(color="#333333", thickness=2, opacity=1).encode(x=PHASE, tooltip=["points:Q"])
    faint = alt.Opacity("strength:Q", scale=None)
    lines = layer("threshold").mark_rule(strokeDash=[4, 3]).encode(opacity=faint, tooltip=["name:N", "points:Q"])
    labels = layer("threshold").mark_text(align="left", dx=3, dy=-6).encode(x=alt.value(0), text="label:N")
    return alt.layer(bars, totals, lines, labels, title="Points so far, by phase")


def point_rows(battle: ReadableBattle) -> list[Row]:
    state: Story = battle.now
    groups = [[hero] for hero in state.party[: len(COLOURS) - 1]] + [state.party[len(COLOURS) - 1 :]]
    rows: list[Row] = []
    total = 0
    for phase in range(state.round + 1):
        shares = [("Battle Factor", GREY, state.factor)]
        if state.party_points:
            shares.append(("Whole party", "#c5c8cd", state.party_points))
        for colour, group in zip(COLOURS, filter(None, groups), strict=False):
            points = sum(deed.points for hero in group for deed in hero.deeds[: phase + 1])
            shares.append((group[0].name if len(group) == 1 else "Others", colour, points))
        # The key's first letter sorts the legend, which does not show it.
        rows += [
            {
                "kind": "share",
                "phase": phase,
                "name": name,
                "key": chr(97 + at) + name,
                "colour": colour,
                "points": points,
            }
            for at, (name, colour, points) in enumerate(shares)
        ]
        total = sum(points for _, _, points in shares)
        rows.append({"kind": "total", "phase": phase, "points": total})
    # The phases to come keep their places.
    rows += [rows[0] | {"phase": phase, "points": 0} for phase in range(state.round + 1, state.phases + 1)]
    bands = state.outcomes[1:]
    ahead = [band for band in bands if band.at > total][:1] or bands[-1:]
    named = bands if len(bands) <= MOST_LABELS else ahead
    return rows + [_threshold(band, band in named) for band in bands]


def _threshold(band: Outcome, named: bool) -> Row:
    return {
        "kind": "threshold",
        "name": band.name,
        "points": band.at,
        "label": f"{band.name} {band.at}" if named else "",
        "strength": 0.8 if named else 0.2,
    }


def draw_stamina(battle: ReadableBattle) -> Any:
    base = alt.Chart(ROWS, title="Stamina, by phase").encode(
        x=PHASE,
        y=alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=92, ticks=False, domain=False)),
        tooltip=["name:N", "phase:O", "stamina:Q", "penalty:Q"],
    )
    shade = alt.Scale(domain=[-1, 0, 1], range=[SIDES[1], GREY, SIDES[0]], interpolate="rgb", clamp=True)
    cells = base.mark_rect(opacity=0.45).encode(color=alt.Color("share:Q", scale=shade, legend=None))
    return cells + base.mark_text().encode(text="stamina:Q")


def stamina_rows(battle: ReadableBattle) -> list[Row]:
    """A large party is cut down to those who are most tired now."""
    party = battle.now.party
    shown = {hero.key for hero in sorted(party, key=lambda hero: hero.stamina)[:MOST_ROWS]}
    ends = battle.rounds(ROUNDS // 3)
    return [
        {"phase": phase, "name": hero["name"], "stamina": hero["stamina"], "penalty": -penalty(hero["stamina"])}
        | {"share": round(hero["stamina"] / hero["constitution"], 2)}
        for phase, steps in ends.items()
        for hero in battle.timeline.snapshot(steps)["party"]
        if hero["key"] in shown and not hero.get("absent")
    ]


POINTS = Plot(draw_points, point_rows)
STAMINA = Plot(draw_stamina, stamina_rows)
PLOTS = [POINTS, STAMINA]
