"""The what-if lab: every tool, on a scenario or on any step of a battle."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder, labels
from battlebook.files.scenarios import load
from battlebook.whatif.knob import Value
from battlebook.whatif.variants import Subject
from battlebook.widgets.base import Group, Panel, discard
from battlebook.widgets.screen import TableScreen
from battlebook.widgets.whatif.background import Advice
from battlebook.widgets.whatif.fair_fight import FairFight
from battlebook.widgets.whatif.sliders import Sliders, retitled
from battlebook.widgets.whatif.tools import Balance, Hindsight, Rewind, Sweep, WhatMatters


class WhatIfLab(Group):
    """With no source, it opens the scenario file named `first`. It never changes a scenario or a battle."""

    def __init__(self, source: Scenario | Battle | None = None, first: str = "", folder: Path | None = None) -> None:
        self._root = folder
        self.tabs = ipywidgets.Tab()
        self.tools: dict[str, Any] = {}
        self.screen: TableScreen | None = None  # Of a battle that was started from here.
        self.playing = False
        self.kept = ""
        self.picker = SourcePicker(self)
        super().__init__([self.picker, self.tabs], "bb-screen bb-lab", column=True)
        if source:
            self.picker.use(source)
            self.picker.redraw()
        else:
            named = [name for name, path in self.picker.paths.items() if path.stem == first]
            self.picker.act("open", value=next(iter(named or self.picker.paths), ""))

    @property
    def folder(self) -> Folder:
        return Folder.at(self._root)

    def show(self, source: Scenario | Battle, step: int, changes: dict[str, Value]) -> None:
        """Those of the changes that still make sense there are kept."""
        here = source.branch(step if step < len(source.steps) else None) if isinstance(source, Battle) else source
        sliders = Sliders(here, folder=self.folder if self._root else None)
        results = sliders.results
        for name, value in changes.items():
            with suppress(BattlebookError):
                sliders.knobs.do_turn(name, str(value))
        sliders.knobs.redraw()
        results.on_keep = self.picker.relist
        tools: dict[str, Any] = {
            "Sliders": sliders,
            "Fair fight": self._fair_fight(sliders),
            "What matters": WhatMatters(results),
        }
        tools |= {"Sweep": Sweep(results), "Balance": Balance(results, self.play_balanced)}
        tools["Advice"] = Advice(here.branch() if isinstance(here, Battle) else Battle(here), applies=False)
        if isinstance(source, Battle):
            tools["Rewind"] = Rewind(results, source, step)
            tools["Luck"] = Hindsight(results, source)
        old, at, self.tools = self.tabs, self.tabs.selected_index or 0, tools
        # A new one, because a Tab in the browser muddles its titles when the number of its children changes.
        pages = [getattr(tool, "tab", tool) for tool in tools.values()]
        self.tabs = ipywidgets.Tab(pages, titles=list(tools), _dom_classes=["bb-tabs"])
        self.tabs.selected_index = at if at < len(tools) else 0
        self.turn(playing=False)
        discard(old)

    def _fair_fight(self, sliders: Sliders) -> FairFight:
        """It starts from the sliders as they stand, and forgets its offers when they move."""
        results = sliders.results

        def play(_: Subject, more: dict[str, Value]) -> None:
            self.play_balanced(results.subject.followed_by(results.changes, more))

        def set_sliders(_: Subject, more: dict[str, Value]) -> None:
            results.vary(results.subject.followed_by(results.changes, more))
            sliders.knobs.redraw()

        uses = {"Set the sliders": set_sliders, "Apply, keep and play": play}
        fair = FairFight(lambda: Subject(results.subject.variant(results.changes)), uses, results.lock)
        fair.has_commander = results.has_commander
        results.on_vary = lambda: fair.follow(None)
        fair.redraw()
        return fair

    def play_balanced(self, changes: dict[str, Value]) -> None:
        """Sets the sliders so, keeps the variant, and shows it on the table screen as the latest battle."""
        sliders = self.tools["Sliders"]
        variant = sliders.results.subject.variant(changes)
        sliders.results.vary(changes)
        sliders.knobs.redraw()
        if isinstance(variant, Battle):
            battle = retitled(variant, f"{variant.scenario.title[:180]} (balanced)")
        else:
            battle = Battle(variant.model_copy(update={"title": f"{variant.title[:180]} (balanced)"}))
        paths = [] if isinstance(variant, Battle) else [self.folder.keep(battle.scenario)]
        paths.append(self.folder.new_save(battle.scenario.title))
        battle.save(paths[-1])
        self.kept = " and ".join(f"{path.parent.name}/{path.name}" for path in paths)
        old, self.screen = self.screen, TableScreen(battle)
        self.turn(playing=True)
        self.picker.relist()
        if old:
            discard(old)

    def turn(self, playing: bool) -> None:
        self.playing = playing
        for name in ("bb-screen", "bb-lab"):
            (self.remove_class if playing else self.add_class)(name)
        self.children = self.picker, self.screen if playing else self.tabs

    @property
    def changes(self) -> dict[str, Value]:
        return self.tools["Sliders"].results.changes if self.tools else {}


class SourcePicker(Panel):
    template = "widgets/whatif/source.html"

    def __init__(self, lab: WhatIfLab) -> None:
        self.lab, self.name, self.step = lab, "", 0
        self.source: Scenario | Battle | None = None
        self._list()
        super().__init__()

    def view(self) -> dict[str, Any]:
        groups = {"Scenarios": labels(self.scenarios), "Battles, the latest first": labels(self.battles)}
        return {"battle": self.source if isinstance(self.source, Battle) else None, "groups": groups}

    def use(self, source: Scenario | Battle, changes: dict[str, Value] | None = None) -> None:
        self.source = source.branch() if isinstance(source, Battle) else source
        self.step = len(source.steps) if isinstance(source, Battle) else 0
        self.lab.show(self.source, self.step, changes or {})

    def relist(self) -> None:
        self._list()
        self.redraw()

    def do_open(self, value: str) -> None:
        if not (path := self.paths.get(value)):
            raise BattlebookError("Pick a scenario or a battle from the list.")
        source = Battle.open(path, autosave=False) if path in self.battles else load(path)
        self.use(source, self.lab.changes if value == self.name else None)
        self.name = value

    def do_turn(self, to: str) -> None:
        self.lab.turn(playing=to == "battle")

    def do_refresh(self) -> None:
        self._list()
        if self.name:
            self.do_open(self.name)

    def do_step(self, value: str, moving: bool = False) -> None:
        self.step = int(value)
        if self.source and not moving:
            self.lab.show(self.source, self.step, self.lab.changes)

    def _list(self) -> None:
        self.scenarios, self.battles = self.lab.folder.scenarios(), self.lab.folder.battles()
        self.paths = {path.name: path for path in [*self.scenarios, *self.battles]}
