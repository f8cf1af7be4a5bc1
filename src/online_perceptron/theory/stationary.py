"""Where an experiment ends up as α → ∞, and how fast it gets there.

A limit is accepted in one of two ways. Either the solution comes close to a stable fixed point,
which Newton's method then finds. Or it is followed, power of ten by power of ten, until every slow
process in the experiment has had its time, and the rest of a power law is summed.
"""

import math
from collections.abc import Collection

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.kernels.rule import CompiledRule
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.curves import quantities_of, trace
from online_perceptron.theory.equations import ANGLE, LOG_LENGTH, MEMORY
from online_perceptron.theory.fixed_point import PATIENCE, fixed_point, slopes, time_needed
from online_perceptron.theory.flow import Flow, first_variables
from online_perceptron.theory.resolution import follow

PRECISE = 1e-11
SETTLED = 1e-9
PERFECT = 20  # beyond this ψ the error is within 1e-8 of its limit
FAR, FARTHEST = 1e30, 1e100


def stationary_values(experiment: Experiment, names: Collection[str]) -> dict[str, float]:
    """These quantities in the limit. One that grows for ever is ±inf."""
    flow = _last_flow(experiment)
    counted = [MEMORY + index for index, name in enumerate(flow.definition.memories) if name in names]
    counted += [LOG_LENGTH] if "log_length" in names or not flow.definition.scale_free else []
    time, limit = fixed_point(flow, counted) or _end_of_path(flow)
    varies = isinstance(experiment.rule.rate, str)
    gain = flow.gain(time, limit) if varies and np.isfinite(limit).all() else math.nan
    values = quantities_of(experiment, np.array([math.inf]), limit[None], np.array([gain]))
    return {name: float(values[name][0]) for name in names}


def relaxation_rates(experiment: Experiment) -> Floats:
    """The rates at which small departures from the fixed point die away, slowest first."""
    flow = _last_flow(experiment)
    time, limit = fixed_point(flow, []) or _end_of_path(flow)
    if not np.isfinite(limit[flow.acting]).all():
        raise ComputationError(f"There is no fixed point at finite length and |R| < 1 for {experiment}.")
    limit = np.nan_to_num(limit, posinf=0, neginf=0)
    near, far = (slopes(flow, time, limit, flow.acting, step) for step in (1e-3, 2e-3))
    return np.sort(-np.linalg.eigvals((4 * near - far) / 3).real)


def _last_flow(experiment: Experiment) -> Flow:
    experiment.check_theory()
    *earlier, phase = experiment.phases()
    before = trace(experiment, np.array([phase.begin]))[0][0] if earlier else first_variables(experiment)
    return Flow(CompiledRule(experiment, math.inf), phase, before)


def _end_of_path(flow: Flow) -> tuple[float, Floats]:
    """Follow the solution no farther than it takes.

    Rounding would in the end carry it across a point that attracts from one side alone.
    """
    needed = time_needed(flow)
    if needed > FARTHEST:
        raise ComputationError(f"It takes beyond α = {FARTHEST:g} to become stationary in {flow.experiment}.")
    time, rows, ratio = 0.0, [flow.start], 10.0
    while time < max(FAR, needed):
        times = (time or 1.0) * ratio ** np.arange(1, 4)
        try:
            rows += [*follow(flow, time, rows[-1], times, PRECISE)]
        except ComputationError:
            nothing_pending = len(rows) > 3 and needed <= PATIENCE * max(1, time / 1e3)
            if nothing_pending and (abs(rows[-1][ANGLE]) > PERFECT or _is_settled(rows)):
                return time, _extrapolated(rows[-3:])
            if nothing_pending and np.allclose(rows[-2], rows[-1], rtol=0, atol=SETTLED):
                return time, rows[-1]
            if ratio < 2:
                raise
            ratio **= 0.5  # an exponential approach can leave the range of numbers within one leg
            continue
        time, limit = times[-1], _extrapolated(rows[-3:])
        closing_in = np.isfinite(limit[ANGLE]) and abs(rows[-2][ANGLE] - rows[-3][ANGLE]) > SETTLED
        # Beside a wedge's edge the stabilities lose their digits sooner.
        has_arrived = abs(rows[-1][ANGLE]) > (PERFECT if flow.experiment.wedge == math.inf else 12)
        if time >= needed and (closing_in or has_arrived) and _is_settled(rows):
            return time, limit
    if not _is_settled(rows):
        raise ComputationError(f"No stationary state is reached in {flow.experiment}.")
    return time, _extrapolated(rows[-3:])


def _is_settled(rows: list[Floats]) -> bool:
    """Whether the limit is the same when it is extrapolated from one power of ten earlier."""
    early, late = _extrapolated(rows[-4:-1]), _extrapolated(rows[-3:])
    agree = np.isclose(early, late, rtol=SETTLED, atol=SETTLED)
    agree[ANGLE] = abs(np.tanh(early[ANGLE]) - np.tanh(late[ANGLE])) < SETTLED
    agree[LOG_LENGTH] = np.isclose(early[LOG_LENGTH], late[LOG_LENGTH], rtol=10 * SETTLED, atol=10 * SETTLED)
    return bool(agree.all())


def _extrapolated(rows: list[Floats]) -> Floats:
    """Aitken's limit of three rows at α in equal ratios; ±inf where the steps do not shrink."""
    first, second = np.diff(rows, axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        rest = np.where(abs(second) < 0.99 * abs(first), second * second / (first - second), second * np.inf)
    at_rest = abs(second) < np.where(abs(second) < 0.9 * abs(first), 1e-13, 10 * SETTLED)
    return np.asarray(rows[2] + np.where(at_rest, 0, rest))
