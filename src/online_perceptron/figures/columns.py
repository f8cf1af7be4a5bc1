"""The columns of a figure's CSV."""

from typing import Any

import numpy as np

from online_perceptron.figures.draw.picture import Page, Panel, Trace
from online_perceptron.store.files import Result
from online_perceptron.tasks.optimum import BEST

USUAL = ("series", "kind", "x", "y", "sem", "size", "runs", "x_sem", "alpha", "shape", "panel")
OF_A_FIT = ("slope", "slope_sem", "fit")
# A parameter with one of these names gets "swept" or "optimized" before it.
OURS = (*USUAL, *OF_A_FIT, "z", "low", "high", "run", "on_bound")


def rows_of(page: Page) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows. After the usual columns come those that only this figure has."""
    parts = [_of_a_trace(panel, trace, columns) for panel, drawn in page for trace, columns in drawn]
    names = dict.fromkeys([*USUAL, *(name for part in parts for name in part)])
    header = sorted(names, key=OF_A_FIT.__contains__)
    rows: list[list[Any]] = []
    for part in parts:
        cells, count = [part.get(name, np.nan) for name in header], len(part["x"])
        lists = [cell.tolist() if isinstance(cell, np.ndarray) else [cell] * count for cell in cells]
        rows += map(list, zip(*lists, strict=True))
    return header, rows


def swept_column(parameter: str) -> str:
    return f"swept {parameter}" if parameter in OURS and parameter != "size" else parameter


def _of_a_trace(panel: Panel, trace: Trace, columns: Result) -> dict[str, Any]:
    part: dict[str, Any] = {"series": trace.name, "kind": trace.source, "shape": trace.shape.NAME, "panel": panel.title}
    on_axes = {axis.quantity: columns[name] for name, axis in panel.axes.items() if axis.is_swept}
    for name, value in (trace.swept | ({} if trace.shape.SPANS_THE_PANEL else on_axes)).items():
        part[swept_column(name)] = value
    for name, values in columns.items():
        parameter = name.removeprefix(BEST)
        part[f"optimized {parameter}" if name != parameter and parameter in OURS else parameter] = values
    return part
