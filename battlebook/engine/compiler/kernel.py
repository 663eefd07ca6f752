"""Compiles a system's rules with Numba, with verbs that draw a die, take the suggestion and log nothing."""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable

from battlebook.engine import verbs
from battlebook.engine.compiler.cache import cache_folder, discard_damaged, kernel_name, record_checksum
from battlebook.engine.compiler.inner import InnerCompiler
from battlebook.engine.compiler.own_rules import case_type, overruled
from battlebook.engine.compiler.packing import tallied
from battlebook.engine.compiler.search import decider, desk_of, searcher
from battlebook.engine.compiler.structs import WORD, Items, Struct, copy_words, declare, rarely, viewer
from battlebook.engine.keyed_dice import BITS, face, kept, mix, salt, serial, stream, ticket, times
from battlebook.engine.state import UNDECIDED
from battlebook.engine.system import System, system_named
from battlebook.engine.verbs import RULES, rule

OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INNER = OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": InnerCompiler}
_systems: dict[type, System[Any]] = {}
_deciders: dict[type, dict[str, Any]] = {}
_kernels: dict[tuple[System[Any], bool], Callable[..., None]] = {}
NOT_GIVEN = -(2**62)


@rule
def _ticket(state: Any, who: Any, slot: int, what: int) -> int:
    who._tally[slot] = number = serial(who._tally[slot], state.round)
    return ticket(who._salt, what, number)


@rule
def _given(who: Any, wanted: int, otherwise: int) -> Any:
    if rarely(len(who._given) > 0):
        for index in range(0, len(who._given), 2):
            if who._given[index] == wanted:
                return who._given[index + 1]
    return otherwise


@rule
def _die(state: Any, who: Any, slot: int, what: int, sides: int) -> Any:
    mine = _ticket(state, who, slot, what)
    return _given(who, mine, face(state._luck, mine, sides))


@rule
def _throw(state: Any, who: Any, slot: int, what: int, dice: verbs.Dice) -> int:
    # Most checks are of one die, which is quicker with no loop round it.
    total = _die(state, who, slot, what, dice.sides) if dice.number > 0 else 0
    for _ in range(1, dice.number):
        total = kept(total, _die(state, who, slot, what, dice.sides), dice.keep)
    state.natural = total
    return total


@rule
def _decide(state: Any, who: Any, slot: int, what: int, suggestion: int) -> Any:
    # With nothing given, no answer can be missed by leaving the ask uncounted.
    if rarely(len(who._given) > 0):
        return _given(who, _ticket(state, who, slot, what), suggestion)
    return suggestion


def _at_the_desk(offers: Any) -> Any:
    from_desk = decider(offers)

    @rule
    def decide(state: Any, who: Any, slot: int, what: int, suggestion: int) -> Any:
        given = _given(who, _ticket(state, who, slot, what), NOT_GIVEN)
        if given != NOT_GIVEN:
            return given
        if state.round != desk_of(state).round:
            return suggestion
        return from_desk(state, who, what, who._tally[slot], suggestion)

    return decide


@rule
def _outside_a_trial(state: Any) -> bool:
    return not desk_of(state).in_trial


def _watched(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if signature.args[0].commanded:
        return _call(context, builder, _outside_a_trial, list(signature.args), args)
    return cgutils.false_bit


@rule
def _bonuses(items: Any) -> int:
    total = 0
    for item in items:
        total += item.bonus
    return total


def _call(context: Any, builder: Any, function: Any, kinds: list[Any], args: list[Any]) -> Any:
    callee = context.typing_context.resolve_value_type(function)
    signature = context.typing_context.resolve_function_type(callee, tuple(kinds), {})
    return context.get_function(callee, signature)(builder, args)


def _ask(context: Any, builder: Any, function: Any, signature: Any, args: Any, last: Any) -> Any:
    state, what, who = signature.args[:3]
    slot = tallied(_systems[state.kind], who.kind).index(what.literal_value)
    kinds = [state, who, types.int64, types.int64, last]
    value = context.cast(builder, args[3], signature.args[3], last)
    values = [args[0], args[2], WORD(slot), WORD(salt(what.literal_value)), value]
    return _call(context, builder, function, kinds, values)


def _check(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    state, what, who = signature.args[:3]
    case = case_type(_systems[state.kind], what.literal_value)
    if who.kind is not _systems[state.kind].wording.rolls[what.literal_value].roller:
        raise TypeError(f"The wording of '{what.literal_value}' names another kind of actor than {who}.")
    total = _ask(context, builder, _throw, signature, args, types.NamedUniTuple(types.int64, 3, verbs.Dice))
    natural = total
    for kind, term in zip(signature.args[4:], args[4:], strict=True):
        if isinstance(kind, Items):
            value = _call(context, builder, _bonuses, [kind], [term])
        else:
            value = context.cast(builder, cgutils.unpack_tuple(builder, term, 2)[1], kind[1], types.int64)
        total = builder.add(total, value)
    return _overruled(
        context, builder, signature, args, context.make_tuple(builder, case, [args[0], args[2], natural]), total
    )


def _ruled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    state, what, given, usual = signature.args
    case = case_type(_systems[state.kind], what.literal_value)
    parts = zip(cgutils.unpack_tuple(builder, args[2]), given, case, strict=True)
    value = context.make_tuple(builder, case, [context.cast(builder, *part) for part in parts])
    return _overruled(context, builder, signature, args, value, context.cast(builder, args[3], usual, types.int64))


def _overruled(context: Any, builder: Any, signature: Any, args: Any, case: Any, usual: Any) -> Any:
    state, what = signature.args[0], signature.args[1].literal_value
    kinds = [state, types.int64, case_type(_systems[state.kind], what), types.int64]
    return _call(context, builder, overruled, kinds, [args[0], WORD(salt(what)), case, usual])


def _choose(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    state, what = signature.args[0], signature.args[1].literal_value
    decide = _deciders[state.kind].get(what, _decide) if state.commanded else _decide
    answer = _ask(context, builder, decide, signature, args, types.int64)
    return context.is_true(builder, types.int64, answer) if signature.return_type == types.boolean else answer


def _either(_: Any, builder: Any, __: Any, args: Any) -> Any:
    """A processor guesses which way a branch will go, and cannot guess a die, so this must never become a branch."""
    choice = builder.select(*args)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def _cell(builder: Any, args: Any) -> Any:
    """A packed cell is one word: how far its number lies from the start of the state."""
    return builder.gep(args[0], [builder.load(args[1])])


def _write(context: Any, builder: Any, _: Any, args: Any) -> Any:
    builder.store(args[2], _cell(builder, args))
    return context.get_dummy_value()


declare(verbs.read, lambda state, cell: types.int64(state, cell))
declare(verbs.write, lambda state, cell, _: types.none(state, cell, types.int64))
lower_builtin(verbs.read, Struct, Struct)(lambda _, builder, __, args: builder.load(_cell(builder, args)))
lower_builtin(verbs.write, Struct, Struct, types.int64)(_write)
declare(verbs.watched, types.boolean)
lower_builtin(verbs.watched, Struct)(_watched)
declare(verbs.either, lambda *_: types.int64(types.boolean, types.int64, types.int64))
lower_builtin(verbs.either, types.boolean, types.int64, types.int64)(_either)
declare(times, lambda *_: types.int64(types.int64, types.int64))
# Refusing plain text makes Numba try again with the literal, so a rule can pass its `what` on to another.
declare(verbs.check, lambda *args: types.int64(*args) if isinstance(args[1], types.StringLiteral) else None)
declare(verbs.ruled, lambda *args: types.int64(*args) if isinstance(args[1], types.StringLiteral) else None)
declare(verbs.choose, lambda *args: types.unliteral(args[3])(*args))
declare(verbs.note, lambda *args: types.none(*args))
lower_builtin(times, types.int64, types.int64)(
    lambda _, builder, __, args: builder.and_(builder.mul(*args), WORD(BITS))
)
lower_builtin(verbs.check, types.VarArg(types.Any))(_check)
lower_builtin(verbs.ruled, types.VarArg(types.Any))(_ruled)
lower_builtin(verbs.choose, types.VarArg(types.Any))(_choose)
lower_builtin(verbs.note, types.VarArg(types.Any))(lambda context, *_: context.get_dummy_value())


def _fight(start: Any, words: Any, watch: Any, out: Any, seed_salt: int, first: int, max_rounds: int) -> None:
    """Fights a battle for each column of `out`, and adds each watched word to its row."""
    state = _view(words)
    for battle in range(out.shape[1]):
        copy_words(words, start)
        state._luck = stream(seed_salt, first + battle)
        while state.outcome == UNDECIDED and state.round <= max_rounds:
            _step(state)
        for index in range(len(watch)):
            out[watch[index, 0], battle] += words[watch[index, 1]]


def _command(start: Any, words: Any, watch: Any, out: Any, seed_salt: int, first: int, max_rounds: int) -> None:
    """One battle, with the commander on one side. `words` has room for three states."""
    size = len(start)
    real = words[:size]
    copy_words(real, start)
    state = _view(real)
    state._luck = stream(seed_salt, first)
    desk_of(state).luck = stream(mix(seed_salt ^ 1), first)
    _lead(real, words[size : 2 * size], words[2 * size :])
    for index in range(len(watch)):
        out[watch[index, 0], 0] += real[watch[index, 1]]


# `kernel` fills these in for each system. As closure variables they would defeat Numba's cache.
_view: Any = None
_step: Any = None
_lead: Any = None


def kernel(name: str, commanded: bool = False) -> Callable[..., None]:
    """`_fight` or `_command` for one system, from the disk cache if these very rules were compiled before."""
    key = system_named(name), commanded
    if key not in _kernels:
        with numba.core.compiler_lock.global_compiler_lock:
            _kernels[key] = _kernels.get(key) or _compile(*key)
    return _kernels[key]


def _commander(system: System[Any], view: Any) -> dict[str, Any]:
    assert system.command
    step = system.step

    def play(state: Any) -> None:
        desk = desk_of(state)
        while True:
            step(state)
            if not desk.in_trial or state.outcome != UNDECIDED or state.round > desk.last_round:
                return

    # Not a rule, which would be inlined: this is the one copy of the system's own rules.
    register_jitable(forceinline=False, **INNER)(play)
    _deciders[system.state] = {what: _at_the_desk(choice.offers) for what, choice in system.command.choices.items()}
    return {"_lead": searcher(system.command, view, play)}


def _compile(system: System[Any], commanded: bool) -> Any:
    _systems[system.state] = system
    view = viewer(system.state, commanded)
    parts = {"_view": view, "_step": system.step} | (_commander(system, view) if commanded else {})
    while RULES:
        register_jitable(forceinline=True, **INNER)(RULES.pop())
    fight = FunctionType((_command if commanded else _fight).__code__, globals() | parts)
    # Numba names its cache files after the function, and notices edits to this one file only.
    name = fight.__qualname__ = kernel_name(system, commanded)
    compiled = numba.njit(nogil=True, **OPTIONS)(fight)
    # With nowhere to write, or a full disk, odds still work; they are just compiled each time.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    with suppress(OSError, RuntimeError):
        if system.folder:
            discard_damaged(name)
            compiled.enable_caching()
    numba.config.CACHE_DIR = usual
    words, rows = types.int64[::1], types.int64[:, ::1]
    with suppress(OSError):
        compiled.compile((words, words, rows, rows, types.int64, types.int64, types.int64))
        if compiled.stats.cache_path and compiled.stats.cache_misses:
            record_checksum(name)
    compiled.disable_compile()
    return compiled
