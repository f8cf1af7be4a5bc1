"""Spherical inputs. By symmetry (R, l) is a Markov chain at every N, so no vector is stored."""

import math

from numpy import uint64

from online_perceptron.kernels.lanes import LANES, Lanes, Recipe, assign, kernel, run_kernel, writes
from online_perceptron.maths import log
from online_perceptron.simulation.fast.step import Recipes, Step, flee, give_label, turn_teacher
from online_perceptron.simulation.streams import normal_pair, polar, random_word, shadow, uniform

WORDS_PER_EXAMPLE = uint64(64)


@writes("depth", "east", "north")
def draw_for_input(input_key: uint64, example: uint64) -> tuple[float, float, float]:
    return polar(random_word(input_key, example))


@writes("depth", "east", "north")
def draw_for_drift(drift_key: uint64, example: uint64) -> tuple[float, float, float]:
    return polar(random_word(drift_key, example))


@writes("teacher_field", "student_field", "square")
def place_input(
    depth: float, east: float, north: float, overlap: float, spread: float, size: float
) -> tuple[float, float, float]:
    radius = shadow(depth, size, size)
    return radius * east, radius * (overlap * east + spread * north), size


@writes("teacher_field", "student_field", "square")
def place_query(depth: float, east: float, spread: float, size: float) -> tuple[float, float, float]:
    return spread * east * shadow(depth, size - 1, size), 0.0, size


@writes("sideways")
def place_turn(depth: float, east: float, spread: float, size: float) -> float:
    return spread * east * shadow(depth, size - 1, 1.0)


@writes("overlap", "spread")
def place_teacher(depth: float, east: float, size: float) -> tuple[float, float]:
    overlap = float(east * shadow(depth, size, 1.0))
    return overlap, math.sqrt(abs(1 - overlap * overlap))


def chi_square_trial(degrees: float, key: uint64, index: uint64) -> float:
    """One trial of Marsaglia and Tsang's method. It gives -1 if it fails, which is rare."""
    centre = degrees / 2 - 1 / 3
    normal, _ = normal_pair(random_word(key, index))
    cube = (1 + normal * (1 / math.sqrt(9 * centre))) ** 3
    bound = normal * normal / 2 + centre * (1 - cube + log(cube))
    return 2 * centre * cube if log(uniform(random_word(key, index + uint64(1)))) < bound else -1.0


@writes("chi_square")
def try_chi_square(size: float, synapse_key: uint64, example: uint64) -> float:
    return chi_square_trial(size - 2, synapse_key, example * WORDS_PER_EXAMPLE + uint64(1))


def retry_chi_square(lanes: Lanes) -> int:
    for lane in range(lanes.count):
        index = lanes.example * WORDS_PER_EXAMPLE + uint64(1)
        while lanes.chi_square[lane] < 0:
            index += uint64(2)
            lanes.chi_square[lane] = chi_square_trial(lanes.size - 2, lanes.synapse_key[lane], index)
    return 1


@writes("overlap", "spread", "length")
def shake(
    overlap: float,
    spread: float,
    length: float,
    ratio: float,
    jitter: float,
    chi_square: float,
    synapse_key: uint64,
    example: uint64,
) -> tuple[float, float, float]:
    """Synaptic noise: two normal numbers in the plane of B and J, and a χ² for the rest."""
    first, second = normal_pair(random_word(synapse_key, example * WORDS_PER_EXAMPLE))
    deviation = jitter * ratio
    along = overlap + deviation * first
    across = (spread + deviation * second) ** 2 + deviation * deviation * chi_square
    growth = math.sqrt(along * along + across)
    return along / growth, math.sqrt(across) / growth, length * growth


class Chain:
    """A block of runs with spherical inputs."""

    def __init__(self, lanes: Lanes, seed: int, runs: range) -> None:
        self.lanes = lanes

    @staticmethod
    def most_runs(size: int) -> int:
        """How many to put in a block."""
        return LANES

    @staticmethod
    def recipes(step: Step) -> Recipes:
        noise: list[Recipe] = [(try_chi_square,), retry_chi_square, (shake,)]
        drift: list[Recipe] = [(draw_for_drift, place_turn, turn_teacher)]
        evasion: list[Recipe] = [(flee,)]
        return Recipes(
            before=[(draw_for_input, place_query if step.queries else place_input, give_label)],
            after=noise * step.shaken + drift * step.drifting + evasion * step.evading,
            measure=[],
        )

    def settle(self) -> None:
        """Nothing is ever pending."""

    def switch(self, number: int, kinship: float | None) -> None:
        """Draw a teacher with this overlap with the old one, or else an independent one."""
        self.lanes["example"] = 2**63 + number  # a part of the drift's stream that no example reaches
        if kinship is None:
            run_kernel(kernel((draw_for_drift, place_teacher)), self.lanes)
        else:
            assign(self.lanes, cosine=kinship, sine=math.sqrt(1 - kinship * kinship))
            run_kernel(kernel((draw_for_drift, place_turn, turn_teacher)), self.lanes)
