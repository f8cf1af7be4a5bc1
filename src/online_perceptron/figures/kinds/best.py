"""The least error that any student can have, or its overlap: a guide, or a curve against a parameter."""

from online_perceptron.figures.series import Series
from online_perceptron.figures.table import Part
from online_perceptron.tasks.landscape import TEACHER_KEYS, Cusp, Landscape

QUANTITIES = ("overlap", "error", "prediction_error", "ability")
# It serves only to tell whether a sweep passes the cusp, which the task places exactly.
ROUGHLY_A_C2 = 0.8086000944


def matters(parameter: str) -> bool:
    return parameter in TEACHER_KEYS


def add_traces(series: Series) -> None:
    x, measured = series.axes["x"], [axis.quantity for axis in series.axes.values() if axis.is_measured]
    if not {*measured} <= {*QUANTITIES} or "z" in series.axes:
        raise series.refuse("show", f"'best' needs a y of {', '.join(QUANTITIES)}.")
    if not (x.is_swept and x.quantity in series.sweeps):
        teacher = series.case({}, only=TEACHER_KEYS).experiment
        series.add("theory", "point" if x.is_measured else "guide", [Part([Landscape(teacher)])])
        return
    cases = [series.case(place, only=TEACHER_KEYS) for place in series.places()]
    parts = [Part([Landscape(case.experiment)], given=case.place) for case in cases]
    below = sum(case.experiment.wedge < ROUGHLY_A_C2 for case in cases)
    if 0 < below < len(cases):
        parts.insert(below, Part([Cusp(cases[0].experiment)]))
    jumps = series.quantities == {"x": "wedge", "y": "overlap"}
    series.add("theory", "line", parts, slope=series["slope"], jumps=jumps)
