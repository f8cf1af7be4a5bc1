"""The ±1 pass: what each example does to the numbers that stand outside the vectors of `components.py`.

S is the input, and K the ±1 kick whose part across the teacher gives the drift its direction. So `teacher_input` is
B·S and `student_kick` J·K, each before it is multiplied by its vector's scale.
"""

import math

import numpy as np
from numpy import uint64

from online_perceptron.kernels.algebra import aligned_zeros
from online_perceptron.kernels.intrinsics import GROUP
from online_perceptron.kernels.lanes import LANES, Lanes, Recipe, assign, kernel, run_kernel, writes
from online_perceptron.model.experiment import Experiment, Start
from online_perceptron.simulation.fast.components import ALL_SUMS, CHUNK, ROW, draw_bits, make_pass, make_products
from online_perceptron.simulation.fast.rewrite import rewrite_vectors
from online_perceptron.simulation.fast.step import Recipes, Step, give_label, turn_teacher
from online_perceptron.simulation.streams import GOLDEN
from online_perceptron.simulation.teachers import first_teachers, first_teachers_and_students, next_teachers

CACHE_BYTES = 300_000
# A word of signs has two bits for each row of its chunk. This marks the first of each.
FIRST_BITS = 0x55555555
# Rounding leaves less than this of a field that is really 0: after many steps, and after the first alone.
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
    """v, u and |S|². A query is S less its part along the student, and that part has the length `removed`."""
    student_field = student_scale * student_input
    # Steps of one size keep the student on a lattice, where u is often exactly 0. Rounding must not give it a sign.
    # Steps that are relative to the length differ in size, so with them only the second example can meet such a tie.
    student_field = 0.0 if abs(student_field) < (FIRST_TIE if relative else TIE) * spread else student_field
    removed = queries * student_field
    teacher_field = teacher_scale * teacher_input - removed * overlap
    return teacher_field, student_field - removed, size - removed * removed, removed


@writes("earlier_student_step", "earlier_teacher_step")
def hold_back(student_step: float, teacher_step: float, example: uint64) -> tuple[float, float]:
    """At the second example of a pair, keep the steps of the first, since the next pass applies both."""
    return (student_step, teacher_step) if example & uint64(1) else (0.0, 0.0)


def unscaled(step: float, scale: float) -> float:
    """What to add to a stored vector that has this scale. A tiny step is dropped, since denormal numbers are slow."""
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
    return scale, unscaled(step, scale), scale * student_kick + step * input_kick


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
    """What the next pass must do to the teacher, and the student's component along the direction of the drift."""
    along = teacher_scale * teacher_kick
    across_squared = size - along * along
    if across_squared < 1e-4:  # at a tiny N the kick can lie along the teacher, and give no direction
        return 0.0, teacher_scale, 0.0, 0.0
    inverse = 1 / math.sqrt(across_squared)
    turn = sine * inverse
    scale = teacher_scale * (cosine - turn * along)
    return (student_kick - along * overlap) * inverse, scale, turn, unscaled(turn, scale)


@writes("out_of_range")
def check_scales(student_scale: float, teacher_scale: float) -> float:
    """1 if a stored vector has grown or shrunk so far that it must be rewritten, and else 0."""
    return 0.0 if 1e-6 < abs(student_scale) < 4 and 1e-6 < abs(teacher_scale) < 4 else 1.0


@writes("overlap", "spread")
def forget_overlap() -> tuple[float, float]:
    """Where R is not tracked, `learn` is used for the new length alone, and any R gives the same length."""
    return 0.0, 1.0


class BinaryBlock:
    """A block of runs with ±1 inputs."""

    def __init__(self, lanes: Lanes, experiment: Experiment, seed: int, runs: range) -> None:
        self.lanes, self.seed, self.runs = lanes, seed, runs
        size, count = int(lanes["size"]), len(runs)
        rows = math.ceil(size / ROW)
        chunks = math.ceil(rows / CHUNK)
        self.arrays = {
            "vectors": aligned_zeros((count, 3, rows * ROW), np.float32),
            "students": aligned_zeros((count, rows * ROW)),
            "signs": aligned_zeros((2, count, 2, chunks, ROW), np.uint32),
            "keys": lanes["input_key"][:count, None] + np.arange(chunks * ROW, dtype=np.uint64) * GOLDEN,
            "in_use": _bits_in_use(size, rows, chunks),
            "real": aligned_zeros((ROW,), np.float32),
            "sums": aligned_zeros((ALL_SUMS, GROUP), np.float32),
        }
        assign(lanes, **{name: array.ctypes.data for name, array in self.arrays.items()})
        assign(lanes, rows=rows, chunks=chunks, teacher_scale=1, student_scale=1)
        self.arrays["real"][rows * ROW - size :] = 1  # this marks the components of the first row that are no filling

        self.teachers, bases = self.arrays["vectors"][:, 0, -size:], self.arrays["vectors"][:, 1, -size:]
        if isinstance(experiment.start, Start):
            teachers, students = first_teachers_and_students(seed, runs, size, experiment.start.overlap)
        else:  # the student has the length 0, so its direction is never used
            teachers = students = first_teachers(seed, runs, size)
        self.teachers[:], bases[:], self.arrays["students"][:, -size:] = teachers, students, students

    @staticmethod
    def most_runs(size: int) -> int:
        """How many runs to put in a block: as many as stay in a core's own cache."""
        return max(1, min(LANES, CACHE_BYTES // (12 * size)))

    @staticmethod
    def recipes(step: Step) -> Recipes:
        tracking = step.drifting and (step.queries or step.reads_overlap)
        before: list[Recipe] = [draw_bits, make_pass(step.drifting, tracking), make_products(step.drifting, tracking)]
        plans, measure = [plan_learning], list[Recipe]()
        if step.drifting:
            plans += [plan_drift, turn_teacher] if tracking else [plan_drift]
        if step.drifting and not tracking:
            before.append((forget_overlap,))
            measure.append(rewrite_vectors)
        before.append((read_fields, give_label, hold_back))
        return Recipes(before, [(*plans, check_scales), rewrite_vectors], measure)

    def catch_up(self) -> None:
        """Apply the steps that are waiting to the vectors, and measure R and l on them."""
        self.lanes["must_rewrite"] = 1
        run_kernel(kernel(rewrite_vectors), self.lanes)
        self.lanes["must_rewrite"] = 0

    def switch(self, number: int, overlap: float | None) -> None:
        """Draw a teacher with this overlap with the old one, or else an independent one."""
        self.teachers[:] = next_teachers(self.seed, self.runs, number, self.teachers.astype(float), overlap)
        self.lanes["teacher_scale"] = 1
        self.catch_up()


def _bits_in_use(size: int, rows: int, chunks: int) -> np.ndarray:
    """A word for each column of each chunk, with the first bit set for each row in which it has a component."""
    words = aligned_zeros((chunks, ROW), np.uint32)
    words[:] = FIRST_BITS
    words[-1] = FIRST_BITS >> 2 * (chunks * CHUNK - rows)
    words[0, : rows * ROW - size] -= 1  # the filling
    return words
