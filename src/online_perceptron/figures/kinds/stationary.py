"""Where learning ends up, against a swept parameter."""

import math
from dataclasses import replace

from online_perceptron.figures import grids, learning
from online_perceptron.figures.series import Case, Series
from online_perceptron.figures.table import Part
from online_perceptron.model.quantities import measurable
from online_perceptron.model.state import EXCESSES
from online_perceptron.model.teacher import Floats
from online_perceptron.tasks.settling import WAY_OUT, Settling, needed_alpha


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
    if not series["stationary"] or series.reference == "theory":
        return [learning.simulation_part(series, case, _window(series, case, case.size, None)) for case in cases]
    if not learning.has_theory(series, cases[0]):
        raise series.refuse("stationary", f"there is no theory to tell whether these runs settle. {WAY_OUT}")
    return [_settled_part(series, case) for case in cases]


def _settled_part(series: Series, case: Case) -> Part:
    cases = learning.with_reference(series, case)
    experiments = tuple(learning.for_theory(each.experiment) for each in cases)
    drawn = [*series.quantities.values()][-1]
    quantity = drawn if drawn in (*measurable(case.experiment), *EXCESSES) else "error"
    quantity = "error" if series.reference == "best" else quantity
    settling = Settling(experiments, quantity, series["average_over"], series["alpha"])
    task, last = learning.optimized(series, settling, cases), None
    if series["alpha"] is None:
        series.settling.append(task)
        # Until the theory is known, the shortest run stands in, so that the rest can be checked.
        last = case.experiment.first_alpha + 2 * (series["average_over"] or 1)
        if task.digest in series.context.settled:
            last = needed_alpha(series.context.settled[task.digest], series["runs"], case.size)
    part = learning.simulation_part(series, case, _window(series, case, case.size, last))
    return replace(part, settling=task, last=last)


def _window(series: Series, case: Case, size: float, last: float | None) -> Floats:
    """The α at the end of a run over which it is averaged."""
    first, last = (case.experiment.first_alpha, last) if last else learning.span(series, case.experiment)
    window = series["average_over"] or (last - first) / 2
    if window > last - first:
        raise series.refuse("average_over", f"{window:g} is longer than the run, {last - first:g}.")
    return grids.binned_grid(case.experiment, last - window, last, 1, False, size, 50)
