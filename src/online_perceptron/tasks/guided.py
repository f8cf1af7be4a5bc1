"""A simulation at the optimal rate. It has a module of its own, since it alone depends on the theory."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from online_perceptron.model.experiment import Experiment
from online_perceptron.tasks.batch import Batch

if TYPE_CHECKING:
    from online_perceptron.simulation.ensemble import Ensemble


@dataclass(frozen=True, eq=False)
class GuidedBatch(Batch):
    def ensemble(self, experiment: Experiment) -> "Ensemble":
        from online_perceptron.tasks.coupling import ensemble_of

        return ensemble_of(experiment, self.alpha.ravel(), self.size)
