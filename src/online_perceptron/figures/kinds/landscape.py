"""The error as a function of the overlap, E(R)."""

import math

import numpy as np

from online_perceptron.figures.kinds.best import QUANTITIES
from online_perceptron.figures.series import Series
from online_perceptron.figures.table import Part
from online_perceptron.tasks.landscape import TEACHER_KEYS, Landscape

OVERLAPS = np.array([round(math.sin(step * math.pi / 200), 12) for step in range(-100, 101)])


def matters(parameter: str) -> bool:
    return parameter in TEACHER_KEYS


def add_traces(series: Series) -> None:
    if series.quantities["x"] != "overlap" or series.quantities["y"] not in QUANTITIES:
        raise series.refuse("show", f"'landscape' needs `x: overlap` and a y of {', '.join(QUANTITIES)}.")
    teacher = series.case({}, only=TEACHER_KEYS).experiment
    series.add("theory", "line", [Part([Landscape(teacher, OVERLAPS)])], slope=series["slope"], from_start=True)
