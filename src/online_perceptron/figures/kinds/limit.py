"""The theory's value as α → ∞: a level guide line, or a point in a flow."""

from online_perceptron.errors import InputError
from online_perceptron.figures import learning
from online_perceptron.figures.series import Series
from online_perceptron.model.experiment import DEFAULTS


def matters(parameter: str) -> bool:
    return parameter not in ("size", "inputs")


def add_traces(series: Series) -> None:
    if "z" in series.axes:
        raise InputError("a limit has no place in a heat map.", *series.path, "show")
    case = series.case({}, only=[key for key in DEFAULTS if matters(key)])
    series.refuse_unknown_quantities(case)
    series.add(
        "theory", "point" if series.axes["x"].is_measured else "guide", [learning.theory_part(series, case, None)]
    )
