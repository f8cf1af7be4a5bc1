"""Steps a block of runs through an experiment, and records them on the way."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np
from numpy.typing import NDArray

from online_perceptron.errors import RuleError
from online_perceptron.kernels.compiler import Recipe, entry_point, kernel
from online_perceptron.kernels.intrinsics import call, lanes_at
from online_perceptron.kernels.lanes import KEYS, STATE, Lanes, assign, new_lanes
from online_perceptron.kernels.rule import rule_inputs, rule_kernel
from online_perceptron.model.experiment import Experiment, Start
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.binary import Vectors
from online_perceptron.simulation.spherical import Chain
from online_perceptron.simulation.step import Step, flip_label, learn, remember, set_growth_aside
from online_perceptron.simulation.streams import generators, run_keys

Counts = NDArray[np.int64]
# The optimal rate at each α: g itself, or with `relative` g/l.
RateCurve = Callable[[Floats, bool], Floats]

BLOCKS: dict[str, type[Chain | Vectors]] = {"spherical": Chain, "binary": Vectors}
SECONDS_PER_CALL = 0.01


def advance(
    address: int,
    kernels: Counts,
    measure: Counts,
    first: int,
    alpha: Floats,
    rates: Floats,
    stops: Counts,
    record: Floats,
) -> bool:
    """Present the examples from number `first` on, and record the state after each of `stops`."""
    lanes, stop = lanes_at(address), 0
    for index in range(len(rates)):
        lanes.example, lanes.alpha, lanes.rate = first + index, alpha[index], rates[index]
        for each in range(len(kernels)):
            if not call(kernels[each], lanes):
                return False
        if stop < len(stops) and stops[stop] == first + index + 1:
            lanes.measuring = 1
            for each in range(len(measure)):
                call(measure[each], lanes)
            lanes.measuring = 0
            for lane in range(lanes.count):
                record[stop, 0, lane] = lanes.overlap[lane]
                record[stop, 1, lane] = lanes.spread[lane]
                record[stop, 2, lane] = lanes.length[lane]
                record[stop, 3, lane] = lanes.doublings[lane]
                record[stop, 4, lane] = lanes.memory[lane]
            stop += 1
    return True


@dataclass(frozen=True)
class Stretch:
    """Consecutive examples that the same kernels and shared values serve."""

    examples: range
    switch: bool
    kernels: tuple[Counts, Counts]
    shared: dict[str, float]


class Engine:
    """An experiment compiled for one size, to be measured after each of `stops` examples."""

    def __init__(self, experiment: Experiment, size: int, stops: Counts, optimal: RateCurve | None) -> None:
        self.experiment, self.size, self.stops, self.optimal = experiment, size, stops, optimal
        self.block = BLOCKS[experiment.inputs]
        self.inputs = rule_inputs(experiment, size)
        self.stretches = list(self._stretches())
        counts, floats = numba.int64[::1], numba.float64[::1]
        signature = numba.int64, counts, counts, numba.int64, floats, floats, counts, numba.float64[:, :, ::1]
        self.advance = entry_point(advance, *signature)

    def run(self, seed: int, runs: range, progress: Callable[[int], object]) -> Floats:
        """The state of each run at each stop, indexed [stop, field of STATE, run].

        `runs` are whole groups, since the runs of a group share the moments of some roundings.
        """
        lanes = self._start(seed, runs)
        block = self.block(lanes, generators(seed, runs, 0))
        record = np.empty((len(self.stops), len(STATE), len(runs)))
        record[0] = [lanes[name][: len(runs)] for name in STATE]
        cost = self.experiment.seconds_per_example(self.size) * len(runs)
        chunk = math.ceil(SECONDS_PER_CALL / cost)
        switches = 0
        for stretch in self.stretches:
            if stretch.examples.start:
                block.settle()
            if stretch.switch:
                switches += 1
                block.switch(generators(seed, runs, switches))
            assign(lanes, **stretch.shared)
            for first in stretch.examples[::chunk]:
                last = min(first + chunk, stretch.examples.stop)
                examples = np.arange(first, last)
                due = slice(*self.stops.searchsorted([first, last], side="right"))
                alpha, rates = self.alpha(examples), self.rates(examples)
                if not self.advance(
                    lanes["address"], *stretch.kernels, first, alpha, rates, self.stops[due], record[due]
                ):
                    raise RuleError(f"The rule raised an exception in {self.experiment}.")
                progress((last - first) * len(runs))
        return record

    def alpha(self, examples: Counts) -> Floats:
        return self.experiment.first_alpha + examples / self.size

    def is_relative(self, example: int) -> bool:
        """Whether the rate for this example is in units of the student's length."""
        rule = self.experiment.rule
        if self._is_first_lesson(example):
            return False
        # Following the run's own length from the start would leave that length far too small.
        return (
            rule.definition.scale_free
            or rule.rate == "annealed"
            or (rule.rate == "optimal" and example >= self.size)
        )

    def rates(self, examples: Counts) -> Floats:
        """The rate for each of these examples, which lie in one stretch."""
        rule = self.experiment.rule
        if self.optimal:
            return self.optimal(self.alpha(examples) + 0.5 / self.size, self.is_relative(examples[0]))
        if rule.rate == "annealed":
            return float(rule.parameters["k"]) / self.alpha(examples)
        return np.full(len(examples), 1.0 if self._is_first_lesson(examples[0]) else rule.rate)

    def _is_first_lesson(self, example: int) -> bool:
        return example == 0 and self.experiment.start == "tabula_rasa"

    def _start(self, seed: int, runs: range) -> Lanes:
        start, definition = self.experiment.start, self.experiment.rule.definition
        overlap, length = (start.overlap, start.length) if isinstance(start, Start) else (0.0, 0.0)
        lanes = new_lanes(
            count=len(runs),
            overlap=overlap,
            spread=max(math.sqrt((1 - overlap) * (1 + overlap)), 1e-100),
            length=1.0 if length and definition.scale_free else length,
            memory=definition.memory_start,
            modulation=1.0,
            jitter=math.sqrt(2 * self.experiment.synaptic_noise) / self.size,
            **self.inputs,
        )
        for name, keys in zip(KEYS, run_keys(seed, runs).T, strict=True):
            lanes[name][: len(runs)] = keys
        return lanes

    def _stretches(self) -> Iterator[Stretch]:
        experiment, size, total = self.experiment, self.size, int(self.stops[-1])
        breaks = {1} if experiment.start == "tabula_rasa" else {size} if self.optimal else set()
        switch = False
        for phase in experiment.phases():
            begin, end = (round(min((edge - experiment.first_alpha) * size, total)) for edge in phase[:2])
            switch |= phase.switch
            turn = phase.drift / size
            for first, last in pairwise(sorted({begin, end} | {at for at in breaks if begin < at < end})):
                queries = experiment.queries and not self._is_first_lesson(first)
                shared = {
                    "drift": phase.drift,
                    "cosine": 1 - turn,
                    "sine": math.sqrt(turn * (2 - turn)),
                    "shrink": max(1 - experiment.decay(phase.drift) / size, 1e-20),  # Λ = N keeps a direction
                    "relative": self.is_relative(first),
                    "queries": queries,
                }
                kernels = self._kernels(queries, phase.drift > 0, self._is_first_lesson(first))
                yield Stretch(range(first, last), switch, kernels, shared)
                switch = False

    def _kernels(self, queries: bool, drifting: bool, first_lesson: bool) -> tuple[Counts, Counts]:
        """The kernels for one step of the model (draw, label, learn, drift), and for measuring."""
        experiment, definition = self.experiment, self.experiment.rule.definition
        reads_overlap = bool({"overlap", "spread"} & definition.inputs)
        before, after, measure = self.block.recipes(
            Step(queries, drifting, experiment.synaptic_noise > 0, reads_overlap)
        )
        before += [(flip_label,)] * (experiment.noise > 0)
        learning: list[Recipe] = [(learn,)]
        learning += [(remember,)] * (definition.memory is not None)
        learning += [(set_growth_aside,)] * definition.scale_free
        # Without the rule's kernel the modulation stays 1, and the memory as it is.
        rule = [] if first_lesson else [rule_kernel(definition)]
        step = [*map(kernel, before), *rule, *map(kernel, learning + after)]
        return np.array(step), np.array([*map(kernel, measure)], np.int64)
