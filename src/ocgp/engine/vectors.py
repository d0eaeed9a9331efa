"""Three loops over float32 values that would take half of a run if left to the compiler.

Each plain function says what is computed, and runs when the compiler is off. Kernels get the
version under it, in LLVM's portable vector instructions.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from ocgp.compiling.jit import OPTIONS

# Their type stubs do not know that numba supplies an intrinsic's first argument.
intrinsic: Any = extending.intrinsic
overload: Any = extending.overload

WIDTH, GROUP = 16, 4  # values in a vector; vectors in hand at once
SPARE = WIDTH * GROUP  # places that `gather` and `count_up_to` may touch past the end of their data


def count_within(values: np.ndarray, low: np.float32, high: np.float32) -> int:
    return int(((values >= low) & (values <= high)).sum())


def gather(values: np.ndarray, low: np.float32, high: np.float32, kept: np.ndarray) -> int:
    """Copy those values to the start of `kept`. Return their number."""
    inside = values[(values >= low) & (values <= high)]
    kept[: len(inside)] = inside
    return len(inside)


def count_up_to(pivots: np.ndarray, values: np.ndarray, counts: np.ndarray) -> None:
    """For each value, how many pivots are no larger."""
    counts[: len(values)] = (pivots[:, None] <= values).sum(axis=0)


INT, ARRAY = ir.IntType(64), types.float32[::1]
FLOATS, COUNTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


def call(b: ir.IRBuilder, name: str, *operands: ir.Value) -> ir.Value:
    kind = ir.FunctionType(FLOATS, [operand.type for operand in operands])
    return b.call(cgutils.get_or_insert_function(b.module, kind, name), operands)


def spread(b: ir.IRBuilder, value: ir.Value) -> ir.Value:
    vector = b.insert_element(ir.VectorType(value.type, WIDTH)(None), value, INT(0))
    return b.shuffle_vector(vector, vector, COUNTS(None))


def at(b: ir.IRBuilder, array: Any, index: ir.Value, vector: ir.Type = FLOATS) -> ir.Value:
    return b.bitcast(b.gep(array.data, [index]), vector.as_pointer())


@intrinsic
def scan(_: Any, values: Any, low: Any, high: Any, kept: Any) -> Any:
    """`gather` or, if `kept` is None, `count_within`."""

    def build(context: Any, b: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        array = context.make_array(ARRAY)
        source, low, high = array(context, b, arguments[0]), *(spread(b, v) for v in arguments[1:3])
        count = cgutils.alloca_once_value(b, INT(0))

        def take(vector: ir.Value) -> None:
            inside = b.and_(b.fcmp_ordered(">=", vector, low), b.fcmp_ordered("<=", vector, high))
            if kept != types.none:
                name = "llvm.experimental.vector.compress.v16f32"
                packed = call(b, name, vector, inside, FLOATS(ir.Undefined))
                b.store(packed, at(b, array(context, b, arguments[3]), b.load(count)), align=4)
            n_inside = b.ctpop(b.zext(b.bitcast(inside, ir.IntType(WIDTH)), INT))
            b.store(b.add(b.load(count), n_inside), count)

        whole = b.and_(source.nitems, INT(-WIDTH))
        with cgutils.for_range_slice(b, INT(0), whole, INT(WIDTH)) as (i, _):
            take(b.load(at(b, source, i), align=4))
        # The last vector is filled up with NaN, which lies in no band.
        lanes, rest = (
            COUNTS(list(range(WIDTH))),
            b.trunc(b.sub(source.nitems, whole), COUNTS.element),
        )
        present, nans = b.icmp_signed("<", lanes, spread(b, rest)), FLOATS([np.nan] * WIDTH)
        take(
            call(
                b,
                "llvm.masked.load.v16f32.p0",
                at(b, source, whole),
                COUNTS.element(4),
                present,
                nans,
            )
        )
        return b.load(count)

    return types.int64(ARRAY, types.float32, types.float32, kept), build


@intrinsic
def compare_all(_: Any, pivots: Any, values: Any, counts: Any) -> Any:
    """`count_up_to`, with the counts of a group of vectors held in registers."""

    def build(context: Any, b: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        pivots, values, counts = (
            context.make_array(kind)(context, b, argument)
            for kind, argument in zip(signature.args, arguments, strict=True)
        )
        with cgutils.for_range_slice(b, INT(0), values.nitems, INT(SPARE)) as (start, _):
            places = [b.add(start, INT(k * WIDTH)) for k in range(GROUP)]
            vectors = [b.load(at(b, values, place), align=4) for place in places]
            totals = [cgutils.alloca_once_value(b, FLOATS(None)) for _ in places]
            with cgutils.for_range(b, pivots.nitems) as loop:
                pivot = spread(b, b.load(b.gep(pivots.data, [loop.index])))
                for vector, total in zip(vectors, totals, strict=True):
                    # Counted in floats, for which a masked addition is one instruction.
                    above, so_far = b.fcmp_ordered("<=", pivot, vector), b.load(total)
                    b.store(b.select(above, b.fadd(so_far, FLOATS([1] * WIDTH)), so_far), total)
            for place, total in zip(places, totals, strict=True):
                b.store(b.fptosi(b.load(total), COUNTS), at(b, counts, place, COUNTS), align=4)

    return types.none(ARRAY, ARRAY, types.uint32[::1]), build


def compile_as(plain: Any, vectorised: Any) -> None:
    overload(plain, jit_options=OPTIONS, strict=False)(lambda *_: vectorised)


compile_as(count_within, lambda values, low, high: scan(values, low, high, None))
compile_as(gather, lambda values, low, high, kept: scan(values, low, high, kept))
compile_as(count_up_to, lambda pivots, values, counts: compare_all(pivots, values, counts))
