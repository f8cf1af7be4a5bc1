"""The units of work. Each result is named by a digest of its parameters and of its code."""

import contextlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from online_perceptron.digests import digest, fingerprint
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.quantities import QUANTITIES, errors
from online_perceptron.model.teacher import Floats, critical_wedges, generalization_error, optimum
from online_perceptron.pipeline import store
from online_perceptron.pipeline.code import code_digest, rule_digest
from online_perceptron.statistics import Tally


class Task(ABC):
    stage: ClassVar[str] = "theory"

    @abstractmethod
    def parameters(self) -> list[object]:
        """All that the result depends on, besides the stage's code."""

    @abstractmethod
    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        """The result. `results` is the folder of cached results, if there is one."""

    @cached_property
    def digest(self) -> str:
        return digest(type(self).__name__, code_digest(self.stage), self.parameters())

    @property
    def path(self) -> str:
        """Where the result lies, within the folder of results."""
        return f"{self.stage}/{self.digest}.npz"

    def files(self) -> list[str]:
        """All that the task keeps in that folder."""
        return [self.path]

    def seconds(self) -> float:
        """A rough cost on one core."""
        return 1.0

    def megabytes(self, threads: int) -> float:
        """The memory that it needs on top of the libraries'."""
        return 0.0


def identity(experiment: Experiment, *ignored: str) -> list[object]:
    keys = {key: value for key, value in experiment.as_config().items() if key not in ignored}
    return [keys, rule_digest(experiment.rule.definition)]


@dataclass(eq=False)
class Curve(Task):
    """The theory at each α, averaged over the last axis of `alpha`."""

    experiment: Experiment
    alpha: Floats

    def parameters(self) -> list[object]:
        return [identity(self.experiment, "inputs"), fingerprint(self.alpha)]

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        from online_perceptron.theory.curves import learning_curve

        curve = learning_curve(self.experiment, self.alpha.ravel()) | {"alpha": self.alpha}
        return {name: values.reshape(self.alpha.shape).mean(1) for name, values in curve.items()}

    def __str__(self) -> str:
        return f"theory to α = {self.alpha.max():g} of {self.experiment}"


@dataclass(eq=False)
class Values(Task):
    """The theory of several experiments in the limit α → ∞, or else averaged over `alpha`.

    A job costs more than a value does, so one job takes a whole sweep and caches each value.
    """

    experiments: list[Experiment]
    alpha: Floats | None = None

    @cached_property
    def points(self) -> list[str]:
        shared = code_digest(self.stage), fingerprint(self.alpha)
        return [f"points/{digest(shared, identity(each, 'inputs'))}.npz" for each in self.experiments]

    def parameters(self) -> list[object]:
        return [self.points]

    def files(self) -> list[str]:
        return [self.path, *self.points]

    def seconds(self) -> float:
        return 0.1 * len(self.experiments)

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        rows = [
            self._point(each, results and results / point)
            for each, point in zip(self.experiments, self.points, strict=True)
        ]
        return dict(zip(QUANTITIES, np.transpose(rows), strict=True))

    def _point(self, experiment: Experiment, path: Path | None) -> Floats:
        from online_perceptron.theory.stationary import stationary_values

        if path:
            with contextlib.suppress(FileNotFoundError, store.DamagedResult):
                return np.asarray(store.load(path)["values"])
        found = (
            stationary_values(experiment)
            if self.alpha is None
            else Curve(experiment, self.alpha).compute(1, None)
        )
        values = np.array([found[name] for name in QUANTITIES]).ravel()
        if path:
            store.save(path, {"values": values}, shared=True)
        return values

    def __str__(self) -> str:
        return f"{len(self.experiments)} value(s) of the theory, from {self.experiments[0]}"


@dataclass(eq=False)
class Landscape(Task):
    """The error at given overlaps or, without any, at each teacher's best overlap."""

    experiments: list[Experiment]
    overlaps: Floats | None = None
    along_wedge: bool = False

    def parameters(self) -> list[object]:
        return [
            [(each.wedge, each.noise) for each in self.experiments],
            fingerprint(self.overlaps),
            self.along_wedge,
        ]

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        wedge, noise = np.transpose([(each.wedge, each.noise) for each in self.experiments])
        if self.along_wedge and wedge[0] < (jump := critical_wedges()[1]) < wedge[-1]:
            wedge, noise = np.union1d(wedge, [jump - 1e-10, jump + 1e-10]), noise[0]
        if self.overlaps is None:
            overlap, error = np.transpose([optimum(each) for each in wedge])
        else:
            overlap, error = self.overlaps, generalization_error(self.overlaps, wedge[0])
        return {"overlap": overlap, "wedge": wedge} | errors(error, noise)

    def __str__(self) -> str:
        return f"E(R) for {len(self.experiments)} teacher(s)"


@dataclass(eq=False)
class Batch(Task):
    """Some runs of a simulation, each averaged over the last axis of `alpha`."""

    stage = "simulation"
    experiment: Experiment
    alpha: Floats
    size: int
    seed: int
    runs: range

    def parameters(self) -> list[object]:
        theory = code_digest("theory") if self.experiment.rule.rate == "optimal" else None
        runs = self.runs.start, self.runs.stop
        return [identity(self.experiment), fingerprint(self.alpha), self.size, self.seed, runs, theory]

    def seconds(self) -> float:
        examples = (self.alpha.max() - self.experiment.first_alpha) * self.size * len(self.runs)
        return float(examples * self.experiment.seconds_per_example(self.size))

    def megabytes(self, threads: int) -> float:
        vectors = 700 * self.size * threads if self.experiment.inputs == "binary" else 0
        return (160 * self.alpha.size * len(self.runs) + vectors) / 1e6

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        """Each quantity's mean and sum of squares, and each run's error, for paired comparisons."""
        from online_perceptron.coupling import ensemble_of

        ensemble = ensemble_of(self.experiment, self.alpha.ravel(), self.size)
        values = ensemble.run(self.seed, self.runs, threads, lambda _: None)
        each = {name: values.pop(name).reshape(*self.alpha.shape, -1).mean(1) for name in QUANTITIES}
        return {name: Tally.summary(runs) for name, runs in each.items()} | {"errors": each["error"]}

    def __str__(self) -> str:
        runs = f"runs {self.runs.start}-{self.runs.stop - 1}"
        return f"{runs} at N = {self.size} to α = {self.alpha.max():g} of {self.experiment}"
