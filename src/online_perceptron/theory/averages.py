"""Averages of any rule over one example, by quadrature over its stability.

A rule sees the label σ and the field u only through Δ = σu, and the teacher is odd, so twice the
average over u with σ = +1 is the whole average. The teacher's field is averaged in closed form.
"""

import math
from typing import Any

import numpy as np

from online_perceptron.kernels.intrinsics import call, reals_at
from online_perceptron.kernels.lanes import LANES, Lanes, writes
from online_perceptron.maths import exp
from online_perceptron.model.teacher import blurred, label_evidence

ORDER = 8
NODES, WEIGHTS = np.polynomial.legendre.leggauss(ORDER)
REACH = 9.0
# The edges of the panels that resolve a normal density, in its standard deviations.
BUMP = np.array([-REACH, -6.75, -5.25, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5.25, 6.75, REACH])
COARSE_BUMP = np.array([-REACH, -3, 0, 3, REACH])
MOST_EDGES = 256
# Where `average` leaves ⟨fσz⟩, ⟨fΔ⟩, ⟨f²⟩ and the mean change of each memory.
PULL, ALONG, SQUARE, FIRST_MEMORY = range(4)


@writes("chance", "pull")
def weigh(
    stability: float, overlap: float, spread: float, wedge: float, noise: float, field_noise: float
) -> tuple[float, float]:
    """The density of Δ, and that density times the mean of σz."""
    chance, pull, common = label_evidence(stability, overlap, spread, wedge, noise, field_noise)
    density = common * math.sqrt(2 / math.pi) * exp(-stability * stability / 2)
    return density * chance, density * pull


def place_edges(lanes: Lanes, edges: Any) -> int:
    """Write rising edges that close in on each Δ at which the label changes, and count them.

    The coarse grid has a quarter of the panels, and is good to about 1e-5.
    """
    overlap, spread = abs(lanes.overlap[0]), lanes.spread[0]
    if lanes.field_noise > 0:
        overlap, spread, _ = blurred(overlap, spread, lanes.field_noise)
    width = spread / overlap if spread < overlap else 1.0
    bump_edges, growth = (COARSE_BUMP, 8) if lanes.coarse else (BUMP, 2)
    count, distance = 0, width / (8 if lanes.coarse else 64)
    while distance < 1:  # rules turn sharply at 0, on a scale that may lie anywhere above the width
        edges[count], edges[count + 1] = -distance, distance
        count, distance = count + 2, distance * (growth if distance < 1e9 * width else 8 * growth)
    for bump in range(1 if width == 1 else 2 if lanes.wedge > 2 * REACH * overlap else 4):
        centre = 0.0 if bump < 2 else (2 * bump - 5) * lanes.wedge / overlap
        for index in range(len(bump_edges)):
            edges[count] = centre + bump_edges[index] * (width if bump else 1.0)
            count += 1
    for index in range(1, count):
        edge, place = edges[index], index
        while place and edges[place - 1] > edge:
            edges[place], place = edges[place - 1], place - 1
        edges[place] = edge
    return count


def average(lanes: Lanes, sums: Any) -> None:
    """Sum over panels that end at our own edges and at the rule's kinks. A query has Δ = 0 alone."""
    edges, kinks, changes = reals_at(lanes.scratch), reals_at(lanes.kinks), reals_at(lanes.memory_0_change)
    edge_count = 0 if lanes.queries else place_edges(lanes, edges)
    edge = kink = split = 0
    low = high = -REACH
    for index in range(FIRST_MEMORY + lanes.memories):
        sums[index] = 0.0
    finished = False
    while not finished:
        count = 0
        if lanes.queries:
            lanes.stability[0], lanes.weight[0], count, finished = 0.0, math.sqrt(2 * math.pi), 1, True
        while count < LANES and not finished:
            if split == 0:
                low, high = high, REACH
                while edge < edge_count and edges[edge] <= low:
                    edge += 1
                while kink < lanes.kink_count and kinks[kink] <= low:
                    kink += 1
                high = edges[edge] if edge < edge_count and edges[edge] < high else high
                high = kinks[kink] if kink < lanes.kink_count and kinks[kink] < high else high
            half = (high - low) / (2 * lanes.splits)
            for node in range(ORDER):
                lanes.stability[count + node] = low + half * (2 * split + 1 + NODES[node])
                lanes.weight[count + node] = half * WEIGHTS[node]
            count, split = count + ORDER, split + 1 if split + 1 < lanes.splits else 0
            finished = split == 0 and high == REACH
        lanes.count = count
        if not (call(lanes.weigh_kernel, lanes) and call(lanes.rule_kernel, lanes)):
            sums[PULL] = math.nan
        pull = along = square = 0.0
        for lane in range(count):
            modulation, weight = lanes.modulation[lane], lanes.weight[lane]
            pull += modulation * weight * lanes.pull[lane]
            along += modulation * weight * lanes.chance[lane] * lanes.stability[lane]
            square += modulation * weight * lanes.chance[lane] * modulation
        sums[PULL], sums[ALONG], sums[SQUARE] = sums[PULL] + pull, sums[ALONG] + along, sums[SQUARE] + square
        for memory in range(lanes.memories):
            change = 0.0
            for lane in range(count):
                change += changes[memory * LANES + lane] * lanes.weight[lane] * lanes.chance[lane]
            sums[FIRST_MEMORY + memory] += change
