"""How else a battle might have gone."""

from collections import defaultdict

from battlebook.battle import Battle
from battlebook.battle.replay import Replay, answers_of
from battlebook.battle.timeline import Step
from battlebook.whatif.variants import Changes, variant


class SecondLine(Battle):
    """A battle that parts from another, then follows its dice, choices and edits. Each round is one action."""

    def __init__(self, fork: Battle) -> None:
        super().__init__(fork.scenario, fork.seed)
        self.timeline = fork.timeline
        self.left_out: list[str] = []  # A sentence for each of the GM's edits that no longer fitted.

    def follow(self, first: Battle, step: int) -> None:
        by_round = defaultdict[int, list[Step]](list)
        for later in first.steps[step:]:
            by_round[later.round].append(later)
        last_whole = max(self.last_round, first.round) if first.over else first.round - 1
        for round_ in range(self.round, last_whole + 1):
            if by_round[round_] or not self.over:
                self.left_out += self.replay(by_round[round_], round_)
        under_way = [] if first.over else by_round[first.round]
        if under_way and not self._stop_where(first, under_way):
            self.left_out += self.replay(under_way, first.round)

    def _stop_where(self, first: Battle, steps: list[Step]) -> bool:
        """Plays into the round under way as far as `first` has, unless this line never comes to that stage."""
        run = self._run()
        run.drafts = answers_of(steps) | run.drafts
        replay = Replay(run, steps)
        if self.over or not replay.retrace((first.round, first.stage.name)):
            return False
        self._add("Replay", run)
        self.left_out += replay.left_out
        return True


def rewind(battle: Battle, step: int, changes: Changes | None = None) -> SecondLine:
    """A second, unsaved line: back to `step`, with those changes, then on with the same dice, choices and edits.

    It is played as far as the first line has got, or to the end if that is over. The first is left alone.
    Each edit is made at its own round and stage; those that no longer fit are listed in `left_out`.
    """
    first = battle.branch()
    line = SecondLine(variant(first.branch(step), changes or {}))
    line.follow(first, step)
    return line
