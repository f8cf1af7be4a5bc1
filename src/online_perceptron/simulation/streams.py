"""Random numbers that depend on the seed, the run and the example, and on nothing else."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numpy import float32, int32, int64, uint64
from numpy.typing import NDArray

from online_perceptron.kernels import lanes
from online_perceptron.kernels.algebra import fill_with_signs
from online_perceptron.kernels.intrinsics import reals_at, stack_room
from online_perceptron.maths import ATANH_SERIES, EXP_SERIES, SINE_SERIES, polynomial, to_float
from online_perceptron.model.teacher import Floats

# A draw needs no more than float32, of which SIMD takes twice as many at once, and whose series are shorter.
ATANH, EXPM1, SINE = ATANH_SERIES[:5], EXP_SERIES[1:8], SINE_SERIES[:6]
ONE, HALF, LN2 = float32(1), float32(0.5), float32(math.log(2))
HALF_ROOT_TWO_BITS = 0x3F3504F3

GOLDEN = uint64(0x9E3779B97F4A7C15)
MIX_FIRST = uint64(0xBF58476D1CE4E5B9)
MIX_SECOND = uint64(0x94D049BB133111EB)

KEYS = np.dtype([(name, uint64) for name in lanes.KEYS])
# Normal numbers are drawn this many pairs at a time.
PAIRS = 128
_room_for_halves, _room_for_normals = stack_room(types.int32, PAIRS), stack_room(types.float32, 2 * PAIRS)


def run_keys(seed: int, runs: range, event: int = 0) -> NDArray[uint64]:
    """Four independent keys for each run."""
    source = np.random.Philox(key=np.array([seed, event], uint64), counter=runs.start)
    return source.random_raw(4 * len(runs)).reshape(-1, 4)


def generators(seed: int, runs: range, event: int) -> Iterator[np.random.Generator]:
    """NumPy's generator for each run in turn, for a rare event: the start (0), or a switch."""
    source = np.random.PCG64(0)
    generator, blank = np.random.Generator(source), source.state
    for a, b, c, d in run_keys(seed, runs, event + 1).tolist():
        source.state = blank | {"state": {"state": a << 64 | b, "inc": c << 64 | d | 1}}
        yield generator


def random_word(key: uint64, index: Any) -> Any:
    """Word number `index` of the SplitMix64 stream that begins at `key`."""
    word = key + uint64(index) * GOLDEN
    word = (word ^ (word >> uint64(30))) * MIX_FIRST
    word = (word ^ (word >> uint64(27))) * MIX_SECOND
    return int64(word ^ (word >> uint64(31)))


def uniform(key: uint64, index: Any) -> float:
    """A number strictly between 0 and 1."""
    return (to_float(random_word(key, index) & 0xFFFFFFFF) + 0.5) * 2.0**-32


def normal(key: uint64, index: Any) -> Any:
    return normal_pair(random_word(key, index))[0]


def draw_signs(vector: Floats, key: uint64, number: int) -> None:
    """Fill the vector with the stream's ±1 vector of this number."""
    words = (len(vector) + 63) >> 6
    for word in range(words):
        fill_with_signs(vector, 64 * word, random_word(key, number * words + word))


def draw_normals(vector: Floats, key: uint64, number: int) -> None:
    """Fill the vector with the stream's vector of standard normal numbers that has this number.

    Each stage is a loop of its own over whole groups of numbers, since only so does it become SIMD code.
    """
    size, lows, highs, normals = len(vector), _room_for_halves(), _room_for_halves(), _room_for_normals()
    for first in range(0, size, 2 * PAIRS):
        count = min(size - first, 2 * PAIRS)
        pairs = (count + 15 >> 4) * 8
        for at in range(pairs):
            word = random_word(key, number * ((size + 1) >> 1) + (first >> 1) + at)
            lows[at], highs[at] = word, word >> 32
        for at in range(pairs):
            normals[2 * at], normals[2 * at + 1] = normal_pair(highs[at] << 32 | lows[at] & 0xFFFFFFFF)
        for at in range(count):
            reals_at(vector)[first + at] = normals[at]


def minus_log_uniform(word: int) -> Any:
    """-log U, from the low half of a word."""
    bits = float32(float32(int32(word & 0x7FFFFFFF)) + HALF).view(int32)
    doublings = int32(int32(bits - HALF_ROOT_TWO_BITS) >> 23)
    mantissa = int32(bits - (doublings << 23)).view(float32)
    ratio = (mantissa - ONE) / (mantissa + ONE)
    return float32(int32(31 - doublings)) * LN2 - (ratio + ratio) * polynomial(ratio * ratio, ATANH)


def one_minus_decay(x: Any) -> Any:
    """1 - exp(-x) for x from 0 to 80, with full precision for small x too."""
    halvings = int32(x * (ONE / LN2) + HALF)
    rest = float32(halvings) * LN2 - x
    scale = int32((127 - halvings) << 23).view(float32)
    return ONE - scale - scale * rest * polynomial(rest, EXPM1)


def polar(word: int) -> tuple[Any, Any, Any]:
    """An exponential number, and the sine and cosine of a uniform angle."""
    high = int32(word >> 32)
    angle = float32(int32(high | 1)) * float32(math.pi / 2**32)
    complement = float32(math.pi / 2) - abs(angle)
    cosine = complement * polynomial(complement * complement, SINE)
    return (minus_log_uniform(word), angle * polynomial(angle * angle, SINE), cosine if high & 1 else -cosine)


def normal_pair(word: int) -> tuple[Any, Any]:
    exponential, sine, cosine = polar(word)
    radius = math.sqrt(exponential + exponential)
    return radius * sine, radius * cosine


def projected_length(exponential: float, dimensions: float, square: float) -> Any:
    """The length of two coordinates of a uniform point on the sphere with this squared radius.

    On the unit sphere in n dimensions its square is 1 - U^(2/(n - 2)); `exponential` is -log U.
    """
    return math.sqrt(float32(square) * one_minus_decay(float32(exponential) * float32(2 / (dimensions - 2))))
