"""Teaches Numba to use the words laid out by `packing` as if they were the dataclasses themselves.

A dataclass is a bare pointer and a list is a pointer with a length, so nothing is counted or allocated.
"""

import operator
from dataclasses import is_dataclass
from enum import IntEnum
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from battlebook.engine.compiler.packing import layout, size

WORD = ir.IntType(64)
POINTER = WORD.as_pointer()
ITEM = "an item of a list"
_versions: dict[str, list[type]] = {}


class Struct(types.Type):  # type: ignore[misc]
    """`commanded` is true of the state in the commander's kernel, so that each rule is compiled afresh for that."""

    def __init__(self, kind: type, commanded: bool = False) -> None:
        self.kind = kind
        self.commanded = commanded
        name = f"{kind.__module__}.{kind.__qualname__}"
        # Numba knows a type by its name, and a notebook can define a class again under the same one.
        versions = _versions.setdefault(name, [])
        if kind not in versions:
            versions.append(kind)
        super().__init__(f"{name}.{versions.index(kind)}{'.commanded' if commanded else ''}")


class Items(types.SimpleIterableType):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"items({typed(item)})", Cursor(item))


class Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"cursor({typed(item)})", typed(item))


def typed(hint: Any) -> Any:
    if get_origin(hint) is list:
        return Items(get_args(hint)[0])
    if issubclass(hint, IntEnum):
        return types.IntEnumMember(hint, types.int64)
    return {int: types.int64, float: types.float64, bool: types.boolean}.get(hint) or Struct(hint)


SPAN = ir.LiteralStructType([POINTER, WORD])
register_model(Struct)(lambda manager, kind: models.PrimitiveModel(manager, kind, POINTER))
register_model(Items)(lambda manager, kind: models.PrimitiveModel(manager, kind, SPAN))
register_model(Cursor)(lambda manager, kind: models.PrimitiveModel(manager, kind, SPAN.as_pointer()))


def _labelled(access: Any, name: str) -> Any:
    """Tells LLVM that words with different names never overlap, so that it need not read all again after a write."""
    node = access.module.add_metadata
    kind = node([name, node(["battlebook"]), WORD(0)])
    access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
    return access


def _load(builder: Any, at: Any, hint: Any, name: str) -> Any:
    if is_dataclass(hint):
        return at
    word = _labelled(builder.load(at), name)
    if get_origin(hint) is list:
        length = _labelled(builder.load(builder.gep(at, [WORD(1)])), name)
        return cgutils.make_anonymous_struct(builder, [builder.gep(at, [word]), length])
    if hint is float:
        return builder.bitcast(word, ir.DoubleType())
    return builder.icmp_signed("!=", word, WORD(0)) if hint is bool else word


def _store(context: Any, builder: Any, at: Any, hint: Any, value: Any, value_type: Any, name: str) -> None:
    value = context.cast(builder, value, value_type, types.float64 if hint is float else types.int64)
    _labelled(builder.store(builder.bitcast(value, WORD), at), name)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        return typed(layout(struct.kind)[name][1]) if name in layout(struct.kind) else None


def _get_field(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    # A rule's loops are over a few dice or characters. Unrolling or vectorising them costs more than it saves.
    builder.function.attributes.add("optsize")
    builder.function.attributes.add("noimplicitfloat")
    offset, hint = layout(struct.kind)[name]
    return _load(builder, builder.gep(pointer, [WORD(offset)]), hint, name)


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    offset, hint = layout(signature.args[0].kind)[name]
    _store(context, builder, builder.gep(args[0], [WORD(offset)]), hint, args[1], signature.args[1], name)


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, length = cgutils.unpack_tuple(builder, args[0], 2)
    with builder.if_then(builder.icmp_unsigned(">=", args[1], length), likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("list index out of range",))
    return builder.gep(start, [builder.mul(args[1], WORD(size(signature.args[0].item)))])


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(builder, _item(context, builder, signature, args), signature.args[0].item, ITEM)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    at = _item(context, builder, signature, args)
    _store(context, builder, at, signature.args[0].item, args[2], signature.args[2], ITEM)


def _next_item(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    item = signature.args[0].item
    at, left = cgutils.unpack_tuple(builder, builder.load(args[0]), 2)
    more = builder.icmp_signed(">", left, WORD(0))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_load(builder, at, item, ITEM))
        rest = [builder.gep(at, [WORD(size(item))]), builder.sub(left, WORD(1))]
        builder.store(cgutils.make_anonymous_struct(builder, rest), args[0])


def declare(function: Any, signature_for: Any) -> None:
    """Tells Numba the signature of a call, given its argument types; None means that it is not ours."""
    members = {"generic": lambda _, args, __: signature_for(*args), "prefer_literal": True}
    infer_global(function)(type("Declared", (AbstractTemplate,), members))


def _on_items(signature_for: Any) -> Any:
    return lambda first, *rest: signature_for(first) if isinstance(first, Items) else None


declare(len, _on_items(lambda items: types.int64(items)))
declare(operator.getitem, _on_items(lambda items: typed(items.item)(items, types.int64)))
declare(operator.setitem, _on_items(lambda items: types.none(items, types.int64, typed(items.item))))
lower_cast(Struct, Struct)(lambda _, __, ___, ____, pointer: pointer)
lower_getattr_generic(Struct)(_get_field)
lower_setattr_generic(Struct)(_set_field)
lower_builtin(len, Items)(lambda _, builder, __, args: builder.extract_value(args[0], 1))
lower_builtin(operator.getitem, Items, types.int64)(_get_item)
lower_builtin(operator.setitem, Items, types.int64, types.Any)(_set_item)
lower_builtin(operator.is_, Struct, Struct)(lambda _, builder, __, args: builder.icmp_unsigned("==", *args))
lower_builtin("getiter", Items)(lambda _, builder, __, args: cgutils.alloca_once_value(builder, args[0]))
lower_builtin("iternext", Cursor)(iternext_impl(RefType.UNTRACKED)(_next_item))


@intrinsic  # type: ignore[untyped-decorator]
def rarely(_: Any, condition: Any) -> Any:
    """The condition, with a hint that keeps what it guards out of the way of the usual path."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        bit = cgutils.bool_t
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), emit


@intrinsic  # type: ignore[untyped-decorator]
def copy_words(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        to, from_ = (context.make_array(source)(context, builder, array) for array in args)
        cgutils.raw_memcpy(builder, to.data, from_.data, from_.nitems, WORD.width // 8)
        return context.get_dummy_value()

    return types.none(target, source), emit


def viewer(kind: type, commanded: bool) -> Any:
    """A compiled function that sees an array of words as a `kind`."""

    def view(_: Any, words: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            return context.make_array(words)(context, builder, args[0]).data

        return Struct(kind, commanded)(words), emit

    return intrinsic(view)
