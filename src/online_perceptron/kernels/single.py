"""A compiled rule as a function of one example, for compiled code that works on one run at a time."""

import math

from online_perceptron.kernels.compiler import SINGLY, loop_kernel
from online_perceptron.kernels.intrinsics import call, reals_at
from online_perceptron.kernels.lanes import CHANGES, LANES, LAYOUT, RECORD, assign, lanes_at, new_lanes
from online_perceptron.kernels.rule import CompiledRule
from online_perceptron.model.experiment import Phase
from online_perceptron.model.state import MEMORIES
from online_perceptron.model.teacher import Floats

FIRST_MEMORY, FIRST_CHANGE = (LAYOUT.fields[names[0]][1] for names in (MEMORIES, CHANGES))


def single_kernel(rule: CompiledRule) -> int:
    """The rule's formulas in a loop that takes the lanes one by one, which is quicker for a single lane."""
    return loop_kernel(RECORD, rule.loops(), SINGLY)


class SingleRule:
    """Compiled code knows the rule by its `handle`, a number, and so need not be compiled for each rule."""

    def __init__(self, rule: CompiledRule, kernel: int) -> None:
        self.rule, self.lanes = rule, new_lanes(count=1, rule_kernel=kernel)
        self.handle = int(self.lanes["address"])

    def enter(self, phase: Phase) -> None:
        assign(self.lanes, **self.rule.shared(phase))

    def check(self) -> None:
        if self.lanes["failed"]:
            raise self.rule.fault(self.lanes)


def modulation(
    rule: int, stability: float, overlap: float, spread: float, length: float, alpha: float, memories: Floats
) -> float:
    """The rule's answer to one example. If it raises an exception, that is NaN and `check` reports it."""
    lanes, remembered = lanes_at(rule), reals_at(rule + FIRST_MEMORY)
    if lanes.failed:  # The example that failed stays in the lanes, to be named.
        return math.nan
    lanes.stability[0], lanes.overlap[0], lanes.spread[0], lanes.length[0] = stability, overlap, spread, length
    lanes.alpha = alpha
    for index in range(len(memories)):
        remembered[index * LANES] = memories[index]
    if call(lanes.rule_kernel, lanes):
        return lanes.modulation[0]
    lanes.failed = 1
    return math.nan


def memory_change(rule: int, index: int) -> float:
    """What the rule gave for one of its memories, at the example that `modulation` saw last."""
    return reals_at(rule + FIRST_CHANGE)[index * LANES]
