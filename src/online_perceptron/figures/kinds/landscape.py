"""The error as a function of the overlap, E(R)."""

import math

import numpy as np

from online_perceptron.figures.kinds.best import QUANTITIES, OfTheTeacher
from online_perceptron.figures.kinds.kind import Shown
from online_perceptron.figures.series import Case, Series
from online_perceptron.figures.shapes.line import Line
from online_perceptron.figures.symbols import Symbols
from online_perceptron.figures.table import Part
from online_perceptron.tasks.landscape import Landscape

OVERLAPS = np.array([round(math.sin(step * math.pi / 200), 12) for step in range(-100, 101)])


class ErrorLandscape(OfTheTeacher):
    NAME = "a landscape"
    SHOWS = ("landscape",)

    def first_case(self, series: Series) -> Case:
        return self.case(series, {})

    def shown(self, series: Series) -> list[Shown]:
        if series.quantities["x"] != "overlap" or series.quantities["y"] not in QUANTITIES:
            raise series.refuse("show", f"'landscape' needs `x: overlap` and a y of {', '.join(QUANTITIES)}.")
        part = Part([Landscape(self.first_case(series).experiment, OVERLAPS)])
        return self.as_a_line(series, [part], Line(self.line), from_start=True)

    def in_words(self, series: Series, symbols: Symbols) -> list[str]:
        return ["any student"]


KIND = ErrorLandscape
