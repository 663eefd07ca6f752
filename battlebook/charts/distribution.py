"""The exact chance of each total of a roll."""

import altair as alt

from battlebook.charts.style import ROWS, SIDES
from battlebook.engine.system import Row


def draw() -> alt.Chart:
    chart: alt.Chart = (
        alt.Chart(ROWS, title="Chance of each total", height=170, width=520)
        .mark_bar()
        .encode(
            x=alt.X(
                "total:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4, ticks=False)
            ),
            y=alt.Y("chance:Q", title=None, axis=alt.Axis(format="~%", tickCount=4)),
            color=alt.Color("rolled:N", legend=None, scale=alt.Scale(domain=[False, True], range=SIDES)),
            tooltip=["total:O", alt.Tooltip("chance:Q", format=".3~p")],
        )
    )
    return chart


def rows(chances: dict[int, float], rolled: int | None) -> list[Row]:
    return [{"total": total, "chance": chance, "rolled": total == rolled} for total, chance in chances.items()]
