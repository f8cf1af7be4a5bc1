"""The block of memory that kernels work on: runs, or quadrature nodes, side by side.

A kernel's formula names what it reads by its arguments, and these are the names.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from online_perceptron.model.declaration import MOST_PARAMETERS

LANES = 56
# Kernels work on whole groups, so that no lane falls to scalar code.
GROUP = 8

# One number for each lane. The student first: `doublings` is the growth taken out of its length.
STATE = ("overlap", "spread", "length", "doublings", "memory")
PER_LANE = (
    *STATE,
    *("teacher_field", "student_field", "square", "label", "stability"),  # the example
    *("modulation", "memory_change"),  # the rule's answer
    *("step", "ratio", "sideways"),  # what learning and drift hand on
    *("depth", "east", "north", "chi_square"),  # draws for spherical inputs
    *("teacher_input", "student_input", "teacher_kick", "student_kick", "input_kick"),  # dot products
    *("teacher_scale", "student_scale", "strain"),  # the factors outside explicit vectors
    *("student_step", "teacher_step", "turn", "removed"),  # the update that those vectors await
    *("weight", "chance", "pull"),  # a quadrature node
)
KEYS = ("input_key", "drift_key", "label_key", "synapse_key")
# One number for all lanes.
SHARED = (
    *("size", "alpha", "wedge", "noise", "drift", "queries"),
    *("rate", "relative", "shrink", "cosine", "sine", "jitter", "one"),
    *(f"parameter_{index}" for index in range(MOST_PARAMETERS)),
)
COUNTS = ("count", "chunks", "settling", "measuring")
ADDRESSES = ("address", "vectors", "students", "signs", "keys", "scratch")

LAYOUT: Any = np.dtype(
    [
        *((name, np.float64, LANES) for name in PER_LANE),
        *((name, np.uint64, LANES) for name in KEYS),
        *((name, np.float64) for name in SHARED),
        *((name, np.int64) for name in (*COUNTS, *ADDRESSES)),
        ("example", np.uint64),
    ],
    align=True,
)

Lanes = Any  # one record of LAYOUT, whose fields type checkers cannot see


def aligned_zeros(shape: tuple[int, ...], kind: Any = np.float64) -> NDArray[Any]:
    """An array that begins on a cache line."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][:size].view(kind).reshape(shape)


def new_lanes(**values: Any) -> Lanes:
    block = aligned_zeros((1,), LAYOUT)
    assign(block[0], address=block.ctypes.data, **values)
    return block[0]


def assign(lanes: Lanes, **values: Any) -> None:
    for name, value in values.items():
        lanes[name] = value
