"""The differential equations, and their solution over a stretch of constant drift.

The state is (ψ, ln l, memory), with R = tanh ψ. Then s = sech ψ keeps its digits as R → ±1,
and a length may grow or shrink without bound.
"""

import contextlib
import math
import warnings
from typing import Any

import numpy as np
from scipy.integrate import BDF, odeint

from online_perceptron.errors import ComputationError, RuleError
from online_perceptron.model.experiment import Experiment, Phase, Start
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.averages import Averages

TOLERANCE = 1e-12
# A perfect or empty student is a singular point. These lie within 1e-20 of it in α.
STEEPEST_START, SHORTEST_START = 24.0, 1e-10
GRID_TOLERANCE = 1e-8
MOST_STEPS = 20_000


def first_state(experiment: Experiment) -> Floats:
    start, rule = experiment.start, experiment.rule
    overlap, length = (
        (start.overlap, start.length) if isinstance(start, Start) else (0.0, SHORTEST_START * rule.rate)
    )
    angle = math.atanh(overlap) if abs(overlap) < 1 else overlap * STEEPEST_START
    return np.array(
        [angle, 0.0 if rule.definition.scale_free else math.log(length), rule.definition.memory_start]
    )


class Flow:
    """The equations of one experiment during one phase, in the time since that phase began."""

    def __init__(self, experiment: Experiment, phase: Phase) -> None:
        self.experiment, self.phase, self.rule = experiment, phase, experiment.rule
        self.decay = experiment.decay(phase.drift)
        self.averages, self.splits = Averages(experiment, phase.drift), 1

    def entered(self, state: Floats) -> Floats:
        """The state in which the phase begins, given that in which the last one ended."""
        angle = 0.0 if self.phase.switch else np.clip(state[0], -STEEPEST_START, STEEPEST_START)
        if (least := self.rule.definition.least_overlap) is not None:
            angle = max(angle, least)
        return np.array([angle, *state[1:]])

    def unpack(self, time: float, state: Floats) -> tuple[float, float, float, float, float]:
        angle, log_length, memory = state.tolist()
        spread = 1 / math.cosh(min(abs(angle), 100))
        length = 1.0 if self.rule.definition.scale_free else math.exp(min(max(log_length, -300), 300))
        return math.tanh(angle), spread, length, memory, self.phase.begin + time

    def gain(self, point: tuple[float, ...], pull: float, square: float) -> float:
        """g/l, the factor between the rule's own function and the weight W = F/l."""
        overlap, spread, length, _, alpha = point
        if self.rule.rate == "optimal":  # the top of the parabola that dR/dα is in g: INK (5.5)
            return spread * pull / (overlap * square) if square and overlap else 0.0
        if self.rule.rate == "annealed":  # INK (6.1)
            return float(self.rule.parameters["k"] / alpha)
        return float(self.rule.rate / length)

    def gain_at(self, time: float, state: Floats) -> float:
        point = self.unpack(time, state)
        pull, _, square, _ = self.averages(point, self.splits) if self.rule.rate == "optimal" else [0.0] * 4
        return self.gain(point, pull, square)

    def __call__(self, time: float, state: Floats) -> tuple[float, float, float]:
        """KC (14) and (15), of which all of INK's flows are cases."""
        overlap, spread, *_ = point = self.unpack(time, state)
        pull, along, square, memory_change = self.averages(point, self.splits)
        gain = self.gain(point, pull, square)
        heating = gain * gain * square / 2 + self.experiment.synaptic_noise
        overlap_change = spread * gain * pull - overlap * (heating + self.phase.drift)
        growth = gain * along + heating - self.decay
        if self.rule.definition.scale_free and abs(growth) < 1e-11 * heating:
            growth = 0.0  # as for Adaline. Nothing would damp the rounding, and it stalls a long run
        return overlap_change / (spread * spread), growth, memory_change

    def overlap_scale(self, state: Floats) -> float:
        """Where R = 0 is singular, a small overlap needs its digits as much as a large one."""
        singular = self.rule.rate == "optimal" or self.rule.definition.least_overlap is not None
        return min(abs(state[0]) or 1, 1) if singular else 1

    def jacobian(self, time: float, state: Floats, step: float) -> Floats:
        """By central differences. The solvers' own steps drown in rounding where ln l is near 0."""
        shifts = step * np.diag([self.overlap_scale(state), 1, abs(state[2]) or 1])
        changes = [np.subtract(self(time, state + shift), self(time, state - shift)) for shift in shifts]
        return np.transpose(changes) / (2 * shifts.sum(0))

    def solve(self, state: Floats, times: Floats, tolerance: float) -> Floats:
        """The state at each of the rising `times`, from `state` at time 0."""
        change = np.abs(self(0.0, state))
        if not np.isfinite(change).all():
            raise ComputationError(f"The rule gives no finite number at the start of {self.experiment}.")
        # Singular starts and slow tails are both power laws, which a logarithmic clock straightens.
        unit = 1 / (1 + change.max() + change[0] / max(abs(state[0]), 1e-6))

        def clocked(clock: float, state: Floats) -> tuple[float, float, float]:
            time = unit * math.expm1(min(clock, 300))
            angle, log_length, memory = self(time, state)
            return angle * (time + unit), log_length * (time + unit), memory * (time + unit)

        def slopes(clock: float, state: Floats) -> Floats:
            time = unit * math.expm1(min(clock, 300))
            return (time + unit) * self.jacobian(time, state, 1e-6)

        floors = tolerance * np.array([self.overlap_scale(state), 1, 1])
        clocks = np.log1p(times / unit)
        with warnings.catch_warnings(action="ignore"):
            states, report = odeint(
                clocked, state, [0, *clocks], Dfun=slopes, tfirst=True, full_output=True,
                rtol=tolerance, atol=floors, h0=tolerance**0.5 / 10, mxstep=1500,
            )  # fmt: skip
            if report["message"] == "Integration successful." and np.isfinite(states).all():
                return np.asarray(states[1:])
            # LSODA can fail to notice stiffness once the state is at rest, and rounding in the
            # rule can exceed its tolerance. BDF is slower but surer, and still well within 1e-8.
            solver = BDF(clocked, 0, state, clocks[-1], rtol=20 * tolerance, atol=20 * floors, jac=slopes)
            found: list[Floats] = []
            with contextlib.suppress(ValueError, RuntimeError):  # its answers to NaN, and to failure
                for _ in range(MOST_STEPS):
                    solver.step()
                    passed = clocks[len(found) : clocks.searchsorted(solver.t, "right")]
                    found += [solver.dense_output()(clock) for clock in passed]
                    if len(found) == len(clocks):
                        return np.array(found)
        alpha = self.phase.begin + unit * math.expm1(solver.t)
        raise ComputationError(f"The integration failed near α = {alpha:.3g} for {self.experiment}.")

    def disagreement(self, times: Floats, states: Floats) -> float:
        """How far a second grid moves the averages, at up to twelve of these states."""
        worst = 0.0
        for index in range(len(times) - 1, -1, -math.ceil(len(times) / 12)):
            point = self.unpack(times[index], states[index])
            ours, finer = (np.array(self.averages(point, self.splits + more)) for more in (0, 1))
            scale = np.array([math.sqrt(finer[2])] * 2 + [finer[2], 1 + abs(finer[3])]) + 1e-10
            rounding = 1e-15 / point[1] if self.experiment.wedge < math.inf else 0
            worst = max(worst, (abs(ours - finer) / scale).max() - rounding)
        return worst

    def follow(self, state: Floats, times: Any, tolerance: float = TOLERANCE) -> Floats:
        """Like `solve`, with the quadrature held against a second grid along the way."""
        early = 10 ** np.linspace(-3, 0, 10) * min(times[-1], 1e3)
        merged, asked = np.unique([*times, *early], return_inverse=True)
        for self.splits in (1, 6):
            if (gap := self.disagreement(np.zeros(1), state[None])) <= GRID_TOLERANCE:
                states = self.solve(state, merged, tolerance)
                if (gap := self.disagreement(merged, states)) <= GRID_TOLERANCE:
                    return states[asked[: len(times)]]
        raise RuleError(
            f"Two quadrature grids disagree by {gap:.0e} for {self.experiment}. If {self.rule.name} or "
            "its memory has a jump, a corner or a sharp turn at some stability, declare it in `kinks`."
        )
