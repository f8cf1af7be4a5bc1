"""The task of a simulation: a batch of runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.statistics import BATCH, Tally
from online_perceptron.store.files import Result
from online_perceptron.tasks.task import Progress, Runs, Task

if TYPE_CHECKING:
    from online_perceptron.simulation.ensemble import Ensemble

# With a second experiment, these are its error, and the first one's error less that.
REFERENCE, DIFFERENCE = "paired reference", "paired difference"
# Before a quantity's name, these stand for each run's mean over a point's α, and for its value at the middle one.
EACH, INSTANT = "each ", "instant "
LONGEST_SECONDS = 5
MOST_KEPT_VALUES = 10**6


def divided(runs: int, seconds_per_run: float, kept_per_run: int) -> Iterator[range]:
    """Divide the run numbers into batches. If the runs are raised later, only the last batch changes.

    A batch has 1,000 runs. Where they take no time, batches double, so that a million runs need few results.
    """
    fitting = min(LONGEST_SECONDS / seconds_per_run, MOST_KEPT_VALUES / max(kept_per_run, 1))
    most = BATCH * max(1, int(fitting / BATCH))
    first = 0
    while first < runs:
        last = min(first + min(max(first, BATCH), most), runs)
        yield range(first, last)
        first = last


@dataclass(frozen=True, eq=False)
class Batch(Task):
    """Some runs of an experiment, each averaged over the last axis of `alpha`.

    A second experiment is a reference, and each run is compared with its run of the same number.
    The result has each quantity's mean and sum of squares. It also has the values of every run
    that `kept` names, such as "each error".
    """

    stage = "simulation"
    experiments: tuple[Experiment, ...]
    alpha: Floats
    size: int
    seed: int
    numbers: range
    kept: tuple[str, ...] = ()

    def ensemble(self, experiment: Experiment) -> "Ensemble":
        from online_perceptron.simulation.ensemble import Ensemble

        return Ensemble(experiment, self.alpha.ravel(), self.size, None)

    def compute(self, threads: int, progress: Progress) -> Result:
        tallies: dict[str, Tally] = {}
        kept: dict[str, list[Floats]] = {name: [] for name in self.kept}
        middle = self.alpha.shape[1] // 2
        for values in self._thousands(threads, progress):
            means = {name: each_run.mean(1) for name, each_run in values.items()}
            for name, each_run in means.items():
                tallies.setdefault(name, Tally()).add(each_run)
            for name, so_far in kept.items():
                quantity = name.removeprefix(EACH).removeprefix(INSTANT)
                so_far.append(means[quantity] if name.startswith(EACH) else values[quantity][:, middle].copy())
            values.clear()  # The next runs need the memory.
        summaries = {name: np.array([tally.mean, tally.squares]) for name, tally in tallies.items()}
        return summaries | {name: np.hstack(kept[name]) for name in kept} | {"alpha": self.alpha.mean(1)}

    def _thousands(self, threads: int, progress: Progress) -> Iterator[dict[str, Floats]]:
        """Every quantity, indexed [point, α within it, run], for as many runs at a time as keep the memory small."""
        ensembles, done = [*map(self.ensemble, self.experiments)], 0
        for first in range(0, len(self.numbers), BATCH):
            numbers, own = self.numbers[first : first + BATCH], dict[str, Floats]()
            for ensemble in ensembles:

                def report(share: float, before: int = done, runs: int = len(numbers)) -> None:
                    progress((before + share * runs) / (len(ensembles) * len(self.numbers)))

                values = ensemble.run(self.seed, numbers, threads, report)
                values = {name: values.pop(name).reshape(*self.alpha.shape, -1) for name in [*values]}
                own |= {REFERENCE: values["error"], DIFFERENCE: own["error"] - values["error"]} if own else values
                values.clear()
                done += len(numbers)
            yield own

    def runs(self) -> Runs:
        return Runs(self.experiments, self.size, self.alpha, self.numbers, len(self.kept))

    def seconds(self) -> float:
        return 0.005

    def __str__(self) -> str:
        runs = f"runs {self.numbers[0]} to {self.numbers[-1]} of seed {self.seed}"
        return f"{' less '.join(map(str, self.experiments))}: {runs}, at N = {self.size}, to α = {self.alpha.max():g}"
