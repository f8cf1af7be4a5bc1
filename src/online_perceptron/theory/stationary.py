"""Where an experiment ends up as α → ∞, and how fast it gets there."""

import math

import numpy as np
from numpy.typing import NDArray

from online_perceptron.errors import ComputationError
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.curves import quantities_of, trace
from online_perceptron.theory.flow import GRID_TOLERANCE, Flow

SETTLED = 1e-10


def stationary_values(experiment: Experiment) -> dict[str, float]:
    """Every quantity in the limit. A length that grows or shrinks for ever is inf or 0."""
    flow, state, time = _limit(experiment)
    gain = flow.gain_at(time, state) if np.isfinite(state).all() else math.nan
    values = quantities_of(experiment, state[None], np.array([gain]))
    return {name: float(value[0]) for name, value in values.items()}


def relaxation_rates(experiment: Experiment) -> Floats:
    """The rates at which small departures from the fixed point die away, slowest first."""
    flow, state, time = _limit(experiment)
    free = _free(flow)
    if not np.isfinite(state[free]).all():
        raise ComputationError(f"There is no fixed point at finite length and |R| < 1 for {experiment}.")
    state = np.nan_to_num(state, posinf=0, neginf=0)
    near, far = (_jacobian(flow, time, state, step) for step in (1e-3, 2e-3))
    return np.sort(-np.linalg.eigvals((4 * near - far) / 3).real)


def _free(flow: Flow) -> NDArray[np.intp]:
    """Which of (ψ, ln l, memory) act back on the flow."""
    definition = flow.rule.definition
    length_matters = "length" in definition.inputs or not (
        definition.scale_free or isinstance(flow.rule.rate, str)
    )
    return np.flatnonzero([True, length_matters, definition.memory is not None])


def _jacobian(flow: Flow, time: float, state: Floats, step: float) -> Floats:
    return flow.jacobian(time, state, step)[np.ix_(_free(flow), _free(flow))]


def _attractor_near(flow: Flow, time: float, guess: Floats) -> Floats | None:
    """The stable fixed point next to a guess, by Newton's method, if there is one."""
    free, state = _free(flow), guess.copy()
    jacobian = _jacobian(flow, time, state, 1e-4)
    if not np.isfinite(jacobian).all() or np.linalg.eigvals(jacobian).real.max() >= 0:
        return None
    for _ in range(8):
        change = np.array(flow(time, state))
        state[free] -= (step := np.linalg.solve(jacobian, change[free]))
        if not abs(state - guess).max() < 0.02:
            break
        if abs(step).max() < 1e-12:
            if 1 not in free and abs(change[1]) > SETTLED:
                state[1] = change[1] * np.inf
            return state
    return None


def _limit(experiment: Experiment) -> tuple[Flow, Floats, float]:
    phase = experiment.phases()[-1]
    flow = Flow(experiment, phase)
    start = flow.entered(trace(experiment, np.array([phase.begin]))[0][0])

    # A rough solution is enough to tell which fixed point attracts this start.
    steady = experiment.rule.rate != "annealed" and "alpha" not in experiment.rule.definition.inputs
    for time in (1e2, 1e4, 1e6) if steady else ():
        found = _attractor_near(flow, time, flow.solve(start, np.array([time]), 1e-4)[0])
        if found is not None and flow.disagreement(np.array([time]), found[None]) <= GRID_TOLERANCE:
            return flow, found, time

    # Otherwise the approach is slow, or a power law. Go only as far as it takes: rounding would
    # in the end carry the state across a point that attracts from one side alone.
    for horizon in (1e8, 1e12, 1e20, 1e30):
        states = flow.follow(start, horizon * np.logspace(-3, 0, 4), tolerance=1e-10)
        early, late = _extrapolated(states[:3]), _extrapolated(states[1:])
        on_its_way = np.isinf(late[0]) and abs(states[-1, 0]) < 12 and horizon < 1e30
        gaps = np.tanh(early[[0, 2]]) - np.tanh(late[[0, 2]])
        if abs(gaps).max() < 10 * SETTLED and not on_its_way:
            return flow, late, horizon
    raise ComputationError(f"No stationary state is reached in {experiment}.")


def _extrapolated(states: Floats) -> Floats:
    """Aitken's limit of three states at α in equal ratios; ±inf where the steps do not shrink."""
    first, second = np.diff(states, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        rest = np.where(abs(second) < 0.9 * abs(first), second * second / (first - second), second * np.inf)
    return np.asarray(states[2] + np.where(abs(second) < 100 * SETTLED, 0, rest))
