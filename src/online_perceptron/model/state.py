"""The state of a student, by name, and the quantities that can be measured on it."""

from typing import NamedTuple

from online_perceptron import limits


class State(NamedTuple):
    """What the theory follows, besides a rule's memories. `theory/equations.py` gives the change of each.

    A further variable begins at its default.
    """

    overlap: float
    log_length: float


FURTHER_VARIABLES = State._field_defaults

# The spread is √(1 - R²), which R no longer determines when it is close to ±1.
ORDER_PARAMETERS = ("overlap", "spread", "length")
MEMORIES = tuple(f"memory_{index}" for index in range(limits.MEMORIES))
STATE = (*ORDER_PARAMETERS, *MEMORIES)

# What a rule may read, besides its own memories and parameters.
INPUTS = ("stability", *ORDER_PARAMETERS, "alpha", "wedge", "noise", "drift", "size")
# A rule may read these too, or give their names to parameters of its own.
FURTHER_INPUTS = ("field_noise", "evasion")

USUAL = ("overlap", "length", "error")
QUANTITIES = (*USUAL, "prediction_error", "ability", "rate", "log_length")
# The error, measured from that of a reference.
EXCESSES = ("excess", "abs_excess", "relative_excess")
