"""Many runs: spread over threads, handed out in batches, and averaged."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.quantities import observe
from online_perceptron.model.state import MEMORIES
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.fast.engine import Engine, RateCurve


class Ensemble:
    """The runs of one experiment at one size, measured at each α."""

    def __init__(self, experiment: Experiment, alpha: Floats, size: int, optimal: RateCurve | None) -> None:
        examples = np.rint((alpha - experiment.first_alpha) * size).astype(np.int64)
        stops, self.order = np.unique(examples, return_inverse=True)
        self.experiment, self.engine = experiment, Engine(experiment, size, stops, optimal)

    def run(self, seed: int, runs: range, threads: int, progress: Callable[[float], object]) -> dict[str, Floats]:
        """Every quantity, indexed [α, run]. `progress` often hears what share of the work is done."""
        interrupted, lock = threading.Event(), threading.Lock()
        blocks, presented = list(self._blocks(runs, threads)), 0
        total = sum(map(len, blocks)) * int(self.engine.stops[-1])

        def report(examples: int) -> None:
            nonlocal presented
            if interrupted.is_set():
                raise CancelledError
            with lock:
                presented += examples
                progress(presented / total)

        with ThreadPoolExecutor(threads) as pool:
            try:
                records = pool.map(lambda block: self.engine.run(seed, block, report), blocks)
                record = np.concatenate([*records], axis=2)
            finally:
                interrupted.set()
        values = self._observe(record)
        return {name: values.pop(name)[self.order] for name in [*values]}

    def _blocks(self, runs: range, threads: int) -> Iterator[range]:
        """The runs in blocks that give each thread the same work, and leave few lanes spare."""
        most = self.engine.block.most_runs(self.engine.size)
        for thread in range(threads):
            share = runs[len(runs) * thread // threads : len(runs) * (thread + 1) // threads]
            yield from (share[first : first + most] for first in range(0, len(share), most))

    def _observe(self, record: Floats) -> dict[str, Floats]:
        state = dict(zip(self.engine.recorded, record.transpose(1, 0, 2), strict=True))
        length = state["length"]
        sound = np.isfinite(record).all((1, 2))
        if not sound.all():
            alpha = self.engine.alpha(self.engine.stops[~sound][0])
            raise ComputationError(
                f"The simulation overflowed or turned to NaN by α = {alpha:g}, at size "
                f"{self.engine.size}, in {self.experiment}."
            )
        varies = isinstance(self.experiment.rule.rate, str)
        rate = np.full_like(length, np.nan if varies else self.experiment.rule.rate)
        if varies:
            for index, stop in enumerate(self.engine.stops):
                rate[index] = self.engine.rates(stop[None]) * (length[index] if self.engine.is_relative(stop) else 1)
        with np.errstate(divide="ignore"):
            log_length = np.log(length) + state["doublings"] * math.log(2)
        memories = [state[name] for name in MEMORIES if name in state]
        alpha = self.engine.alpha(self.engine.stops)[:, None]
        return observe(self.experiment, alpha, state["overlap"], state["spread"], log_length, rate, memories)
