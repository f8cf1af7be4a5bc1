"""A heat map over two swept parameters."""

from collections.abc import Mapping

from online_perceptron.errors import InputError
from online_perceptron.figures.draw.picture import Axis, Trace
from online_perceptron.figures.kinds.kind import Shown
from online_perceptron.figures.kinds.stationary import AtEachPlace
from online_perceptron.figures.series import Series
from online_perceptron.figures.shapes.companions import OnBound
from online_perceptron.figures.shapes.heat_map import HeatMap
from online_perceptron.tasks.task import Task


class Map(AtEachPlace):
    NAME = "a heat map"

    @classmethod
    def suits(cls, axes: Mapping[str, Axis]) -> bool:
        return "z" in axes

    def sources(self, series: Series) -> list[str]:
        for column in "xy":
            axis = series.axes[column]
            if not axis.is_swept or len(series.values_along(axis)) < 2:
                raise InputError(
                    "with `z`, this axis needs a parameter that is swept over two values or more.", *axis.path
                )
        if self.show == "both" and "show" in series.keys:
            raise series.refuse("show", "a heat map shows theory or simulation. For both, make two panels.")
        return super().sources(series)[:1]

    def shown(self, series: Series) -> list[Shown]:
        is_theory = self.sources(series) == ["theory"]
        rows = self.rows(series, self.theory(series) if is_theory else self.simulation(series))
        companions = (OnBound(),) if rows.optimized else ()
        return [Shown(rows, Trace("theory" if is_theory else "simulation", HeatMap(), companions))]

    def checks_without_runs(self, series: Series) -> list[Task]:
        if self.ignores_alpha(series):
            raise series.refuse(
                "alpha",
                "this map shows the limit α → ∞. For the values at this α add `stationary: false`, and a short "
                "`average_over`. For the limit, leave `alpha` out.",
            )
        return []


KIND = Map
