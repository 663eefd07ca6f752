"""A position that is fought on with the commander in charge of one side."""

from collections import Counter
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlebook.battle.position import MEASURES, Position
from battlebook.engine.command import MOST_OFFERS, WIN
from battlebook.engine.compiler.desk import Decision, Desk
from battlebook.engine.compiler.packing import Words, layout, size
from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import insist_on_rules
from battlebook.engine.interpreter import round_of, split_key
from battlebook.engine.keyed_dice import salt
from battlebook.engine.state import Actor, Playable, State
from battlebook.engine.system import System, system_named
lazy from battlebook.engine.compiler.kernel import kernel

LEAST_TRIALS = 24
USUAL_SIZE = 12  # Units, heroes or characters. More get fewer trials, by number and not by the clock, so a seed holds.
MOST_ACTORS = 400
DRAWN = WIN // 4
DEPARTURES = 200  # How many of one battle's are kept.
HABIT = 0.2  # A departure is a part of the plan if it is made in this share of the battles.
PLAN_LENGTH = 6


class Answer(NamedTuple):
    key: str
    value: int
    usual: int


class CommandedPosition(Position):
    commanded = True

    def __init__(self, system: System[Any], state: State, last_round: int, given: dict[str, int], side: int) -> None:
        if not system.command:
            raise BattlebookError(f"{system.rulebook.title} has no commander.")
        self._actors = {actor.key: actor for actor in state.every(Actor)}
        if len(self._actors) > MOST_ACTORS:
            raise BattlebookError(
                f"This battle is too large for the commander, which takes on {MOST_ACTORS} units, heroes, areas "
                "and the like."
            )
        super().__init__(system, state, last_round, given)
        self.side = side
        self._choices = system.command.choices
        self._names = {salt(name): name for name in (*self._actors, *self._choices)}
        self._departures: list[list[Answer]] = []  # From the doctrine, for each battle that has been fought.
        self._desks: dict[int, NDArray[np.int64]] = {}  # Those in use.
        self._stopped = False
        share = min(1, (USUAL_SIZE / max(1, len(state.every(Playable)))) ** 2)
        self._desk = self._empty_desk(max(LEAST_TRIALS, int(share * system.command.trials)))

    @property
    def sample(self) -> int:
        return 1

    @property
    def tactics(self) -> list[str]:
        """The plan: how the commander most often departs from plain tactics."""
        system = system_named(self.system)
        rounds: dict[str, list[int]] = {}
        battles = Counter[str]()
        for departures in list(self._departures):
            deeds = [(self._said(answer), round_of(answer.key)) for answer in departures]
            battles.update({deed for deed, _ in deeds})
            for deed, round_ in dict(reversed(deeds)).items():
                rounds.setdefault(deed, []).append(round_)

        def since(round_: int) -> str:
            return f"{'from ' if round_ else ''}{system.round_name(round_).lower()}"

        commonest = sorted(battles, key=lambda deed: (-battles[deed], deed))[:PLAN_LENGTH]
        shares = {deed: battles[deed] / len(self._departures) for deed in commonest}
        plan = [
            f"{deed} (in {shares[deed]:.0%} of battles, usually {since(first)})."
            for first, deed in sorted((median_low(rounds[deed]), deed) for deed in commonest if shares[deed] >= HABIT)
        ]
        return plan or ["The commander has no fixed plan: it departs from plain tactics only as the battle turns."]

    def decide(self, seed: int) -> list[Answer]:
        """The answer to each of the side's open choices, in the order in which they were settled."""
        insist_on_rules(self._state)
        desk, _ = self._run(salt(str(seed)), 0, only_now=True)
        return self._answers(desk, "answers", "answered")

    def stop(self) -> None:
        """From another thread: makes any search give up at once, with an `InterruptedError`."""
        self._stopped = True
        for desk in list(self._desks.values()):
            desk[_place("stop")] = True

    def _said(self, answer: Answer) -> str:
        who, what, _ = split_key(answer.key)
        return self._choices[what].says(self._state, self._actors[who], answer.value)

    def _fight(self, out: Any, seed_salt: int, first: int) -> None:
        for battle in range(out.shape[1]):
            desk, out[:, battle] = self._run(seed_salt, first + battle, only_now=False)
            self._departures.append(self._answers(desk, "departures", "departed"))

    def _run(self, seed_salt: int, first: int, only_now: bool) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The desk as one battle leaves it, and that battle's results."""
        if hindrance := self.hindrance:
            raise BattlebookError(f"The commander cannot play, because {hindrance}")
        out = np.zeros((MEASURES + len(self.measures), 1), np.int64)
        start = self._start()
        desk = self._desk.copy()
        kind: type = type(self._state)
        start[layout(kind)["_desk"][0]] = desk.ctypes.data
        self._desks[id(desk)] = desk
        desk[_place("only_now")] = only_now
        desk[_place("stop")] = self._stopped
        try:
            words = np.empty(3 * len(start), np.int64)
            kernel(self.system, True)(start, words, self._watch, out, seed_salt, first, self.last_round)
        finally:
            del self._desks[id(desk)]
        if self._stopped:
            raise InterruptedError
        return desk, out[:, 0]

    def _empty_desk(self, trials: int) -> NDArray[np.int64]:
        desk = Desk(
            side=self.side,
            trials=trials,
            last_round=self.last_round,
            prizes=self._prizes(),
            only_now=False,
            answers=[Decision()] * (4 * len(self._actors)),
            departures=[Decision()] * DEPARTURES,
            scores=[0] * (MOST_OFFERS * trials),
        )
        return np.array(Words(desk).words, np.int64)

    def _prizes(self) -> list[int]:
        if self.two_sided:
            return [WIN if self.side == 0 else 0, WIN if self.side == 1 else 0, DRAWN, DRAWN]
        grades = len(self.outcomes) - 1
        return [*(WIN * grade // max(1, grades - 1) for grade in range(grades)), 0]

    def _answers(self, desk: NDArray[np.int64], name: str, count: str) -> list[Answer]:
        start = _place(name) + desk[_place(name)]
        rows = desk[start : start + desk[_place(count)] * size(Decision)].reshape(-1, size(Decision))
        return [
            Answer(f"{self._names[made.who]}|{self._names[made.what]}|{made.serial}", made.value, made.usual)
            for made in (Decision(*row) for row in rows.tolist())
        ]


def _place(name: str) -> int:
    return layout(Desk)[name][0]
