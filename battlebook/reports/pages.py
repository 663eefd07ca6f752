"""The briefing and the after-action report, each as one file that needs nothing beside it."""

import base64
import re
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup

from battlebook.battle import Battle
from battlebook.charts.style import to_spec
from battlebook.engine.errors import BattlebookError
from battlebook.engine.markup import render
from battlebook.engine.model import printable
from battlebook.engine.scenario import Scenario
from battlebook.files.writing import write_whole
from battlebook.reports.contents import gm_account, players_account
from battlebook.reports.map import drawn
from battlebook.reports.view import players_view

MARKDOWN = {".html": False, ".htm": False, ".md": True, ".markdown": True}


def briefing(source: Battle | Scenario) -> str:
    """A page to print for the players: their forces, the map, and what they believe of the enemy."""
    battle = source if isinstance(source, Battle) else Battle(source)
    view = players_view(battle, lines=0)
    return render("reports/briefing.html", view=view, map=view.sketch and drawn(view.sketch))


def report(battle: Battle, players: bool = False, markdown: bool = False) -> str:
    """The after-action report. The players' edition keeps every secret."""
    account = (players_account if players else gm_account)(battle.branch())
    # Two to a row, and an odd one across the page.
    odd = len(account.charts) if len(account.charts) % 2 else None
    charts = [_svg(chart, 760 if number == odd else 368) for number, chart in enumerate(account.charts, 1)]
    map_ = account.view.sketch and drawn(account.view.sketch)
    if not markdown:
        return render("reports/report.html", account=account, view=account.view, charts=charts, map=map_)
    pictures = {"Map": map_} if map_ else {}
    pictures |= {f"Chart {number}": chart for number, chart in enumerate(charts, 1)}
    addresses = {name: _png(svg) for name, svg in pictures.items()}
    return render("reports/report.md", account=account, view=account.view, pictures=addresses, text=_as_text)


def write_briefing(source: Battle | Scenario, path: str | PathLike[str]) -> None:
    if MARKDOWN.get(Path(path).suffix.lower(), True):
        raise BattlebookError(f"A briefing is a web page, so its name ends in .html, unlike {Path(path).name}.")
    write_whole(Path(path), briefing(source).encode())


def write_report(battle: Battle, path: str | PathLike[str], players: bool = False) -> None:
    """As HTML or as Markdown, by the ending of the file's name."""
    path = Path(path)
    if path.suffix.lower() not in MARKDOWN:
        raise BattlebookError(f"A report's name ends in .html or .md, unlike {path.name}.")
    write_whole(path, report(battle, players, MARKDOWN[path.suffix.lower()]).encode())


def _svg(chart: Any, width: int) -> Markup:
    import vl_convert

    size = {"width": width, "height": 240, "autosize": {"type": "fit", "contains": "padding"}}
    return Markup(vl_convert.vegalite_to_svg(to_spec(chart) | size, allowed_base_urls=[]))


def _png(svg: str) -> str:
    """Markdown viewers refuse an embedded SVG."""
    import vl_convert

    on_white = re.sub(r"(<svg[^>]*>)", r'\1<rect width="100%" height="100%" fill="white"/>', printable(svg), count=1)
    return f"data:image/png;base64,{base64.b64encode(vl_convert.svg_to_png(on_white, scale=1.5)).decode()}"


def _as_text(text: str) -> str:
    """On one line, with nothing that Markdown, its tables, its mathematics or its HTML would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>|#&~$]|:(?=//)|^[-+=]", r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
