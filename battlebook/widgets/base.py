"""What every widget is built from: a panel of templated HTML, and a group of widgets."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar

import anywidget
import ipywidgets
import traitlets

from battlebook.engine.errors import BattlebookError, Gone
from battlebook.engine.markup import PACKAGE, render, resource

# Styles apply to the whole page, whichever notebook brought them, so every panel has them all, the general first.
STYLES = dict.fromkeys([PACKAGE / "widgets/panel.css", PACKAGE / "widgets/screen.css"]) | dict.fromkeys(
    path for folder in ("widgets", "systems", "lessons") for path in sorted((PACKAGE / folder).rglob("*.css"))
)


@cache
def static(*names: str) -> str:
    """Scripts or style sheets, joined."""
    return "\n".join(map(resource, names))


def within(widget: Any) -> Iterator[Any]:
    """A widget and every widget that it holds."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from within(child)


def discard(widget: Any) -> None:
    """Closes a widget and all that it holds. `close` alone leaks layouts, styles and children."""
    for each in [*within(widget)]:
        for part in (getattr(each, "layout", None), getattr(each, "style", None), each):
            if isinstance(part, ipywidgets.Widget):
                part.close()


class Panel(anywidget.AnyWidget):
    """Shows `template`, rendered with `view()`.

    Using an element with `data-do="name"` calls `do_name`, with its other `data-` attributes as text arguments.
    A control adds `value` (and a slider in motion `moving=True`); a form adds `values`.
    `data-rolls` adds `dice`, the text of the dice box, and the faces that the method returns go back into the box.
    """

    _esm = static("widgets/panel.js")
    _css = static(*map(str, STYLES))
    template: str
    classes: ClassVar[str] = ""
    reply: Any = None  # What the last `do_` method returned.

    html = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    def __init__(self, **keywords: Any) -> None:
        # anywidget keeps one copy of the styles for each id, and each copy slows every repaint.
        super().__init__(_dom_classes=self.classes.split(), _anywidget_id="battlebook", **keywords)
        self._answering = threading.Lock()
        self.on_msg(self._received)
        self.redraw()

    def view(self) -> dict[str, Any]:
        return {}

    def redraw(self) -> None:
        view = self.view()
        try:
            self.html = render(self.template, panel=self, **view)
        except BattlebookError:
            raise
        except Exception as error:
            # IPython cannot print a traceback that runs through a template, and would lose the error.
            raise RuntimeError(f"{self.template} cannot be drawn. {type(error).__name__}: {error}") from None

    def act(self, name: str, /, **data: Any) -> bool:
        """Does what the browser asked. False if it was refused; `error` then says why."""
        with self.guard():
            self.reply = getattr(self, f"do_{name}")(**data)
            self.redraw()
        return not self.error

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turns an error into a banner: in a callback, nobody would see it otherwise."""
        self.error = ""
        try:
            yield
        except Gone:
            pass
        except BattlebookError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"That did not work. {type(error).__name__}: {error}"
            if os.environ.get("BATTLEBOOK_RAISE"):
                raise
            logging.getLogger("battlebook").debug("A callback failed", exc_info=True)

    def _received(self, _: object, message: dict[str, Any], __: object) -> None:
        if "do" not in message:
            # The page is checking that the kernel is there.
            self.send({"id": message["id"]})
            return
        with self._answering:
            ok, self.reply = False, None
            try:
                ok = self.act(message["do"], **message["data"])
            finally:
                self.send({"id": message["id"], "ok": ok, "spare": self.reply if "dice" in message["data"] else None})

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Group(ipywidgets.Box):  # type: ignore[misc]
    """A row of widgets, or a column. The classes place it."""

    def __init__(self, children: Sequence[Any] = (), classes: str = "", column: bool = False, **keywords: Any) -> None:
        direction = "widget-vbox" if column else "widget-hbox"
        super().__init__(children, _dom_classes=[*classes.split(), direction], **keywords)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
