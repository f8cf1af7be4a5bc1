"""Rows of sixteen numbers as one value, with `+`, `-` and `*`, and plain memory at an address.

A row takes as many of the processor's vectors as it needs, and gives the same numbers on any.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from online_perceptron.simd.intrinsics import DOUBLE, GROUP, multiply_add, operation, pointer_to, suffix

ROW = 16
FLOAT, INDEX = ir.FloatType(), ir.IntType(32)
# The instruction that looks up each number in a table of four, by how many numbers it takes at once.
LOOK_UP = {16: "llvm.x86.avx512.vpermilvar.ps.512", 8: "llvm.x86.avx.vpermilvar.ps.256"}

# How many float32 the processor takes at once. numba's NUMBA_CPU_FEATURES can name another.
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
WIDTH = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4


class Vector(types.Type):
    def __init__(self, element: Any, count: int) -> None:
        super().__init__(f"{count}_times_{element}")
        self.llvm = ir.VectorType(element, count)


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.llvm)


def _overload(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: a if isinstance(a, Vector) and a == b else None)
    lower_builtin(symbol, Vector, Vector)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_overload(operator.add, "fadd")
_overload(operator.sub, "fsub")
_overload(operator.mul, "fmul")

SINGLES, DOUBLES, BITS = (Vector(element, ROW) for element in (FLOAT, DOUBLE, INDEX))
HALF_ROW = Vector(FLOAT, ROW // 2)

floats_at, halves_at, words_at = pointer_to(types.float32), pointer_to(types.int32), pointer_to(types.int64)
singles_at, doubles_at, bits_at = pointer_to(SINGLES), pointer_to(DOUBLES), pointer_to(BITS)
half_rows_at, groups_at = pointer_to(HALF_ROW), pointer_to(Vector(DOUBLE, GROUP))


def _shuffled(builder: Any, a: Any, b: Any, places: Any) -> Any:
    places = list(places)
    return builder.shuffle_vector(a, b, ir.VectorType(INDEX, len(places))(places))


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, ROW)(None), value, INDEX(0))
    return _shuffled(builder, first, first, [0] * ROW)


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _with_sign(builder: Any, x: Any, bits: Any, bit: int) -> Any:
    """-x where the word has this bit set, and else x, which is the same number in every column."""
    width, minus = WIDTH, builder.fneg(x)
    if width not in LOOK_UP:
        is_set = builder.icmp_unsigned("!=", builder.and_(bits, BITS.llvm([1 << bit] * ROW)), BITS.llvm(None))
        return builder.select(is_set, minus, x)
    table = _shuffled(builder, x, minus, (ROW * (place >> bit & 1) for place in range(width)))
    parts = [
        _call(builder, LOOK_UP[width], table, _shuffled(builder, bits, bits, range(first, first + width)))
        for first in range(0, ROW, width)
    ]
    return _shuffled(builder, parts[0], parts[-1], range(ROW))


singles, doubles = operation(SINGLES, types.float32)(_repeated), operation(DOUBLES, types.float64)(_repeated)
narrow = operation(SINGLES, DOUBLES)(lambda builder, x: builder.fptrunc(x, SINGLES.llvm))
widen = operation(DOUBLES, SINGLES)(lambda builder, x: builder.fpext(x, DOUBLES.llvm))
fused = operation(SINGLES, SINGLES, SINGLES, SINGLES)(multiply_add)
by_first_bit = operation(SINGLES, SINGLES, BITS)(lambda builder, x, bits: _with_sign(builder, x, bits, 0))
by_second_bit = operation(SINGLES, SINGLES, BITS)(lambda builder, x, bits: _with_sign(builder, x, bits, 1))
next_bits = operation(BITS, BITS)(lambda builder, bits: builder.lshr(bits, BITS.llvm([2] * ROW)))


@operation(SINGLES, BITS, BITS)
def count_unlike(builder: Any, bits: Any, counted: Any) -> Any:
    """How many of the `counted` bits differ from the next higher one."""
    unlike = builder.and_(builder.xor(bits, builder.lshr(bits, BITS.llvm([1] * ROW))), counted)
    return builder.sitofp(_call(builder, f"llvm.ctpop.{suffix(bits.type)}", unlike), SINGLES.llvm)


@operation(HALF_ROW, SINGLES)
def folded(builder: Any, x: Any) -> Any:
    """The sum of the two halves."""
    return builder.fadd(_shuffled(builder, x, x, range(ROW // 2)), _shuffled(builder, x, x, range(ROW // 2, ROW)))


@operation(Vector(DOUBLE, GROUP), types.int64)
def totals(builder: Any, address: Any) -> Any:
    """The sum of each of eight vectors of eight float32 that lie at an address."""
    pointer = builder.inttoptr(address, ir.VectorType(FLOAT, 8).as_pointer())
    rows = [builder.load(builder.gep(pointer, [INDEX(row)])) for row in range(GROUP)]
    neighbours = [0, 2, 8, 10, 4, 6, 12, 14], [1, 3, 9, 11, 5, 7, 13, 15]
    halves = [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]
    for left, right in (neighbours, neighbours, halves):
        pairs = zip(rows[::2], rows[1::2], strict=True)
        rows = [builder.fadd(_shuffled(builder, a, b, left), _shuffled(builder, a, b, right)) for a, b in pairs]
    return builder.fpext(rows[0], ir.VectorType(DOUBLE, GROUP))


@operation(types.float64, DOUBLES)
def total(builder: Any, x: Any) -> Any:
    for half in (8, 4, 2, 1):
        x = builder.fadd(_shuffled(builder, x, x, range(half)), _shuffled(builder, x, x, range(half, 2 * half)))
    return builder.extract_element(x, INDEX(0))
