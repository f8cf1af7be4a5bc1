"""SIMD types for the ±1 pass: as many numbers as the processor takes at once, as one value with `+`, `-` and `*`.

A sum is kept in eight columns, to which a wider vector adds its halves in turn. So the width changes no result.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from online_perceptron.kernels.intrinsics import (
    DOUBLE,
    GROUP,
    INDEX,
    WORD,
    call_llvm,
    multiply_add,
    operation,
    pointer_to,
    repeated,
    shuffled,
    suffix,
)
from online_perceptron.kernels.processor import FEATURES, WIDTH

FLOAT = ir.FloatType()
# The instruction that looks up each number in a table of four.
LOOK_UP = "llvm.x86.avx512.vpermilvar.ps.512" if WIDTH == 16 else "llvm.x86.avx.vpermilvar.ps.256"
CAN_LOOK_UP = ("+avx512f" if WIDTH == 16 else "+avx") in FEATURES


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

SINGLES, DOUBLES, BITS = (Vector(element, WIDTH) for element in (FLOAT, DOUBLE, INDEX))
SUM, DOUBLE_SUM, ROW_OF_BITS = Vector(FLOAT, GROUP), Vector(DOUBLE, GROUP), Vector(INDEX, 2 * GROUP)

words_at = pointer_to(types.int64)
singles_at, doubles_at, bits_at = pointer_to(SINGLES), pointer_to(DOUBLES), pointer_to(BITS)
sums_at, groups_at, rows_of_bits_at = pointer_to(SUM), pointer_to(DOUBLE_SUM), pointer_to(ROW_OF_BITS)


singles = operation(SINGLES, types.float32)(lambda builder, x: repeated(builder, x, WIDTH))
doubles = operation(DOUBLES, types.float64)(lambda builder, x: repeated(builder, x, WIDTH))
columns = operation(SUM, types.float32)(lambda builder, x: repeated(builder, x, GROUP))
double_columns = operation(DOUBLE_SUM, types.float64)(lambda builder, x: repeated(builder, x, GROUP))
narrow = operation(SINGLES, DOUBLES)(lambda builder, x: builder.fptrunc(x, SINGLES.llvm))
widen = operation(DOUBLES, SINGLES)(lambda builder, x: builder.fpext(x, DOUBLES.llvm))
fused = operation(SINGLES, SINGLES, SINGLES, SINGLES)(multiply_add)
shifted = operation(BITS, BITS, types.int32)(lambda builder, bits, by: builder.lshr(bits, repeated(builder, by, WIDTH)))


@operation(SINGLES, types.float64, types.float64, BITS)
def signed_sum(builder: Any, first: Any, second: Any, bits: Any) -> Any:
    """±first ± second, with a minus for each of a word's two lowest bits that is set."""
    four = ir.VectorType(DOUBLE, 4)
    table = builder.fmul(repeated(builder, first, 4), four([1, -1, 1, -1]))
    table = multiply_add(builder, repeated(builder, second, 4), four([1, 1, -1, -1]), table)
    table = builder.fptrunc(table, ir.VectorType(FLOAT, 4))
    if CAN_LOOK_UP:
        return call_llvm(builder, LOOK_UP, shuffled(builder, table, table, [0, 1, 2, 3] * (WIDTH // 4)), bits)
    choices = [shuffled(builder, table, table, [entry] * WIDTH) for entry in range(4)]
    for bit in (1, 2):
        is_clear = builder.icmp_unsigned("==", builder.and_(bits, BITS.llvm([bit] * WIDTH)), BITS.llvm(None))
        choices = [builder.select(is_clear, *pair) for pair in zip(choices[::2], choices[1::2], strict=True)]
    return choices[0]


@operation(SUM, ROW_OF_BITS, ROW_OF_BITS, ROW_OF_BITS, types.int32, types.int32)
def count_unlike(builder: Any, a: Any, b: Any, counted: Any, a_shift: Any, b_shift: Any) -> Any:
    """In how many of the `counted` bits, which are even ones, two rows of words differ once they are shifted."""
    a, b = (builder.lshr(bits, repeated(builder, by, 2 * GROUP)) for bits, by in ((a, a_shift), (b, b_shift)))
    unlike = builder.and_(builder.xor(a, b), counted)
    low, high = (shuffled(builder, unlike, unlike, range(first, first + GROUP)) for first in (0, GROUP))
    # Counting is slow without AVX-512, and least so in a few long words.
    packed = builder.bitcast(builder.or_(low, builder.add(high, high)), ir.VectorType(WORD, GROUP // 2))
    counts = call_llvm(builder, f"llvm.ctpop.{suffix(packed.type)}", packed)
    return builder.sitofp(builder.bitcast(counts, low.type), SUM.llvm)


@intrinsic
def added(typing: Any, so_far: Any, vector: Any) -> Any:
    """A sum in eight columns, with a vector added."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result, x = values
        for first in range(0, WIDTH, GROUP):
            result = builder.fadd(result, shuffled(builder, x, x, range(first, first + GROUP)))
        return result

    return so_far(so_far, vector), lower


@operation(DOUBLE_SUM, types.int64, types.int64)
def totals(builder: Any, address: Any, count: Any) -> Any:
    """The totals of eight sums that lie at an address. Where `count` is less, the last is repeated."""
    pointer, last = builder.inttoptr(address, SUM.llvm.as_pointer()), builder.sub(count, WORD(1))
    places = [call_llvm(builder, "llvm.smin.i64", WORD(place), last) for place in range(GROUP)]
    rows = [builder.load(builder.gep(pointer, [place])) for place in places]
    alternate = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    halves = [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]
    for left, right in (halves, alternate, alternate):
        pairs = zip(rows[: len(rows) // 2], rows[len(rows) // 2 :], strict=True)
        rows = [builder.fadd(shuffled(builder, a, b, left), shuffled(builder, a, b, right)) for a, b in pairs]
    return builder.fpext(rows[0], DOUBLE_SUM.llvm)


@operation(types.float64, DOUBLE_SUM)
def total(builder: Any, x: Any) -> Any:
    for half in (4, 2, 1):
        x = builder.fadd(shuffled(builder, x, x, range(half)), shuffled(builder, x, x, range(half, 2 * half)))
    return builder.extract_element(x, INDEX(0))
