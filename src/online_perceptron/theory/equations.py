"""The differential equations: KC (14) and (15), of which all of INK's flows are cases.

The solver's variables are ψ, ln l and the memories, with R = tanh ψ. Then s = sech ψ keeps its
digits as R → ±1, and a length may grow or shrink without bound.
"""

import math

from online_perceptron.kernels.intrinsics import reals_at
from online_perceptron.kernels.lanes import LANES, Lanes, lanes_at
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.averages import ALONG, FIRST_MEMORY, PULL, SQUARE, average

ANGLE, LOG_LENGTH, MEMORY = range(3)
# A fleeing teacher comes to rest this close to R = -1.
CORNERED = 1e-9


def gain(lanes: Lanes, pull: float, square: float) -> float:
    """g/l, the factor between the rule's own function and the weight W = F/l."""
    if lanes.optimal:  # the top of the parabola that dR/dα is in g: INK (5.5)
        return lanes.spread[0] * pull / (lanes.overlap[0] * square) if square and lanes.overlap[0] else 0.0
    if lanes.annealing:  # INK (6.1)
        return lanes.annealing / lanes.alpha
    return lanes.rate / lanes.length[0]


def flow(variables: Floats, clock: float, address: int, change: Floats) -> Floats:
    """The variables' change for each unit of the clock: ln(1 + time/unit), or with no unit the time."""
    lanes = lanes_at(address)
    time = lanes.unit * math.expm1(clock if clock < 400 else 400.0) if lanes.unit else clock
    angle, log_length = variables[ANGLE], 0.0 if lanes.scale_free else variables[LOG_LENGTH]
    overlap, spread = math.tanh(angle), 1 / math.cosh(100.0 if abs(angle) > 100 else angle)
    length = math.exp(math.copysign(300.0, log_length) if abs(log_length) > 300 else log_length)
    lanes.alpha = lanes.begin + time
    for lane in range(LANES):
        lanes.overlap[lane], lanes.spread[lane], lanes.length[lane] = overlap, spread, length
    for index in range(LANES * lanes.memories):
        reals_at(lanes.memory_0)[index] = variables[MEMORY + index // LANES]
    mean = reals_at(lanes.sums)
    average(lanes, mean)

    lanes.gain = gain(lanes, mean[PULL], mean[SQUARE])
    heating = lanes.gain * lanes.gain * mean[SQUARE] / 2 + lanes.synaptic_noise
    flight = lanes.evasion * (spread if overlap > 0 else spread - CORNERED * overlap * overlap)
    overlap_change = spread * lanes.gain * mean[PULL] - overlap * (heating + lanes.drift) - flight
    growth = lanes.gain * mean[ALONG] + heating - lanes.decay
    if lanes.scale_free and abs(growth) < 1e-11 * heating:
        growth = 0.0  # as for Adaline. Nothing would damp the rounding, and it stalls a long run

    pace = time + lanes.unit if lanes.unit else 1.0
    change[ANGLE], change[LOG_LENGTH] = pace * overlap_change / (spread * spread), pace * growth
    for index in range(lanes.memories):
        change[MEMORY + index] = pace * mean[FIRST_MEMORY + index]
    return change
