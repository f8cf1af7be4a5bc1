"""On-line perceptron learning: theory at N = ∞ and simulation at finite N.

import online_perceptron as op

experiment = op.Experiment(rule="self_adaptive", drift=0.2)
theory = op.integrate(experiment, alpha=[1, 2, 5])
runs = op.simulate(experiment, alpha=[1, 2, 5], size=149, runs=50)
"""

from online_perceptron import maths
from online_perceptron.api import integrate, optimize, relaxation_rates, simulate, simulate_runs, stationary
from online_perceptron.config.home import snakefile
from online_perceptron.errors import ComputationError, InputError, PerceptronError, RuleError
from online_perceptron.figures.notebook import Figure, figure, plot
from online_perceptron.model.declaration import rule
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.learner import learner
from online_perceptron.model.teacher import critical_wedges, generalization_error, optimum
from online_perceptron.model.values import Allowed

__all__ = [
    "Allowed",
    "ComputationError",
    "Experiment",
    "Figure",
    "InputError",
    "PerceptronError",
    "RuleError",
    "critical_wedges",
    "figure",
    "generalization_error",
    "integrate",
    "learner",
    "maths",
    "optimize",
    "optimum",
    "plot",
    "relaxation_rates",
    "rule",
    "simulate",
    "simulate_runs",
    "snakefile",
    "stationary",
]
