"""Means and standard errors over runs, gathered batch by batch."""

from collections.abc import Iterator

import numpy as np

from online_perceptron.model.teacher import Floats

BATCH = 1000


def batches(runs: int) -> Iterator[range]:
    """Run numbers in batches of a fixed size, so that more runs leave the earlier batches alone."""
    return (range(first, min(first + BATCH, runs)) for first in range(0, runs, BATCH))


class Tally:
    """The mean and standard error over the last axis of all the arrays that were added."""

    def __init__(self) -> None:
        self.runs = 0
        self.mean: Floats = np.zeros(())
        self.squares: Floats = np.zeros(())

    @staticmethod
    def summary(values: Floats) -> Floats:
        """The mean, and the sum of squares about it."""
        with np.errstate(invalid="ignore", over="ignore"):
            mean = values.mean(-1)
            return np.array([mean, ((values - mean[..., None]) ** 2).sum(-1)])

    def add(self, values: Floats) -> None:
        self.merge(values.shape[-1], *self.summary(values))

    def merge(self, runs: int, mean: Floats, squares: Floats) -> None:
        """Chan's update, which loses no digits however small the scatter is."""
        if self.runs:
            with np.errstate(invalid="ignore", over="ignore"):
                shift, share = (np.where(mean == self.mean, 0, mean - self.mean), runs / (self.runs + runs))
                mean, squares = (self.mean + shift * share, self.squares + squares + shift**2 * self.runs * share)
        self.runs, self.mean, self.squares = self.runs + runs, mean, squares

    @property
    def sem(self) -> Floats:
        """NaN for a single run, which has no scatter to show."""
        with np.errstate(invalid="ignore"):
            return np.sqrt(self.squares / (self.runs * (self.runs - 1.0)))
