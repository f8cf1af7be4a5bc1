"""The kinds of series, a module each.

A kind has `add_traces(series)`, which says what to compute and how to show it, and
`matters(parameter)`, which says whether a swept parameter matters to it. A new one is a module here,
and its name among the values of `show` in config/schema.py.
"""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from online_perceptron.figures.draw.picture import Axis


def of(settings: Mapping[str, Any], axes: Mapping[str, Axis]) -> ModuleType:
    name = "data" if settings["data"] else settings["show"]
    if name in ("both", "theory", "simulation"):
        name = "map" if "z" in axes else "stationary" if axes["x"].is_swept else "curve"
    return import_module(f"{__name__}.{name}")
