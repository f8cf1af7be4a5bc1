"""Solves the equations of a phase."""

import contextlib
import math
import warnings
from collections.abc import Iterable

import numpy as np
from scipy.integrate import BDF, odeint

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.equations import ANGLE, MEMORY
from online_perceptron.theory.flow import Flow

MOST_STEPS = 20_000
# A memory may fade by this factor and keep its relative accuracy, as a variance must.
FADING = 1e-200


class Solver:
    """It runs on the clock ln(1 + time/unit), which straightens singular starts and slow tails alike."""

    def __init__(self, flow: Flow, tolerance: float) -> None:
        self.flow, self.tolerance, self.acting = flow, tolerance, flow.acting
        change = np.abs(flow(0.0, flow.start))
        if not np.isfinite(change).all():
            raise ComputationError(f"The rule gives no finite number at the start of {flow.experiment}.")
        self.unit = 1 / (1 + change.max() + change[ANGLE] / max(abs(flow.start[ANGLE]), 1e-6))

    def solve(self, begin: float, variables: Floats, times: Floats, stops: Iterable[float] = ()) -> Floats:
        """The variables at each of the rising `times`, from those at `begin`. No step passes over a stop."""
        found: list[Floats] = []
        for end in sorted({stop for stop in stops if begin < stop < times[-1]} | {times[-1]}):
            inside = times[len(found) : times.searchsorted(end, "right")]
            *rows, variables = self._stretch(variables, np.log1p(np.array([begin, *inside, end]) / self.unit))
            found += rows
            begin = end
        return np.array(found)

    def _stretch(self, variables: Floats, clocks: Floats) -> Floats:
        if clocks[-1] - clocks[0] <= 1e-14 * clocks[-1]:
            return np.tile(variables, (len(clocks) - 1, 1))
        clocks[1:][clocks[1:] - clocks[0] <= 1e-15 * clocks[0]] = clocks[0]
        scales = self.flow.scales(variables)
        firm, fading = scales.copy(), scales.copy()
        firm[MEMORY:], fading[MEMORY:] = 1, np.where(variables[MEMORY:], FADING, 1)
        self.flow.lanes["unit"] = self.unit
        try:
            with warnings.catch_warnings(action="ignore"):
                for floors in (fading, firm) if len(variables) > MEMORY else (firm,):
                    if (found := self._by_lsoda(variables, clocks, floors)) is not None:
                        return found
                return self._by_bdf(variables, clocks, firm)
        finally:
            self.flow.lanes["unit"] = 0

    def _slopes(self, variables: Floats, clock: float, *_: object) -> Floats:
        return self.flow.jacobian(clock, variables, 1e-6, self.acting)

    def _by_lsoda(self, variables: Floats, clocks: Floats, floors: Floats) -> Floats | None:
        rows, report = odeint(  # type: ignore[call-overload]
            self.flow.equations, variables, clocks, (self.flow.address, np.empty(len(variables))),
            Dfun=self._slopes if self.tolerance < 1e-6 else None,
            full_output=True, rtol=self.tolerance, atol=self.tolerance * floors,
            h0=min(self.tolerance**0.5 / 10, clocks[-1] - clocks[0]), mxstep=2500, tcrit=clocks[-1:],
        )  # fmt: skip
        return rows[1:] if report["message"] == "Integration successful." and np.isfinite(rows).all() else None

    def _by_bdf(self, variables: Floats, clocks: Floats, floors: Floats) -> Floats:
        """LSODA can fail to notice stiffness once the state is at rest, and rounding in the rule can
        exceed its tolerance. BDF is slower but surer, and still well within 1e-8."""
        flow, tolerance = self.flow, 20 * self.tolerance
        solver = BDF(  # type: ignore[call-overload]
            lambda clock, now: flow.equations(np.array(now), clock, flow.address, np.empty(len(now))),
            clocks[0], variables, clocks[-1], rtol=tolerance, atol=tolerance * floors,
            jac=lambda clock, now: self._slopes(np.array(now), clock),
        )  # fmt: skip
        found: list[Floats] = []
        with contextlib.suppress(ValueError, RuntimeError):  # its answers to NaN, and to failure
            for _ in range(MOST_STEPS):
                solver.step()
                passed = clocks[len(found) : clocks.searchsorted(solver.t, "right")]
                found += [solver.dense_output()(clock) for clock in passed]
                if len(found) == len(clocks):
                    return np.array(found[1:])
        alpha = flow.phase.begin + self.unit * math.expm1(solver.t)
        raise ComputationError(f"The integration failed near α = {alpha:.3g} for {flow.experiment}.")
