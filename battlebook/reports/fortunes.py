"""The charts of the players' report. They are drawn from disclosed sheets, so even an axis knows no secret."""

from typing import Any

import altair as alt

from battlebook.charts.style import SHADES, by_round
from battlebook.engine.players import Sheet
from battlebook.engine.system import Row


def figure_rows(progress: list[tuple[int, Sheet]]) -> list[Row]:
    """The charted figure of each entry in each round, where it is known."""
    return [
        {"round": round_, "side": sheet.title, "name": entry.name, "value": figure.value, "full": figure.full}
        for round_, sheet in progress
        for entry in sheet.entries
        for figure in entry.figures
        if figure.label == sheet.charted and figure.value is not None
    ]


def fortunes(progress: list[tuple[int, Sheet]], word: str) -> list[Any]:
    """A chart for each side of which anything is known."""
    charts = []
    for side, sheet in {sheet.side: sheet for _, sheet in progress}.items():
        if rows := figure_rows([(round_, each) for round_, each in progress if each.side == side]):
            charts.append(_chart(rows, sheet, word))
    return charts


def _chart(rows: list[Row], sheet: Sheet, word: str) -> Any:
    shades, shares = SHADES[sheet.side or 0], all(row["full"] for row in rows)
    if len({row["name"] for row in rows}) > len(shades):
        rows = [row | {"name": "All together"} for row in rows]
    legend: Row = {"title": None, "sort": None, "legend": alt.Legend(columns=3, labelLimit=90)}
    title = f"{sheet.title}: {'strength left' if shares else sheet.charted.lower()}"
    base = (
        alt.Chart(alt.InlineData(rows), title=title)
        .transform_aggregate(total="sum(value)", whole="sum(full)", groupby=["round", "name"])
        .transform_calculate(shown="datum.total / datum.whole" if shares else "datum.total")
        .encode(
            x=by_round(word),
            y=alt.Y("shown:Q", title=None, axis=alt.Axis(format="%" if shares else "d", tickCount=5)),
            color=alt.Color("name:N", scale=alt.Scale(range=shades), **legend),
        )
    )
    return base.mark_line() + base.mark_point(filled=True, opacity=1).encode(shape=alt.Shape("name:N", **legend))
