"""Many runs: spread over threads, handed out in batches, and averaged."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.kernels.lanes import GROUP
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.quantities import observe
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.engine import Engine, RateCurve


class Ensemble:
    """The runs of one experiment at one size, measured at each α."""

    def __init__(self, experiment: Experiment, alpha: Floats, size: int, optimal: RateCurve | None) -> None:
        examples = np.rint((alpha - experiment.first_alpha) * size).astype(np.int64)
        stops, self.order = np.unique(examples, return_inverse=True)
        self.experiment, self.engine = experiment, Engine(experiment, size, stops, optimal)

    def run(
        self, seed: int, runs: range, threads: int, progress: Callable[[int], object]
    ) -> dict[str, Floats]:
        """Every quantity, indexed [α, run]. `progress` hears of each few examples presented."""
        interrupted = threading.Event()

        def report(examples: int) -> None:
            if interrupted.is_set():
                raise CancelledError
            progress(examples)

        with ThreadPoolExecutor(threads) as pool:
            try:
                blocks = pool.map(
                    lambda block: self.engine.run(seed, block, report), self._blocks(runs, threads)
                )
                record = np.concatenate([*blocks], axis=2)
            finally:
                interrupted.set()
        values = self._observe(record[:, :, runs.start % GROUP :][:, :, : len(runs)])
        return {name: values.pop(name)[self.order] for name in [*values]}

    def _blocks(self, runs: range, threads: int) -> Iterator[range]:
        """Whole groups that cover the runs, in blocks that give each thread the same work."""
        first, last = runs.start // GROUP, math.ceil(runs.stop / GROUP)
        width = self.engine.block.width(self.engine.size) // GROUP
        count = min(threads * math.ceil((last - first) / (width * threads)), last - first)
        for groups in np.array_split(np.arange(first, last), count):
            yield range(GROUP * groups[0], GROUP * (groups[-1] + 1))

    def _observe(self, record: Floats) -> dict[str, Floats]:
        overlap, spread, length, doublings, memory = record.transpose(1, 0, 2)
        if not (sound := np.isfinite(record).all((1, 2))).all():
            alpha = self.engine.alpha(self.engine.stops[~sound][0])
            raise ComputationError(
                f"The simulation overflowed or turned to NaN by α = {alpha:g}, at size "
                f"{self.engine.size}, in {self.experiment}."
            )
        varies = isinstance(self.experiment.rule.rate, str)
        rate = np.full_like(length, np.nan if varies else self.experiment.rule.rate)
        if varies:
            for index, stop in enumerate(self.engine.stops):
                rate[index] = self.engine.rates(stop[None]) * (
                    length[index] if self.engine.is_relative(stop) else 1
                )
        with np.errstate(divide="ignore"):
            log_length = np.log(length) + doublings * math.log(2)
        return observe(self.experiment, overlap, spread, log_length, rate, memory)
