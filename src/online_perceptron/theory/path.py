"""The curve of one phase, followed leg by leg. Learning curves and limits are both read from it.

A *leg* is the part of the curve that is handed to the solver at one go. The *marks* are the times 1/16, 1/8, 1/4 and so
on, and the variables at those times. They are kept whatever else is asked for, since the curve's end is judged on them.
"""

import math

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.fixed_point import AT_REST, attractor_within, counting_speeds
from online_perceptron.theory.flow import Flow
from online_perceptron.theory.oscillation import Oscillation, oscillation
from online_perceptron.theory.resolution import may_hide_a_window, resolved
from online_perceptron.theory.solver import TOLERANCE, Leg, Solver, solve, solve_stiff

MARKS = 2.0 ** np.arange(-4, 400)
FIRST_LEG, LEG_RATIO = 2.0**10, 2.0**24
MOST_FAILURES, MOST_TURNS = 40, 1500
# Setbacks bring any tolerance to this one. It must not exceed JACOBIAN_TOLERANCE, so that LSODA then has the Jacobian.
FALLBACK_TOLERANCE = 1e-9


class Path:
    """`time` and `variables` say how far it has come, and `marks` hold the variables at the MARKS on the way."""

    def __init__(self, flow: Flow, variables: Floats, tolerance: float, radius: float = AT_REST) -> None:
        self.flow, self.tolerance, self.radius = flow, tolerance, radius
        self.time, self.variables = 0.0, variables
        self.marks = np.empty((0, len(variables)))
        self.attractor: Floats | None = None  # once the curve has come within the radius of one
        self.oscillation: Oscillation | None = None
        self._setbacks = self._failures_in_a_row = 0
        self._solver: Solver = solve
        if not np.isfinite(flow(0.0, variables)).all():
            raise ComputationError(f"The rule gives no finite number at the start of {flow.experiment}.")

    def at(self, times: Floats) -> Floats:
        """The variables at each of the rising times, which lie ahead."""
        found = [self.marks[:0]]
        while len(ahead := times[sum(map(len, found)) :]):
            if self.oscillation and self.attractor is None:
                ahead = self._within_reach(self.oscillation, ahead)
            found.append(self.advance(ahead) if self.attractor is None else self._resting(self.attractor, ahead))
        return np.concatenate(found)

    def advance(self, wanted: Floats) -> Floats:
        """Go one leg towards the last of the wanted times, and return the variables at those that it passes."""
        end = min(wanted[-1], self._end_of_leg())
        marks = MARKS[len(self.marks) : MARKS.searchsorted(end, "right")]
        between = np.linspace(self.time, end, 51)[1:] if self.oscillation else [end]
        times = np.unique(np.concatenate([wanted[wanted <= end], marks, between]))
        rows, time, variables = self._leg(times)

        known, passed = len(self.marks), times[: len(rows)]
        self.marks = np.concatenate([self.marks, rows[passed.searchsorted(marks[marks <= passed.max(initial=0)])]])
        self.time, self.variables = time, variables
        is_short_curve = self.radius == AT_REST and time == wanted[-1] <= FIRST_LEG
        if not is_short_curve:  # Those keep their last digits, from which a rate of decay can be read.
            self._look_for_rest(known)
        return rows[passed.searchsorted(wanted[wanted <= min(self.time, passed.max(initial=-1))])]

    def _end_of_leg(self) -> float:
        if self.oscillation:  # The solver gives up on too many turns between two times.
            return self.time + 100 * self.oscillation.period
        if self._is_watched():
            return max(64, self.time * 8)
        if not self.time and self.radius > AT_REST and self.flow.given_speeds:
            # Most curves have come to rest by then, and steps at rest are wasted. This bears on speed alone.
            return min(16 + 8 * sum(self.flow.given_speeds) ** (-2 / 3), FIRST_LEG)
        return max(FIRST_LEG, self.time * LEG_RATIO if self.time >= FIRST_LEG else 0)

    def _is_watched(self) -> bool:
        """Whether to look for an oscillation early, since each turn of a user's rule is searched at great cost."""
        return may_hide_a_window(self.flow) and len(self.flow.acting) > 1 and self.time < 1e6

    def _leg(self, times: Floats) -> Leg:
        """Where LSODA fails, other than for too many turns, it begins again. If that gets nowhere, Radau helps out."""
        # Rounding in the rule may be what defeated the tolerance, so a tight one is loosened step by step.
        tolerance = (
            min(self.tolerance * 100 ** min(self._setbacks, 2), FALLBACK_TOLERANCE)
            if self._setbacks
            else self.tolerance
        )
        solver, self._solver = self._solver, solve
        leg = resolved(solver, self.flow, self.time, self.variables, times, tolerance)
        self.flow.check()
        has_failed, known = len(leg.rows) < len(times), self.oscillation
        if known and known.centre is None:  # It may have died away.
            now = oscillation(self.flow, leg.time, leg.variables, 10 * known.period)
            self.oscillation = now._replace(seen_at=known.seen_at) if now and now.centre is None else now
        elif not known and (has_failed or self._is_watched()):
            self.oscillation = oscillation(self.flow, leg.time, leg.variables, leg.time)
        self._failures_in_a_row = self._failures_in_a_row + 1 if has_failed else 0
        if not has_failed or (self.oscillation and not known):
            return leg
        self._setbacks += 1
        if solver is solve and leg.time <= 2 * self.time and tolerance >= FALLBACK_TOLERANCE:
            self._solver = solve_stiff
        if self._failures_in_a_row > MOST_FAILURES:
            alpha = self.flow.phase.begin + leg.time
            raise ComputationError(f"The integration failed near α = {alpha:.3g} for {self.flow.experiment}.")
        return leg

    def _look_for_rest(self, first: int) -> None:
        """Go back to the first of the new marks that lies beside an attractor, if any does."""
        rows = self.marks[max(first - 1, 0) :, self.flow.acting]
        moves = (abs(np.diff(rows, axis=0)) / np.maximum(abs(rows[1:]), 1)).max(1)
        slow = (np.flatnonzero(moves < 3 * self.radius) + max(first, 1)).tolist()
        for index in slow:
            if (point := attractor_within(self.flow, self.marks[index], self.radius)) is not None:
                self.attractor = point
                self._go_back(index)
                return
        if len(slow) > 3 and self.tolerance > TOLERANCE:
            # It lingers, perhaps before a point that attracts from one side alone, which an error would carry it past.
            self.tolerance = TOLERANCE
            self._go_back(slow[0])

    def _go_back(self, mark: int) -> None:
        self.time, self.variables, self.marks = float(MARKS[mark]), self.marks[mark], self.marks[: mark + 1]

    def _resting(self, point: Floats, times: Floats) -> Floats:
        return point + np.outer(times - self.time, counting_speeds(self.flow, point))

    def _within_reach(self, turns: Oscillation, times: Floats) -> Floats:
        """The first of these times that can be had together. A spiral that has died away by then is skipped."""
        last = turns.seen_at + MOST_TURNS * turns.period
        died_away = turns.seen_at - math.log(AT_REST / 10) * turns.lifetime
        if died_away < last or (turns.centre is None and not turns.repeats and self.time < last):
            return times
        if len(self.flow.acting) < len(self.variables):  # A count depends on every turn.
            died_away = math.inf
        if times[0] > died_away:
            self.attractor = turns.centre
            return times
        if ((last < times) & (times <= died_away)).any():
            begin = self.flow.phase.begin
            later = f", or above {begin + 1.1 * died_away:.2g}, when it has come to rest" * (died_away < math.inf)
            raise ComputationError(
                f"{turns}, in {self.flow.experiment}. The theory follows up to {MOST_TURNS} turns: "
                f"ask for an α below {begin + last:.2g}{later}."
            )
        return times[times <= last]
