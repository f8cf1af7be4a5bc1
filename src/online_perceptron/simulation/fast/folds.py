"""The loops that rewrite explicit vectors in float64: now and then, or after each example that needs it."""

import functools
import math
from typing import Any

from numpy import int64, uint64

from online_perceptron.kernels.compiler import Function
from online_perceptron.kernels.intrinsics import GROUP
from online_perceptron.kernels.lanes import Lanes
from online_perceptron.simulation.fast.components import CHUNK, PARTS, ROW, ROW_BYTES, signs_of, vectors_of
from online_perceptron.simulation.fast.simd import (
    added,
    bits_at,
    double_columns,
    doubles,
    doubles_at,
    floats_at,
    halves_at,
    narrow,
    shifted,
    signed_sum,
    singles,
    singles_at,
    total,
    widen,
    words_at,
)
from online_perceptron.simulation.streams import normal_pair, random_word

FOLD_EVERY = 1024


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
        """Where it is due, apply the steps that wait in float64, and take a new base.

        Where the lanes are only being measured, find the overlap and change nothing else.
        """
        example, rows = int64(lanes.example), lanes.rows
        is_due = always or lanes.settling or lanes.measuring or (example + 1) & (FOLD_EVERY - 1) == 0
        strain, strained = words_at(lanes.strain), 0
        for run in range(lanes.count):
            strained |= strain[run]
        if not (is_due or strained):
            return 1
        is_second, real = example & 1, singles_at(lanes.real)
        signs, words = bits_at(signs_of(lanes, example)), PARTS * lanes.chunks
        for run in range(lanes.count):
            if not (is_due or strain[run]):
                continue
            if shaken:
                draw_normals(lanes, run)
            teachers, bases, changes = vectors_of(lanes.vectors, PARTS * rows, run)
            students = doubles_at(lanes.students + 2 * ROW_BYTES * rows * run)
            student_scale, step = doubles(lanes.student_scale[run]), doubles(lanes.step[run])
            teacher_scale, turn = doubles(lanes.teacher_scale[run]), doubles(lanes.turn[run])
            earlier_step, earlier_turn = lanes.earlier_student_step[run], lanes.earlier_teacher_step[run]
            deviation = doubles(lanes.jitter * lanes.ratio[run])
            jj = bb = bj = double_columns(0)
            for at in range(PARTS * rows):
                row, part = at // PARTS, at % PARTS
                word, place = 2 * words * run + row // CHUNK * PARTS + part, 2 * (row % CHUNK)
                s, k = shifted(signs[word], place), shifted(signs[words + word], place)
                j = student_scale * (students[at] + widen(changes[at] + signed_sum(earlier_step, 0, s)))
                b = teacher_scale * widen(teachers[at] + signed_sum(earlier_turn, 0, k))
                j = j + step * widen(signed_sum(1 - is_second, is_second, s))
                b = widen(narrow(b + turn * widen(signed_sum(1 - is_second, is_second, k))))
                if shaken:
                    j = j + deviation * widen(singles_at(lanes.scratch)[at])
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
                    lanes.folded = 1
        return 1

    return fold


def evade(lanes: Lanes) -> int:
    """Just after a fold, turn each teacher away from its student. What float32 drops is carried over."""
    rows = lanes.rows
    for run in range(lanes.count):
        teachers, _, _ = vectors_of(lanes.vectors, PARTS * rows, run)
        dropped = singles_at(lanes.dropped + ROW_BYTES * rows * run)
        students, overlap = doubles_at(lanes.students + 2 * ROW_BYTES * rows * run), lanes.overlap[run]
        to_student, to_teacher = doubles(lanes.student_scale[run]), doubles(lanes.teacher_scale[run])
        square = double_columns(0)
        for at in range(PARTS * rows):
            across = to_student * students[at] - doubles(overlap) * to_teacher * widen(teachers[at])
            square = added(square, across * across)
        spread = math.sqrt(total(square))
        away = lanes.flight_sine / spread if spread else 0.0
        is_cornered = lanes.flight_cosine * spread + lanes.flight_sine * overlap <= 0
        to_teacher = to_teacher * doubles(0.0 if is_cornered else lanes.flight_cosine + away * overlap)
        to_student = to_student * doubles(-1.0 if is_cornered else -away)
        for at in range(PARTS * rows):
            b = to_teacher * widen(teachers[at]) + to_student * students[at] + widen(dropped[at])
            teachers[at], dropped[at] = narrow(b), narrow(b - widen(narrow(b)))
        for lane in lanes_of(lanes, run):
            lanes.teacher_scale[lane] = 1.0
    return 1
