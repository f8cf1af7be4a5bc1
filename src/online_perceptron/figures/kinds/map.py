"""A heat map over two swept parameters."""

from online_perceptron.errors import InputError
from online_perceptron.figures import learning
from online_perceptron.figures.kinds import stationary
from online_perceptron.figures.series import Series


def matters(parameter: str) -> bool:
    return True


def add_traces(series: Series) -> None:
    for column in "xy":
        axis = series.axes[column]
        if not axis.is_swept or len({place[axis.quantity] for place in series.places()}) < 2:
            raise InputError("with `z`, this axis needs a parameter that is swept over two values or more.", *axis.path)
    if series["show"] == "both":
        if "show" in series.keys:
            raise series.refuse("show", "a heat map shows theory or simulation. For both, make two panels.")
        has_theory = learning.has_theory(series, series.case(series.places()[0]))
        series.values = {**series.values, "show": "theory" if has_theory else "simulation"}
    learning.show(series, lambda: stationary.theory(series), lambda: stationary.simulation(series), shape="map")
