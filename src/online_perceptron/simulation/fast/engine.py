"""Steps a block of runs through an experiment, and records them on the way."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np
from numpy.typing import NDArray

from online_perceptron.errors import RuleError
from online_perceptron.kernels.compiler import entry_point
from online_perceptron.kernels.intrinsics import call, reals_at
from online_perceptron.kernels.lanes import (
    CHANGES,
    KEYS,
    LANES,
    RECORDED,
    Lanes,
    Recipe,
    assign,
    kernel,
    lanes_at,
    new_lanes,
)
from online_perceptron.kernels.rule import CompiledRule
from online_perceptron.model.experiment import Experiment, Phase, Start, Switch
from online_perceptron.model.state import MEMORIES
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.fast.binary import Vectors
from online_perceptron.simulation.fast.spherical import Chain
from online_perceptron.simulation.fast.step import (
    Step,
    flip_label,
    give_blurred_label,
    learn,
    remember,
    set_growth_aside,
)
from online_perceptron.simulation.streams import run_keys

Counts = NDArray[np.int64]
# The optimal rate at each α: g itself, or with `relative` g/l.
RateCurve = Callable[[Floats, bool], Floats]

BLOCKS: dict[str, type[Chain | Vectors]] = {"spherical": Chain, "binary": Vectors}
# Python takes over this often, to show progress and to notice Ctrl-C.
SECONDS_PER_CALL = 0.01
MOST_EXAMPLES_PER_CALL = 10_000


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
            for field in range(record.shape[1]):
                for lane in range(record.shape[2]):
                    record[stop, field, lane] = reals_at(address)[field * LANES + lane]
            stop += 1
    return True


@dataclass(frozen=True)
class Stretch:
    """Consecutive examples that the same kernels and shared values serve."""

    examples: range
    switches: list[Switch]
    kernels: tuple[Counts, Counts]
    shared: dict[str, float]


class Engine:
    """An experiment compiled for one size, to be measured after each of `stops` examples."""

    def __init__(self, experiment: Experiment, size: int, stops: Counts, optimal: RateCurve | None) -> None:
        self.experiment, self.size, self.stops, self.optimal = experiment, size, stops, optimal
        self.block = BLOCKS[experiment.inputs]
        self.rule = CompiledRule(experiment, size)
        unused = len(MEMORIES) - len(experiment.rule.definition.memories)
        self.recorded = RECORDED[: len(RECORDED) - unused]
        self.first_modulation = experiment.first_modulation(size) if experiment.start == "tabula_rasa" else 1.0
        self.stretches = list(self._stretches())
        counts, floats = numba.int64[::1], numba.float64[::1]
        signature = numba.int64, counts, counts, numba.int64, floats, floats, counts, numba.float64[:, :, ::1]
        self.advance = entry_point(advance, *signature)

    def run(self, seed: int, runs: range, progress: Callable[[int], object]) -> Floats:
        """The state of each run at each stop, indexed [stop, field of `recorded`, run]."""
        lanes = self._start(seed, runs)
        block = self.block(lanes, seed, runs)
        record = np.empty((len(self.stops), len(self.recorded), len(runs)))
        record[0] = [lanes[name][: len(runs)] for name in self.recorded]
        switches, chunk = 0, 1
        for stretch in self.stretches:
            if stretch.examples.start:
                block.settle()
            for switch in stretch.switches:
                switches += 1
                block.switch(switches, switch.overlap)
            assign(lanes, **stretch.shared)
            waiting = stretch.examples
            while waiting:
                began, examples, waiting = time.perf_counter(), waiting[:chunk], waiting[chunk:]
                self._present(examples, lanes, stretch, record)
                progress(len(examples) * len(runs))
                pace = len(examples) / (time.perf_counter() - began)
                chunk = min(math.ceil(SECONDS_PER_CALL * pace), MOST_EXAMPLES_PER_CALL)
        return record

    def _present(self, examples: range, lanes: Lanes, stretch: Stretch, record: Floats) -> None:
        numbers = np.arange(examples.start, examples.stop)
        due = slice(*self.stops.searchsorted([examples.start, examples.stop], side="right"))
        schedule = examples.start, self.alpha(numbers), self.rates(numbers)
        if not self.advance(lanes["address"], *stretch.kernels, *schedule, self.stops[due], record[due]):
            raise RuleError(f"The rule raised an exception in {self.experiment}.")

    def alpha(self, examples: Counts) -> Floats:
        return self.experiment.first_alpha + examples / self.size

    def is_relative(self, example: int) -> bool:
        """Whether the rate for this example is in units of the student's length."""
        rule = self.experiment.rule
        if self._is_first_lesson(example):
            return False
        # Following the run's own length from the start would leave that length far too small.
        return (
            rule.definition.scale_free or rule.rate == "annealed" or (rule.rate == "optimal" and example >= self.size)
        )

    def rates(self, examples: Counts) -> Floats:
        """The rate for each of these examples, which lie in one stretch."""
        rule = self.experiment.rule
        if self.optimal:
            return self.optimal(self.alpha(examples) + 0.5 / self.size, self.is_relative(examples[0]))
        if rule.rate == "annealed":
            return float(rule.parameters["k"]) / self.alpha(examples)
        is_first = self._is_first_lesson(examples[0])
        return np.full(len(examples), self.first_modulation if is_first else rule.rate)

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
            modulation=1.0,
            jitter=math.sqrt(2 * self.experiment.synaptic_noise) / self.size,
            flight_cosine=math.cos(self.experiment.evasion / self.size),
            flight_sine=math.sin(self.experiment.evasion / self.size),
            size=self.size,
            **self.rule.as_fields(definition.memories),
        )
        for name, keys in zip(KEYS, run_keys(seed, runs).T, strict=True):
            lanes[name] = keys[-1]  # spare lanes follow the last run
            lanes[name][: len(runs)] = keys
        return lanes

    def _stretches(self) -> Iterator[Stretch]:
        experiment, size, total = self.experiment, self.size, int(self.stops[-1])
        breaks = {1} if experiment.start == "tabula_rasa" else {size} if self.optimal else set()
        switches: list[Switch] = []
        for phase in experiment.phases():
            begin, end = (round(min((edge - experiment.first_alpha) * size, total)) for edge in phase[:2])
            switches += [phase.switch] if phase.switch else []
            turn = phase.drift / size
            for first, last in pairwise(sorted({begin, end} | {at for at in breaks if begin < at < end})):
                queries = experiment.queries and not self._is_first_lesson(first)
                shared = self.rule.shared(phase) | {
                    "cosine": 1 - turn,
                    "sine": math.sqrt(turn * (2 - turn)),
                    "shrink": max(1 - phase.decay / size, 1e-20),  # Λ = N keeps a direction
                    "relative": self.is_relative(first),
                    "queries": queries,
                }
                kernels = self._kernels(queries, phase, self._is_first_lesson(first))
                yield Stretch(range(first, last), switches, kernels, shared)
                switches = []

    def _kernels(self, queries: bool, phase: Phase, first_lesson: bool) -> tuple[Counts, Counts]:
        """The kernels for one step of the model (draw, label, learn, drift), and for measuring."""
        experiment, definition = self.experiment, self.experiment.rule.definition
        reads_overlap = bool({"overlap", "spread"} & definition.inputs)
        before, after, measure = self.block.recipes(
            Step(queries, phase.drift > 0, experiment.synaptic_noise > 0, experiment.evasion > 0, reads_overlap)
        )
        if experiment.field_noise:
            before.append((give_blurred_label,))
        if phase.noise:
            before.append((flip_label,))
        learning: list[Recipe] = [(learn,)]
        for memory, change in zip(MEMORIES[: len(definition.memories)], CHANGES, strict=False):
            learning.append(((remember, (memory, change, "size"), (memory,)),))
        if definition.scale_free:
            learning.append((set_growth_aside,))
        # Without the rule's kernel the modulation stays 1, and the memories as they are.
        rule = [] if first_lesson else [self.rule.address]
        step = [*map(kernel, before), *rule, *map(kernel, learning + after)]
        return np.array(step), np.array([*map(kernel, measure)], np.int64)
