"""Solutions that are checked for what an adaptive method can step over.

A rule may act only in a narrow stretch of stability, which lies between two nodes of the
quadrature, or of α or the state, which lies within one step of the solver. A test shows that no built-in
rule does, which spares them both searches.
"""

import math

import numpy as np

from online_perceptron.errors import RuleError
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.averages import ALONG, PULL, REACH, SQUARE
from online_perceptron.theory.flow import Flow
from online_perceptron.theory.solver import Solver

TOLERANCE = 1e-12
GRID_TOLERANCE = 1e-8
SPLITS = (1, 6)  # into how many parts each panel is cut, at first and for a rule that turns sharply
FINE_EDGES = np.linspace(-REACH, REACH, 513)
SCAN_POINTS, MOST_TURNS = 16_384, 2000
SCANNED_STABILITIES = (-1.1, -0.013, 0.017, 0.6)


def follow(flow: Flow, begin: float, variables: Floats, times: Floats, tolerance: float = TOLERANCE) -> Floats:
    """The variables at each of the rising `times`, from those at `begin`."""
    solver, stops = Solver(flow, tolerance), np.empty(0)
    first, last = np.log1p(np.array([begin, times[-1]]) / solver.unit)
    probes = solver.unit * np.expm1(np.linspace(first, last, 200)[1:-1]).clip(begin / solver.unit)
    merged, asked = np.unique([*times, begin, *probes.clip(begin, times[-1])], return_inverse=True)
    for splits in SPLITS:
        flow.lanes["splits"] = splits
        if (gap := disagreement(flow, merged[:1], variables[None])) > GRID_TOLERANCE:
            continue
        rows, earlier = solver.solve(begin, variables, merged, stops), None
        while earlier is None or not np.allclose(rows, earlier, rtol=1e3 * tolerance, atol=1e3 * tolerance):
            turns = _turning_times(flow, solver.unit, merged, rows)
            if len(stops := np.union1d(stops, turns)) > MOST_TURNS:
                raise RuleError(
                    f"The rule turns more than {MOST_TURNS} times with α or its state in {flow.experiment}. "
                    "The theory cannot follow that: ask for a smaller α, or simulate it."
                )
            earlier, rows = rows, solver.solve(begin, variables, merged, stops) if len(turns) else rows
        if (gap := disagreement(flow, merged, rows)) <= GRID_TOLERANCE:
            return rows[asked[: len(times)]]
    raise RuleError(
        f"Two quadrature grids disagree by {gap:.0e} for {flow.experiment}. If {flow.definition.name} or "
        "its memory has a jump, a corner or a sharp turn at some stability, declare it in `kinks`."
    )


def disagreement(flow: Flow, times: Floats, rows: Floats) -> float:
    """How far a finer grid moves the averages, at up to 24 of these states.

    For a user's rule it is much finer, and has edges wherever a narrow window is likely.
    """
    worst, splits, searching = 0.0, int(flow.lanes["splits"]), not flow.definition.is_built_in
    landmarks = _landmarks(flow) if searching else np.empty(0)
    for index in range(len(times) - 1, -1, -math.ceil(len(times) / 24)):
        flow(times[index], rows[index])
        ours = flow.sums.copy()
        shift = (FINE_EDGES[1] - FINE_EDGES[0]) * (0.618 * (index + 1) % 1)
        more_edges = np.append(FINE_EDGES + shift, landmarks) if searching else landmarks
        finer = flow.averages(times[index], rows[index], more_edges, splits + 1)
        scale = 1 + abs(finer)
        scale[PULL] = scale[ALONG] = math.sqrt(finer[SQUARE]) + 1e-10
        scale[SQUARE] = finer[SQUARE] + 1e-10
        rounding = 1e-15 / flow.lanes["spread"][0] if flow.experiment.wedge < math.inf else 0
        worst = max(worst, (abs(ours - finer) / scale).max() - rounding)
    return worst


def _landmarks(flow: Flow) -> Floats:
    """The rule's constants, with their sums and differences: where the narrowest window would lie."""
    numbers = np.array([0, *flow.rule.numbers])
    few = numbers[:: math.ceil(len(numbers) / 30)]
    found = np.concatenate([numbers[:2000], np.add.outer(few, few).ravel(), np.subtract.outer(few, few).ravel()])
    return np.concatenate([found, -found])


def may_hide_a_window(flow: Flow) -> bool:
    """Whether this is a user's rule that reads something that changes along a solution."""
    return not (flow.definition.is_built_in or flow.definition.inputs <= {*flow.told, "stability"})


def _turning_times(flow: Flow, unit: float, times: Floats, rows: Floats) -> Floats:
    """The times along a solution at which the rule's answer to a fixed example turns back.

    Between two of them the answer only rises or only falls, which a solver cannot overlook.
    """
    if not may_hide_a_window(flow) or times[-1] == times[0]:
        return np.empty(0)
    clocks, landmarks = np.log1p(times / unit), np.unique(_landmarks(flow))
    scanned = unit * np.expm1(np.linspace(clocks[0], clocks[-1], SCAN_POINTS))
    if "alpha" in flow.definition.inputs:
        marked = np.concatenate([landmarks, (landmarks[1:] + landmarks[:-1]) / 2]) - flow.phase.begin
        evenly = np.linspace(times[0], times[-1], SCAN_POINTS)
        scanned = np.union1d(scanned, np.append(evenly, marked).clip(times[0], times[-1]))
    variables = np.array([np.interp(np.log1p(scanned / unit), clocks, column) for column in rows.T])
    inputs = flow.inputs(scanned, variables)
    stabilities = [0.0] if flow.experiment.queries else [*SCANNED_STABILITIES, *flow.within_kinks()]
    answers = np.vstack([flow.rule.answers_to(flow.told | inputs | {"stability": each}) for each in stabilities])

    turns = []
    for answer in answers:
        steps = np.diff(answer)
        moving = np.flatnonzero(abs(steps) > 1e-9 * (abs(answer[1:]) + 1e-3))
        turns += [*moving[:-1][np.diff(np.sign(steps[moving])) != 0] + 1]
    return scanned[np.array(turns, int)]
