"""A chart for each tool in `battlebook.whatif`, from the DataFrame that it returns."""

import json
from typing import Any

import altair as alt
import pandas as pd

from battlebook.charts.style import GREY, INK, ROWS, SIDES, WHOLE, by_round
from battlebook.engine.log import percent
from battlebook.whatif.knob import setting

PERCENT = alt.Axis(format=".0%", tickCount=6)
POINTS = alt.Axis(labelExpr="format(100 * datum.value, '+~g')", tickCount=7)
MOST_BARS = 60
LINES = ["baseline", "variant"]
CHANCE_TIPS = [alt.Tooltip("shown:N", title="chance"), alt.Tooltip("margin:Q", title="95% margin", format=".1%")]


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records"))
    return rows


def _on(frame: pd.DataFrame) -> alt.Chart:
    return alt.Chart(alt.InlineData(_worded(records(frame))))


def _worded(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Adds each chance in words that never claim certainty."""
    return [
        row | {"shown": percent(min(max(row["chance"], 1e-9), 1 - 1e-9))} if "chance" in row else row for row in rows
    ]


def _title(text: str) -> str:
    # Vega-Lite pastes titles into expressions without escaping backslashes, so they get a lookalike.
    return text.replace("\\", "\u29f5")


def _knob(frame: pd.DataFrame, name: str) -> str:
    return str(frame.attrs.get("titles", {}).get(name, name))


def _chance(frame: pd.DataFrame, field: str = "chance") -> alt.Y:
    return alt.Y(f"{field}:Q", title=_title(f"Chance of {frame.attrs.get('outcome', 'the outcome')}"), axis=PERCENT)


def _banded(frame: pd.DataFrame, about: str = "chance") -> pd.DataFrame:
    low, high = frame[about] - frame["margin"], frame[about] + frame["margin"]
    return (
        frame.assign(low=low.clip(0), high=high.clip(None, 1))
        if about == "chance"
        else frame.assign(low=low, high=high)
    )


def side_by_side(figures: list[dict[Any, Any]]) -> list[dict[str, Any]]:
    """The rows of the `compare` chart."""
    outcomes = [row for row in figures if row["kind"] == "outcome"]
    return _worded([{"figure": row["figure"], "line": line, "chance": row[line]} for row in outcomes for line in LINES])


def compare(frame: pd.DataFrame | None = None) -> Any:
    """With no frame, it is drawn on the live rows of a `Chart` widget."""
    base = alt.Chart(ROWS if frame is None else alt.InlineData(side_by_side(records(frame))))
    base = base.encode(
        x=alt.X("figure:N", title=None, sort=None, axis=alt.Axis(labelAngle=0, labelFontSize=11)),
        xOffset="line:N",
        y=alt.Y("chance:Q", title=None, axis=PERCENT, scale=alt.Scale(domain=[0, 1])),
    )
    colour = alt.Color("line:N", title=None, scale=alt.Scale(domain=LINES, range=[GREY, SIDES[0]]))
    bars = base.mark_bar().encode(color=colour, tooltip=["figure:N", "line:N", CHANCE_TIPS[0]])
    return bars.properties(title="Outcomes, on the same dice")


def what_matters(frame: pd.DataFrame) -> Any:
    top = frame[frame["verdict"] == "matters"]
    top = _banded(top[top["knob"].isin(top["knob"].unique()[:MOST_BARS])], "difference")
    # Of a switch's other settings, only the one that does most: their bars could not be told apart.
    strongest = top["difference"].abs().groupby(top["knob"]).rank(method="first", ascending=False) == 1
    top = top[(top["move"] != "switched") | strongest]
    tried = top.groupby("knob")["tried"].transform(lambda values: " or ".join(map(setting, values)))
    label = [
        f"{_knob(frame, knob)} ({setting(value)} → {other})"
        for knob, value, other in zip(top["knob"], top["value"], tried, strict=True)
    ]
    y = alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=380, labelFontSize=11, ticks=False))
    # The chart can be taller than the screen, so its scale and key come first.
    title = _title(f"Change in the chance of {frame.attrs['outcome']}, in points")
    x = alt.X("difference:Q", title=title, axis=POINTS.to_dict() | {"orient": "top"})
    moves = alt.Scale(domain=["lower", "higher", "switched"], range=[SIDES[1], SIDES[0], GREY])
    base = _on(top.assign(label=label, tried=top["tried"].astype(str))).encode(y=y)
    tips = [alt.Tooltip("label:N", title="change"), "tried:N", *CHANCE_TIPS]
    colour = alt.Color("move:N", title=None, scale=moves, legend=alt.Legend(orient="top"))
    bars = base.mark_bar().encode(x=x.stack(None), color=colour, tooltip=tips)
    chart = bars + base.mark_rule().encode(x="low:Q", x2="high:Q")
    return chart.properties(title="What matters most", height=90 + 18 * top["knob"].nunique())


def sweep(frame: pd.DataFrame) -> Any:
    """A curve with its 95% band, or a heat map for two knobs."""
    names = list(frame.columns[: list(frame.columns).index("chance")])
    data = _banded(frame.rename(columns=dict(zip(names, "ab", strict=False))).dropna())
    names = [_knob(frame, name) for name in names]
    for field in "ab"[: len(names)]:
        if data[field].dtype.kind not in "iuf":
            data[field] = data[field].map(setting)
    tips = [alt.Tooltip(f"{field}:N", title=_title(name)) for field, name in zip("ab", names, strict=False)]
    if len(names) == 2:
        scale = alt.Scale(domain=[0, 0.5, 1], range=[SIDES[1], "#f1efe9", SIDES[0]], interpolate="rgb")
        legend = alt.Legend(format=".0%", orient="right", titleOrient="right")
        axis = alt.Axis(labelAngle=0, labelOverlap=True)
        base = _on(data).encode(
            x=alt.X("a:O", title=_title(names[0]), axis=axis),
            y=alt.Y("b:O", title=_title(names[1]), sort="descending", axis=axis),
        )
        colour = alt.Color("chance:Q", title=_title(f"Chance of {frame.attrs['outcome']}"), scale=scale, legend=legend)
        cells = base.mark_rect().encode(color=colour, tooltip=[*tips, *CHANCE_TIPS])
        ink = alt.when("datum.chance > 0.85").then(alt.value("#fff")).otherwise(alt.value("#111"))
        figures = (
            base.mark_text()
            .encode(text="percent:N", color=ink)
            .transform_calculate(
                percent="datum.chance < 0.01 ? '<1' : datum.chance > 0.99 ? '>99' : round(100 * datum.chance)"
            )
        )
        return (cells + figures if len(data) <= 300 else cells).properties(height=340)
    x = alt.X("a:N", axis=alt.Axis(labelAngle=0))
    if (kind := data["a"].dtype.kind) in "iuf":
        x = alt.X("a:Q", scale=alt.Scale(zero=False, nice=False), axis={} if kind == "f" else WHOLE)
    base = _on(data).encode(x=x.title(_title(names[0])))
    band = base.mark_area(opacity=0.25, color=SIDES[0]).encode(y=_chance(frame, "low"), y2="high:Q")
    line = base.mark_line(color=SIDES[0], point=alt.OverlayMarkDef(color=SIDES[0], size=24))
    return (band + line.encode(y=_chance(frame), tooltip=[*tips, *CHANCE_TIPS])).properties(height=320)


def balance(frame: pd.DataFrame) -> Any:
    if frame.attrs.get("played_well"):
        frame = frame.copy()
        frame.attrs["outcome"] += ", played well"
    wanted = alt.Chart(alt.InlineData([{"chance": frame.attrs["wanted"]}])).encode(y=_chance(frame))
    label = wanted.mark_text(text="wanted", align="left", dx=4, dy=-7).encode(x=alt.value(0))
    return sweep(frame) + wanted.mark_rule(strokeDash=[4, 3]) + label


def advice(frame: pd.DataFrame) -> Any:
    data = _banded(frame, "difference").assign(label=frame["who"] + ": " + frame["option"])
    base = _on(data[~data["stands"]]).encode(y=alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=320)))
    x = alt.X("difference:Q", title="Points better than the option that stands", axis=POINTS).stack(None)
    colour = alt.when("datum.difference < 0").then(alt.value(SIDES[1])).otherwise(alt.value(SIDES[0]))
    bars = base.mark_bar().encode(x=x, color=colour, tooltip=["choice:N", "outcome:N", *CHANCE_TIPS])
    return (bars + base.mark_rule().encode(x="low:Q", x2="high:Q")).properties(
        height=60 + 16 * int((~data["stands"]).sum())
    )


def luck(frame: pd.DataFrame) -> Any:
    x = alt.X(
        "luckier_than:Q", title="Luckier than this share of fair dice", axis=PERCENT, scale=alt.Scale(domain=[0, 1])
    )
    colour = alt.Color("side:N", legend=None, sort=None, scale=alt.Scale(range=SIDES))
    bars = _on(frame).mark_bar().encode(x=x, y=alt.Y("side:N", title=None, sort=None), color=colour, tooltip=["dice:Q"])
    return bars.properties(title="Luck so far", height=120)


def turning_points(frame: pd.DataFrame) -> Any:
    """Each round as a bar from the chance before it to the chance after."""
    colour = alt.when("datum.swing < 0").then(alt.value(SIDES[1])).otherwise(alt.value(SIDES[0]))
    title = _title(f"Chance of {frame['outcome'].iloc[0]}") if len(frame) else None
    base = _on(frame).encode(x=alt.X("round:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True)))
    bars = base.mark_bar().encode(
        y=alt.Y("before:Q", title=title, axis=PERCENT), y2="after:Q", color=colour, tooltip="text:N"
    )
    return (bars + base.mark_tick(color=INK).encode(y="after:Q")).properties(title="Turning points")


def compare_lines(frame: pd.DataFrame) -> Any:
    return (
        _on(frame)
        .mark_line(point=True)
        .encode(
            x=by_round(""),
            y=_chance(frame),
            color=alt.Color("line:N", title=None, scale=alt.Scale(range=[GREY, SIDES[0]])),
            strokeDash=alt.StrokeDash("line:N", title=None),
            tooltip=["line:N", "round:Q", *CHANCE_TIPS],
        )
        .properties(title="Both lines")
    )
