"""The axes of a panel."""

import math
from typing import Any

import numpy as np

from online_perceptron.config import schema
from online_perceptron.config.layers import Tree, Written, leaves
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.figures import symbols
from online_perceptron.figures.draw.picture import Axis
from online_perceptron.figures.series import Series
from online_perceptron.model.values import as_number


def axes_of(tree: Tree, panel: schema.Panel, path: KeyPath, used: set[Written]) -> dict[str, Axis]:
    swept = {key: items for each in (*panel.series.values(), panel) for key, items in each.sweep.items()}
    axes = {}
    if panel.contours and not panel.z:
        raise InputError("these are levels of `z`, which is not given.", *path, "contours")
    used.update(leaves(tree.get("contours")))
    for column, usual in ({"x": "alpha", "y": "error"} | ({"z": "error"} if panel.z else {})).items():
        config: schema.Axis = getattr(panel, column)
        used.update(leaves(tree.get(column)))
        quantity = config.quantity or usual
        is_swept = quantity in swept and column in ("xy" if panel.z else "x")
        log = config.scale == "log" or (config.scale is None and is_swept and _in_equal_ratios(swept[quantity]))
        axes[column] = Axis(
            quantity=quantity,
            label=config.label or symbols.axis_label(quantity, is_swept),
            log=log,
            extent=config.range,
            marks=tuple(config.marks),
            is_swept=is_swept,
            is_typed=bool(config.label),
            path=(*path, column),
        )
        if config.marks and column == "z":
            raise InputError("a colour bar has no marks. See `contours`.", *path, column, "marks")
    if panel.z and axes["x"].quantity == axes["y"].quantity:
        raise InputError("a heat map needs two different parameters on x and y.", *path, "y")
    return axes


def _in_equal_ratios(items: list[object]) -> bool:
    numbers = np.sort([as_number(value) for value in schema.expanded(items)])
    return bool(len(numbers) > 2 and 0 < 100 * numbers[0] <= numbers[-1] and np.median(numbers) < numbers[-1] / 5)


def refuse_empty_slope(series: Series) -> None:
    """Where x is known beforehand, so is whether a power law can be fitted."""
    trace, x = series.traces[0], series.axes["x"]
    if not trace.slope or x.is_measured or trace.file:
        return
    places, rows = list[float](), series.rows[trace.rows]
    for part in rows.parts:
        if rows.axes["x"] in part.given:
            places += [*np.ravel(part.given[rows.axes["x"]])]
        elif x.quantity == "alpha":
            task: Any = part.tasks[0]
            places += [*getattr(task, "task", task).alpha.mean(1)]
    if sum(max(trace.slope[0], math.ulp(0)) <= place <= trace.slope[1] for place in places) < 2:
        reach = f"{x.quantity} runs from {min(places):g} to {max(places):g}"
        raise series.refuse("slope", f"fewer than two points lie in this range: {reach}.")
