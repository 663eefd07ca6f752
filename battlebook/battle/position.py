"""A point of a battle, ready to be fought on from: by the compiled rules if they can be had, or else in Python."""

import threading
from contextlib import suppress
from functools import cache
from typing import Any

lazy import numpy as np
lazy from numpy.typing import NDArray

from battlebook.battle.readable import ReadableBattle
from battlebook.engine.compiler.cache import compile_apart
from battlebook.engine.compiler.packing import Packed
from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import in_force, insist_on_rules
from battlebook.engine.interpreter import Unattended, split_key
from battlebook.engine.keyed_dice import salt, stream
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import State
from battlebook.engine.system import Measure, System, system_named
lazy from battlebook.engine.compiler.kernel import kernel
lazy from battlebook.engine.compiler.own_rules import address_of

OUTCOME, ROUNDS, MEASURES = 0, 1, 2  # The rows of `Position.fight`.
SLOW_BATCH = 8
LINE, PAGE = 8, 512  # Of memory, in words.
_warming: dict[tuple[System[Any], bool], threading.Thread] = {}
_lock = threading.Lock()


class Position:
    """It can be sent to another process. The state must not be changed afterwards."""

    commanded = False
    rough = False  # It is to be fought in plain Python, so as not to wait for the compiler.
    batch = 1  # How many battles a thread takes at a time. Whoever fights them keeps this up to date.

    def __init__(self, system: System[Any], state: State, last_round: int, given: dict[str, int] | None = None):
        self._state, self._given = state, given or {}
        self.system = system.name
        self.last_round = last_round
        self.over = state.over
        self.two_sided = system.two_sided
        self.outcomes = [*system.outcomes(state), "undecided"]
        self._tactics = system.tactics(state, {split_key(key)[:2]: value for key, value in self._given.items()})

        measures = system.measures(state)
        self.measures = [(measure.name, measure.chance) for measure in measures]
        self.ways = {measure.name: measure.way for measure in measures if measure.way}
        self.already = {measure.name for measure in measures if measure.chance and measure.value}
        packed = Packed(state, self._given, self.commanded)
        watch = [
            (row, packed.place(*at)) for row, measure in enumerate(_watched(state, measures)) for at in measure.fields
        ]
        self._words = np.array(packed.words + [0] * (-len(packed.words) % LINE), np.int64)
        self._watch = np.array(watch, np.int64)
        self._own_rules = [(packed.place(own, "_changes"), packed.place(own, "_address")) for own in state.own_rules]

    @staticmethod
    def of(source: Scenario | ReadableBattle | Position) -> Position:
        if isinstance(source, Position):
            return source
        if isinstance(source, Scenario):
            return Position(source.rule_system, source.start(), source.max_rounds)
        if not isinstance(source, ReadableBattle):
            raise BattlebookError("Odds need a scenario or a battle. Read a file with battlebook.load first.")
        with source.lock:
            return Position(source.system, source.now, source.last_round, source.given)

    @property
    def tactics(self) -> list[str]:
        """What the simulated commanders do."""
        return self._tactics

    @property
    def hindrance(self) -> str:
        """What keeps it from being fought by compiled rules, if anything does."""
        if self.rough:
            return "the rules are still being compiled."
        if problem := _compiler_problem(system_named(self.system), self.commanded):
            return problem
        for rule in in_force(self._state).values():
            if not address_of(rule):
                return (
                    f"the house rule {rule.name} cannot be compiled. To be quick, a rule may use whole numbers, "
                    "arithmetic and if, but no names or other text, and no functions of your own."
                )
        return ""

    @property
    def why_slow(self) -> str:
        hindrance = "" if self.rough else self.hindrance
        return hindrance and f"These odds are worked out in plain Python, which is slow, because {hindrance}"

    @property
    def sample(self) -> int:
        """How many battles take only a moment, judged by size and not by the clock, for figures that must repeat."""
        return SLOW_BATCH if self.why_slow else max(8, min(2500, 10**9 // len(self._words) ** 2))

    def fight(self, seed: int, first: int, battles: int) -> NDArray[np.int64]:
        """A column for each battle: its outcome (an index into `outcomes`), its rounds, then each measure."""
        if type(self._state) is not system_named(self.system).state:
            raise BattlebookError(
                f"The system '{self.system}' has been defined again. Start or open the battle afresh."
            )
        if not self.over:
            insist_on_rules(self._state)
        out = np.zeros((MEASURES + len(self.measures), battles), np.int64)
        self._fight(out, salt(str(seed)), first)
        undecided = out[OUTCOME] < 0
        out[OUTCOME, undecided] = len(self.outcomes) - 1
        out[ROUNDS, undecided] = self.last_round
        return out

    def decided(self, results: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of those battles came to an end. Only they have a length, and a count of the dead."""
        decided: NDArray[np.bool_] = results[OUTCOME] != len(self.outcomes) - 1
        return decided

    def stop(self) -> None:
        """From another thread: ends any fight that could take long. Plain ones are short enough to wait for."""

    def _fight(self, out: Any, seed_salt: int, first: int) -> None:
        (self._fight_in_python if self.hindrance else self._fight_compiled)(out, seed_salt, first)

    def _start(self) -> NDArray[np.int64]:
        """The words, with this process's address of each house rule."""
        start = self._words.copy()
        for place, rule in in_force(self._state).items():
            changes, address = self._own_rules[place]
            start[changes] = salt(rule.changes)
            start[address] = address_of(rule) or 0
        return start

    def _fight_compiled(self, out: Any, seed_salt: int, first: int) -> None:
        # Some processors copy slowly unless both ends are aligned alike, and lie at different places in their pages.
        # The padding also keeps two threads' battles out of one cache line.
        size = len(self._words)
        apart = (size // PAGE + 1) * PAGE + PAGE // 2
        both = np.empty(apart + size + 2 * LINE, np.int64)
        start, words = both[:size], both[apart : apart + size]
        start[:] = self._start()
        try:
            kernel(self.system)(start, words, self._watch, out, seed_salt, first, self.last_round)
        except Exception:
            # Python meets the same fault, and can say which house rule is to blame.
            if self._state.own_rules:
                self._fight_in_python(out, seed_salt, first)
            raise

    def _fight_in_python(self, out: Any, seed_salt: int, first: int) -> None:
        system = system_named(self.system)
        start = system.snapshot(self._state)
        for battle in range(out.shape[1]):
            state = system.restore(start)
            luck = stream(seed_salt, first + battle)
            state.interpreter = Unattended(system.wording, luck, lambda ask: self._given.get(ask.key, ask.suggestion))
            while not state.over and state.round <= self.last_round:
                system.step(state)
            out[:, battle] = [measure.value for measure in _watched(state, system.measures(state))]


def warming(system: System[Any], commanded: bool = False) -> threading.Thread:
    """Makes the compiled rules ready, without the long pause that compiling in this process would cause.

    However many widgets ask, they get the one thread. The commander needs the plain rules too.
    """

    def warm() -> None:
        if commanded:
            warm_up(system)
        compile_apart(system, commanded)
        _compiler_problem(system, commanded)

    with _lock:
        if (system, commanded) not in _warming:
            _warming[system, commanded] = threading.Thread(target=warm, daemon=True)
            _warming[system, commanded].start()
        return _warming[system, commanded]


def warm_up(system: System[Any], commanded: bool = False) -> None:
    warming(system, commanded).join()


@cache
def _compiler_problem(system: System[Any], commanded: bool) -> str:
    try:
        # As it starts, Numba walks Python's builtins, which IPython changes whenever a cell begins or ends.
        for _ in range(3):
            with suppress(RuntimeError):
                kernel(system.name, commanded)
                return ""
        kernel(system.name, commanded)
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        return f"Numba could not compile the rules on this computer ({type(error).__name__}: {cause})."
    return ""


def _watched(state: State, measures: list[Measure]) -> list[Measure]:
    return [Measure("outcome", [(state, "outcome")]), Measure("round", [(state, "round")]), *measures]
