"""The briefing, the recap and the after-action report, each as one file that needs nothing beside it."""

import base64
import re
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup
lazy import vl_convert

from battlebook.battle import Battle
from battlebook.charts.style import to_spec
from battlebook.engine.errors import BattlebookError
from battlebook.engine.markup import render
from battlebook.engine.model import printable
from battlebook.engine.scenario import Scenario
from battlebook.files.writing import write_whole
from battlebook.reports.contents import CHARTED_ROUNDS, gm_account, players_account
from battlebook.reports.map import drawn
from battlebook.reports.players_charts import fortunes
from battlebook.reports.retelling import Recap
from battlebook.reports.view import players_view, progress
from battlebook.whatif.trials import Progress, no_progress

MARKDOWN = {".html": False, ".htm": False, ".md": True, ".markdown": True}


def briefing(source: Battle | Scenario) -> str:
    """A page to print for the players: their forces, the map, and what they believe of the enemy."""
    battle = source if isinstance(source, Battle) else Battle(source)
    view = players_view(battle, lines=0)
    return render("reports/briefing.html", view=view, map=view.sketch and drawn(view.sketch))


def recap(battle: Battle) -> str:
    """The battle in about 200 words of plain text, for the players' chat. It keeps every secret."""
    return "\n\n".join(map(printable, [battle.scenario.title, *Recap(battle.branch()).paragraphs()]))


def recap_chart(battle: Battle) -> bytes:
    """How the players' side fared, as a PNG. It is empty in a system that charts nothing for them."""
    svg = _own_fortunes(battle)
    return _png(svg) if svg else b""


def write_recap(battle: Battle, path: str | PathLike[str]) -> None:
    """The text, the chart or both, by the ending of the file's name."""
    path = Path(path)
    match path.suffix.lower():
        case ".txt":
            contents = recap(battle).encode()
        case ".png":
            contents = recap_chart(battle)
        case ".html" | ".htm":
            parts = {"paragraphs": Recap(battle.branch()).paragraphs(), "chart": _own_fortunes(battle)}
            contents = render("reports/recap.html", view=players_view(battle, lines=0), **parts).encode()
        case _:
            raise BattlebookError(f"A recap's name ends in .txt, .png or .html, unlike {path.name}.")
    if not contents:
        raise BattlebookError("This battle has no chart for the players. Write the recap as .txt or .html.")
    write_whole(path, contents)


def report(battle: Battle, players: bool = False, markdown: bool = False, advance: Progress = no_progress) -> str:
    """The after-action report. The players' edition keeps every secret. `advance` is told how much is done."""
    battle = battle.branch()
    told = Recap(battle)
    if players:
        account = players_account(battle, told)
    else:
        # The odds take about half the time, and the charts the rest.
        account = gm_account(battle, told, lambda done, total: advance(done, 2 * total))
    # Two to a row, and an odd one across the page.
    count, charts = len(account.charts), []
    for at, chart in enumerate(account.charts):
        advance(count + at, 2 * count)
        charts.append(_svg(chart, 760 if count % 2 and at == count - 1 else 368))
    map_ = account.view.sketch and drawn(account.view.sketch)
    if not markdown:
        return render("reports/report.html", account=account, view=account.view, charts=charts, map=map_)
    pictures = {"Map": map_} if map_ else {}
    pictures |= {f"Chart {number}": chart for number, chart in enumerate(charts, 1)}
    addresses = {
        name: f"data:image/png;base64,{base64.b64encode(_png(svg)).decode()}" for name, svg in pictures.items()
    }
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


def _own_fortunes(battle: Battle) -> str:
    course = [(round_, sheet) for round_, sheet in progress(battle.branch(), CHARTED_ROUNDS) if sheet.side == 0]
    return next((_svg(chart, 520) for chart in fortunes(course, battle.system.round_word)), "")


def _svg(chart: Any, width: int) -> Markup:
    size = {"width": width, "height": 240, "autosize": {"type": "fit", "contains": "padding"}}
    return Markup(vl_convert.vegalite_to_svg(to_spec(chart) | size, allowed_base_urls=[]))


def _png(svg: str) -> bytes:
    """Chats and Markdown viewers refuse an SVG."""
    on_white = re.sub(r"(<svg[^>]*>)", r'\1<rect width="100%" height="100%" fill="white"/>', printable(svg), count=1)
    return vl_convert.svg_to_png(on_white, scale=1.5)


def _as_text(text: str) -> str:
    """On one line, with nothing that Markdown, its tables, its mathematics or its HTML would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>|#&~$]|:(?=//)|^[-+=]", r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
