"""The one chart that the lessons need: labelled bars, with some picked out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import altair as alt

from battlebook.charts.style import GREY, ROWS, SIDES
from battlebook.engine.log import minus
from battlebook.engine.system import Row


class Bar(NamedTuple):
    name: str | int
    height: int
    marked: bool = False
    label: str = ""  # In place of the height.


def bar_rows(shown: Sequence[Bar], top: int) -> list[Row]:
    top = max(top, *(bar.height for bar in shown))
    return [bar._asdict() | {"label": bar.label or minus(bar.height), "top": 1.15 * top} for bar in shown]


def bars(title: str, along: str) -> Any:
    base = alt.Chart(ROWS).encode(
        x=alt.X("name:N", title=along or None, sort=None, axis=alt.Axis(labelAngle=0, labelFontSize=11, ticks=False)),
        y=alt.Y("height:Q", axis=None, scale=alt.Scale(nice=False)),
    )
    colour = alt.Color("marked:N", legend=None, scale=alt.Scale(domain=[False, True], range=[GREY, SIDES[0]]))
    labels = (
        base.transform_calculate(height="max(0, datum.height)").mark_text(dy=-7, fontSize=11).encode(text="label:N")
    )
    headroom = base.transform_calculate(height="datum.top").mark_point(opacity=0, aria=False)
    return (base.mark_bar(width={"band": 0.7}).encode(color=colour) + labels + headroom).properties(title=title)
