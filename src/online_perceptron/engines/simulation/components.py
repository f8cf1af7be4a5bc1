"""The loops over the components of explicit vectors.

Each run keeps three float32 vectors: the teacher, the student's base, and the student's change
since that base was taken. Small steps would round away if they were added to the base itself.
Scalar factors stand outside the vectors, in float64, so that a step only ever adds a multiple of
a ±1 vector.

A vector lies in rows of 16 components, with a filling at the front of the first. The input S and the kick K
are kept as bits, two for each component: 16 words serve a chunk of 16 rows. Sums run down each
column, and so come out the same whether the processor takes a row in one step or in several.
"""

import functools
import math
from typing import Any

from numpy import int64, uint64

from online_perceptron.engines.lanes import LANES, Lanes
from online_perceptron.engines.simulation.streams import normal_pair, random_word
from online_perceptron.simd.compiler import Function
from online_perceptron.simd.intrinsics import GROUP
from online_perceptron.simd.vectors import (
    ROW,
    bits_at,
    by_first_bit,
    by_second_bit,
    count_unlike,
    doubles,
    doubles_at,
    floats_at,
    folded,
    fused,
    groups_at,
    half_rows_at,
    halves_at,
    narrow,
    next_bits,
    singles,
    singles_at,
    total,
    totals,
    widen,
    words_at,
)  # fmt: skip

CHUNK = 16
ROW_BYTES = 4 * ROW
FOLD_EVERY = 1024
# The dot products that a pass takes. They lie in this order in the lanes too.
PRODUCTS = ("teacher_input", "student_input", "teacher_kick", "student_kick", "unlike_signs")


def vectors_of(lanes: Lanes, run: int) -> tuple[int, int, int]:
    """The addresses of a run's teacher, base and change."""
    length = ROW_BYTES * lanes.rows
    first = lanes.vectors + 3 * length * run
    return first, first + length, first + 2 * length


def signs_of(lanes: Lanes, example: int64) -> int:
    """The address of an example's bits. Those of the one before are kept too."""
    return lanes.signs + ROW_BYTES * lanes.chunks * lanes.count * (example & 1)


def draw_signs(lanes: Lanes) -> int:
    example, words = int64(lanes.example), ROW // 2 * lanes.chunks
    fresh, keys = words_at(signs_of(lanes, example)), words_at(lanes.keys)
    for at in range(words * lanes.count):
        fresh[at] = random_word(uint64(keys[at]), example * words)
    return 1


@functools.cache
def make_pass(drifting: bool, tracking: bool) -> Function:
    """`tracking` adds J·K and S·K, without which the drift loses track of the overlap."""
    products = 5 if tracking else 3 if drifting else 2

    def one_pass(lanes: Lanes) -> int:
        """Apply the last example to each run's vectors, and take the next one's dot products."""
        example, count, rows = int64(lanes.example), lanes.count, lanes.rows
        old_signs, new_signs = bits_at(signs_of(lanes, example + 1)), bits_at(signs_of(lanes, example))
        real, in_use, sums = singles_at(lanes.real), bits_at(lanes.in_use), half_rows_at(lanes.sums)
        first, second, third = vectors_of(lanes, 0)
        teachers, bases, changes = singles_at(first), singles_at(second), singles_at(third)
        zero, one, word = singles(0.0), singles(1.0), 0
        for run in range(count):
            step, turn = singles(lanes.student_step[run]), singles(lanes.teacher_step[run])
            at = 3 * rows * run
            first_row, last, first_word = at, at + rows, word
            bs = js = bk = zero
            while at < last:
                old, new, end = old_signs[word], new_signs[word], at + CHUNK if at + CHUNK < last else last
                while at < end:
                    # In this order few numbers are alive at once, and AVX2's sixteen registers suffice.
                    b = teachers[at]
                    if drifting:
                        teachers[at] = b = b + by_second_bit(turn, old)
                        bk = fused(b, by_second_bit(one, new), bk)
                    s = by_first_bit(one, new)
                    bs = fused(b, s, bs)
                    changes[at] = change = changes[at] + by_first_bit(step, old)
                    j = bases[at] + change
                    js = fused(j, s, js)
                    if at == first_row:  # the filling takes steps too, and must not count
                        bs, js, bk = bs * real[0], js * real[0], bk * real[0]
                    old, new, at = next_bits(old), next_bits(new), at + 1
                word += 1
            sums[run], sums[LANES + run] = folded(bs), folded(js)
            if drifting:
                sums[2 * LANES + run] = folded(bk)
            if tracking:  # in a loop of its own, for want of registers
                jk = sk = zero
                for chunk in range(word - first_word):
                    new, at = new_signs[first_word + chunk], first_row + CHUNK * chunk
                    sk, end = sk + count_unlike(new, in_use[chunk]), at + CHUNK if at + CHUNK < last else last
                    while at < end:
                        jk = fused(bases[at] + changes[at], by_second_bit(one, new), jk)
                        if at == first_row:
                            jk = jk * real[0]
                        new, at = next_bits(new), at + 1
                sums[3 * LANES + run], sums[4 * LANES + run] = folded(jk), folded(sk)
        for product in range(products):
            for lane in range(count, (count + GROUP - 1) & -GROUP):  # spare lanes follow the last run
                sums[product * LANES + lane] = sums[product * LANES + count - 1]
            for lane in range(product * LANES, product * LANES + count, GROUP):
                groups_at(lanes.teacher_input)[lane // GROUP] = totals(lanes.sums + ROW_BYTES // 2 * lane)
        return 1

    return one_pass


def draw_normals(lanes: Lanes, run: int) -> None:
    """Fill the scratch vector with a normal number for each component."""
    pairs, key = ROW // 2 * lanes.rows, words_at(lanes.synapse_key)[run]
    words, halves = words_at(lanes.scratch + 8 * pairs), halves_at(lanes.scratch + 8 * pairs)
    normals = floats_at(lanes.scratch)
    for at in range(pairs):
        words[at] = random_word(uint64(key), int64(lanes.example) * pairs + at)
    # Reading the words in halves lets the compiler take eight at a time.
    for at in range(pairs):
        normals[2 * at], normals[2 * at + 1] = normal_pair(halves[2 * at + 1] << 32 | halves[2 * at] & 0xFFFFFFFF)


def lanes_of(lanes: Lanes, run: int) -> Any:
    """A run's lane, and for the last run the spare lanes too."""
    return range(run, run + 1 if run + 1 < lanes.count else (run + GROUP) & -GROUP)


@functools.cache
def make_fold(shaken: bool, always: bool) -> Function:
    def fold(lanes: Lanes) -> int:
        """Where it is due, apply the last example in float64, and take a new base.

        Where the lanes are only being measured, find the overlap and change nothing else.
        """
        example, rows = int64(lanes.example), lanes.rows
        is_due = always or lanes.settling or lanes.measuring or (example + 1) & (FOLD_EVERY - 1) == 0
        strain, strained = words_at(lanes.strain), 0
        for run in range(lanes.count):
            strained |= strain[run]
        if not (is_due or strained):
            return 1
        signs, one, zero = bits_at(signs_of(lanes, example)), singles(1.0), doubles(0.0)
        for run in range(lanes.count):
            if not (is_due or strain[run]):
                continue
            if shaken:
                draw_normals(lanes, run)
            first, second, third = vectors_of(lanes, run)
            teachers, bases, changes = singles_at(first), singles_at(second), singles_at(third)
            students = doubles_at(lanes.students + 2 * ROW_BYTES * rows * run)
            student_scale, step = doubles(lanes.student_scale[run]), doubles(lanes.step[run])
            teacher_scale, turn = doubles(lanes.teacher_scale[run]), doubles(lanes.turn[run])
            deviation, real = doubles(lanes.jitter * lanes.ratio[run]), widen(singles_at(lanes.real)[0])
            bits, jj, bb, bj = signs[0], zero, zero, zero
            for at in range(rows):
                bits = next_bits(bits) if at % CHUNK else signs[run * lanes.chunks + at // CHUNK]
                s, k = widen(by_first_bit(one, bits)), widen(by_second_bit(one, bits))
                j = student_scale * (students[at] + widen(changes[at])) + step * s
                if shaken:
                    j = j + deviation * widen(singles_at(lanes.scratch)[at])
                j, b = real * j, widen(narrow(real * (teacher_scale * widen(teachers[at]) + turn * k)))
                jj, bb, bj, real = jj + j * j, bb + b * b, bj + b * j, widen(one)
                if not lanes.measuring:
                    teachers[at], students[at], bases[at], changes[at] = narrow(b), j, narrow(j), narrow(zero)
            growth, teacher_length = math.sqrt(total(jj)), math.sqrt(total(bb))
            overlap = total(bj) / (growth * teacher_length)
            for lane in lanes_of(lanes, run):
                lanes.overlap[lane], lanes.spread[lane] = overlap, math.sqrt(abs(1 - overlap * overlap))
                if not lanes.measuring:
                    lanes.length[lane] *= growth
                    lanes.student_scale[lane], lanes.teacher_scale[lane] = 1 / growth, 1 / teacher_length
                    lanes.step[lane] = lanes.student_step[lane] = lanes.turn[lane] = lanes.teacher_step[lane] = 0.0
        return 1

    return fold


def evade(lanes: Lanes) -> int:
    """Just after a fold, turn each teacher away from its student. What float32 drops is carried over."""
    rows = lanes.rows
    for run in range(lanes.count):
        teachers, dropped = singles_at(vectors_of(lanes, run)[0]), singles_at(lanes.dropped + ROW_BYTES * rows * run)
        students, overlap = doubles_at(lanes.students + 2 * ROW_BYTES * rows * run), lanes.overlap[run]
        to_student, to_teacher = doubles(lanes.student_scale[run]), doubles(lanes.teacher_scale[run])
        square = doubles(0.0)
        for at in range(rows):
            across = to_student * students[at] - doubles(overlap) * to_teacher * widen(teachers[at])
            square = square + across * across
        spread = math.sqrt(total(square))
        away = lanes.flight_sine / spread if spread else 0.0
        is_cornered = lanes.flight_cosine * spread + lanes.flight_sine * overlap <= 0
        to_teacher = to_teacher * doubles(0.0 if is_cornered else lanes.flight_cosine + away * overlap)
        to_student = to_student * doubles(-1.0 if is_cornered else -away)
        for at in range(rows):
            b = to_teacher * widen(teachers[at]) + to_student * students[at] + widen(dropped[at])
            teachers[at], dropped[at] = narrow(b), narrow(b - widen(narrow(b)))
        for lane in lanes_of(lanes, run):
            lanes.teacher_scale[lane] = 1.0
    return 1
