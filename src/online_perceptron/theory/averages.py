"""Averages of any rule over one example, by quadrature over its stability.

A rule sees the label σ and the field u only through Δ = σu, and the teacher is odd, so twice the
average over u with σ = +1 is the whole average. The teacher's field is averaged in closed form.
"""

import math
from typing import Any

import numba
import numpy as np

from online_perceptron import limits
from online_perceptron.kernels.intrinsics import call, reals_at
from online_perceptron.kernels.lanes import LANES, LAYOUT, Lanes, lanes_at, writes
from online_perceptron.maths import exp
from online_perceptron.model.teacher import blurred, label_evidence
from online_perceptron.theory.equations import Means

ORDER = 8
NODES, WEIGHTS = np.polynomial.legendre.leggauss(ORDER)
REACH = 9.0
# The edges of the panels that resolve a normal density, in its standard deviations.
BUMP = np.array([-REACH, -6.75, -5.25, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5.25, 6.75, REACH])
# Those that resolve an exponential tail, in the lengths over which it falls by e.
TAIL = np.array([2.0, 5, 9, 14, 21, 32])
MOST_OWN_EDGES = 256
CANCELLED = 1e-11  # A sum that is this small beside its terms is their error, which is that of `maths`.

# What the quadrature reads and writes, besides the lanes.
GRID = np.dtype(
    [
        *((name, np.int64) for name in ("lanes", "weigh_kernel", "rule_kernel", "kinks", "edges")),  # addresses
        *((name, np.int64) for name in ("kink_count", "queries", "memories")),
        ("splits", np.int64),  # into how many parts each panel is cut
        ("finest", np.float64),  # the narrowest panel beside Δ = 0, in the labels' own width
        ("lowest_overlap", np.float64),  # the rule is shown none below this
        *((name, np.float64) for name in ("overlap", "spread")),
        *((name, np.float64) for name in Means._fields),  # the results
        ("memory_means", np.float64, limits.MEMORIES),
    ]
)
GRID_RECORD = numba.from_dtype(GRID)
Grid = Any  # one such record


@writes("weight", "chance", "pull")
def weigh(
    weight: float, stability: float, overlap: float, spread: float, wedge: float, field_noise: float
) -> tuple[float, float, float]:
    """A node's weight with the density of u, the chance of the label before any flip, and that times its mean σz."""
    chance, pull, common = label_evidence(stability, overlap, spread, wedge, 0.0, field_noise)
    return weight * math.sqrt(2 / math.pi) * exp(-stability * stability / 2), common * chance, common * pull


def own_edges(grid: Grid, lanes: Lanes, overlap: float, spread: float) -> int:
    """Write edges that close in on each Δ at which the label changes, and count them."""
    edges, kinks = reals_at(grid.edges), reals_at(grid.kinks)
    if lanes.field_noise > 0:
        overlap, spread, _ = blurred(overlap, spread, lanes.field_noise)
    width = spread / overlap if spread < overlap else 1.0
    count, distance = 0, width * grid.finest
    while distance < 1:  # Rules turn sharply at 0, on a scale that may lie anywhere above the finest.
        edges[count], edges[count + 1] = -distance, distance
        count, distance = count + 2, distance * (2 if distance < 1e9 * width else 16)
    for bump in range(1 if width == 1 else 2 if lanes.wedge > 2 * REACH * overlap else 4):
        centre = 0.0 if bump < 2 else (2 * bump - 5) * lanes.wedge / overlap
        for index in range(len(BUMP)):
            edges[count + index] = centre + BUMP[index] * (width if bump else 1.0)
        count += len(BUMP)
    if grid.kink_count and kinks[0] < -3 * width:  # The rule may learn from nothing but the rare examples below.
        for index in range(len(TAIL)):
            edges[count + index] = kinks[0] + TAIL[index] * width * width / kinks[0]
        count += len(TAIL)
    return count


def place_panels(grid: Grid, lanes: Lanes, overlap: float, spread: float) -> int:
    """Leave our own edges and the rule's kinks in rising order, each once, and count the panels between them."""
    edges, kinks = reals_at(grid.edges), reals_at(grid.kinks)
    own = own_edges(grid, lanes, abs(overlap), spread)
    for index in range(1, own + grid.kink_count):
        edge, place = edges[index] if index < own else kinks[index - own], index
        while place and edges[place - 1] > edge:
            edges[place], place = edges[place - 1], place - 1
        edges[place] = edge
    panels, edges[0] = 0, -REACH
    for index in range(1, own + grid.kink_count):
        if edges[panels] < edges[index] <= REACH:
            panels += 1
            edges[panels] = edges[index]
    return panels


def place_nodes(grid: Grid, lanes: Lanes, first: int, parts: int) -> None:
    """Fill the lanes with the nodes of as many parts of panels as fit, from the first on. A query has Δ = 0 alone."""
    if grid.queries:
        lanes.stability[0], lanes.weight[0], lanes.count = 0.0, math.sqrt(2 * math.pi), 1
        return
    edges, count = reals_at(grid.edges), 0
    panel, split = first // grid.splits, first % grid.splits
    while count < LANES and panel * grid.splits < parts:
        low, half = edges[panel], (edges[panel + 1] - edges[panel]) / (2 * grid.splits)
        for node in range(ORDER):
            lanes.stability[count + node] = low + half * (2 * split + 1 + NODES[node])
            lanes.weight[count + node] = half * WEIGHTS[node]
        count, split = count + ORDER, split + 1
        if split == grid.splits:
            panel, split = panel + 1, 0
    lanes.count = count


def show(lanes: Lanes, overlap: float, spread: float) -> None:
    for lane in range(LANES):
        lanes.overlap[lane], lanes.spread[lane] = overlap, spread


def average(grid: Grid) -> int:
    """Fill in the means of the rule's own function, and of its memories' changes."""
    lanes, overlap, spread, memory_means = lanes_at(grid.lanes), grid.overlap, grid.spread, reals_at(grid.memory_means)
    if lanes.failed:  # The lanes keep the nodes at which the rule raised an exception, for the message.
        return 1
    parts = 1 if grid.queries else grid.splits * place_panels(grid, lanes, overlap, spread)
    changes = reals_at(lanes.memory_0_change)
    noise, signal = lanes.noise, 1 - 2 * lanes.noise
    pull = along = square = flipped = tilt = size = 0.0
    for memory in range(grid.memories):
        memory_means[memory] = 0.0
    for first in range(0, parts, LANES // ORDER):
        place_nodes(grid, lanes, first, parts)
        show(lanes, overlap, spread)
        call(grid.weigh_kernel, lanes)
        if overlap < grid.lowest_overlap:
            show(lanes, grid.lowest_overlap, 1.0)
        if not call(grid.rule_kernel, lanes):
            grid.pull, lanes.failed = math.nan, 1
            return 1
        for lane in range(lanes.count):
            weighted, stability = lanes.modulation[lane] * lanes.weight[lane], lanes.stability[lane]
            pull += weighted * lanes.pull[lane]
            square += weighted * (noise + signal * lanes.chance[lane]) * lanes.modulation[lane]
            along += weighted * stability * lanes.chance[lane]
            flipped += weighted * stability
            tilt += weighted * stability * stability * lanes.pull[lane]
            size += abs(weighted * stability) * lanes.chance[lane]
        for memory in range(grid.memories):
            total = 0.0
            for lane in range(lanes.count):
                total += changes[memory * LANES + lane] * lanes.weight[lane] * (noise + signal * lanes.chance[lane])
            memory_means[memory] += total
    # Where positive and negative Δ cancel, as for Hebb's rule, their rounding would hide how a long student grows.
    # They do so in the flipped labels, and near R = 0, where a label has the chance ½ + RΔ⟨σz⟩, in the ½.
    flipped = 0.0 if abs(flipped) < CANCELLED * size else flipped
    along = overlap * tilt if abs(along - overlap * tilt) < CANCELLED * size else along
    grid.pull, grid.along, grid.square = signal * pull, noise * flipped + signal * along, square
    return 1


# Compiled code is cached under a digest of all that its function holds, and this depends on the layouts.
vars(average)["layouts"] = str(GRID), str(LAYOUT)
