"""What all charts share. Users' text goes in the data, never in a field name or an expression."""

from collections.abc import Callable
from typing import Any, NamedTuple

import altair as alt

from battlebook.battle.readable import ReadableBattle
from battlebook.engine.model import printable
from battlebook.engine.system import Row

# Blue and orange, which colour-blind readers can tell apart, on a light or a dark page.
SIDES = ["#2b7bc4", "#d9730d"]
SHADES = [
    ["#2b7bc4", "#8cc0ee", "#17497a", "#57c4d6", "#7d8ae0", "#c3dcf3"],
    ["#d9730d", "#f3bd7c", "#8f4608", "#e3c229", "#e0735c", "#f5dcc0"],
]
GREY = "#8a8f98"
INK = "#333333"  # Shown in the theme's text colour.
# An axis of whole numbers. Over a very few, Vega puts ticks at the halves in spite of `tickMinStep`.
WHOLE: Row = {"tickMinStep": 1, "labelExpr": "datum.value % 1 ? '' : format(datum.value, ',')"}
# A live chart is drawn on this, and its rows are swapped in.
ROWS = alt.NamedData("rows")
# Vega groups rows in JavaScript objects, which all have these keys already. So such a name gets an unseen ending.
INHERITED = {
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString"),
    *("valueOf", "__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
}
CONFIG = {
    "background": "transparent",
    "font": "system-ui, sans-serif",
    "padding": 4,
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "fontSize": 12,
        "fontWeight": 600,
        "offset": 4,
        "subtitleFontSize": 11,
        "frame": "bounds",
    },
    "axis": {"labelFontSize": 10, "titleFontSize": 10, "titleFontWeight": 400, "domainColor": GREY, "tickSize": 3},
    "legend": {
        "orient": "bottom",
        "labelFontSize": 10,
        "symbolSize": 50,
        "offset": 4,
        "columnPadding": 6,
        "rowPadding": 0,
    },
    "text": {"color": INK, "fontSize": 10},
    "rule": {"color": INK},
}


class Plot(NamedTuple):
    """A chart of a battle: drawn once on `ROWS`, and refilled after every action."""

    draw: Callable[[ReadableBattle], Any]
    rows: Callable[[ReadableBattle], list[Row]]

    def chart(self, battle: ReadableBattle) -> Any:
        """A complete Altair chart, with its data."""
        return self.draw(battle).properties(datasets={"rows": self.rows(battle)})


def to_spec(chart: alt.TopLevelMixin) -> dict[str, Any]:
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict(validate=False)
    config = CONFIG | spec.get("config", {}) | {"view": CONFIG["view"]}
    return dict(drawable(spec), config=config)


def drawable(part: Any) -> Any:
    """A spec or its rows, with all text printable. A control character would make vl-convert abort Python."""
    if isinstance(part, dict):
        return {key: drawable(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [drawable(value) for value in part]
    if not isinstance(part, str):
        return part
    return f"{part}\N{WORD JOINER}" if part in INHERITED else printable(part)


def by_round(word: str) -> alt.X:
    """Whole rounds, from the start."""
    axis = alt.Axis(**WHOLE, grid=False, titlePadding=0)
    return alt.X("round:Q", title=word, axis=axis, scale=alt.Scale(domainMin=0, nice=False))


def by_side(battle: ReadableBattle) -> alt.Color:
    """The colour of the side named in a row's `side`."""
    names = battle.system.sides(battle.now)
    return alt.Color("side:N", title=None, scale=alt.Scale(domain=names, range=SIDES))


def outcome_colours(battle: ReadableBattle) -> dict[str, str]:
    """In the order of a stacked bar: the players' best outcome first, in their colour."""
    names = battle.system.outcomes(battle.now)
    if battle.system.two_sided:
        return {names[0]: SIDES[0], names[2]: GREY, "undecided": "#c5c8cd", names[1]: SIDES[1]}
    ramp = ["#17497a", SIDES[0], "#8cc0ee", "#c3dcf3", "#f5dcc0", "#f3bd7c", SIDES[1], "#8f4608"]
    ramp = {1: SIDES[:1], 2: SIDES, 3: [SIDES[0], GREY, SIDES[1]]}.get(len(names), ramp)
    last = max(1, len(names) - 1)
    return {name: ramp[round(at * (len(ramp) - 1) / last)] for at, name in enumerate(reversed(names))}
