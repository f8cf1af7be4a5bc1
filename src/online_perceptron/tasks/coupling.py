"""The one place where the engines meet: a simulation takes its optimal rate from the theory."""

from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.ensemble import Ensemble


def ensemble_of(experiment: Experiment, alpha: Floats, size: int) -> Ensemble:
    optimal = None
    if experiment.rule.rate == "optimal":
        from online_perceptron.theory.curves import OptimalRate

        optimal = OptimalRate(experiment, alpha.max())
    return Ensemble(experiment, alpha, size, optimal)
