"""The theory of the Bayesian learner at N = ∞, which docs/model.md derives.

It follows G(y) = tr[C (1 + yC)⁻¹]/N, and assumes that the belief stays calibrated, so that s² = 1 - R² is G(0).
The variables are ln s², and f = G/(s² (1 - t)) at Chebyshev points of t = ys²/(1 + ys²). At both ends f is 1.
"""

from __future__ import annotations  # The inner functions' annotations would otherwise count in the learner's digest.

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import Floats

if TYPE_CHECKING:
    from online_perceptron.model.experiment import Experiment, Phase

# The theory allows for these keys of an experiment. Any other must have its default.
KNOWN_KEYS = ("rule", "noise", "drift", "queries", "inputs")
KNOWN_INPUTS = ("spherical", "binary")
POINTS = 40
TOLERANCE = 1e-9
# Queries to a still teacher make s² underflow. This drift prevents that, and is too slow to show in any digit of R.
LEAST_DRIFT = 1e-40
# The belief forgets at the rate 2T at least, so it is at rest when Tα has grown by this much.
FORGOTTEN = 20


def calibrated_overlaps(experiment: Experiment, alpha: Floats) -> Floats | None:
    """R at each rising α. None if the learner is not told all that happens, and so cannot stay calibrated."""
    fields = type(experiment).model_fields
    others = (value != fields[name].default for name, value in experiment if name not in KNOWN_KEYS)
    if any(others) or experiment.inputs not in KNOWN_INPUTS:
        return None
    log_variance, variables = np.zeros(len(alpha)), np.append(0.0, np.ones(POINTS - 2))
    for phase in experiment.phases():
        inside = (phase.begin < alpha) & (alpha <= phase.end)
        if phase.begin >= alpha[-1]:
            break
        if phase.end == alpha[-1] == math.inf and not phase.drift and phase.noise < 0.5:
            log_variance[-1], inside[-1] = -math.inf, False  # A still teacher is learnt in the end.
        times = np.append(alpha[inside], [phase.end] if phase.end < alpha[-1] else []) - phase.begin
        if len(times):
            found = follow(variables, times, phase, experiment.queries)
            log_variance[inside], variables = found[0, : inside.sum()], found[:, -1]
    return np.sqrt(abs(np.expm1(log_variance)))


def follow(variables: Floats, times: Floats, phase: Phase, queries: bool) -> Floats:
    """The variables in a column for each time since the phase began."""
    from scipy.integrate import solve_ivp

    if phase.noise == 0.5 and not phase.drift:  # Nothing is learnt, and nothing is forgotten.
        return np.outer(variables, np.ones(len(times)))
    drift = max(phase.drift, LEAST_DRIFT)
    change = equations(drift, phase.noise, queries)
    # The solver's clock is ln(1 + time/unit), on which a power law is a straight line.
    unit = 1 / (1 + drift * math.exp(-variables[0]))
    due, order = np.unique(np.log1p(np.minimum(times, FORGOTTEN / drift) / unit), return_inverse=True)

    def per_tick(clock: float, variables: Floats) -> Floats:
        return unit * math.exp(clock) * change(variables)

    solution = solve_ivp(
        per_tick, (0, due[-1]), variables, "LSODA", due, rtol=TOLERANCE, atol=TOLERANCE / 100, max_step=1
    )
    if not (solution.success and np.isfinite(solution.y).all()):
        raise ComputationError(f"The theory of the learner bayesian cannot be followed from α = {phase.begin:g}.")
    return solution.y[:, order]


def equations(drift: float, noise: float, queries: bool) -> Callable[[Floats], Floats]:
    """The change of the variables with α."""
    points, derivative = chebyshev(POINTS)
    t, u = points[1:-1], 1 - points[1:-1]

    def change(variables: Floats) -> Floats:
        log_variance, f = min(max(variables[0], -200), 1), variables[1:]  # The solver's trial steps can go far astray.
        variance, overlap_squared = math.exp(log_variance), -math.expm1(log_variance)
        slopes = derivative[:, 1:-1] @ (f - 1)
        slope = slopes[1:-1]
        w, weights = shrinkages(math.sqrt(max(overlap_squared, 0)), math.sqrt(variance), noise, queries)
        growth = (weights @ w) * (slopes[0] - 1) + 2 * drift * overlap_squared / variance  # of ln s²
        learning = (1 / (1 - np.outer(1 - u * f, w))) @ (weights * w) * u * (u * slope - f)
        forgetting = 2 * drift / variance * ((1 - f) / u + u * f - t * t * slope)
        return np.append(growth, learning + forgetting - (growth + 2 * drift) * u * (f + t * slope))

    return change


def shrinkages(overlap: float, spread: float, noise: float, queries: bool) -> tuple[Floats, Floats]:
    """w at the nodes of a sum over the stability Δ, and the weights of that sum. The nodes are even in Δ/s."""
    from scipy.special import ndtr

    step = 0.125
    nodes = np.zeros(1) if queries else np.arange(-9, 9.01, step)
    z, signal = overlap * nodes, 1 - 2 * noise
    chance = noise + signal * ndtr(z)
    r = signal * normal_density(z) / chance
    return r * (r + z), np.ones(1) if queries else 2 * chance * normal_density(spread * nodes) * spread * step


def normal_density(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def chebyshev(count: int) -> tuple[Floats, Floats]:
    """Points from 0 to 1, and the matrix that takes a function's values there to its slopes."""
    points = (1 - np.cos(np.linspace(0, math.pi, count))) / 2
    weights = (-1.0) ** np.arange(count)
    weights[[0, -1]] /= 2
    matrix = weights / weights[:, None] / (points[:, None] - points + np.eye(count))
    return points, matrix - np.diag(matrix.sum(1))
