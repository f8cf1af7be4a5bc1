"""The equations of one experiment during one phase, ready to be solved."""

import functools
import math
from collections.abc import Callable

import numba
import numpy as np

from online_perceptron.errors import RuleError
from online_perceptron.kernels.compiler import entry_point
from online_perceptron.kernels.lanes import kernel, new_lanes
from online_perceptron.kernels.rule import CompiledRule
from online_perceptron.model.declaration import argument_names
from online_perceptron.model.experiment import Experiment, Phase, Start
from online_perceptron.model.state import ORDER_PARAMETERS
from online_perceptron.model.teacher import Floats
from online_perceptron.theory import equations
from online_perceptron.theory.averages import FIRST_MEMORY, MOST_EDGES, weigh
from online_perceptron.theory.equations import ANGLE, LOG_LENGTH, MEMORY

# A perfect or empty student is a singular point. These lie within 1e-20 of it in α.
STEEPEST_START, SHORTEST_START = 24.0, 1e-10
_VECTOR = numba.float64[::1]


def first_variables(experiment: Experiment) -> Floats:
    start, definition = experiment.start, experiment.rule.definition
    if isinstance(start, Start):
        overlap, length = start.overlap, start.length
    else:
        overlap, length = (0.0, SHORTEST_START * min(experiment.rule.rate, abs(experiment.first_modulation(math.inf))))
    angle = math.atanh(overlap) if abs(overlap) < 1 else overlap * STEEPEST_START
    return np.array([angle, 0.0 if definition.scale_free else math.log(length), *definition.memories.values()])


class Flow:
    """Time counts from the beginning of the phase. `start` holds the variables then."""

    def __init__(self, rule: CompiledRule, phase: Phase, before: Floats) -> None:
        self.rule, self.phase = rule, phase
        self.experiment, self.definition = experiment, definition = rule.experiment, rule.definition
        self.start = self._entered(before)
        self.told = experiment.told(phase, math.inf)
        self.sums, self._edges = np.zeros(FIRST_MEMORY + len(definition.memories)), np.empty(MOST_EDGES)
        rate = experiment.rule.rate
        self.lanes = new_lanes(
            **rule.shared(phase),
            begin=phase.begin,
            decay=phase.decay,
            synaptic_noise=experiment.synaptic_noise,
            queries=experiment.queries,
            scale_free=definition.scale_free,
            rate=0 if isinstance(rate, str) else rate,
            optimal=rate == "optimal",
            annealing=experiment.rule.parameters["k"] if rate == "annealed" else 0,
            memories=len(definition.memories),
            splits=1,
            sums=self.sums.ctypes.data,
            scratch=self._edges.ctypes.data,
            weigh_kernel=kernel((weigh,)),
            rule_kernel=rule.address,
        )
        self.address = int(self.lanes["address"])
        self._compiled = entry_point(equations.flow, _VECTOR, numba.float64, numba.int64, _VECTOR)
        self.equations: Callable[[Floats, float, int, Floats], Floats] = self._compiled
        self._place_kinks(self.start, 0.0)
        if callable(definition.kinks) and not self.told.keys() >= {*argument_names(definition.kinks)}:
            self.equations = self._with_moving_kinks

    def _entered(self, before: Floats) -> Floats:
        angle = min(max(before[ANGLE], -STEEPEST_START), STEEPEST_START)
        if self.phase.switch:  # R → qR
            kinship = self.phase.switch.overlap or 0.0
            angle = kinship * angle if abs(kinship) == 1 else math.atanh(kinship * math.tanh(angle))
        if (least := self.definition.least_overlap) is not None and (self.phase.switch or angle >= 0):
            angle = max(angle, least)
        return np.array([angle, *before[1:]])

    def __call__(self, time: float, variables: Floats) -> Floats:
        """The variables' change for each unit of α."""
        unit, self.lanes["unit"] = float(self.lanes["unit"]), 0
        change = self.equations(variables, time, self.address, np.empty(len(variables)))
        self.lanes["unit"] = unit
        return change

    def gain(self, time: float, variables: Floats) -> float:
        """g/l."""
        self(time, variables)
        return float(self.lanes["gain"])

    def averages(self, time: float, variables: Floats, more_edges: Floats, splits: int) -> Floats:
        """The rule's averages on a grid with further edges, and with each panel cut into `splits`."""
        self(time, variables)
        kinks, usual = self._kinks, int(self.lanes["splits"])
        self._use(np.sort(np.concatenate([kinks, more_edges])), splits)
        self._compiled(variables, time, self.address, np.empty(len(variables)))
        self._use(kinks, usual)
        return self.sums.copy()

    def inputs(self, time: Floats | float, variables: Floats) -> dict[str, Floats]:
        """What the rule may read and that changes with time, for variables along the first axis."""
        angle, log_length = variables[ANGLE], variables[LOG_LENGTH]
        spread = 1 / np.cosh(np.minimum(abs(angle), 100))
        state = np.tanh(angle), spread, np.exp(np.maximum(np.minimum(log_length, 300), -300))
        memories = dict(zip(self.definition.memories, variables[MEMORY:], strict=True))
        return {"alpha": np.add(self.phase.begin, time), **dict(zip(ORDER_PARAMETERS, state, strict=True)), **memories}

    def within_kinks(self) -> list[float]:
        """A stability between each two neighbouring kinks."""
        return [*(self._kinks[1:] + self._kinks[:-1])[:20] / 2]

    def scales(self, variables: Floats) -> Floats:
        """The size against which to judge a change of each variable.

        Where R = 0 is singular, a small overlap needs its digits as much as a large one.
        """
        singular = self.experiment.rule.rate == "optimal" or self.definition.least_overlap is not None
        angle = min(abs(variables[ANGLE]) or 1, 1) if singular else 1
        return np.array([angle, 1, *(abs(memory) or 1 for memory in variables[MEMORY:])])

    def jacobian(self, clock: float, variables: Floats, step: float, columns: list[int]) -> Floats:
        """By central differences. The solvers' own steps drown in rounding where ln l is near 0."""
        slopes, (above, below) = np.zeros((len(variables),) * 2), np.empty((2, len(variables)))
        shifts, shifted = step * self.scales(variables), variables.copy()
        for column in columns:
            for sign, change in ((1, above), (-1, below)):
                shifted[column] = variables[column] + sign * shifts[column]
                self.equations(shifted, clock, self.address, change)
            shifted[column] = variables[column]
            slopes[:, column] = (above - below) / (2 * shifts[column])
        return slopes

    def jacobians(self, times: Floats, rows: Floats) -> Floats:
        """A rougher Jacobian of the acting variables at each of several states, by forward differences."""
        directions = np.vstack([np.zeros(rows.shape[1]), np.eye(rows.shape[1])[self.acting]])
        shifts = 1e-5 * self.scales(rows[-1])
        states = rows[:, None] + shifts * directions
        changes = np.empty_like(states)
        for time, nearby, results in zip(times.tolist(), states, changes, strict=True):
            for state, change in zip(nearby, results, strict=True):
                self.equations(state, time, self.address, change)
        return np.asarray((changes[:, 1:] - changes[:, :1])[..., self.acting] / shifts[self.acting, None])

    @functools.cached_property
    def acting(self) -> list[int]:
        """The variables that act back on the flow. The others only keep count."""
        read, constant_rate = self.definition.inputs, not isinstance(self.experiment.rule.rate, str)
        length_acts = "length" in read or (constant_rate and not self.definition.scale_free)
        acts = [True, length_acts, *(name in read for name in self.definition.memories)]
        return [index for index, does in enumerate(acts) if does]

    def _with_moving_kinks(self, variables: Floats, clock: float, address: int, change: Floats) -> Floats:
        unit = self.lanes["unit"]
        self._place_kinks(variables, unit * math.expm1(min(clock, 400)) if unit else clock)
        return self._compiled(variables, clock, address, change)

    def _place_kinks(self, variables: Floats, time: float) -> None:
        kinks = self.definition.kinks
        try:
            if callable(kinks):
                known = self.told | dict(zip(self.definition.memories, variables[MEMORY:].tolist(), strict=True))
                if not known.keys() >= {*argument_names(kinks)}:
                    known |= self.inputs(time, variables)
                kinks = self.definition.evaluate(kinks, known)
            self._use(np.sort(np.array(kinks, float), axis=None), int(self.lanes["splits"]))
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            raise RuleError(f"The kinks of {self.definition.name} must be numbers: {error!r}") from error

    def _use(self, kinks: Floats, splits: int) -> None:
        self._kinks, address = kinks, kinks.__array_interface__["data"][0]
        self.lanes["kinks"], self.lanes["kink_count"], self.lanes["splits"] = address, len(kinks), splits
