"""The end of the lesson: the learner and the commander each play one battle, on the same dice."""

from functools import partial

from battlebook.battle import Battle
from battlebook.battle.commander import open_choices
from battlebook.engine.scenario import Scenario
from battlebook.lessons.coach import Coach, GuidedBattle
from battlebook.systems.story.ending import party_total
from battlebook.widgets.worker import Job, Worker


def commanded(scenario: Scenario, seed: int) -> Battle:
    battle = Battle(scenario, seed)
    while not battle.over:
        if open_choices(battle, 0):
            battle.command()
        else:
            battle.next()
    return battle


def result(battle: Battle) -> str:
    return f"{battle.outcome}, with {party_total(battle.now) + battle.now.factor} points"


class Challenge(GuidedBattle):
    teaching = False

    def new_coach(self) -> Coach:
        return ScoreToBeat(self)


class ScoreToBeat(Coach):
    def __init__(self, challenge: Challenge) -> None:
        self.rival: Battle | None = None
        self.why_not = ""
        super().__init__(challenge)
        self.worker = Worker(self.battle.lock, self._failed)
        self.worker.start(self._job())

    @property
    def tip(self) -> str:
        if not self.rival:
            return self.why_not or "The commander is playing this battle too. You need not wait for it."
        if not self.battle.over:
            return f"The score to beat is the commander's: {result(self.rival)}."
        lead = self.battle.now.outcome - self.rival.now.outcome
        verdict = "You beat the commander" if lead > 0 else "The commander did better" if lead else "It is a tie"
        return f"{verdict}. You: {result(self.battle)}. The commander: {result(self.rival)}."

    def _job(self) -> Job:
        yield from self.worker.warm_up(self.battle.system, commanded=True)
        yield partial(self._show, commanded(self.battle.scenario, self.battle.seed))

    def _show(self, rival: Battle) -> None:
        self.rival = rival
        self.redraw()

    def _failed(self, error: Exception) -> None:
        self.why_not = str(error)
        self.redraw()
