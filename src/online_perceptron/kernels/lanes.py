"""The block of memory that kernels work on: runs, or quadrature nodes, side by side.

A kernel's formula names what it reads by its arguments, and these are the names.
"""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from online_perceptron import limits
from online_perceptron.kernels.algebra import aligned_zeros
from online_perceptron.kernels.compiler import WHOLE_GROUPS, Function, Loop, block_kernel, loop_kernel
from online_perceptron.kernels.intrinsics import record_at
from online_perceptron.model.declaration import argument_names
from online_perceptron.model.state import MEMORIES, STATE

LANES = 56

# What a fast path records. `doublings` is the growth that was taken out of the length.
RECORDED = ("doublings", *STATE)
CHANGES = tuple(f"{name}_change" for name in MEMORIES)
PARAMETERS = tuple(f"parameter_{index}" for index in range(limits.PARAMETERS))
# One number for each lane.
PER_LANE = (
    *RECORDED,
    *("modulation", *CHANGES),  # the rule's answer
    *("teacher_field", "student_field", "square", "label", "stability"),  # the example
    *("step", "ratio", "sideways"),  # what learning and drift hand on
    *("exponential", "angle_sine", "angle_cosine", "chi_square"),  # draws for spherical inputs
    *("teacher_input", "student_input", "teacher_kick", "student_kick", "input_kick"),  # dot products
    *("teacher_scale", "student_scale", "out_of_range"),  # the factors outside the vectors of the ±1 pass
    *("student_step", "teacher_step", "turn", "removed"),  # the steps that wait to be applied to them
    *("earlier_student_step", "earlier_teacher_step"),
    *("weight", "chance", "pull"),  # a quadrature node
)
KEYS = ("input_key", "drift_key", "label_key", "synapse_key")
# One number for all lanes.
SHARED = (
    *("size", "alpha", "wedge", "noise", "field_noise", "drift", "evasion", "queries", *PARAMETERS),
    *("rate", "relative", "shrink", "cosine", "sine", "synaptic_deviation", "evasion_cosine", "evasion_sine"),  # a step
)
COUNTS = (
    *("count", "failed"),  # how many lanes are in use, and whether the rule has raised an exception
    *("rows", "chunks", "rewritten", "must_rewrite", "measuring"),  # the ±1 pass
)
ADDRESSES = (
    *("address", "rule_kernel", "sums"),
    *("vectors", "students", "keys", "signs", "real", "in_use"),  # the ±1 pass
)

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
RECORD = numba.from_dtype(LAYOUT)
lanes_at = record_at(RECORD)

Lanes = Any  # one record of LAYOUT, whose fields type checkers cannot see
# Formulas to apply to each lane in turn, or one function that takes the whole block of lanes.
Recipe = tuple[Function | Loop, ...] | Function


def writes(*fields: str) -> Callable[[Function], Function]:
    """Name the fields of the lanes that receive a formula's results."""

    def mark(formula: Function) -> Function:
        vars(formula)["writes"] = fields
        return formula

    return mark


@functools.cache
def kernel(recipe: Recipe) -> int:
    """The address of a compiled function that takes the lanes and returns 1."""
    if not isinstance(recipe, tuple):
        return block_kernel(RECORD, recipe)
    loops = [each if isinstance(each, tuple) else (each, argument_names(each), vars(each)["writes"]) for each in recipe]
    return loop_kernel(RECORD, loops, WHOLE_GROUPS)


def run_kernel(address: int, lanes: Lanes) -> bool:
    """Run a kernel once, from Python. False means that it raised an exception."""
    return bool(_C_FUNCTION(address)(int(lanes["address"])))


_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)


def new_lanes(**values: Any) -> Lanes:
    block = aligned_zeros((1,), LAYOUT)
    assign(block[0], address=block.ctypes.data, **values)
    return block[0]


def assign(record: Any, /, **values: Any) -> None:
    for name, value in values.items():
        record[name] = value
