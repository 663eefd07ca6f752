"""A dice roller for any roll that is not the battle's own."""

from collections import deque
from typing import Any

import ipywidgets

from battlebook.battle import dice
from battlebook.charts import distribution
from battlebook.engine import notation
from battlebook.widgets.base import Group, Panel
from battlebook.widgets.chart import Chart
from battlebook.widgets.live import HasLive, Live


class DiceRoller(HasLive, Group, ipywidgets.ValueWidget):  # type: ignore[misc]
    """Rolls dice notation, or totals typed faces, and shows the exact chance of each total."""

    expression = Live(lambda roller: roller.form.expression, lambda roller, text: roller._prepare(text))
    # The last total, or None before the first roll.
    value = Live(lambda roller: roller.form.throws[0][1].total if roller.form.throws else None)

    def __init__(self, expression: str = "2d6", **keywords: Any) -> None:
        self.form = DiceForm(expression)
        super().__init__([self.form, self.form.chart], "bb-roller", column=True, **keywords)
        self.form.observe(lambda _: self.announce(), "html")

    def roll(self, expression: str | None = None, faces: str = "") -> int:
        self.form.do_roll({"expression": expression or self.form.expression, "faces": faces})
        self.form.redraw()
        return self.form.throws[0][1].total

    def _prepare(self, expression: str) -> None:
        self.form.do_read(expression)
        self.form.redraw()


class DiceForm(Panel):
    template = "widgets/dice.html"

    def __init__(self, expression: str) -> None:
        self.throws: deque[tuple[str, notation.Throw]] = deque(maxlen=5)
        self.chart = Chart(distribution.draw())
        self._read(expression)
        super().__init__()

    def view(self) -> dict[str, Any]:
        at_least = None
        if self.chances and self.throws and self.throws[0][0] == self.expression:
            worse = sum(chance for total, chance in self.chances.items() if total < self.throws[0][1].total)
            at_least = max(1 - worse, min(self.chances.values()))
        return {"at_least": at_least}

    def do_read(self, value: str) -> None:
        self._read(value)

    def do_roll(self, values: dict[str, str]) -> None:
        throw = dice.roll(notation.parse(values["expression"]), values["faces"])
        self._read(values["expression"], throw.total)
        self.throws.appendleft((self.expression, throw))

    def _read(self, expression: str, rolled: int | None = None) -> None:
        self.parsed, self.expression = notation.parse(expression), expression
        self.chances = dice.exact_chances(self.parsed)
        self.chart.rows = distribution.rows(self.chances or {}, rolled)
