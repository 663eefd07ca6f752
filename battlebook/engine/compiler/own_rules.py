"""Compiles a GM's own rule by itself, in a second or so. The system's compiled rules call it by its address."""

from functools import lru_cache
from inspect import getclosurevars
from typing import Any, get_type_hints

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from battlebook.engine.compiler.structs import rarely, typed
from battlebook.engine.house_rules import Check, HouseRule
from battlebook.engine.system import System, system_named
from battlebook.engine.verbs import rule

_loaded: list[Any] = []  # A running battle may hold any address that was ever given out.


@intrinsic  # type: ignore[untyped-decorator]
def _call(_: Any, address: Any, case: Any, usual: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kinds, convention = (case, types.int64), context.call_conv
        callee = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
        status, result = convention.call_function(builder, callee, types.int64, kinds, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, case, types.int64), emit


@rule
def overruled(state: Any, what: int, case: Any, usual: int) -> int:
    if rarely(len(state.own_rules) > 0):
        for own in state.own_rules:
            if own._changes == what:
                usual = _call(own._address, case, usual)
    return usual


def case_type(system: System[Any], what: str) -> Any:
    if what in system.rulings:
        kind, hints = system.rulings[what], list(get_type_hints(system.rulings[what]).values())
    else:
        kind, hints = Check, [system.state, system.wording.rolls[what].roller, int]
    return types.BaseTuple.from_types([typed(hint) for hint in hints], kind)


def address_of(house_rule: HouseRule) -> int | None:
    """None if the rule cannot be compiled."""
    # Numba fixes the values of the notebook's variables, so a changed one needs a fresh compilation.
    used = getclosurevars(house_rule.function)
    return _compiled(house_rule, repr((used.globals, used.nonlocals)))


@lru_cache(maxsize=256)
def _compiled(house_rule: HouseRule, _variables: str) -> int | None:
    kinds = case_type(system_named(house_rule.system), house_rule.changes), types.int64
    function = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)(house_rule.function)
    try:
        function.compile(kinds)
    except Exception:
        return None
    result = function.overloads[kinds]
    if types.unliteral(result.signature.return_type) != types.int64:
        return None
    _loaded.append(function)
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
