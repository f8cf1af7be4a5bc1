"""Averages of any rule over one example, by quadrature over its stability.

A rule sees the label σ and the field u only through Δ = σu, and the teacher is odd, so twice the
average over u with σ = +1 is the whole average. The teacher's field is averaged in closed form.
"""

import math

import numba
import numpy as np

from online_perceptron.errors import RuleError
from online_perceptron.kernels.compiler import entry_point, kernel, writes
from online_perceptron.kernels.intrinsics import call, lanes_at
from online_perceptron.kernels.lanes import LANES, new_lanes
from online_perceptron.kernels.rule import rule_inputs, rule_kernel
from online_perceptron.maths import exp
from online_perceptron.model.declaration import argument_names
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats, label_evidence

ORDER = 8
NODES, WEIGHTS = np.polynomial.legendre.leggauss(ORDER)
REACH = 9.0
_OFFSETS = np.array([1, 2, 3, 4, 5.25, 6.75, REACH])
# Panel edges for a bump of width 1, and edges that close in on 0, where rules turn sharply.
BUMP = np.concatenate([-_OFFSETS, [0], _OFFSETS])
FUNNEL = np.outer(2.0 ** np.arange(-6, 60), [-1, 1]).ravel()
NO_EDGES = np.empty(0)


@writes("chance", "pull")
def weigh(stability: float, overlap: float, spread: float, wedge: float, noise: float) -> tuple[float, float]:
    """The density of Δ, and that density times the mean of σz."""
    chance, pull, common = label_evidence(stability, overlap, spread, wedge, noise)
    density = common * math.sqrt(2 / math.pi) * exp(-stability * stability / 2)
    return density * chance, density * pull


def integrate_panels(
    address: int, kernels: tuple[int, int], state: tuple[float, ...], edges: Floats
) -> tuple[float, ...]:
    """⟨fσz⟩, ⟨fΔ⟩, ⟨f²⟩ and the memory's mean change. Without edges Δ is 0, as for a query."""
    lanes = lanes_at(address)
    pull = along = square = change = 0.0
    lanes.alpha = state[4]
    for lane in range(LANES):
        lanes.overlap[lane], lanes.spread[lane] = state[0], state[1]
        lanes.length[lane], lanes.memory[lane] = state[2], state[3]
        lanes.stability[lane], lanes.weight[lane] = 0.0, math.sqrt(2 * math.pi)
    nodes = (len(edges) - 1) * ORDER if len(edges) else 1
    for first in range(0, nodes, LANES):
        lanes.count = LANES if first + LANES < nodes else nodes - first
        for lane in range(lanes.count if len(edges) else 0):
            panel, node = (first + lane) // ORDER, lane % ORDER
            half = (edges[panel + 1] - edges[panel]) / 2
            lanes.stability[lane] = edges[panel] + half * (1 + NODES[node])
            lanes.weight[lane] = half * WEIGHTS[node]
        if not (call(kernels[0], lanes) and call(kernels[1], lanes)):
            return math.nan, math.nan, math.nan, math.nan
        for lane in range(lanes.count):
            modulation, mass = lanes.modulation[lane], lanes.weight[lane] * lanes.chance[lane]
            pull += modulation * lanes.weight[lane] * lanes.pull[lane]
            along += modulation * mass * lanes.stability[lane]
            square += modulation * modulation * mass
            change += lanes.memory_change[lane] * mass
    return pull, along, square, change


class Averages:
    """The averages for one experiment at one drift."""

    def __init__(self, experiment: Experiment, drift: float) -> None:
        self.experiment, self.definition = experiment, experiment.rule.definition
        inputs = rule_inputs(experiment, math.inf) | {"drift": drift}
        self.lanes = new_lanes(**inputs)
        self.address = int(self.lanes["address"])
        self.constants = inputs | experiment.rule.numbers(inputs)
        self.kernels = kernel((weigh,)), rule_kernel(self.definition)
        kinds = numba.types.UniTuple(numba.int64, 2), numba.types.UniTuple(numba.float64, 5)
        self.integrate = entry_point(integrate_panels, numba.int64, *kinds, numba.float64[::1])

    def __call__(self, state: tuple[float, ...], splits: int) -> tuple[float, float, float, float]:
        """The averages at (overlap, spread, length, memory, alpha), with each panel cut into `splits`."""
        edges = NO_EDGES if self.experiment.queries else self.edges(state, splits)
        return self.integrate(self.address, self.kernels, state, edges)

    def edges(self, state: tuple[float, ...], splits: int) -> Floats:
        """Panels that narrow to s/|R| where the teacher's label changes, and end at each kink."""
        overlap, spread = abs(state[0]), state[1]
        width = spread / overlap if spread < overlap else 1.0
        parts = [BUMP, width * FUNNEL[: 2 * int(7 - math.log2(width))], self.kinks(state)]
        if width < 1:
            parts.append(width * BUMP)
            if (centre := self.experiment.wedge / overlap) < 2 * REACH:
                parts += [width * BUMP + centre, width * BUMP - centre]
        edges = np.concatenate(parts)
        edges = edges[abs(edges) <= REACH]
        edges.sort()
        if splits > 1:
            cuts = (np.arange(splits) / splits) ** 1.1  # uneven, so that no two grids share a blind spot
            return np.append(edges[:-1, None] + np.outer(np.diff(edges), cuts), REACH)
        return edges

    def kinks(self, state: tuple[float, ...]) -> Floats:
        kinks = self.definition.kinks
        try:
            if callable(kinks):
                known = self.constants | dict(
                    zip(("overlap", "spread", "length", "memory", "alpha"), state, strict=True)
                )
                return np.array(kinks(*(known[name] for name in argument_names(kinks))), float).ravel()
            return np.array(kinks, float).ravel()
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            raise RuleError(f"The kinks of {self.definition.name} must be numbers: {error!r}") from error
