"""Shows that a state lies beside a stable fixed point, from which it cannot get away."""

import math

import numpy as np

from online_perceptron.model.teacher import Floats
from online_perceptron.theory.coordinates import ANGLE, CORNERED, FIRST_MEMORY
from online_perceptron.theory.flow import Flow

# A curve that is this close to a stable fixed point stays there. A solver would in time slide off it.
AT_REST = 5e-10


def attractor_within(flow: Flow, variables: Floats, radius: float) -> Floats | None:
    """The state with its acting variables at their stable fixed point, if there is one within the radius.

    Newton's method keeps its first Jacobian here. If each step is still a small part of the one before, the flow is
    as good as linear all the way to the point, and the eigenvalues decide where the curve goes.
    """
    if flow.reads_alpha:
        return None
    acting, scales = flow.acting, flow.scales(variables)
    # A memory may come to rest at 0, which it never nears by the measure of its own size.
    firsts = [abs(first) or 1 for first in flow.definition.memories.values()]
    scales[FIRST_MEMORY:] = np.maximum(scales[FIRST_MEMORY:], np.multiply(firsts, 1e-6))
    scales = scales[acting]
    slopes = flow.jacobian(0.0, variables)[acting][:, acting] * scales / scales[:, None]
    speeds = abs(slopes).max(1)  # These may differ by many powers of ten, so each equation is divided by its own.
    if not (np.isfinite(speeds).all() and speeds.all()):
        return None
    try:
        inverse = np.linalg.inv(slopes / speeds[:, None]) / speeds
    except np.linalg.LinAlgError:
        return None
    point, allowed = variables.copy(), radius
    while (size := abs(step := inverse @ (flow(0.0, point)[acting] / scales)).max()) <= allowed:
        point[acting] -= step * scales
        if size <= AT_REST:
            return point if _is_stable(slopes) and _is_stable(inverse) else None
        allowed = max(size / 20, AT_REST / 20)
    return None


def is_cornered(flow: Flow, point: Floats) -> bool:
    """Whether this fixed point stands for R = -1, which a fleeing teacher reaches in a finite time."""
    return bool(flow.given.evasion and point[ANGLE] < math.log(CORNERED))


def counting_speeds(flow: Flow, point: Floats) -> Floats:
    """How fast the variables that only keep count go on at a fixed point.

    A speed is 0 if the doubt about the point's place can account for it.
    """
    doubts = 10 * AT_REST * flow.scales(point)
    if is_cornered(flow, point):
        doubts[ANGLE] = 2
    speeds = flow(0.0, point)
    speeds[flow.acting] = 0
    return np.where(abs(speeds) > abs(flow.jacobian(0.0, point)) @ doubts, speeds, 0)


def _is_stable(matrix: Floats) -> bool:
    """Whether the eigenvalues that rounding leaves are damped. The inverse matrix shows the smallest ones."""
    if len(matrix) == 1:
        return bool(matrix[0, 0] < 0)
    if not np.isfinite(matrix).all():
        return False
    values = np.linalg.eigvals(matrix)
    return bool((values.real[abs(values) > 1e-10 * abs(values).max()] < 0).all())
