"""What one example does to the order parameters, on either fast path.

R is the overlap, s = √(1 - R²) the spread, v and u the teacher's and the student's field.
"""

import math
from typing import NamedTuple

from numpy import uint64

from online_perceptron.kernels.lanes import Recipe, writes
from online_perceptron.maths import binary_parts
from online_perceptron.model.teacher import true_label
from online_perceptron.simulation.streams import normal, uniform

# When a step undoes the student, rounding in float32 leaves less than this share of its length.
CANCELLED = 3e-3


class Step(NamedTuple):
    """What a step involves, beyond learning."""

    queries: bool
    drifting: bool
    synaptic_noise: bool
    evading: bool
    reads_overlap: bool


class Recipes(NamedTuple):
    """The kernels that a kind of input needs before and after learning, and to be measured."""

    before: list[Recipe]
    after: list[Recipe]
    measure: list[Recipe]


@writes("label", "stability")
def give_label(teacher_field: float, student_field: float, wedge: float) -> tuple[float, float]:
    label = true_label(teacher_field, wedge)
    return label, label * student_field


@writes("label", "stability")
def give_blurred_label(
    teacher_field: float, student_field: float, wedge: float, field_noise: float, label_key: uint64, example: uint64
) -> tuple[float, float]:
    blur = normal(label_key, ~example)  # this reads the stream from its far end, and the flips from its beginning
    field = (teacher_field + field_noise * blur) / math.sqrt(1 + field_noise * field_noise)
    return give_label(field, student_field, wedge)


@writes("label", "stability")
def flip_label(label: float, stability: float, noise: float, label_key: uint64, example: uint64) -> tuple[float, float]:
    flip = -1.0 if uniform(label_key, example) < noise else 1.0
    return flip * label, flip * stability


@writes("overlap", "spread", "length", "ratio", "step")
def learn(
    overlap: float,
    spread: float,
    length: float,
    teacher_field: float,
    student_field: float,
    square: float,
    label: float,
    modulation: float,
    rate: float,
    shrink: float,
    relative: float,
    size: float,
) -> tuple[float, float, float, float, float]:
    """J ← (1 - Λ/N) J + (F/N) σS, where |S|² is `square`.

    A `relative` rate is in units of the length. Also returns the old length and the step along
    S, each over the new length.
    """
    old, unit = (1.0, length) if relative else (length, 1.0)
    keep, step = shrink * old, (rate / size) * modulation * label
    along = keep * overlap + step * teacher_field
    across = (
        keep * keep * spread * spread
        + 2 * keep * step * (student_field - overlap * teacher_field)
        + step * step * (square - teacher_field * teacher_field)
    )
    new = math.sqrt(abs(along * along + across))
    if new <= CANCELLED * keep:  # the student has decayed to nothing or been undone, and keeps its direction
        return overlap, spread, 0.0, 0.0, 0.0
    inverse = 1 / new
    return along * inverse, math.sqrt(abs(across)) * inverse, unit * new, old * inverse, step * inverse


def remember(memory: float, memory_change: float, size: float) -> float:
    return memory + memory_change * (1 / size)


@writes("length", "doublings")
def set_growth_aside(length: float, doublings: float) -> tuple[float, float]:
    """Keep a scale-free student's length near 1, and count the powers of two taken out."""
    mantissa, exponent = binary_parts(length)
    return mantissa, doublings + exponent


@writes("overlap", "spread")
def turn_teacher(overlap: float, spread: float, sideways: float, cosine: float, sine: float) -> tuple[float, float]:
    """B ← cB + √(1 - c²) n, where the student's direction has the component `sideways` along n."""
    turned = cosine * sideways - sine * overlap
    across = spread * spread - sideways * sideways + turned * turned
    return cosine * overlap + sine * sideways, math.sqrt(abs(across))
