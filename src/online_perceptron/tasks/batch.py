"""The task of a simulation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.statistics import Tally
from online_perceptron.store.files import Result
from online_perceptron.tasks.task import Progress, Runs, Task

if TYPE_CHECKING:
    from online_perceptron.simulation.ensemble import Ensemble


@dataclass(frozen=True, eq=False)
class Batch(Task):
    """Some runs, each averaged over the last axis of `alpha`.

    The result has each quantity's mean and sum of squares, and as `each NAME` every run's value of
    the `kept` ones.
    """

    stage = "simulation"
    experiment: Experiment
    alpha: Floats
    size: int
    seed: int
    numbers: range
    kept: tuple[str, ...]

    def ensemble(self) -> "Ensemble":
        from online_perceptron.simulation.ensemble import Ensemble

        return Ensemble(self.experiment, self.alpha.ravel(), self.size, None)

    def compile(self) -> None:
        self.ensemble()

    def compute(self, threads: int, progress: Progress) -> Result:
        values = self.ensemble().run(self.seed, self.numbers, threads, progress)
        each = {name: values.pop(name).reshape(*self.alpha.shape, -1).mean(1) for name in [*values]}
        summaries = {name: Tally.summary(runs) for name, runs in each.items()}
        return summaries | {f"each {name}": each[name] for name in self.kept} | {"alpha": self.alpha.mean(1)}

    def runs(self) -> Runs:
        return Runs(self.experiment, self.size, self.alpha, self.numbers)

    def seconds(self) -> float:
        return 0.005
