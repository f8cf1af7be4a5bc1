"""The ±1 pass: the loops over the components of the vectors.

Each run keeps three float32 vectors: the teacher B, the student's base, and the student's change
since that base was taken. Small steps would round away if they were added to the base itself.
Scalar factors stand outside the vectors, in float64, so that a step only ever adds a multiple of
a ±1 vector: the input S to the student J, and the kick K to the teacher.

One pass over the vectors serves a pair of examples. The dot products of the second example then lack the step of the
first. What is missing is a multiple of the product of two ±1 vectors, which is found by counting bits.

A vector lies in rows of 16 components, with a filling at the front of the first. The processor takes a row
in one part or in two. S and K are kept as bits, a pair for each component: 16 words serve a chunk of 16 rows.
"""

import functools
from typing import Any

from numpy import int64, uint64

from online_perceptron.kernels.compiler import Function
from online_perceptron.kernels.intrinsics import GROUP
from online_perceptron.kernels.lanes import LANES, Lanes
from online_perceptron.kernels.processor import WIDTH
from online_perceptron.simulation.fast.simd import (
    added,
    bits_at,
    columns,
    count_unlike,
    fused,
    groups_at,
    rows_of_bits_at,
    shifted,
    signed_sum,
    singles,
    singles_at,
    sums_at,
    totals,
    words_at,
)
from online_perceptron.simulation.streams import random_word

ROW = CHUNK = 16
PARTS = ROW // WIDTH
ROW_BYTES, SUM_BYTES = 4 * ROW, 4 * GROUP
# Where the sums for each dot product begin: those of a pair's first example, and then those of its second.
# The totals lie in the same order in the lanes, from `teacher_input` on.
BS, JS, BK, JK, SK, ALL_SUMS = range(0, 12 * LANES, 2 * LANES)


def vectors_of(address: int, parts: int, run: int) -> tuple[Any, Any, Any]:
    """A run's teacher, base and change."""
    length = 4 * WIDTH * parts
    first = address + 3 * length * run
    return singles_at(first), singles_at(first + length), singles_at(first + 2 * length)


def signs_of(lanes: Lanes, example: int64) -> int:
    """The address of the bits for an example's pair: S and then K, run by run. Those of the pair before are kept."""
    return lanes.signs + 2 * ROW_BYTES * lanes.chunks * lanes.count * (example >> 1 & 1)


def draw_bits(lanes: Lanes) -> int:
    example, words = int64(lanes.example), ROW * lanes.chunks
    fresh, keys = words_at(signs_of(lanes, example)), words_at(lanes.keys)
    for at in range(0 if example & 1 else words * lanes.count):
        fresh[at] = random_word(uint64(keys[at]), (example >> 1) * words)
    return 1


@functools.cache
def make_pass(drifting: bool, tracking: bool) -> Function:
    """`tracking` adds the product J·K, which is needed to follow the overlap from step to step under drift."""

    def one_pass(lanes: Lanes) -> int:
        """Apply the last pair of examples to each run's vectors, and take this pair's dot products.

        If the vectors were rewritten between the two examples, the products are taken again and nothing is applied.
        """
        example, parts, words = int64(lanes.example), PARTS * lanes.rows, PARTS * lanes.chunks
        if example & 1 and not lanes.rewritten:
            return 1
        lanes.rewritten, due, real, sums = 0, 1.0 - (example & 1), singles_at(lanes.real), sums_at(lanes.sums)
        vectors = lanes.vectors
        old, new = bits_at(signs_of(lanes, example + 2)), bits_at(signs_of(lanes, example))
        for run in range(lanes.count):
            teachers, bases, changes = vectors_of(vectors, parts, run)
            step_1, step_2 = lanes.earlier_student_step[run], due * lanes.student_step[run]
            turn_1, turn_2 = lanes.earlier_teacher_step[run], due * lanes.teacher_step[run]
            for word in range(words):
                s, k = 2 * words * run + word, 2 * words * run + words + word
                old_s, old_k, new_s, new_k = old[s], old[k], new[s], new[k]
                bs_1 = bs_2 = js_1 = js_2 = bk_1 = bk_2 = jk_1 = jk_2 = singles(0)
                chunk, part = word // PARTS, word % PARTS
                at = chunk * CHUNK * PARTS + part
                end = at + PARTS * CHUNK if at + PARTS * CHUNK < parts else parts
                while at < end:
                    b = teachers[at]
                    if drifting:
                        teachers[at] = b = b + signed_sum(turn_1, turn_2, old_k)
                    changes[at] = change = changes[at] + signed_sum(step_1, step_2, old_s)
                    j = bases[at] + change
                    if at < PARTS:  # the filling takes steps too, and must not count
                        b, j = b * real[at], j * real[at]
                    s_1, s_2 = signed_sum(1, 0, new_s), signed_sum(0, 1, new_s)
                    bs_1, bs_2 = fused(b, s_1, bs_1), fused(b, s_2, bs_2)
                    js_1, js_2 = fused(j, s_1, js_1), fused(j, s_2, js_2)
                    k_1, k_2 = signed_sum(1, 0, new_k), signed_sum(0, 1, new_k)
                    bk_1, bk_2 = fused(b, k_1, bk_1), fused(b, k_2, bk_2)
                    jk_1, jk_2 = fused(j, k_1, jk_1), fused(j, k_2, jk_2)
                    old_s, old_k = shifted(old_s, 2), shifted(old_k, 2)
                    new_s, new_k, at = shifted(new_s, 2), shifted(new_k, 2), at + PARTS
                # The compiler drops the products that are not kept.
                keep(sums, BS + run, word, bs_1, bs_2)
                keep(sums, JS + run, word, js_1, js_2)
                if drifting:
                    keep(sums, BK + run, word, bk_1, bk_2)
                if tracking:
                    keep(sums, JK + run, word, jk_1, jk_2)
        return 1

    return one_pass


def keep(sums: Any, at: int, word: int, first: Any, second: Any) -> None:
    """Add to the sums of a pair's two examples. The first word begins them."""
    nothing = columns(-0.0)  # the compiler can leave out an addition of -0.0, but not one of 0.0
    sums[at] = added(sums[at] if word else nothing, first)
    sums[at + LANES] = added(sums[at + LANES] if word else nothing, second)


@functools.cache
def make_products(drifting: bool, tracking: bool) -> Function:
    def products(lanes: Lanes) -> int:
        """Complete this example's dot products, and put them in the lanes."""
        example, count, chunks = int64(lanes.example), lanes.count, lanes.chunks
        is_second = example & 1
        own = lanes.sums + SUM_BYTES * LANES * is_second
        sums, all_alike, two = sums_at(own), columns(lanes.size / GROUP), columns(2)
        signs, in_use = rows_of_bits_at(signs_of(lanes, example)), rows_of_bits_at(lanes.in_use)
        for run in range(count if is_second or tracking else 0):
            # The product of two ±1 vectors is N, less 2 for each component in which they differ.
            # `within` is S·K of this example. In the others the first letter belongs to the pair's first example.
            ss = ks = kk = sk = within = all_alike
            chunk = 0
            while chunk < chunks:
                s, k, counted = signs[2 * run * chunks + chunk], signs[(2 * run + 1) * chunks + chunk], in_use[chunk]
                within = within - two * count_unlike(s, k, counted, is_second, is_second)
                if is_second:
                    ss, ks = ss - two * count_unlike(s, s, counted, 0, 1), ks - two * count_unlike(k, s, counted, 0, 1)
                    kk, sk = kk - two * count_unlike(k, k, counted, 0, 1), sk - two * count_unlike(s, k, counted, 0, 1)
                chunk += 1
            if tracking:
                sums[SK + run] = within
            if is_second:
                step, turn = columns(lanes.student_step[run]), columns(lanes.teacher_step[run])
                sums[JS + run] = sums[JS + run] + step * ss
                if drifting:
                    sums[BS + run], sums[BK + run] = sums[BS + run] + turn * ks, sums[BK + run] + turn * kk
                if tracking:
                    sums[JK + run] = sums[JK + run] + step * sk
        for product in range(5 if tracking else 3 if drifting else 2):
            for lane in range(0, count, GROUP):  # the spare lanes repeat the last run
                address = own + SUM_BYTES * (2 * LANES * product + lane)
                groups_at(lanes.teacher_input)[(LANES * product + lane) // GROUP] = totals(address, count - lane)
        return 1

    return products
