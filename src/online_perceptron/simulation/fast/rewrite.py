"""The loop that rewrites the vectors of the ±1 pass in float64, so that float32 never holds more than a few steps."""

import math
from typing import Any

from numpy import int64

from online_perceptron.kernels.intrinsics import GROUP
from online_perceptron.kernels.lanes import Lanes
from online_perceptron.simulation.fast.components import CHUNK, PARTS, ROW_BYTES, signs_of, vectors_of
from online_perceptron.simulation.fast.simd import (
    added,
    bits_at,
    double_columns,
    doubles,
    doubles_at,
    narrow,
    shifted,
    signed_sum,
    singles,
    singles_at,
    total,
    widen,
    words_at,
)

REWRITE_EVERY = 1024


def lanes_of(lanes: Lanes, run: int) -> Any:
    """A run's lane, and for the last run the spare lanes too."""
    return range(run, run + 1 if run + 1 < lanes.count else (run + GROUP) & -GROUP)


def rewrite_vectors(lanes: Lanes) -> int:
    """Apply the steps that are waiting, make the student its own new base, and measure R and l on the vectors.

    This happens at regular times, on request, and to a run whose scales are out of range.
    While the lanes are `measuring`, it finds the overlap and changes nothing else.
    """
    example, rows = int64(lanes.example), lanes.rows
    is_due = lanes.must_rewrite or lanes.measuring or (example + 1) & (REWRITE_EVERY - 1) == 0
    out_of_range, any_out_of_range = words_at(lanes.out_of_range), 0
    for run in range(lanes.count):
        any_out_of_range |= out_of_range[run]
    if not (is_due or any_out_of_range):
        return 1
    is_second, real = example & 1, singles_at(lanes.real)
    signs, words = bits_at(signs_of(lanes, example)), PARTS * lanes.chunks
    for run in range(lanes.count):
        if not (is_due or out_of_range[run]):
            continue
        teachers, bases, changes = vectors_of(lanes.vectors, PARTS * rows, run)
        students = doubles_at(lanes.students + 2 * ROW_BYTES * rows * run)
        student_scale, step = doubles(lanes.student_scale[run]), doubles(lanes.step[run])
        teacher_scale, turn = doubles(lanes.teacher_scale[run]), doubles(lanes.turn[run])
        earlier_step, earlier_turn = lanes.earlier_student_step[run], lanes.earlier_teacher_step[run]
        jj = bb = bj = double_columns(0)
        for at in range(PARTS * rows):
            row, part = at // PARTS, at % PARTS
            word, place = 2 * words * run + row // CHUNK * PARTS + part, 2 * (row % CHUNK)
            s, k = shifted(signs[word], place), shifted(signs[words + word], place)
            j = student_scale * (students[at] + widen(changes[at] + signed_sum(earlier_step, 0, s)))
            b = teacher_scale * widen(teachers[at] + signed_sum(earlier_turn, 0, k))
            j = j + step * widen(signed_sum(1 - is_second, is_second, s))
            b = widen(narrow(b + turn * widen(signed_sum(1 - is_second, is_second, k))))
            if at < PARTS:
                j, b = j * widen(real[at]), b * widen(real[at])
            jj, bb, bj = added(jj, j * j), added(bb, b * b), added(bj, b * j)
            if not lanes.measuring:
                teachers[at], students[at], bases[at], changes[at] = narrow(b), j, narrow(j), singles(0)
        growth, teacher_length = math.sqrt(total(jj)), math.sqrt(total(bb))
        overlap = total(bj) / (growth * teacher_length)
        for lane in lanes_of(lanes, run):
            lanes.overlap[lane], lanes.spread[lane] = overlap, math.sqrt(abs(1 - overlap * overlap))
            if not lanes.measuring:
                lanes.length[lane] *= growth
                lanes.student_scale[lane], lanes.teacher_scale[lane] = 1 / growth, 1 / teacher_length
                lanes.step[lane] = lanes.student_step[lane] = lanes.turn[lane] = lanes.teacher_step[lane] = 0.0
                lanes.earlier_student_step[lane] = lanes.earlier_teacher_step[lane] = 0.0
                lanes.rewritten = 1
    return 1
