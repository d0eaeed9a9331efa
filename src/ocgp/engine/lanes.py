"""Building blocks for `vectors`, in LLVM's vector instructions. All that depends on the processor.

A processor decides how many values are handled at once, and how they are moved. It never decides
the order of a sum, so every processor gives the same bits.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils

INT = ir.IntType(64)
INDEX = ir.IntType(32)
FLOAT = ir.FloatType()
# float32 values in a register
AVX512 = 16
AVX2 = 8
PORTABLE = 4
PERMUTES = {AVX512: "llvm.x86.avx512.permvar.sf.512", AVX2: "llvm.x86.avx2.permps"}
PROBE = """define <16 x i32> @probe(<16 x i32> %a, <16 x i32> %b) {
  %sum = add <16 x i32> %a, %b
  ret <16 x i32> %sum
}"""


@cache
def register_width(triple: str, cpu: str, features: str) -> int:
    """Ask the compiler, since a processor's name implies features that are not listed."""
    machine = binding.Target.from_triple(triple).create_target_machine(cpu, features)
    assembly = machine.emit_assembly(binding.parse_assembly(PROBE))
    if re.search("vpaddd.*zmm", assembly):
        return AVX512
    if re.search("vpaddd.*ymm", assembly):
        return AVX2
    return PORTABLE


def constants(values: Iterable[int]) -> ir.Constant:
    values = list(values)
    return ir.VectorType(INDEX, len(values))(values)


class Lanes:
    """Writes instructions on vectors. `width` float32 values fill one of the target's registers."""

    def __init__(self, context: Any, builder: ir.IRBuilder) -> None:
        self.b = builder
        self.width = register_width(*context.codegen().magic_tuple())

    def call(self, name: str, result: ir.Type, *operands: ir.Value) -> ir.Value:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        return self.b.call(cgutils.get_or_insert_function(self.b.module, kind, name), operands)

    def pick(self, vector: ir.Value, places: Iterable[int]) -> ir.Value:
        return self.b.shuffle_vector(vector, vector, constants(places))

    def spread(self, value: ir.Value | float, width: int = 0) -> ir.Value:
        if not isinstance(value, ir.Value):
            value = FLOAT(value)
        single = self.b.insert_element(ir.VectorType(value.type, 1)(None), value, INT(0))
        return self.pick(single, [0] * (width or self.width))

    def address(self, array: Any, start: ir.Value, vector: ir.Type) -> ir.Value:
        return self.b.bitcast(self.b.gep(array.data, [start]), vector.as_pointer())

    def load(self, array: Any, start: ir.Value, width: int = 0) -> ir.Value:
        vector = ir.VectorType(FLOAT, width or self.width)
        return self.b.load(self.address(array, start, vector), align=4)

    def store(self, vector: ir.Value, array: Any, start: ir.Value) -> None:
        self.b.store(vector, self.address(array, start, vector.type), align=4)

    def first(self, n: ir.Value, width: int) -> ir.Value:
        """A mask of the first `n` lanes."""
        limit = self.spread(self.b.trunc(n, INDEX), width)
        return self.b.icmp_signed("<", constants(range(width)), limit)

    def load_filled(self, array: Any, start: ir.Value, fill: ir.Value) -> ir.Value:
        """Lanes past the array's end come from `fill`, but there must be memory to read."""
        width = fill.type.count
        present = self.first(self.b.sub(array.nitems, start), width)
        return self.b.select(present, self.load(array, start, width), fill)

    def for_each(self, array: Any, take: Callable[[ir.Value], None]) -> None:
        """Take an array a vector at a time. The last is filled up with NaN."""
        b = self.b
        nans = self.spread(float("nan"))
        whole = b.and_(array.nitems, INT(-self.width))
        with cgutils.for_range_slice(b, INT(0), whole, INT(self.width)) as (start, _):
            take(self.load(array, start))
        present = self.first(b.sub(array.nitems, whole), self.width)
        name = f"llvm.masked.load.v{self.width}f32.p0"
        rest = self.address(array, whole, nans.type)
        take(self.call(name, nans.type, rest, INDEX(4), present, nans))

    def bits(self, mask: ir.Value) -> ir.Value:
        return self.b.zext(self.b.bitcast(mask, ir.IntType(mask.type.count)), INT)

    def fold(self, vector: ir.Value, combine: Callable[..., ir.Value]) -> ir.Value:
        """Combine all lanes, half with half."""
        while (n := vector.type.count) > 1:
            vector = combine(self.pick(vector, range(n // 2)), self.pick(vector, range(n // 2, n)))
        return self.b.extract_element(vector, INT(0))

    def permute(self, vector: ir.Value, places: ir.Value) -> ir.Value:
        """As `vector[places % width]`."""
        if self.width in PERMUTES:
            return self.call(PERMUTES[self.width], vector.type, vector, places)
        b = self.b
        moved = vector
        places = b.and_(places, constants([self.width - 1] * self.width))
        for lane in map(INT, range(self.width)):
            value = b.extract_element(vector, b.extract_element(places, lane))
            moved = b.insert_element(moved, value, lane)
        return moved

    def compress(self, vector: ir.Value, mask: ir.Value) -> ir.Value:
        """Move the lanes of the mask to the front."""
        if self.width == AVX512:  # Elsewhere LLVM would do this one lane at a time.
            name = "llvm.experimental.vector.compress.v16f32"
            return self.call(name, vector.type, vector, mask, vector.type(ir.Undefined))
        orders = [
            constants(sorted(range(self.width), key=lambda lane: not bits >> lane & 1))
            for bits in range(2**self.width)
        ]
        name = f"lane_orders_{self.width}"  # Kernels share a table by its name.
        table = self.b.module.globals.get(name) or cgutils.global_constant(
            self.b.module, name, ir.Constant.literal_array(orders), "linkonce_odr"
        )
        return self.permute(vector, self.b.load(self.b.gep(table, [INT(0), self.bits(mask)])))
