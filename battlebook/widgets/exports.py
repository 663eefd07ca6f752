"""Writing recaps, briefings, reports and spreadsheets, in the background."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from battlebook import reports
from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder, slug, unused
from battlebook.files.writing import write_whole
from battlebook.reports.spreadsheets import as_csv
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.campaign import home_of
from battlebook.widgets.worker import Job, Worker

# Each file's contents, by what follows the name that they share: an ending, or a path within a folder.
Files = dict[str, bytes]


class Exports(BattlePanel):
    """Writes into `reports/` in the GM's folder, overwriting nothing. `wait` returns once the files are there."""

    _esm = static("widgets/panel.js", "widgets/exports.js")
    template = "widgets/exports.html"
    classes = "bb-exports"

    def __init__(self, source: Battle | Scenario, folder: Path | None = None, **keywords: Any) -> None:
        self.root = folder
        self.written: list[Path] = []
        self.progress: tuple[int, int] | None = None  # None unless it is writing.
        self.recap = self.chart = ""
        self._recapped: object = None  # The action after which the recap was written.
        self._home = Path()  # Of what was last written.
        super().__init__(source, **keywords)
        self.worker = Worker(self.battle.lock, self._failed)

    @property
    def folder(self) -> Folder:
        return home_of(self.battle, self.root)

    def view(self) -> dict[str, Any]:
        if self._recapped is not self.battle.timeline.last:
            self.recap = self.chart = ""
        return {"battle": self.battle, "written": [path.relative_to(self._home) for path in self.written]}

    def wait(self) -> None:
        self.worker.wait()

    def close(self) -> None:
        if hasattr(self, "worker"):
            self.worker.start(None)
        super().close()

    def do_briefing(self) -> None:
        self._write("briefing", {".html": reports.briefing(self.battle).encode()})

    def do_recap(self) -> None:
        def make(battle: Battle) -> Files:
            chart = reports.recap_chart(battle)
            return {".txt": reports.recap(battle).encode()} | ({".png": chart} if chart else {})

        self.recap = self.chart = ""
        self._recapped = self.battle.timeline.last
        self._start("recap", make)

    def do_report(self, values: dict[str, str]) -> None:
        players, ending = values["edition"] == "players", values["format"]

        def tables(battle: Battle) -> Files:
            return {f"/{name}.csv": as_csv(table) for name, table in reports.tables(battle, players).items()}

        def report(battle: Battle) -> Files:
            return {f".{ending}": reports.report(battle, players, ending == "md", self._advance).encode()}

        kind, make = ("tables", tables) if ending == "csv" else ("report", report)
        self._start(f"{kind}-{'players' if players else 'gm'}", make, has_odds=make is report and not players)

    def do_cancel(self) -> None:
        self.worker.start(None)
        self.progress = None

    def _start(self, kind: str, make: Callable[[Battle], Files], has_odds: bool = False) -> None:
        def job(battle: Battle) -> Job:
            if has_odds:
                yield from self.worker.warm_up(battle.system)
            yield partial(self._write, kind, make(battle))

        self.written, self.progress = [], (0, 1)
        self.worker.start(job(self.battle.branch()))

    def _advance(self, done: int, total: int) -> None:
        with self.battle.lock:
            if self.worker.replaced:
                raise InterruptedError
            self.progress = done, total
            self.redraw()

    def _write(self, kind: str, files: Files) -> None:
        self._home = self.folder.root
        first = next(iter(files))
        ending = first if first.startswith(".") else ""
        free = unused(self._home / "reports" / f"{slug(self.battle.scenario.title)}-{kind}{ending}")
        paths = [unused(Path(str(free).removesuffix(ending) + rest)) for rest in files]
        for path, contents in zip(paths, files.values(), strict=True):
            write_whole(path, contents)
        if kind == "recap":
            self.recap = files[".txt"].decode()
            self.chart = f"data:image/png;base64,{base64.b64encode(files['.png']).decode()}" if ".png" in files else ""
        self.written, self.progress = paths, None
        self.redraw()

    def _failed(self, error: Exception) -> None:
        self.progress = None
        self.redraw()
        self.error = str(error) if isinstance(error, BattlebookError) else f"That did not work. {error!r}"
