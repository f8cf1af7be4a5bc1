"""The quick way to a limit: a rough solution shows which fixed point it is, and Newton's method finds it."""

import math

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.equations import ANGLE, LOG_LENGTH
from online_perceptron.theory.flow import Flow
from online_perceptron.theory.resolution import GRID_TOLERANCE, SPLITS, disagreement, follow, may_hide_a_window
from online_perceptron.theory.solver import Solver

ROUGH, CAREFUL = 3e-3, 1e-10
PATIENCE = 1e5  # how many of its own time scales a process is given
# The rough solution's errors may grow by e to this power. Beyond that it could be in the wrong basin.
MOST_GROWTH = 1.5
AT_REST = 30  # after this many of its slowest relaxation times


def time_needed(flow: Flow) -> float:
    """When the slowest process that the experiment names has long had its effect."""
    experiment, phase = flow.experiment, flow.phase
    speeds = (phase.drift, phase.decay, experiment.synaptic_noise, experiment.evasion)
    # A share λ of wrong labels halts the perceptron after α ~ λ^(-3/2): INK (4.2).
    wrong = (phase.noise, experiment.field_noise, math.exp(-experiment.wedge * experiment.wedge / 2))
    times = [1 / speed for speed in speeds if speed] + [share**-1.5 for share in wrong if share > 1e-16]
    if "alpha" in flow.definition.inputs:
        times += [abs(number) for number in flow.rule.numbers]
    return PATIENCE * max([1, *times])


def slopes(flow: Flow, time: float, variables: Floats, acting: list[int], step: float) -> Floats:
    """The Jacobian of the acting variables."""
    return flow.jacobian(time, variables, step, acting)[acting][:, acting]


def fixed_point(flow: Flow, counted: list[int]) -> tuple[float, Floats] | None:
    """A late time, and the stable fixed point that the start leads to, if it plainly leads to one.

    The `counted` variables are wanted even if they do not act back.
    """
    needed = time_needed(flow)
    if flow.experiment.rule.rate == "annealed" or "alpha" in flow.definition.inputs or needed > 1e30:
        return None
    is_hebbian = not (flow.definition.inputs or flow.definition.scale_free or flow.definition.memories)
    grows_for_ever = is_hebbian and not flow.phase.decay and flow.experiment.rule.rate != "optimal"
    # Most paths have arrived by this time, and a length takes longer than an overlap. It bears on speed alone.
    likely = min(needed / 3e3 if LOG_LENGTH in flow.acting else needed ** (2 / 3) / 200, 1e4)
    begin, variables = 0.0, flow.start
    for end in [needed / 10] if grows_for_ever else [likely, needed, needed * 1e8]:
        if (rows := _rough_path(flow, begin, variables, end)) is None:
            return None
        begin, variables = end, rows[-1]
        if grows_for_ever:
            found = _at_infinite_length(flow, end, rows)
            return None if found is None else (end, found)
        if (found := _confirmed_attractor(flow, end, variables)) is not None:
            change, keeping_count = flow(end, found), [index for index in counted if index not in flow.acting]
            if any(abs(change[index]) < 1e-9 for index in keeping_count):
                return None  # its final count depends on the whole way there
            for index in keeping_count:
                found[index] = math.copysign(math.inf, change[index])
            return end, found
    return None


def _confirmed_attractor(flow: Flow, time: float, guess: Floats) -> Floats | None:
    """The fixed point next to a guess, on a quadrature grid that a finer one agrees with."""
    for splits in SPLITS:
        flow.lanes["splits"] = splits
        if (found := _attractor_near(flow, time, guess, flow.acting)) is None:
            break
        states = np.array([found] if flow.definition.is_built_in else [flow.start, found])
        if disagreement(flow, np.full(len(states), time), states) <= GRID_TOLERANCE:
            return found
    flow.lanes["splits"] = SPLITS[0]
    return None


def _rough_path(flow: Flow, begin: float, variables: Floats, end: float) -> Floats | None:
    """The variables at times in equal ratios up to `end`, or None if small errors would decide the outcome."""
    first = begin or 3e-2
    times = first * (end / first) ** (np.arange(1, 13) / 12)
    try:
        if may_hide_a_window(flow):
            return follow(flow, begin, variables, times, CAREFUL)
        flow.lanes["coarse"] = True
        rows = Solver(flow, ROUGH).solve(begin, variables, times)
        growth = _growth_of_errors(flow, np.append(begin, times), np.vstack([variables, rows]))
        return rows if growth < MOST_GROWTH else None
    except ComputationError:
        return None
    finally:
        flow.lanes["coarse"] = False


def _growth_of_errors(flow: Flow, times: Floats, rows: Floats) -> float:
    """The logarithm of how much the path's unstable stretches magnify a small error."""
    moving = np.flatnonzero(abs(rows[1:] - rows[-1])[:, flow.acting].max(1) > 10 * ROUGH) + 1
    if not len(moving):
        return 0.0
    growth = _fastest_growth(flow.jacobians(times[moving], rows[moving]))
    # Long after a path has come to rest, the solver can slide off, and end at another attractor.
    has_left = ~np.isclose(rows[moving], rows[-1], 10 * ROUGH, 10 * ROUGH)[:, flow.acting].all(1)
    if (has_left & (growth * times[moving] < -AT_REST)).any():
        return math.inf
    return float(np.maximum(growth, 0) @ (times[moving + 1] - times[moving - 1]) / 2)


def _fastest_growth(jacobians: Floats) -> Floats:
    """The largest real part of each matrix's eigenvalues."""
    if jacobians.shape[1] == 1:
        return jacobians.ravel()
    if not np.isfinite(jacobians).all():
        return np.full(len(jacobians), math.nan)
    return np.asarray(np.linalg.eigvals(jacobians).real.max(1))


def _at_infinite_length(flow: Flow, time: float, rows: Floats) -> Floats | None:
    """Without decay a Hebbian student grows for ever. Its overlap runs to ±1, or is left to the teacher's drift."""
    earlier, latest = np.diff(rows[-3:], axis=0)
    runs_away = (abs(latest) > 0.1) & (latest * np.sign(earlier) > 0.7 * abs(earlier))
    # Queries to a teacher with a wedge lose their signal at R*, which can lie as close to -1 as you like.
    may_stop_short = flow.experiment.queries and flow.experiment.wedge < math.inf
    if not runs_away[LOG_LENGTH] or (runs_away[ANGLE] and may_stop_short):
        return None
    limit = np.array([rows[-1][ANGLE], math.inf])
    return latest * np.inf if runs_away[ANGLE] else _attractor_near(flow, time, limit, [ANGLE])


def _attractor_near(flow: Flow, time: float, guess: Floats, acting: list[int]) -> Floats | None:
    """The stable fixed point next to a guess, by Newton's method, if there is one."""
    variables = guess.copy()
    jacobian, scales = slopes(flow, time, variables, acting, 1e-4), flow.scales(guess)[acting]
    if not _fastest_growth(jacobian[None])[0] * time < -1:
        return None
    inverse, travelled = np.linalg.inv(jacobian), 0.0
    for _ in range(8):
        step = inverse @ flow(time, variables)[acting]
        variables[acting] -= step
        size = abs(step / scales).max()
        if not (travelled := travelled + size) < 0.02:
            break
        if size < 1e-11:
            return variables
    return None
