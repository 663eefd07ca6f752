"""The scenario builder."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import Place
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import Row, system_named, system_names
from battlebook.files.folder import Folder, file_time, unused
from battlebook.seats import invitation_of
from battlebook.seats.keys import AN_EVENING
from battlebook.whatif.knob import Value
from battlebook.whatif.variants import Subject
from battlebook.widgets.base import Group, Panel, discard
from battlebook.widgets.builder.draft import Draft, WouldReplace, kept_drafts
from battlebook.widgets.builder.editor import Editor
from battlebook.widgets.builder.preview import DraftOdds
from battlebook.widgets.leaving import leave
from battlebook.widgets.screen import TableScreen
from battlebook.widgets.whatif.fair_fight import FairFight


class Builder(Group):
    """Makes or changes a scenario with widgets alone. It resumes the latest draft, or starts one for `system`."""

    def __init__(self, system: str = "cinematic", folder: Path | None = None) -> None:
        self.folder = Folder(folder) if folder else Folder.here()
        self.screen: TableScreen | None = None
        self.playing = False
        self.played: Draft | None = None  # The draft that the screen's battle came from.
        self.map: Any = None
        self.warnings: list[str] = []
        self._previewed: Scenario | None = None
        self.editor = Editor(
            next(iter(self.unfinished().values()), None) or Draft.new(self.folder, system), self.follow
        )
        self.odds, self.bar = DraftOdds(), Bar(self)
        self.fair = FairFight(lambda: Subject(self.draft.finished()), {"Apply": self._balance}, self.editor.lock)
        self.aside = Group([], "bb-aside", column=True)
        self.desk = Group([Status(self), self.fair, self.odds, self.editor, self.aside], "bb-desk")
        super().__init__([self.bar, self.desk], "bb-builder", column=True)
        with self.bar.guard():
            self._carry_on()
            self.follow()

    @property
    def draft(self) -> Draft:
        return self.editor.draft

    def unfinished(self) -> dict[Path, Draft]:
        found = {}
        for path in kept_drafts(self.folder):
            with suppress(BattlebookError):
                found[path] = Draft.resume(self.folder, path)
        return found

    def take_up(self, draft: Draft) -> None:
        if draft.path != self.draft.path:
            draft.keep()
            self.draft.leave()
            self.editor.take_up(draft)

    def follow(self) -> None:
        """Brings every part into line with the draft."""
        if (scenario := self.draft.scenario) is not self._previewed or not scenario:
            if scenario and not self._previewed:
                self.bar.error = ""  # Whatever had to be mended has been.
            self._previewed = scenario
            battle = Battle(scenario, seed=0) if scenario else None
            if battle:
                battle.lock = self.editor.lock  # The map and the form each change the other, so two would deadlock.
            self.warnings = scenario.warnings() if scenario else []
            self.odds.follow(battle)
            self.fair.has_commander = system_named(self.draft.data["system"]).command is not None
            self.fair.follow(scenario)
            if battle and (draft_map := battle.system.screen().draft_map):
                self.map = self.map or draft_map(battle, self._change)
                self.map.follow(battle)
        self._lay_out()
        for panel in (self.bar, self.desk.children[0], self.editor):
            panel.redraw()

    def play(self) -> None:
        battle = Battle(self.draft.finished())
        battle.save(path := self.folder.new_save(battle.scenario.title))
        self._show(battle)
        self.draft.battle = path.name
        self.draft.keep()

    def _carry_on(self) -> None:
        """A restart in the middle of an evening's battle comes back to the table, and so do the players' phones."""
        path = self.folder.root / "battles" / self.draft.battle
        if self.draft.battle and time.time() - file_time(path) < AN_EVENING:
            # The system's own notebook says what is wrong with a save.
            with suppress(BattlebookError):
                if not (battle := Battle.open(path)).over:
                    self._show(battle)
                    self.playing = not self.draft.changed

    def _show(self, battle: Battle) -> None:
        if old := self.screen:
            battle.notice = leave(old.battle)
            if invitation := invitation_of(old.battle):
                invitation.move_to(battle)
        self.screen = TableScreen(battle)
        self.children = (self.bar, self.desk, self.screen)
        self.playing = True
        self.played = self.draft
        if old:
            discard(old)

    def _lay_out(self) -> None:
        mapped = self.map and self.map.battle.scenario.system == self.draft.data["system"]
        shown = mapped and self.editor.section not in (("events",), ("house_rules",)) and not self.editor.upload
        self.aside.children = (self.map,) if self.map else ()
        self.odds.show(not self.playing)
        for name, on in {"bb-mapped": shown, "bb-playing": self.playing, "bb-unsound": self.draft.problems}.items():
            (self.add_class if on else self.remove_class)(name)

    def _balance(self, subject: Subject, changes: dict[str, Value]) -> None:
        turned = {subject.knobs[name].place: value for name, value in subject.singly(changes).items()}
        self._change(lambda _: {self.draft.place_of(place): value for place, value in turned.items()})

    def _change(self, changes: Callable[[Row], dict[Place, Any]]) -> None:
        """Puts into the draft what the map makes of its data."""
        with self.editor.changing(self.editor):
            # The map shows the last sound version, whose rows may not be this one's.
            self.draft.finished()
            self.draft.put(changes(self.draft.data))


class Status(Panel):
    template = "widgets/builder/status.html"
    classes = "bb-status"

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        super().__init__()

    def view(self) -> dict[str, Any]:
        return {"draft": self.builder.draft, "systems": system_names(), "warnings": self.builder.warnings}

    def do_start(self, system: str) -> None:
        self.builder.bar.act("open", values={"what": f"new:{system}"})


class Bar(Panel):
    """Open, undo, save and play."""

    template = "widgets/builder/bar.html"
    classes = "bb-build-bar"

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.asking: tuple[str, str] | None = None  # A file name, and why saving there needs a yes.
        self.file = ""  # A file name that has been typed, and not yet used.
        self.do_refresh()
        super().__init__()

    def view(self) -> dict[str, Any]:
        return {"builder": self.builder, "draft": self.builder.draft, "systems": system_names()}

    def act(self, name: str, /, **data: Any) -> bool:
        with self.builder.editor.changing(self):
            self.asking = None
            getattr(self, f"do_{name}")(**data)
        return not self.error

    def do_refresh(self) -> None:
        self.scenarios = self.builder.folder.scenarios()
        current = self.builder.draft.path
        kept = self.builder.unfinished()
        self.unsaved = {path: draft for path, draft in kept.items() if draft.changed and path != current}

    def do_open(self, values: dict[str, str]) -> None:
        kind, _, name = values["what"].partition(":")
        folder, paths = self.builder.folder, {path.name: path for path in [*self.scenarios, *self.unsaved]}
        if kind == "new":
            self.builder.take_up(Draft.new(folder, name))
        elif name in paths:
            self.builder.take_up((Draft.of_file if kind == "file" else Draft.resume)(folder, paths[name]))
        else:
            raise BattlebookError("Pick one from the list first.")
        self.file = ""
        self.do_refresh()

    def do_undo(self) -> None:
        self.builder.draft.undo()

    def do_redo(self) -> None:
        self.builder.draft.redo()

    def do_revert(self) -> None:
        self.builder.draft.put({(): self.builder.draft.saved})

    def do_name(self, value: str) -> None:
        self.file = value

    def do_save(self, values: dict[str, str]) -> None:
        try:
            self._save(values["file"])
        except WouldReplace as why:
            self.asking = values["file"], str(why)

    def do_replace(self, file: str) -> None:
        if self.file not in ("", file):
            raise BattlebookError("The file's name has changed, so nothing was saved. Press Save again.")
        self._save(file, replace=True)

    def do_play(self) -> None:
        """Saves first. With players waiting it asks nothing, and takes a free name rather than replace a file."""
        if self.builder.draft.changed or self.file:
            try:
                self._save(self.file)
            except WouldReplace as why:
                self._save(unused(why.path).name)
        self.builder.play()

    def do_turn(self, to: str) -> None:
        self.builder.playing = to == "battle"

    def _save(self, file: str, replace: bool = False) -> None:
        self.builder.draft.save(file, replace)
        self.file = ""
        self.do_refresh()
