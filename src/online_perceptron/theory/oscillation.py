"""Curves that swing to and fro too often to be followed to their end.

Hebb's rule does so against a teacher that flees slowly: it takes about 10/η turns to come to rest.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import root

from online_perceptron.model.teacher import Floats
from online_perceptron.theory.coordinates import ANGLE
from online_perceptron.theory.fixed_point import AT_REST, attractor_within
from online_perceptron.theory.flow import Flow
from online_perceptron.theory.solver import solve

PRECISE = 3e-14
LEAST_SWING = 1e-7  # in ψ. Anything less may be the solver's own.
SAME_TURN = 1e-6  # two that differ by less than this share of their size
# The sizes of the turns on which a spiral is tested, as shares of the curve's own.
SHARES = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.03)
# A turn must shrink by more than its own error, which is at most this.
LEAST_SHRINKING = 3e-12
MOST_TURNS = 1500  # that are followed
MOST_CALLS = 5000  # of the flow, for one turn


class Oscillation(NamedTuple):
    seen_at: float
    period: float
    overlaps: tuple[float, float]  # the least and the largest in a turn
    repeats: bool  # whether it goes on for ever, each turn like the last
    centre: Floats | None  # the fixed point, if the turns have been shown to close in on it
    lifetime: float  # the time in which they then shrink by e, at most

    @property
    def out_of_reach(self) -> float:
        """The time up to which the turns are followed."""
        return self.seen_at + MOST_TURNS * self.period

    @property
    def died_away(self) -> float:
        """The time by which the curve is at rest at the centre, or inf."""
        return self.seen_at - math.log(AT_REST / 10) * self.lifetime

    def __str__(self) -> str:
        low, high = self.overlaps
        return f"The overlap oscillates between {low:.3g} and {high:.3g}, with the period {self.period:.3g} in α"


def oscillation(flow: Flow, time: float, variables: Floats, span: float) -> Oscillation | None:
    """How the curve from these variables oscillates, if it makes several turns within this span of time."""
    if flow.reads_alpha or len(flow.acting) < 2 or not span:
        return None
    glimpse = solve(flow, time, variables, np.linspace(time, time + span, 200)[1:], 1e-8).rows
    if len(glimpse) < 10:  # Turns that begin late can be too short to be seen in this span.
        return oscillation(flow, time, variables, span / 1e3) if span > 1e-8 * time else None
    steps = np.diff(glimpse[:, ANGLE])
    if np.count_nonzero(np.diff(np.sign(steps[abs(steps) > LEAST_SWING]))) < 4:
        return None
    # Outside a plane, one turn may have several peaks. It began at the one that is most like the last.
    peaks = 3 if len(flow.acting) == 2 else 7
    if (found := _until(flow, variables, peaks * span, lambda now: flow(0.0, now)[ANGLE], peaks)) is None:
        return None
    peak_times, (*earlier, last) = found.t_events[0], found.y_events[0]
    swing = np.ptp(found.y[flow.acting], axis=1) + 1e-9
    gaps = (abs(earlier - last)[:, flow.acting] / swing).max(1)
    first = np.flatnonzero(gaps <= 3 * gaps.min() + SAME_TURN)[-1]
    period, in_turn = float(peak_times[-1] - peak_times[first]), found.t >= peak_times[first]
    times, rows = found.t[in_turn], found.y.T[in_turn]
    if np.ptp(rows[:, ANGLE]) < LEAST_SWING:
        return None
    overlaps = math.tanh(rows[:, ANGLE].min()), math.tanh(rows[:, ANGLE].max())
    middle = np.trapezoid(rows, times, axis=0) / np.ptp(times)
    centre = _centre(flow, middle, period) if len(flow.acting) == 2 else None
    lifetime = math.inf if centre is None else _lifetime(flow, last, centre, period)
    if lifetime < math.inf:
        return Oscillation(time, period, overlaps, False, centre, lifetime)
    return Oscillation(time, period, overlaps, bool(gaps[first] < SAME_TURN), None, math.inf)


def _centre(flow: Flow, guess: Floats, period: float) -> Floats | None:
    def placed(values: Any) -> Floats:
        point = guess.copy()
        point[flow.acting] = values
        return point

    def change_in_a_turn(values: Any) -> Any:
        return period * flow(0.0, placed(values))[flow.acting]

    found = root(change_in_a_turn, guess[flow.acting], method="lm")
    return attractor_within(flow, placed(found.x), 1e-5)


def _lifetime(flow: Flow, variables: Floats, centre: Floats, period: float) -> float:
    """In a plane a curve cannot cross itself. So it ends at the centre if turns of every smaller size shrink."""
    (other,) = {*flow.acting} - {ANGLE}
    beside = centre.copy()
    beside[other] += 1e-3 * flow.scales(centre)[other]
    heading = np.sign(flow(0.0, beside)[ANGLE])

    def next_crossing(start: Floats) -> Any:
        """Where the curve next passes the centre's overlap, on the side on which the other variable is larger."""
        return _until(flow, start, 5 * period, lambda now: heading * (centre[ANGLE] - now[ANGLE]), 1)

    if (outermost := next_crossing(variables)) is None:
        return math.inf
    lifetime = 0.0
    for share in SHARES:
        size = share * (outermost.y[other, -1] - centre[other])
        start = centre.copy()
        start[other] += size
        start[ANGLE] += heading * 1e-14 * max(1, abs(centre[ANGLE]))  # The turn begins just past the line.
        turn = next_crossing(start)
        if turn is None or not (shrinking := start[other] - turn.y[other, -1]) > LEAST_SHRINKING * share:
            return math.inf
        lifetime = max(lifetime, turn.t[-1] * size / shrinking)
    return float(lifetime)


class _TooManySteps(Exception):
    pass


def _until(flow: Flow, variables: Floats, span: float, level: Any, count: int) -> Any:
    """SciPy's solution up to where `level` has fallen through 0 so many times, or None if it does not get there."""
    calls = 0

    def velocity(time: float, now: Floats) -> Floats:
        nonlocal calls
        calls += 1
        if calls > MOST_CALLS * count:
            raise _TooManySteps
        return flow(0.0, np.array(now))

    def event(time: float, now: Floats) -> float:
        return float(level(np.array(now)))

    vars(event).update(terminal=count, direction=-1)
    try:
        found = solve_ivp(velocity, (0, span), variables, "DOP853", events=event, rtol=PRECISE, atol=PRECISE)
    except (_TooManySteps, ValueError):  # The second is its answer to a level that only rounding moves.
        return None
    return found if found.status == 1 else None
