"""The commander at the table: its answers to a side's open choices, each with a reason."""

from typing import NamedTuple

from battlebook.battle.position import Position
from battlebook.battle.readable import ReadableBattle
from battlebook.battle.simulation import Odds, Tally, estimate, margin
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.interpreter import Question
from battlebook.engine.scenario import Scenario
lazy from battlebook.battle.commanded import CommandedPosition

# Never the battle's own seed, so that nothing about its dice can bear on a choice.
SEARCH_SEED = 0
CHECK_SEED = 1


class Gain(NamedTuple):
    """What an option adds to the chance of an aim, measured on other dice than those that found it."""

    aim: str
    chance: float
    before: float
    battles: int

    @property
    def size(self) -> float:
        """Nothing, if it is within the margin."""
        doubt = margin(self.chance, self.battles) + margin(self.before, self.battles)
        return self.chance - self.before if self.chance - self.before > doubt else 0


class Verdict(NamedTuple):
    value: int
    usual: int
    gain: Gain | None  # Over the usual option, if it is another.

    def reason(self, question: Question) -> str:
        labels = {option.value: option.label for option in question.options}
        # Only a quiet choice has a name for a label. Any other has a prompt.
        what = f", {question.label.rstrip('?')}" if question.quiet else ""
        choice = f"{question.who.name}{what}: {labels[self.value]}."
        if not self.gain:
            return f"{choice} Nothing else did clearly better."
        usual = labels.get(self.usual, "the usual choice")
        if not self.gain.size:
            return f"{choice} It did better than {usual} in trial battles, losses counted."
        aim, chance, before, battles = self.gain
        return f"{choice} {aim}: {_rounded(chance, battles)}, against {_rounded(before, battles)} with {usual}."


def _rounded(chance: float, battles: int) -> str:
    return f"{chance:.0%}" if 0.01 <= chance <= 0.99 else estimate(chance, battles)


class Commander:
    """It takes all that it needs from the battle when it is made, and so can think while play goes on."""

    def __init__(self, battle: ReadableBattle, side: int, keep_picks: bool) -> None:
        self.system = battle.system
        self.side = side
        with battle.lock:
            self._seen = battle.state
            self._last_round = battle.last_round
            kept = [question for question in open_choices(battle, side) if keep_picks and question.drafted]
            self._given = {question.key: question.suggestion for question in kept} | battle.timeline.last.answers
        if self.system.command:
            self.system.command.blindfold(self._seen, side)
        self.position = CommandedPosition(self.system, self._seen, self._last_round, self._given, side)

    def verdicts(self) -> dict[str, Verdict]:
        """By question key. Each gain is on top of those before it."""
        verdicts = {}
        given = dict(self._given)
        before = None
        for key, value, usual in self.position.decide(SEARCH_SEED):
            gain = None
            if value != usual:
                before = before or self._odds(given)
                given[key] = value
                after = self._odds(given)
                gain = self._gain(after, before)
                before = after
            verdicts[key] = Verdict(value, usual, gain)
        return verdicts

    def _odds(self, given: dict[str, int]) -> Odds:
        position = Position(self.system, self._seen, self._last_round, dict(given))
        return Tally(position, CHECK_SEED, threads=1).fight(position.sample)

    def _gain(self, after: Odds, before: Odds) -> Gain:
        names = self.position.outcomes[:-1]
        if self.system.two_sided:
            aims = {f"Victory for {names[self.side]}": [names[self.side]]}
        else:
            aims = {f"{name} or better": names[at:] for at, name in enumerate(names[:-1])} | {names[-1]: names[-1:]}

        def chance(odds: Odds, aim: str) -> float:
            return sum(odds.outcomes[name] for name in aims[aim])

        gains = [Gain(aim, chance(after, aim), chance(before, aim), after.battles) for aim in aims]
        return max(gains, key=lambda gain: gain.chance - gain.before)


def open_choices(battle: ReadableBattle, side: int, picked_too: bool = True) -> list[Question]:
    """Those that the commander can settle for a side."""
    known = battle.system.command.choices if battle.system.command else {}
    own = [question for question in battle.choices if question.who.side == side and question.what in known]
    return [question for question in own if picked_too or not question.drafted]


def side_number(sides: list[str], name: str | None) -> int:
    """With no name, the players' side."""
    if name is None:
        return 0
    for number, side in enumerate(sides):
        if side.casefold() == str(name).strip().casefold():
            return number
    raise BattlebookError(f"There is no side called '{name}'. {did_you_mean(str(name), sides)}")


def played_well_from(source: Scenario | ReadableBattle, side: str | None = None) -> CommandedPosition:
    if not isinstance(source, Scenario | ReadableBattle):
        raise BattlebookError("Odds need a scenario or a battle. Read a file with battlebook.load first.")
    if isinstance(source, Scenario):
        system, state = source.rule_system, source.start()
        return CommandedPosition(system, state, source.max_rounds, {}, side_number(system.sides(state), side))
    with source.lock:
        number = side_number(source.system.sides(source.now), side)
        own = {question.key for question in open_choices(source, number)}
        given = {key: value for key, value in source.given.items() if key not in own}
        return CommandedPosition(source.system, source.now, source.last_round, given, number)
