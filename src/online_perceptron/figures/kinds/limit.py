"""The theory's value as α → ∞: a level guide line, or a point in a flow."""

from dataclasses import replace

from online_perceptron.errors import InputError
from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.kinds.kind import Shown, WithLine
from online_perceptron.figures.kinds.learning import WithTheory, for_theory
from online_perceptron.figures.series import Case, Series, has_parameter
from online_perceptron.figures.shapes.guide import Guide
from online_perceptron.figures.shapes.point import Point
from online_perceptron.figures.symbols import Symbols
from online_perceptron.figures.table import Rows


class TheLimit(WithTheory, WithLine):
    NAME = "a limit"
    SHOWS = ("limit",)

    @classmethod
    def depends_on(cls, key: str) -> bool:
        return key not in ("size", "inputs")

    def first_case(self, series: Series) -> Case:
        case = self.case(series, {})
        return replace(case, experiment=for_theory(case.experiment))

    def shown(self, series: Series) -> list[Shown]:
        if "z" in series.axes:
            raise InputError("a limit has no place in a heat map.", *series.path, "show")
        for key in series.along:
            if self.depends_on(key) and has_parameter(series.experiment, key):
                raise series.refuse("show", f"this limit varies with {key}, which is on the x axis. Write `theory`.")
        case = self.first_case(series)
        self.refuse_unknown_quantities(series, case)
        rows = Rows(series.quantities, [self.theory_part(series, case, None)], tuple(case.bounds))
        return [Shown(rows, Trace("theory", Point() if series.axes["x"].is_measured else Guide(self.line)))]

    def in_words(self, series: Series, symbols: Symbols) -> list[str]:
        return [*super().in_words(series, symbols), r"the limit $\alpha \to \infty$"]


KIND = TheLimit
