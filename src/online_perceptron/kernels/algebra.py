"""Arithmetic on contiguous float64 vectors of one length, for compiled code.

    dot(x, y), norm(x)        x·y and |x|
    combine(a, x, b, y)       x ← ax + by, and returns the new |x|
    norm_of_sum(a, x, b, y)   |ax + by|, and leaves x alone
    rescale(a, x)             x ← ax, and returns the new |x|
    fill_with_signs(x, i, w)  up to 64 components from x[i] on become ±1, by the bits of the word w

numba sums several terms at once only if it may reorder them, and then the result depends on the processor.
Here a sum always runs down 16 columns, whatever the processor takes at once.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from online_perceptron.kernels.intrinsics import DOUBLE, WORD, call_llvm, loop_marks, multiply_add, repeated, shuffled
from online_perceptron.model.teacher import Floats

COLUMNS = 16
# What is left after the last 16 components is taken in fours, and then singly.
WIDTHS = (COLUMNS, 4, 1)
# Unrolling these loops any further only slows them on short vectors.
AS_WRITTEN = {"unroll.count": 1}
VECTOR, REAL = types.float64[::1], types.float64
READ_ONLY = VECTOR.copy(readonly=True)


def aligned_zeros(shape: tuple[int, ...], kind: Any = np.float64) -> NDArray[Any]:
    """An array that begins on a cache line."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][:size].view(kind).reshape(shape)


def new_vectors(count: int, size: int) -> Floats:
    """Rows of zeros that each begin on a cache line. The first `size` numbers of a row are a vector."""
    return aligned_zeros((count, 8 * math.ceil(size / 8)), np.float64)


class Components:
    """Some neighbouring components, as the body of a loop sees them."""

    def __init__(self, builder: Any, first: Any, width: int) -> None:
        self.builder, self.first, self.kind = builder, first, ir.VectorType(DOUBLE, width)

    def _place(self, vector: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(vector, [self.first]), self.kind.as_pointer())

    def of(self, vector: Any) -> Any:
        return self.builder.load(self._place(vector), align=8)

    def store(self, vector: Any, values: Any) -> None:
        self.builder.store(values, self._place(vector), align=8)

    def times(self, factor: Any, vector: Any) -> Any:
        return self.builder.fmul(repeated(self.builder, factor, self.kind.count), self.of(vector))

    def weighted_sum(self, a: Any, x: Any, b: Any, y: Any) -> Any:
        return multiply_add(self.builder, repeated(self.builder, b, self.kind.count), self.of(y), self.times(a, x))


def componentwise(*kinds: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a loop over a vector out of its body. If that returns two factors, the loop returns the sum of products."""

    def declare(body: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = []
            for value, given, kind in zip(
                cgutils.unpack_tuple(builder, values[0]), *signature.args, kinds, strict=True
            ):
                if kind != REAL:
                    array = context.make_array(given)(context, builder, value)
                    size = array.nitems
                arguments.append(array.data if kind != REAL else context.cast(builder, value, given, kind))
            return _loop(builder, size, lambda components: body(components, *arguments))

        def typed(typing: Any, *given: Any) -> Any:
            fits = len(given) == len(kinds) and all(map(typing.can_convert, given, kinds))
            return (REAL(types.StarArgTuple.from_types(given)), lower) if fits else None

        typed.__name__ = body.__name__
        return intrinsic(typed)

    return declare


def _loop(builder: Any, size: Any, body: Callable[[Components], Any]) -> Any:
    done, total = WORD(0), None
    for width in WIDTHS:
        # Each width has a sum of its own, so that it need not wait for the one before.
        own, end = (
            cgutils.alloca_once_value(builder, ir.VectorType(DOUBLE, width)(None)),
            builder.and_(size, WORD(-width)),
        )
        with cgutils.for_range_slice(builder, done, end, WORD(width)) as (first, _):
            if factors := body(Components(builder, first, width)):
                builder.store(multiply_add(builder, factors[0], factors[1], builder.load(own)), own)
            last = builder.block
        last.terminator.set_metadata("llvm.loop", loop_marks(builder.module, AS_WRITTEN))
        done, total = (
            end,
            builder.fadd(_narrowed(builder, total, width), builder.load(own)) if total else builder.load(own),
        )
    return builder.extract_element(total, WORD(0))


def _narrowed(builder: Any, sums: Any, width: int) -> Any:
    """Add the second half of the columns to the first, until `width` are left."""
    while sums.type.count > width:
        half = sums.type.count // 2
        sums = builder.fadd(*(shuffled(builder, sums, sums, range(first, first + half)) for first in (0, half)))
    return sums


@componentwise(READ_ONLY, READ_ONLY)
def dot(components: Components, x: Any, y: Any) -> Any:
    return components.of(x), components.of(y)


@componentwise(REAL, VECTOR, REAL, VECTOR)
def _square_of_sum(components: Components, a: Any, x: Any, b: Any, y: Any) -> Any:
    values = components.weighted_sum(a, x, b, y)
    return values, values


@componentwise(REAL, VECTOR, REAL, VECTOR)
def _combine(components: Components, a: Any, x: Any, b: Any, y: Any) -> Any:
    values = components.weighted_sum(a, x, b, y)
    components.store(x, values)
    return values, values


@componentwise(REAL, VECTOR)
def _rescale(components: Components, a: Any, x: Any) -> Any:
    values = components.times(a, x)
    components.store(x, values)
    return values, values


@intrinsic
def fill_with_signs(typing: Any, x: Any, first: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array, first, bits = context.make_array(VECTOR)(context, builder, values[0]), values[1], values[2]
        part = builder.gep(array.data, [first])

        def body(components: Components) -> None:
            width = components.kind.count
            words = repeated(builder, builder.shl(bits, components.first), width)
            # Each component's bit is moved to the top of a word, where it makes that word negative.
            is_set = builder.icmp_signed("<", builder.shl(words, words.type(list(range(width)))), words.type(None))
            components.store(part, builder.select(is_set, *(components.kind([sign] * width) for sign in (-1.0, 1.0))))

        return _loop(builder, call_llvm(builder, "llvm.smin.i64", builder.sub(array.nitems, first), WORD(64)), body)

    return REAL(VECTOR, types.int64, types.int64), lower


def norm(x: Floats) -> float:
    return math.sqrt(dot(x, x))


def combine(a: float, x: Floats, b: float, y: Floats) -> float:
    return math.sqrt(_combine(a, x, b, y))


def rescale(a: float, x: Floats) -> float:
    return math.sqrt(_rescale(a, x))


def norm_of_sum(a: float, x: Floats, b: float, y: Floats) -> float:
    return math.sqrt(_square_of_sum(a, x, b, y))
