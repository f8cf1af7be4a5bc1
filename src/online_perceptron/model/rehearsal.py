"""A few examples for a learner in plain Python, to check its compiled form and to count its work."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from online_perceptron.model.experiment import Experiment
from online_perceptron.model.learner import Learner


def rehearsal(learner: Learner, experiment: Experiment, size: int, examples: int) -> Iterator[dict[str, Any]]:
    """The learner's arguments for each example. The arrays are the same ones throughout, and the labels are random."""
    chance = np.random.default_rng(0)
    arrays = {name: array.copy() for name, array in learner.arrays(experiment, size).items()}
    known = learner.told(experiment, size) | arrays | {"weights": chance.standard_normal(size) / math.sqrt(size)}
    for number in range(examples):
        example, label = chance.standard_normal(size), 1.0 if chance.random() < 0.5 else -1.0
        yield known | {"example": example, "label": label, "alpha": experiment.first_alpha + number / size}
