"""The kinds of series. Each is a module whose `KIND` holds its settings and says what to compute and to draw."""

from importlib import import_module

from online_perceptron.figures.kinds.kind import Kind

MODULES = ("curve", "stationary", "map", "limit", "best", "landscape", "data", "power_law")
KINDS: list[type[Kind]] = [import_module(f"{__name__}.{module}").KIND for module in MODULES]
