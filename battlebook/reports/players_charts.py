"""The players' charts and turning points. They come from disclosed sheets, so even an axis knows no secret."""

from itertools import pairwise
from typing import Any

import altair as alt

from battlebook.charts.style import SHADES, by_round
from battlebook.engine.log import minus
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


def swings(progress: list[tuple[int, Sheet]], word: str) -> list[tuple[int, int, str]]:
    """The first and last rounds of each change in the players' own side, and the change; the greatest first."""
    ours = [(round_, sheet, figure_rows([(round_, sheet)])) for round_, sheet in progress if sheet.side == 0]
    found = []
    for (first, _, before), (last, sheet, after) in pairwise(ours):
        was, now = (sum(row["value"] for row in rows) for rows in (before, after))
        when = f"{word.title()} {last}" if last == first + 1 else f"{word.title()}s {first + 1} to {last}"
        what = "strength" if all(row["full"] for row in after) else sheet.charted.lower()
        change = f"{'rose' if now > was else 'fell'} from {minus(was)} to {minus(now)}"
        found.append((abs(now - was), (first + 1, last, f"{when}: your {what} {change}.")))
    return [turn for swing, turn in sorted(found, key=lambda each: -each[0]) if swing]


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
    legend: Row = {"title": None, "legend": alt.Legend(columns=3, columnPadding=14, labelLimit=90)}
    names = list(dict.fromkeys(row["name"] for row in rows))
    title = f"{sheet.title}: {'strength left' if shares else sheet.charted.lower()}"
    base = (
        alt.Chart(alt.InlineData(rows), title=title)
        .transform_aggregate(total="sum(value)", whole="sum(full)", groupby=["round", "name"])
        .transform_calculate(shown="datum.total / datum.whole" if shares else "datum.total")
        .encode(
            x=by_round(word),
            y=alt.Y("shown:Q", title=None, axis=alt.Axis(format="%" if shares else "d", tickCount=5)),
            color=alt.Color("name:N", scale=alt.Scale(domain=names, range=shades), **legend),
        )
    )
    shape = alt.Shape("name:N", scale=alt.Scale(domain=names), **legend)
    return base.mark_line() + base.mark_point(filled=True, opacity=1).encode(shape=shape)
