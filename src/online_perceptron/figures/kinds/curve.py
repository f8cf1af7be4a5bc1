"""A learning curve against α, or a flow against another quantity."""

from online_perceptron.figures import grids, learning
from online_perceptron.figures.series import Series
from online_perceptron.figures.table import Part


def matters(parameter: str) -> bool:
    return True


def add_traces(series: Series) -> None:
    case, x = series.case({}), series.axes["x"]
    in_ratios = x.log or x.quantity != "alpha"
    first, last = learning.span(series, case.experiment)
    if first == 0 and x.log and x.quantity == "alpha":
        first = last / 1000

    def theory() -> list[Part]:
        return [learning.theory_part(series, case, grids.theory_grid(case.experiment, first, last, in_ratios))]

    def simulation() -> list[Part]:
        points = series["points"] or (200 if series["marker"] == "band" else 20)
        grid = grids.binned_grid if series["binned"] else grids.simulation_grid
        alpha = grid(case.experiment, first, last, points, in_ratios, case.size)
        return [learning.simulation_part(series, case, alpha[alpha.mean(1) >= min(first - 1e-9, alpha[-1].mean())])]

    learning.show(series, theory, simulation, slope=series["slope"], from_start=not series.values["binned"])
