"""The teacher, the rules and the experiment, in plain Python."""

# This declares the built-in rules and the learner. No engine imports them, so an edit to one touches only its results.
from online_perceptron.model import bayesian, rules  # noqa: F401
