"""The commander beside the main button: it thinks about each open choice in the background, and can run the enemy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from battlebook.battle import Battle
from battlebook.battle.commander import Commander, Verdict, open_choices
from battlebook.battle.dice import Faces, read_faces
from battlebook.battle.position import warm_up
from battlebook.widgets.worker import Job, Worker

ENEMY = 1
WORTH_A_WARNING = 0.1


class Tip(NamedTuple):
    side: int
    text: str


class Aide:
    """`changed` is called whenever there is something new to show."""

    def __init__(self, battle: Battle, changed: Callable[[], object]) -> None:
        self.battle = battle
        self.runs_the_enemy = False
        self.ready = False  # Its rules are compiled.
        self.asked: int | None = None  # The side whose choices are to be settled as soon as it has thought.
        self.tip: Tip | None = None
        self.trouble = ""
        self.worker = Worker(battle.lock, self._failed)
        self._changed = changed
        self._verdicts: dict[int, dict[str, Verdict]] = {}

    @property
    def sides(self) -> dict[int, str]:
        """Those with a choice that it could settle now."""
        names = self.battle.system.sides(self.battle.now)
        return {side: name for side, name in enumerate(names) if open_choices(self.battle, side)}

    def forget(self) -> None:
        self.worker.start(None)
        self.asked = self.tip = None
        self.trouble = ""
        self._verdicts = {}

    def think(self, delay: float = 0.4) -> None:
        if self.battle.system.command and not self.battle.over:
            self.worker.start(self._job(delay))

    def command(self, side: int) -> None:
        if side in self._verdicts:
            self.battle.obey(self._verdicts[side])
        else:
            self.asked = side
            self.think(delay=0)

    def run_the_enemy(self, running: bool) -> None:
        """If its rules are not yet compiled, it begins with the next press of a button."""
        if running and self.ready:
            self.battle.command(self._enemy, keep_picks=True)
        self.runs_the_enemy = running

    @contextmanager
    def playing(self) -> Iterator[None]:
        """The enemy's choices are settled before the play inside and after it, all as one action."""
        if not self.runs_the_enemy:
            yield
            return
        with self.battle.as_one_action():
            self._command_the_enemy()
            yield
            self._command_the_enemy()

    def play_through(self, last_round: int, dice: Faces) -> list[int]:
        battle = self.battle
        if not self.runs_the_enemy:
            return battle.play_through(last_round, dice)
        faces = list(read_faces(dice))
        with self.playing():
            while not battle.over and battle.round <= last_round:
                self._command_the_enemy()
                faces = battle.next(faces)
        return faces

    @property
    def _enemy(self) -> str:
        return self.battle.system.sides(self.battle.now)[ENEMY]

    def _command_the_enemy(self) -> None:
        if self.runs_the_enemy and open_choices(self.battle, ENEMY, picked_too=False):
            warm_up(self.battle.system, commanded=True)
            self.battle.command(self._enemy, keep_picks=True)

    def _job(self, delay: float) -> Job:
        # The click's own repaint and the odds come first.
        self.worker.rest(delay)
        yield lambda: None
        yield from self.worker.warm_up(self.battle.system, commanded=True)
        yield self._be_ready
        for side in self.sides if self.asked is None else [self.asked]:
            commander = Commander(self.battle, side, keep_picks=False)
            self.worker.fights(commander.position)
            yield partial(self._decided, side, commander.verdicts())

    def _be_ready(self) -> None:
        if not self.ready:
            self.ready = True
            self._changed()

    def _decided(self, side: int, verdicts: dict[str, Verdict]) -> None:
        self._verdicts[side] = verdicts
        if self.asked == side:
            self.asked = None
            self.battle.obey(verdicts)
        elif not self.tip and (text := self._warning(side, verdicts)):
            self.tip = Tip(side, text)
            self._changed()

    def _warning(self, side: int, verdicts: dict[str, Verdict]) -> str:
        """The reason for the first large gain over a suggestion that stands. Later ones build on it."""
        for question in open_choices(self.battle, side, picked_too=False):
            verdict = verdicts.get(question.key)
            if verdict and verdict.gain and verdict.gain.size >= WORTH_A_WARNING and question.allows(verdict.value):
                return verdict.reason(question)
        return ""

    def _failed(self, error: Exception) -> None:
        # Unasked, it has nothing to apologise for.
        if self.asked is not None:
            self.asked = None
            self.trouble = str(error)[:300]
            self._changed()
