"""Where learning ends up, against a swept parameter."""

import math
from collections.abc import Iterator

from online_perceptron.figures import grids, learning
from online_perceptron.figures.series import Case, Series
from online_perceptron.figures.table import Part
from online_perceptron.model.quantities import measurable
from online_perceptron.model.teacher import Floats
from online_perceptron.tasks.settling import WAY_OUT, Settling
from online_perceptron.tasks.task import Task

# How close to its limit the theory must have come, for a run to count as stationary.
SETTLED, SETTLED_FOR_AN_EXCESS = 0.02, 0.005
CHECKED_TOGETHER = 100


def matters(parameter: str) -> bool:
    return True


def add_traces(series: Series) -> None:
    learning.show(series, lambda: theory(series), lambda: simulation(series), slope=series["slope"])


def theory(series: Series) -> list[Part]:
    cases = map(series.case, series.places(simulated=series["show"] == "simulation"))
    if series["stationary"]:
        return [learning.theory_part(series, case, None) for case in cases]
    return [learning.theory_part(series, case, _window(series, case, math.inf, None)) for case in cases]


def simulation(series: Series) -> list[Part]:
    cases = [series.case(place) for place in series.places(simulated=True)]
    lasts: list[float | None] = [None] * len(cases)
    if series["stationary"] and series.reference != "theory":
        if not learning.has_theory(series, cases[0]):
            raise series.refuse("stationary", f"there is no theory to tell whether these runs settle. {WAY_OUT}")
        if series["alpha"] is None:
            series.settling = [_settling(series, [case]) for case in cases]
            # Until the lengths are known, the shortest run stands in, so that the rest can be checked.
            shortest = max(case.experiment.first_alpha for case in cases) + 2 * (series["average_over"] or 1)
            lasts = [series.context.lengths.get(task.digest, shortest) for task in series.settling]
        else:
            series.checks += _checks(series, cases)
    windows = [_window(series, case, case.size, last) for case, last in zip(cases, lasts, strict=True)]
    return [learning.simulation_part(series, case, alpha) for case, alpha in zip(cases, windows, strict=True)]


def _checks(series: Series, cases: list[Case]) -> Iterator[Task]:
    for first in range(0, len(cases), CHECKED_TOGETHER):
        yield _settling(series, cases[first : first + CHECKED_TOGETHER])


def _settling(series: Series, cases: list[Case]) -> Task:
    cases = [each for case in cases for each in learning.with_reference(series, case)]
    experiments = tuple(learning.for_theory(case.experiment) for case in cases)
    shown = {*series.quantities.values()}.intersection(*map(measurable, experiments[:2]))
    tolerance = SETTLED_FOR_AN_EXCESS if series.reference else SETTLED
    quantities = tuple(sorted({"error", *shown}))
    task = Settling(experiments, quantities, tolerance, series["average_over"], series["alpha"])
    return learning.optimized(series, task, cases)


def _window(series: Series, case: Case, size: float, last: float | None) -> Floats:
    """The α at the end of a run over which it is averaged."""
    first, last = (case.experiment.first_alpha, last) if last else learning.span(series, case.experiment)
    window = series["average_over"] or (last - first) / 2
    if window > last - first:
        raise series.refuse("average_over", f"{window:g} is longer than the run, {last - first:g}.")
    return grids.binned_grid(case.experiment, last - window, last, 1, False, size, 50)
