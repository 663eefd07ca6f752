"""The panels that every system's screen has."""

from typing import Any, NamedTuple

from battlebook.battle import Battle
from battlebook.battle.run import edit_kinds
from battlebook.engine.log import Line
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Actor, editables
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.forms import inputs, labels
from battlebook.widgets.pace import pace_of

PAGE = 30


class Entry(NamedTuple):
    key: str
    line: Line
    new: bool


class Log(BattlePanel):
    """Every line with its arithmetic, its rule on a click, and a box for the GM's narration."""

    template = "widgets/log.html"
    classes = "bb-log"

    def __init__(self, source: Battle | Scenario, teaching: bool = False, **keywords: Any) -> None:
        self.shown = PAGE
        self.explained = ""  # The line whose rule is open.
        battle = as_battle(source)
        # As for the last note, so that a restart does not make the next one public.
        self.secret = next((line.secret for line in reversed(battle.lines) if line.what == "narration"), False)
        self.pace = pace_of(battle)
        self.pace.teaching |= teaching
        super().__init__(battle, **keywords)
        self.pace.tell(self._followed)

    @property
    def teaching(self) -> bool:
        """Whether the rule for the next roll stands above the lines."""
        return self.pace.teaching

    def view(self) -> dict[str, Any]:
        battle, entries = self.battle, list[Entry]()
        at, newest = len(battle.steps), battle.timeline.last.keep
        while at > 0 and len(entries) <= self.shown:
            at -= 1
            lines = battle.steps[at].lines
            entries[:0] = [Entry(f"{at}.{index}", line, at >= newest) for index, line in enumerate(lines)]
        edits = [edit for edit in battle.last_edits if edit.label != "Narrate"]
        return super().view() | {"entries": entries[-self.shown :], "more": len(entries) > self.shown, "edits": edits}

    def _followed(self) -> None:
        self.shown = PAGE
        super()._followed()

    def do_hush(self, value: bool) -> None:
        self.secret = value

    def do_earlier(self) -> None:
        self.shown *= 3

    def do_explain(self, line: str) -> None:
        self.explained = "" if line == self.explained else line

    def do_reason(self, value: str) -> None:
        self.battle.revise(*(edit.model_copy(update={"reason": value}) for edit in self.battle.last_edits))

    def do_amend(self) -> None:
        self.battle.amend()


class Tools(BattlePanel):
    """Forms for the GM's own actions, and for changing any number of anything."""

    template = "widgets/tools.html"

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        self.kind = "Change"
        self.who = ""
        super().__init__(source, **keywords)

    def view(self) -> dict[str, Any]:
        state = self.battle.now
        kinds = {name: kind for name, kind in edit_kinds(self.battle.system).items() if kind.has_form}
        view = super().view() | {"kinds": kinds}
        if self.kind != "Change":
            return view | {"inputs": inputs(kinds[self.kind], state)}
        actors = {actor.key: actor for actor in state.every(Actor) if editables(actor.__class__)}
        names = {key: name for key, name in labels(state, Actor).items() if key in actors}
        return view | {"names": names, "actor": actors.get(self.who) or next(iter(actors.values()))}

    def do_open(self, what: str, value: str) -> None:
        self.kind, self.who = (value, self.who) if what == "kind" else (self.kind, value)


class Rules(BattlePanel):
    """The briefing and the whole rulebook."""

    template = "widgets/rules.html"
