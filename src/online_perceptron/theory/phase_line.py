"""The end of a curve on which the overlap alone acts: it moves one way, up to the first zero of its velocity.

This finishes curves that creep too slowly for any solver, as when s falls like 1/√(ln α).
"""

import math

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.coordinates import ANGLE
from online_perceptron.theory.flow import Flow

STEP, LAST_ANGLE = 0.05, 60.0
# At this time an annealed rate is so small that only its first order is left.
LATE = 1e100


def end_of_line(flow: Flow, variables: Floats, counted: list[int]) -> Floats:
    """The variables at the end. Of those that only keep count, the `counted` ones are brought up to date."""

    def velocity(angle: float) -> Floats:
        moved = variables.copy()
        moved[ANGLE] = angle
        return flow(LATE, moved)

    first = last = float(variables[ANGLE])
    heading, end = np.sign(velocity(first)[ANGLE]), variables.copy()
    end[ANGLE] = heading * math.inf
    while heading * last < LAST_ANGLE:
        speed = heading * velocity(last + heading * STEP)[ANGLE]
        if math.isnan(speed):
            raise ComputationError(f"The rule gives no number on the way to the limit of {flow.experiment}.")
        if speed == 0 and abs(velocity(last)[ANGLE]) < 1e-200:
            break  # The examples that the rule learns from have only become too rare for a float.
        if speed <= 0:
            end[ANGLE] = last = brentq(lambda angle: velocity(angle)[ANGLE], last, last + heading * STEP, xtol=1e-14)
            break
        last += heading * STEP

    for index in counted:

        def slope(angle: float, index: int = index) -> float:
            """The count's change with the angle."""
            changes = velocity(angle)
            return float(changes[index] / changes[ANGLE])

        near, nearer = (slope(last - heading * gap) for gap in ((1, 0) if math.isinf(end[ANGLE]) else (1e-4, 1e-6)))
        # An annealed rate adds a term in 1/α², which must not pass for a steady growth.
        is_growing = abs(velocity(last)[index]) * LATE > 1 / math.sqrt(LATE)
        if is_growing and abs(nearer) > (0.999 if math.isinf(end[ANGLE]) else 50) * abs(near):
            end[index] = math.copysign(math.inf, heading * nearer)
            continue
        if not is_growing and abs(last - first) < 1e-8:
            continue
        gain, doubt, *_ = quad(slope, first, last, epsabs=1e-11, epsrel=1e-11, limit=200, full_output=True)
        if not doubt + (abs(nearer) if math.isinf(end[ANGLE]) else 0) < 1e-8 * max(1, abs(gain)):
            raise ComputationError(f"The limit of {flow.names[index]} cannot be found for {flow.experiment}.")
        end[index] += gain
    return end
