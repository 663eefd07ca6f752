"""Altair charts that work offline and update in place."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import altair as alt
import anywidget
import traitlets
lazy import vl_convert

from battlebook.battle import Battle
from battlebook.battle.atomic import replacing
from battlebook.charts.style import Plot, drawable, to_spec
from battlebook.engine.compiler.cache import cache_folder
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import Row
from battlebook.widgets.base import Group, static
from battlebook.widgets.battle_panel import as_battle
from battlebook.widgets.following import Follower


@cache
def vega_library() -> bytes:
    """Vega, Vega-Lite and vega-embed as one script. It takes a second to build, so it is kept."""
    vega_lite = ".".join(alt.SCHEMA_VERSION.split(".")[:2])
    path = cache_folder() / f"vega-{vega_lite}-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_bytes()
    script = vl_convert.javascript_bundle(vl_version=vega_lite).encode()  # type: ignore[call-arg]
    with suppress(OSError), replacing(path) as partial:
        partial.write_bytes(script)
    return script


class Chart(anywidget.AnyWidget):
    """Shows any Altair chart without facets or concatenation. Set `rows` to refill one drawn on `ROWS`."""

    _esm = static("widgets/chart.js")
    _css = static("widgets/chart.css")

    spec = traitlets.Dict().tag(sync=True)
    rows: Any = traitlets.List().tag(sync=True, to_json=lambda rows, _: drawable(rows))

    def __init__(self, chart: alt.TopLevelMixin, rows: list[Row] | None = None, **keywords: Any) -> None:
        super().__init__(spec=to_spec(chart), rows=rows or [], **keywords)
        self._sized_by_chart = "layout" not in keywords
        self._fit(chart)
        self.on_msg(lambda *_: self.send("library", [vega_library()]))

    def show(self, chart: alt.TopLevelMixin) -> None:
        """Draws another chart in the same place."""
        self.spec = to_spec(chart)
        self._fit(chart)

    def _fit(self, chart: alt.TopLevelMixin) -> None:
        if not self._sized_by_chart:
            return
        # A chart's own size, if it has one, is taken as the size of the whole picture.
        width, height = (getattr(chart, name, None) for name in ("width", "height"))
        self.layout.max_width = f"{width}px" if isinstance(width, int) else None
        self.layout.height = f"{height}px" if isinstance(height, int) else None

    def __repr__(self) -> str:
        return "Chart()"


class LiveChart(Follower, Chart):
    """A chart that follows a battle. `plot` is any function from the battle to an Altair chart, or a system's own."""

    def __init__(self, source: Battle | Scenario, plot: Plot | Callable[[Battle], Any], **keywords: Any) -> None:
        self.battle = battle = as_battle(source)
        self._plot = plot
        if isinstance(plot, Plot):
            super().__init__(plot.draw(battle), plot.rows(battle), **keywords)
        else:
            super().__init__(plot(battle), **keywords)
        self.keep_in_step()

    def catch_up(self) -> None:
        if isinstance(self._plot, Plot):
            self.rows = self._plot.rows(self.battle)
        else:
            self.show(self._plot(self.battle))


class Charts(Group):
    """The charts of a battle's system, side by side."""

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        self.battle = as_battle(source)
        plots = self.battle.system.plots()
        super().__init__([LiveChart(self.battle, plot) for plot in plots], "bb-charts", **keywords)
