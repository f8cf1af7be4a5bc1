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

# The student, and then what one example leaves behind on its way through a step.
STATE = ("overlap", "spread", "length", "doublings", "memory")
EXAMPLE = (
    *("teacher_field", "student_field", "square", "sideways", "label", "stability"),
    *(
        "modulation",
        "memory_change",
        "step",
        "ratio",
        "chi_square",
        "depth",
        "east",
        "north",
        "weight",
        "chance",
        "pull",
    ),
)
# With ±1 inputs: the sweep's dot products, and the update that it has yet to apply.
VECTORS = (
    *("teacher_input", "student_input", "teacher_kick", "student_kick", "input_kick"),
    *("teacher_scale", "student_scale", "student_step", "teacher_step", "turn", "removed", "strain"),
)
ADDRESSES = ("vectors", "students", "signs", "keys", "scratch")
KEYS = ("input_key", "drift_key", "label_key", "synapse_key")
SHARED = (
    *("size", "alpha", "wedge", "noise", "drift", "rate", "shrink", "relative"),
    *("cosine", "sine", "jitter", "queries", "one"),
    *(f"parameter_{index}" for index in range(MOST_PARAMETERS)),
)

LAYOUT: Any = np.dtype(
    [
        *((name, np.float64, LANES) for name in (*STATE, *EXAMPLE, *VECTORS)),
        *((name, np.uint64, LANES) for name in KEYS),
        *((name, np.float64) for name in SHARED),
        ("example", np.uint64),
        *((name, np.int64) for name in ("count", "address", "chunks", "settling", "measuring", *ADDRESSES)),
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
