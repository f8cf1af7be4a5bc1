"""How long a run must be for its last part to be stationary, by the theory."""

import math
from dataclasses import dataclass

import numpy as np

from online_perceptron.errors import ComputationError, RuleError
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.store.files import Result
from online_perceptron.tasks.task import Progress, Task

LENGTHS = np.outer(10.0 ** np.arange(1, 15), [1, 2, 5]).ravel()
WAY_OUT = "With `stationary: false` the end of each run is drawn as it is, beside the theory for the same α."


@dataclass(frozen=True, eq=False)
class Settling(Task):
    """The runs of each experiment are averaged over `window`, or else over their second half.

    They have settled if the theory, so averaged, gives each quantity to within `tolerance` of its
    limit. With a `span` of α, it is an error if they have not. Without, the result is the `alpha`
    at which they have, four times over.
    """

    experiments: tuple[Experiment, ...]
    quantities: tuple[str, ...]
    tolerance: float
    window: float | None
    span: tuple[float | None, float] | None

    def compute(self, threads: int, progress: Progress) -> Result:
        if self.span is None:
            return {"alpha": np.array([self._needed(each, self.tolerance / 4) for each in self.experiments])}
        first, last = self.span
        unsettled = [
            (self._needed(each, self.tolerance), index)
            for index, each in enumerate(self.experiments)
            if not self._settled(each, max(first or 0, each.first_alpha), np.array([last]), self.tolerance)[0]
        ]
        if unsettled:
            needed, index = max(unsettled)
            raise ComputationError(
                f"by α = {last:g} the runs have not settled, for {self.experiments[index]}. They need `alpha: "
                f"{max(needed, 2 * last):g}`; or leave `alpha` out, and each run is made long enough. {WAY_OUT}"
            )
        return {}

    def _needed(self, experiment: Experiment, tolerance: float) -> float:
        lasts = 2 * experiment.phases()[-1].begin + (self.window or 0) + LENGTHS
        for among in np.split(lasts, [9, 18, 27]):
            settled = self._settled(experiment, experiment.first_alpha, among, tolerance)
            stays_settled = np.logical_and.accumulate(settled[::-1])[::-1]
            if stays_settled.any():
                return float(among[stays_settled.argmax()])
        raise ComputationError(f"the runs never settle, for {experiment}. {WAY_OUT}")

    def _settled(self, experiment: Experiment, first: float, lasts: Floats, tolerance: float) -> np.ndarray:
        from online_perceptron.theory.curves import learning_curve
        from online_perceptron.theory.stationary import stationary_values

        windows = np.full(len(lasts), self.window) if self.window else (lasts - first) / 2
        alpha = lasts[:, None] - np.outer(windows, np.linspace(0.05, 0.95, 10))
        try:
            limits = stationary_values(experiment, self.quantities)
            curve = learning_curve(experiment, alpha.ravel(), 1e-7)
        except (ComputationError, RuleError) as error:
            raise ComputationError(f"the theory cannot tell whether the runs settle. {error} {WAY_OUT}") from None
        settled = np.ones(len(lasts), bool)
        for name, limit in limits.items():
            # A limit of 0 has no relative error, and an overlap is judged on its whole range.
            scale = 0.5 if name == "overlap" else abs(limit) if abs(limit) > 1e-7 else 0.05
            gap = abs(curve[name].reshape(alpha.shape).mean(1) - limit)
            settled &= math.isnan(limit) or (math.isfinite(limit) and gap <= tolerance * scale)
        return settled

    def seconds(self) -> float:
        return 0.02 * len(self.experiments)

    def __str__(self) -> str:
        return f"when the runs settle, for {len(self.experiments)} experiment(s) from {self.experiments[0]}"
