"""Inputs with components ±1, which need explicit vectors.

S is the input, and K the ±1 kick whose part across the teacher gives the drift its direction.
"""

import math

import numpy as np
from numpy import uint64

from online_perceptron.kernels.intrinsics import GROUP
from online_perceptron.kernels.lanes import LANES, Lanes, Recipe, aligned_zeros, assign, kernel, run_kernel, writes
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.fast.components import ALL_SUMS, CHUNK, ROW, draw_signs, make_pass, make_products
from online_perceptron.simulation.fast.folds import evade, make_fold
from online_perceptron.simulation.fast.step import Recipes, Step, flee, give_label, turn_teacher
from online_perceptron.simulation.streams import GOLDEN, generators

CACHE_BYTES = 300_000
# What rounding may leave of a field that is 0: after many steps, and after the first alone.
TIE, FIRST_TIE = 1e-5, 3e-7


@writes("teacher_field", "student_field", "square", "removed")
def read_fields(
    teacher_input: float,
    student_input: float,
    teacher_scale: float,
    student_scale: float,
    overlap: float,
    spread: float,
    size: float,
    queries: float,
    relative: float,
) -> tuple[float, float, float, float]:
    """A query is S less its part along the student, whose size is `removed`."""
    student_field = student_scale * student_input
    # Steps of one size keep the student on a lattice, where u is often exactly 0. Rounding must not give it a sign.
    # Relative steps leave that lattice with the second.
    student_field = 0.0 if abs(student_field) < (FIRST_TIE if relative else TIE) * spread else student_field
    removed = queries * student_field
    teacher_field = teacher_scale * teacher_input - removed * overlap
    return teacher_field, student_field - removed, size - removed * removed, removed


@writes("earlier_student_step", "earlier_teacher_step")
def hold_back(student_step: float, teacher_step: float, example: uint64) -> tuple[float, float]:
    """The steps of a pair's first example wait for those of its second."""
    return (student_step, teacher_step) if example & uint64(1) else (0.0, 0.0)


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
    """What the next pass must do to the student, and its component along K once that is done."""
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

    def __init__(self, lanes: Lanes, seed: int, runs: range) -> None:
        self.lanes, self.seed, self.runs = lanes, seed, runs
        self.size, count = int(lanes["size"]), len(runs)
        rows = math.ceil(self.size / ROW)
        chunks = math.ceil(rows / CHUNK)
        self.arrays = {
            "vectors": aligned_zeros((count, 3, rows * ROW), np.float32),
            "students": aligned_zeros((count, rows * ROW)),
            "dropped": aligned_zeros((count, rows * ROW), np.float32),
            "signs": aligned_zeros((2, count, 2, chunks, ROW), np.uint32),
            "keys": lanes["input_key"][:count, None] + np.arange(chunks * ROW, dtype=np.uint64) * GOLDEN,
            "in_use": _bits_in_use(self.size, rows, chunks),
            "real": aligned_zeros((ROW,), np.float32),
            "sums": aligned_zeros((ALL_SUMS, GROUP), np.float32),
            "scratch": aligned_zeros((rows * ROW,)),
        }
        assign(lanes, **{name: array.ctypes.data for name, array in self.arrays.items()})
        assign(lanes, rows=rows, chunks=chunks, teacher_scale=1, student_scale=1)
        self.arrays["real"][rows * ROW - self.size :] = 1  # in the first row

        self.teachers = self.arrays["vectors"][:, 0, -self.size :]
        teachers, others = self._normals(0, 2)
        self.teachers[:] = teachers = _unit(teachers)
        self.arrays["students"][:, -self.size :] = _turned(teachers, others, lanes["overlap"][0], lanes["spread"][0])
        self.arrays["vectors"][:, 1] = self.arrays["students"]

    @staticmethod
    def most_runs(size: int) -> int:
        """How many to put in a block: as many as stay in a core's own cache."""
        return max(1, min(LANES, CACHE_BYTES // (12 * size)))

    @staticmethod
    def recipes(step: Step) -> Recipes:
        tracking = step.drifting and (step.queries or step.reads_overlap)
        before: list[Recipe] = [draw_signs, make_pass(step.drifting, tracking), make_products(step.drifting, tracking)]
        plans, measure = [plan_learning], list[Recipe]()
        if step.drifting:
            plans += [plan_drift, turn_teacher] if tracking else [plan_drift]
        if step.drifting and not tracking:
            before.append((forget_overlap,))
            measure.append(make_fold(False, False))
        before.append((read_fields, give_label, hold_back))
        after: list[Recipe] = [(*plans, check_scales), make_fold(step.shaken, step.shaken or step.evading)]
        return Recipes(before, [*after, evade, (flee,)] if step.evading else after, measure)

    def settle(self) -> None:
        """Apply the last example to the vectors now, and measure them."""
        self.lanes["settling"] = 1
        run_kernel(kernel(make_fold(False, False)), self.lanes)
        self.lanes["settling"] = 0

    def switch(self, number: int, kinship: float | None) -> None:
        """Draw a teacher with this overlap with the old one, or else an independent one."""
        (normals,) = self._normals(number, 1)
        if kinship is None:
            self.teachers[:] = _unit(normals)
        else:
            old = _unit(self.teachers.astype(float))
            self.teachers[:] = _turned(old, normals, kinship, math.sqrt(1 - kinship * kinship))
        self.lanes["teacher_scale"] = 1
        self.settle()

    def _normals(self, event: int, vectors: int) -> Floats:
        draws = [each.standard_normal((vectors, self.size)) for each in generators(self.seed, self.runs, event)]
        return np.array(draws).transpose(1, 0, 2)


def _bits_in_use(size: int, rows: int, chunks: int) -> np.ndarray:
    """A word for each column of each chunk, with the first bit set for each row in which it has a component."""
    places = np.arange(chunks * CHUNK * ROW).reshape(chunks, CHUNK, ROW)
    is_used = (rows * ROW - size <= places) & (places < rows * ROW)
    words = aligned_zeros((chunks, ROW), np.uint32)
    words[:] = (is_used << 2 * np.arange(CHUNK)[:, None]).sum(1)
    return words


def _dot(x: Floats, y: Floats) -> Floats:
    return (x * y).sum(1, keepdims=True)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(_dot(vectors, vectors))


def _turned(directions: Floats, towards: Floats, cosine: float, sine: float) -> Floats:
    return cosine * directions + sine * _unit(towards - _dot(towards, directions) * directions)
