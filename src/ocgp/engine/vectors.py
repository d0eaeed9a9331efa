"""The loops over float32 values that would take most of a run if left to the compiler.

Each plain function says what is computed, and runs when the compiler is off. Kernels get the
version above it, which is written in vector instructions.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from ocgp.compiling.jit import Function
from ocgp.engine.lanes import INDEX, INT, Lanes, constants
from ocgp.engine.program import ADD, DIVIDE, MULTIPLY, SUBTRACT

RUN = 64  # values that are sorted or searched at once
SPARE = RUN  # places past the end of its data that a function may touch, where it says so
LANES = 32  # Rows are padded to a multiple of this, so that no loop has a scalar tail.
ARRAY = types.float32[::1]
VALUE = types.float32


def compiled_as(
    build: Callable[..., Any], result: Any, *kinds: Any
) -> Callable[[Function], Function]:
    """In kernels, let `build` write the instructions that stand for a plain function."""

    def register(plain: Function) -> Function:
        extending.type_callable(plain)(lambda _: with_signature(plain, result(*kinds)))

        @extending.lower_builtin(plain, *kinds)
        def lower(context: Any, b: ir.IRBuilder, _: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, b, value) if kind == ARRAY else value
                for kind, value in zip(kinds, values, strict=True)
            ]
            found = build(Lanes(context, b), b, *arguments)
            if isinstance(found, tuple):
                return context.make_tuple(b, result, found)
            if found is None:
                return context.get_dummy_value()
            return found

        return plain

    return register


def with_signature(plain: Any, signature: Any) -> Any:
    def typer(*_: Any) -> Any:
        return signature

    typer.pysig = inspect.signature(plain)  # type: ignore[attr-defined]
    return typer


def scan(
    v: Lanes, b: ir.IRBuilder, values: Any, low: Any, high: Any, kept: Any = None, under: str = "<="
) -> Any:
    count = cgutils.alloca_once_value(b, INT(0))
    low = v.spread(low)
    high = v.spread(high)

    def take(vector: ir.Value) -> None:
        inside = b.and_(b.fcmp_ordered(">=", vector, low), b.fcmp_ordered(under, vector, high))
        if kept is not None:
            v.store(v.compress(vector, inside), kept, b.load(count))
        b.store(b.add(b.load(count), b.ctpop(v.bits(inside))), count)

    v.for_each(values, take)
    return b.load(count)


@compiled_as(scan, types.int64, ARRAY, VALUE, VALUE)
def count_within(values: np.ndarray, low: np.float32, high: np.float32) -> int:
    return int(((values >= low) & (values <= high)).sum())


@compiled_as(scan, types.int64, ARRAY, VALUE, VALUE, ARRAY)
def gather(values: np.ndarray, low: np.float32, high: np.float32, kept: np.ndarray) -> int:
    """Copy those values to the start of `kept`, which needs spare places. Return their number."""
    inside = values[(values >= low) & (values <= high)]
    kept[: len(inside)] = inside
    return len(inside)


@compiled_as(partial(scan, under="<"), types.int64, ARRAY, VALUE, VALUE, ARRAY)
def gather_under(values: np.ndarray, low: np.float32, high: np.float32, kept: np.ndarray) -> int:
    """The same without the values at `high`."""
    return gather(values[values != high], low, high, kept)


def bitonic_sort(v: Lanes, b: ir.IRBuilder, values: Any, ordered: Any) -> None:
    """Batcher's network: in each step every lane is put in order with a partner."""
    run = v.load_filled(values, INT(0), v.spread(np.inf, RUN))
    for size in (2, 4, 8, 16, 32, 64):
        for flip in [size - 1, *(step for step in (16, 8, 4, 2, 1) if step < size // 2)]:
            partner = v.pick(run, [lane ^ flip for lane in range(RUN)])
            low = b.select(b.fcmp_ordered("<", run, partner), run, partner)
            high = b.select(b.fcmp_ordered(">", run, partner), run, partner)
            places = [lane if lane < lane ^ flip else RUN + lane for lane in range(RUN)]
            run = b.shuffle_vector(low, high, constants(places))
    v.store(run, ordered, INT(0))


@compiled_as(bitonic_sort, types.none, ARRAY, ARRAY)
def sort_run(values: np.ndarray, ordered: np.ndarray) -> None:
    """Sort the first `RUN` values, none of them NaN. Both arrays need spare places."""
    ordered[: min(len(values), RUN)] = np.sort(values[:RUN])


def bisect_all(v: Lanes, b: ir.IRBuilder, ordered: Any, values: Any) -> Any:
    """Bisect a vector of values at once, with the pivots in registers.

    The long steps find a lane, which stands for `stride` places. The short ones find the place.
    """
    run = v.load_filled(ordered, INT(0), v.spread(np.inf, RUN))
    stride = RUN // v.width
    zeros = v.spread(INDEX(0))
    lowest = v.pick(run, [0] * v.width)
    lower, upper, ties = (cgutils.alloca_once_value(b, zeros) for _ in range(3))

    def pivots(lane: ir.Value, offset: int, short_steps: dict[int, ir.Value]) -> ir.Value:
        if not short_steps:
            return v.permute(
                v.pick(run, [(k * stride + offset) % RUN for k in range(v.width)]), lane
            )
        (step, taken), *rest = short_steps.items()
        return b.select(taken, *(pivots(lane, offset + k, dict(rest)) for k in (step, 0)))

    def add(bits: ir.Value, mask: ir.Value, to: ir.Value) -> ir.Value:
        return b.or_(to, b.select(mask, bits, zeros))

    def place(vector: ir.Value) -> None:
        lane = zeros
        rest = zeros
        last = lowest
        taken = dict[int, ir.Value]()
        for step in (32, 16, 8, 4, 2, 1):
            pivot = pivots(lane, step, {k: mask for k, mask in taken.items() if k < stride})
            taken[step] = b.fcmp_ordered("<=", pivot, vector)
            last = b.select(taken[step], pivot, last)
            if step >= stride:
                lane = add(v.spread(INDEX(step // stride)), taken[step], lane)
            else:
                rest = add(v.spread(INDEX(step)), taken[step], rest)
        position = b.or_(b.mul(lane, v.spread(INDEX(stride))), rest)
        bit = b.shl(v.spread(INDEX(1)), b.and_(position, v.spread(INDEX(31))))
        for mask, found in (
            (b.xor(b.fcmp_ordered("<=", lowest, vector), taken[32]), lower),
            (taken[32], upper),
            (b.fcmp_ordered("==", last, vector), ties),
        ):
            b.store(add(bit, mask, b.load(found)), found)

    v.for_each(values, place)
    low, high, tie = (b.zext(v.fold(b.load(part), b.or_), INT) for part in (lower, upper, ties))
    return b.or_(low, b.shl(high, INT(32))), b.icmp_signed("!=", tie, INT(0))


@compiled_as(bisect_all, types.Tuple([types.int64, types.boolean]), ARRAY, ARRAY)
def occupied_gaps(ordered: np.ndarray, values: np.ndarray) -> tuple[int, bool]:
    """Place finite values among the first `RUN` of `ordered`, which needs spare places.

    Bit `i` says that `ordered[i]` is the last one up to some value. Also: whether any two are tied.
    """
    places = {*np.searchsorted(ordered[:RUN], values, "right").tolist()} - {0}
    return sum(1 << place - 1 for place in places), bool(np.isin(values, ordered[:RUN]).any())


def paired_sums(v: Lanes, b: ir.IRBuilder, values: Any, anchor: Any) -> Any:
    pair = ir.VectorType(ir.DoubleType(), 2)
    total, squares = (cgutils.alloca_once_value(b, pair(None)) for _ in range(2))
    with cgutils.for_range_slice(b, INT(0), b.and_(values.nitems, INT(-2)), INT(2)) as (start, _):
        away = b.fsub(b.fpext(v.load(values, start, 2), pair), v.spread(anchor, 2))
        b.store(b.fadd(b.load(total), away), total)
        b.store(b.fadd(b.load(squares), b.fmul(away, away)), squares)
    return v.fold(b.load(total), b.fadd), v.fold(b.load(squares), b.fadd)


@compiled_as(paired_sums, types.UniTuple(types.float64, 2), ARRAY, types.float64)
def sum_pairs(values: np.ndarray, anchor: float) -> tuple[float, float]:
    """The sums of `values - anchor` and of its squares, less an odd last value."""
    away = values[: len(values) // 2 * 2].astype(np.float64).reshape(-1, 2) - anchor
    return away.sum(axis=0).sum(), np.square(away).sum(axis=0).sum()


def arithmetic(
    v: Lanes, b: ir.IRBuilder, op: Any, left: Any, right: Any, quotient: Any, out: Any
) -> None:
    def divide(x: ir.Value, y: ir.Value) -> ir.Value:
        return b.select(b.fcmp_ordered("==", y, y.type(None)), x, b.fdiv(x, y))

    def divide_or_replace(x: ir.Value, y: ir.Value) -> ir.Value:
        instead = b.fadd(b.fmul(x, x.type(None)), v.spread(quotient, LANES))
        return b.select(b.fcmp_ordered("==", y, y.type(None)), instead, b.fdiv(x, y))

    replaces = b.and_(
        b.icmp_signed("==", op, INT(DIVIDE)), b.fcmp_ordered("ord", quotient, quotient)
    )
    case = b.add(op, b.zext(replaces, INT))
    operations = {ADD: b.fadd, SUBTRACT: b.fsub, MULTIPLY: b.fmul, DIVIDE: divide}
    for code, operation in (operations | {DIVIDE + 1: divide_or_replace}).items():
        with (
            b.if_then(b.icmp_signed("==", case, INT(code))),
            cgutils.for_range_slice(b, INT(0), out.nitems, INT(LANES)) as (i, _),
        ):
            v.store(operation(v.load(left, i, LANES), v.load(right, i, LANES)), out, i)


@compiled_as(arithmetic, types.none, types.int64, ARRAY, ARRAY, VALUE, ARRAY)
@np.errstate(all="ignore")
def calculate(
    op: int, left: np.ndarray, right: np.ndarray, quotient: np.float32, out: np.ndarray
) -> None:
    """Fill `out`, which is a multiple of `LANES` long and may be an operand."""
    x = left[: len(out)]
    y = right[: len(out)]
    if op == ADD:
        out[:] = x + y
    elif op == SUBTRACT:
        out[:] = x - y
    elif op == MULTIPLY:
        out[:] = x * y
    elif np.isnan(quotient):
        out[:] = np.where(y != 0, x / y, x)
    else:  # Times 0, so that a register that has overflowed stays undefined.
        out[:] = np.where(y != 0, x / y, x * 0 + quotient)
