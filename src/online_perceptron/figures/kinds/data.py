"""Points from a file. It is read when the figure is drawn, since a rule of the user's may have yet to make it."""

from online_perceptron.figures.data import DataFile
from online_perceptron.figures.series import Series
from online_perceptron.figures.table import Part


def matters(parameter: str) -> bool:
    return False


def add_traces(series: Series) -> None:
    logarithmic = tuple(name for name in "xy" if series.axes[name].log)
    file = DataFile(series["data"], series.key_of("data"), logarithmic)
    shape = {"band": "band", None: "line" if "line" in series.keys else "markers"}.get(series["marker"], "markers")
    axes = {name: name for name in series.axes}
    series.add("data", shape, [Part([])], axes=axes, slope=series["slope"], file=file)
