"""Inputs with components ±1, which need explicit vectors.

S is the input, and K the ±1 kick whose part across the teacher gives the drift its direction.
"""

import math
from collections.abc import Iterator

import numpy as np

from online_perceptron.kernels.compiler import kernel, run_kernel, writes
from online_perceptron.kernels.lanes import GROUP, KEYS, LANES, Lanes, aligned_zeros, assign
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.step import Recipes, Step, give_label, turn_teacher
from online_perceptron.simulation.streams import GOLDEN
from online_perceptron.simulation.sweep import make_fold, make_sweep

CACHE_BYTES = 300_000


@writes("teacher_field", "student_field", "square", "removed")
def read_fields(
    teacher_input: float,
    student_input: float,
    teacher_scale: float,
    student_scale: float,
    overlap: float,
    size: float,
    queries: float,
) -> tuple[float, float, float, float]:
    """A query is S less its part along the student, whose size is `removed`."""
    student_field = student_scale * student_input
    removed = queries * student_field
    teacher_field = teacher_scale * teacher_input - removed * overlap
    return teacher_field, student_field - removed, size - removed * removed, removed


def over(step: float, scale: float) -> float:
    """A step in a vector's own units. Tiny ones are dropped: denormals stall some processors."""
    return step / scale if abs(step) > 1e-24 else 0.0


@writes("student_scale", "student_step", "student_kick")
def plan_learning(
    student_scale: float,
    student_kick: float,
    input_kick: float,
    step: float,
    ratio: float,
    shrink: float,
    removed: float,
) -> tuple[float, float, float]:
    """What the next sweep must do to the student, and its component along K once that is done."""
    scale = student_scale * (shrink * ratio - step * removed if ratio or step else 1.0)
    return scale, over(step, scale), scale * student_kick + step * input_kick


@writes("sideways", "teacher_scale", "turn", "teacher_step")
def plan_drift(
    teacher_scale: float,
    teacher_kick: float,
    student_kick: float,
    overlap: float,
    size: float,
    cosine: float,
    sine: float,
) -> tuple[float, float, float, float]:
    along = teacher_scale * teacher_kick
    room = size - along * along
    if room < 1e-4:  # K lies along the teacher and gives no direction, which a tiny N may see
        return 0.0, teacher_scale, 0.0, 0.0
    inverse = 1 / math.sqrt(room)
    turn = sine * inverse
    scale = teacher_scale * (cosine - turn * along)
    return (student_kick - along * overlap) * inverse, scale, turn, over(turn, scale)


@writes("strain")
def check_scales(student_scale: float, teacher_scale: float) -> float:
    """1 if a vector is about to outgrow float32, or to lose digits by shrinking."""
    return 0.0 if 1e-6 < abs(student_scale) < 4 and 1e-6 < abs(teacher_scale) < 4 else 1.0


@writes("overlap", "spread")
def forget_overlap() -> tuple[float, float]:
    """The length does not depend on the overlap, so any will do where it is not tracked."""
    return 0.0, 1.0


class Vectors:
    """A block of runs with ±1 inputs."""

    def __init__(self, lanes: Lanes, generators: Iterator[np.random.Generator]) -> None:
        size, count = int(lanes["size"]), int(lanes["count"])
        groups, chunks = count // GROUP, -(-size // 32)
        # A chunk's signs for a group are four words, each from one run's stream.
        keys = np.array([lanes[key][:count].reshape(groups, 1, -1)[..., :4] for key in KEYS[:2]])
        self.arrays = {
            "vectors": aligned_zeros((groups, 3, size, GROUP), np.float32),
            "students": aligned_zeros((groups, size, GROUP)),
            "signs": aligned_zeros((2, 2, groups, chunks, 4), np.uint64),
            "keys": keys + np.arange(chunks, dtype=np.uint64)[:, None] * GOLDEN,
            "scratch": aligned_zeros((size, GROUP)),
        }
        self.lanes = lanes
        assign(lanes, **{name: array.ctypes.data for name, array in self.arrays.items()})
        assign(lanes, chunks=chunks, one=1, teacher_scale=1, student_scale=1)

        draws = np.array([each.standard_normal((2, size, GROUP)) for each in generators])
        teachers, others = _unit(draws[:, 0]), draws[:, 1]
        others = _unit(others - _dot(others, teachers) * teachers)
        self.arrays["students"][:] = lanes["overlap"][0] * teachers + lanes["spread"][0] * others
        self.arrays["vectors"][:, 0], self.arrays["vectors"][:, 1] = (teachers, self.arrays["students"])

    @staticmethod
    def width(size: int) -> int:
        """How many runs to put side by side: as many as stay in a core's own cache."""
        return GROUP * max(1, min(LANES // GROUP, CACHE_BYTES // (12 * GROUP * size)))

    @staticmethod
    def recipes(step: Step) -> Recipes:
        tracking = step.drifting and (step.queries or step.reads_overlap)
        untracked = step.drifting and not tracking
        sweep = make_sweep(step.drifting, tracking)
        plans = (plan_learning, *[plan_drift] * step.drifting, *[turn_teacher] * tracking, check_scales)
        return Recipes(
            before=[sweep, (read_fields, give_label), *[(forget_overlap,)] * untracked],
            after=[plans, make_fold(step.shaken)],
            measure=[make_fold(False)] * untracked,
        )

    def settle(self) -> None:
        """Apply the last example to the vectors now, and measure them."""
        self.lanes["settling"] = 1
        run_kernel(kernel(make_fold(False)), self.lanes)
        self.lanes["settling"] = 0

    def switch(self, generators: Iterator[np.random.Generator]) -> None:
        """Draw an independent teacher."""
        teachers = self.arrays["vectors"][:, 0]
        teachers[:] = _unit(np.array([each.standard_normal(teachers.shape[1:]) for each in generators]))
        self.lanes["teacher_scale"] = 1
        self.settle()


def _dot(x: Floats, y: Floats) -> Floats:
    """Of vectors indexed [group, component, run]."""
    return np.einsum("gcr,gcr->gr", x, y)[:, None]


def _unit(vectors: Floats) -> Floats:
    return vectors * _dot(vectors, vectors) ** -0.5
