"""The commander's search. It races the options of each choice in trial battles that the doctrine plays out.

All options meet the same trial dice, which are never the battle's own. It runs only when compiled.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any

from numba import types
from numba.extending import intrinsic

from battlebook.engine.command import Command, Offers, is_offered, offer
from battlebook.engine.compiler.desk import Decision, Desk
from battlebook.engine.compiler.structs import POINTER, Struct, copy_words
from battlebook.engine.keyed_dice import mix, stream, ticket
from battlebook.engine.state import UNDECIDED
from battlebook.engine.verbs import rule

FIRST_HEAT = 24  # How many trials every option gets. Each later heat doubles the number.
DOUBT = 1.5  # An option drops out when it trails by this many standard errors.
TRIFLE = 40  # A possible gain that is not worth more trials.
PROOF = 0.5  # The doctrine's option stands unless it is beaten by this many standard errors.


@intrinsic  # type: ignore[untyped-decorator]
def _desk_at(_: Any, address: Any) -> Any:
    return Struct(Desk)(types.int64), lambda _, builder, __, args: builder.inttoptr(args[0], POINTER)


@rule
def desk_of(state: Any) -> Desk:
    return _desk_at(state._desk)  # type: ignore[no-any-return]


def decider(offers: Callable[[Any, Any, Offers], None]) -> Any:
    """A rule that answers one kind of choice from the desk, or reports that the desk has no answer for it."""

    @rule
    def list_offers(state: Any, who: Any, desk: Desk, suggestion: int) -> None:
        desk.offers.count = 0
        offer(desk.offers, suggestion)
        offers(state, who, desk.offers)

    @rule
    def decide(state: Any, who: Any, what: int, serial: int, suggestion: int) -> int:
        desk = desk_of(state)
        if who.side != desk.side:
            return suggestion
        for index in range(desk.answered):
            answer = desk.answers[index]
            if answer.who == who._salt and answer.what == what and answer.serial == serial:
                if desk.in_trial or desk.looking:
                    return answer.value
                # What the commander could not see may have closed that option.
                list_offers(state, who, desk, suggestion)
                return answer.value if is_offered(desk.offers, answer.value) else suggestion
        if desk.looking and not desk.found and desk.answered < len(desk.answers):
            desk.found = True
            decision = desk.answers[desk.answered]
            decision.who = who._salt
            decision.what = what
            decision.serial = serial
            decision.usual = suggestion
            list_offers(state, who, desk, suggestion)
        return suggestion

    return decide


@rule
def _lead(desk: Desk, option: int, other: int, trials: int) -> tuple[float, float]:
    """How much better one option did than another, and the standard error of that."""
    total = squares = 0.0
    for trial in range(trials):
        lead = desk.scores[option * desk.trials + trial] - desk.scores[other * desk.trials + trial]
        total += lead
        squares += lead * lead
    mean = total / trials
    return mean, sqrt(max(0.0, squares / trials - mean * mean) / trials)


@rule
def _leader(desk: Desk, trials: int) -> int:
    leader = -1
    for option in range(desk.offers.count):
        if desk.tried[option] == trials and (leader < 0 or _lead(desk, option, leader, trials)[0] > 0):
            leader = option
    return leader


@rule
def _in_the_running(desk: Desk, option: int, leader: int, trials: int) -> bool:
    if desk.tried[option] < trials:
        return False
    mean, error = _lead(desk, option, leader, trials)
    return mean + DOUBT * error > TRIFLE


@rule
def _note_departure(desk: Desk, decision: Decision) -> None:
    if decision.value != decision.usual and desk.departed < len(desk.departures):
        departure = desk.departures[desk.departed]
        departure.who = decision.who
        departure.what = decision.what
        departure.serial = decision.serial
        departure.value = decision.value
        desk.departed += 1


def searcher(command: Command, view: Any, play: Any) -> Any:
    """A rule that plays a battle, answering the side's choices at the desk.

    `play(state)` plays one step, or a trial to its end.
    """
    worth, blindfold, still_open = command.worth, command.blindfold, command.still_open

    @rule
    def find_choice(desk: Desk, seen: Any, scratch: Any) -> bool:
        copy_words(scratch, seen)
        state = view(scratch)
        state._luck = desk.luck
        desk.looking = True
        desk.found = False
        play(state)
        while not desk.found and state.outcome == UNDECIDED and state.round == desk.round and still_open(state):
            play(state)
        desk.looking = False
        return desk.found

    @rule
    def run_trials(desk: Desk, option: int, trials: int, seen: Any, scratch: Any) -> None:
        decision = desk.answers[desk.answered - 1]
        decision.value = desk.offers.values[option]
        state = view(scratch)
        luck = mix(desk.luck ^ ticket(decision.who, decision.what, decision.serial))
        desk.in_trial = True
        for trial in range(desk.tried[option], trials):
            copy_words(scratch, seen)
            state._luck = stream(luck, trial)
            play(state)
            prize = desk.prizes[len(desk.prizes) - 1 if state.outcome == UNDECIDED else state.outcome]
            desk.scores[option * desk.trials + trial] = prize + worth(state, desk.side)
        desk.in_trial = False
        desk.tried[option] = trials

    @rule
    def race(desk: Desk, seen: Any, scratch: Any) -> int:
        for option in range(desk.offers.count):
            desk.tried[option] = 0
        leader = trials = 0
        rivals = desk.offers.count - 1
        while rivals and trials < desk.trials and not desk.stop:
            before = trials
            trials = min(desk.trials, max(FIRST_HEAT, 2 * trials))
            for option in range(desk.offers.count):
                if before == 0 or option == leader or _in_the_running(desk, option, leader, before):
                    run_trials(desk, option, trials, seen, scratch)
            leader = _leader(desk, trials)
            rivals = 0
            for option in range(desk.offers.count):
                if option != leader and _in_the_running(desk, option, leader, trials):
                    rivals += 1
        if leader and desk.tried[0] == trials:
            mean, error = _lead(desk, leader, 0, trials)
            return leader if mean > PROOF * error else 0
        return leader

    @rule
    def settle(words: Any, seen: Any, scratch: Any) -> None:
        state = view(words)
        desk = desk_of(state)
        if desk.round != state.round:
            desk.round = state.round
            desk.answered = 0
        copy_words(seen, words)
        blindfold(view(seen), desk.side)
        while find_choice(desk, seen, scratch):
            decision = desk.answers[desk.answered]
            desk.answered += 1
            decision.value = desk.offers.values[race(desk, seen, scratch)]
            _note_departure(desk, decision)

    @rule
    def lead(words: Any, seen: Any, scratch: Any) -> None:
        state = view(words)
        desk = desk_of(state)
        while state.outcome == UNDECIDED and state.round <= desk.last_round and not desk.stop:
            settle(words, seen, scratch)
            if desk.only_now:
                return
            play(state)

    return lead
