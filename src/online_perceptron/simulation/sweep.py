"""The loops over the components of explicit vectors, for a group of eight runs at a time.

Each run keeps three float32 vectors: the teacher, the student's base, and the student's change
since that base was taken. Small steps would round away if they were added to the base itself.
Scalar factors stand outside the vectors, in float64, so that a step only ever adds a multiple of
a ±1 vector. Those are kept as bits, 32 components to a chunk.
"""

import functools
from typing import Any

from numpy import int64, uint64

from online_perceptron.kernels.compiler import Function
from online_perceptron.kernels.lanes import GROUP, Lanes
from online_perceptron.kernels.vectors import (
    bits_at,
    choose,
    doubles_at,
    floats_at,
    fused,
    halves_at,
    keep_loop_rolled,
    magnitude,
    narrow,
    next_bits,
    repeat,
    root,
    sign_product,
    singles_at,
    widen,
    words_at,
)
from online_perceptron.simulation.streams import normal_pair, random_word

FOLD_EVERY = 1024


def vectors_of(lanes: Lanes, group: int) -> tuple[Any, Any, Any]:
    """A group's teachers, bases and changes, each indexed by component."""
    length = 32 * int64(lanes.size)
    first = lanes.vectors + 3 * length * group
    return singles_at(first), singles_at(first + length), singles_at(first + 2 * length)


def signs_of(lanes: Lanes, group: int, example: Any) -> tuple[int, int]:
    """The addresses of an example's inputs and kicks. Those of the one before are kept too."""
    groups, length = lanes.count // GROUP, 32 * lanes.chunks
    inputs = lanes.signs + length * ((example & 1) * 2 * groups + group)
    return inputs, inputs + length * groups


@functools.cache
def make_sweep(drifting: bool, tracking: bool) -> Function:
    """`tracking` adds J·K and S·K, without which the drift loses track of the overlap."""

    def sweep(lanes: Lanes) -> int:
        """Draw the next example. Then, in one pass, apply the last and take the next one's dot products."""
        size, example, groups = int64(lanes.size), int64(lanes.example), lanes.count // GROUP
        fresh, keys = words_at(signs_of(lanes, 0, example)[0]), words_at(lanes.keys)
        for at in range(groups * 4 * lanes.chunks * (2 if drifting else 1)):
            fresh[at] = random_word(uint64(keys[at]), example * lanes.chunks)
        zero = repeat(0.0)
        plus = narrow(repeat(lanes.one))  # as a constant it compiles to slower code
        minus = narrow(zero) - plus
        for group in range(groups):
            teachers, bases, changes = vectors_of(lanes, group)
            old, new = signs_of(lanes, group, example + 1), signs_of(lanes, group, example)
            step, turn = (
                narrow(doubles_at(lanes.student_step)[group]),
                narrow(doubles_at(lanes.teacher_step)[group]),
            )
            turn_back = minus * turn
            bs = js = bk = jk = sk = zero
            for chunk in range(lanes.chunks):
                old_s, old_k = bits_at(old[0])[chunk], bits_at(old[1])[chunk]
                new_s, new_k = bits_at(new[0])[chunk], bits_at(new[1])[chunk]
                count = 32 if 32 * chunk + 32 < size else size - 32 * chunk
                if tracking:
                    sk = sk + sign_product(new_s, new_k, count)
                bs_part = js_part = bk_part = jk_part = narrow(zero)
                for component in range(count):
                    keep_loop_rolled()
                    at = 32 * chunk + component
                    change = fused(choose(old_s, plus, minus), step, changes[at])
                    changes[at] = change
                    b, j, s = teachers[at], bases[at] + change, choose(new_s, plus, minus)
                    old_s, new_s = next_bits(old_s), next_bits(new_s)
                    if drifting:
                        b, k = b + choose(old_k, turn, turn_back), choose(new_k, plus, minus)
                        teachers[at] = b
                        old_k, new_k = next_bits(old_k), next_bits(new_k)
                        bk_part = fused(b, k, bk_part)
                        if tracking:
                            jk_part = fused(j, k, jk_part)
                    bs_part, js_part = fused(b, s, bs_part), fused(j, s, js_part)
                bs, js = bs + widen(bs_part), js + widen(js_part)
                bk, jk = bk + widen(bk_part), jk + widen(jk_part) if tracking else jk
            doubles_at(lanes.teacher_input)[group], doubles_at(lanes.student_input)[group] = bs, js
            doubles_at(lanes.teacher_kick)[group], doubles_at(lanes.student_kick)[group] = bk, jk
            doubles_at(lanes.input_kick)[group] = sk
        return 1

    return sweep


def draw_normals(lanes: Lanes, group: int) -> None:
    """Fill the scratch vector with a normal number for each component of each run."""
    pairs, key = 4 * int64(lanes.size), lanes.synapse_key[GROUP * group]
    words, halves, normals = (
        words_at(lanes.scratch + 8 * pairs),
        halves_at(lanes.scratch + 8 * pairs),
        floats_at(lanes.scratch),
    )
    for at in range(pairs):
        words[at] = random_word(key, int64(lanes.example) * pairs + at)
    # Reading the words in halves lets the compiler take eight at a time.
    for at in range(pairs):
        normals[2 * at], normals[2 * at + 1] = normal_pair(
            halves[2 * at + 1] << 32 | halves[2 * at] & 0xFFFFFFFF
        )


@functools.cache
def make_fold(shaken: bool) -> Function:
    def fold(lanes: Lanes) -> int:
        """Where it is due, apply the last example in float64, and take a new base.

        Where the lanes are only being measured, find the overlap and change nothing else.
        """
        size, example = int64(lanes.size), int64(lanes.example)
        zero, one = repeat(0.0), repeat(1.0)
        plus, minus = narrow(one), narrow(zero - one)
        due = shaken or lanes.settling or (example + 1) & (FOLD_EVERY - 1) == 0
        for group in range(lanes.count // GROUP):
            strain = 0.0
            for lane in range(GROUP):
                strain += lanes.strain[GROUP * group + lane]
            if not (due or strain or lanes.measuring):
                continue
            if shaken:
                draw_normals(lanes, group)
            teachers, bases, changes = vectors_of(lanes, group)
            students, (inputs, kicks) = (
                doubles_at(lanes.students + 64 * size * group),
                signs_of(lanes, group, example),
            )
            student_scale, step = (doubles_at(lanes.student_scale)[group], doubles_at(lanes.step)[group])
            teacher_scale, turn = (doubles_at(lanes.teacher_scale)[group], doubles_at(lanes.turn)[group])
            deviation = repeat(lanes.jitter) * doubles_at(lanes.ratio)[group]
            s = k = bits_at(inputs)[0]
            jj = bb = bj = zero
            for at in range(size):
                s = next_bits(s) if at & 31 else bits_at(inputs)[at >> 5]
                k = next_bits(k) if at & 31 else bits_at(kicks)[at >> 5]
                j = student_scale * (students[at] + widen(changes[at])) + step * widen(choose(s, plus, minus))
                if shaken:
                    j = j + deviation * widen(singles_at(lanes.scratch)[at])
                b = widen(narrow(teacher_scale * widen(teachers[at]) + turn * widen(choose(k, plus, minus))))
                jj, bb, bj = jj + j * j, bb + b * b, bj + b * j
                if not lanes.measuring:
                    teachers[at], students[at], bases[at], changes[at] = (
                        narrow(b),
                        j,
                        narrow(j),
                        narrow(zero),
                    )
            growth, teacher_scale = root(jj), one / root(bb)
            overlap = bj * teacher_scale / growth
            doubles_at(lanes.overlap)[group] = overlap
            doubles_at(lanes.spread)[group] = root(magnitude(one - overlap * overlap))
            if not lanes.measuring:
                doubles_at(lanes.length)[group] = doubles_at(lanes.length)[group] * growth
                doubles_at(lanes.student_scale)[group], doubles_at(lanes.teacher_scale)[group] = (
                    one / growth,
                    teacher_scale,
                )
                doubles_at(lanes.step)[group] = doubles_at(lanes.student_step)[group] = zero
                doubles_at(lanes.turn)[group] = doubles_at(lanes.teacher_step)[group] = zero
        return 1

    return fold
