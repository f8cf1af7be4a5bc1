"""The axes of a panel."""

import math
from typing import Any

import numpy as np

from online_perceptron.config import schema
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.figures.draw.picture import Axis
from online_perceptron.figures.keys import PanelKeys
from online_perceptron.figures.kinds.kind import Shown
from online_perceptron.figures.series import Series
from online_perceptron.figures.symbols import Symbols
from online_perceptron.model.values import as_number


def axes_of(panel: PanelKeys, path: KeyPath, symbols: Symbols) -> dict[str, Axis]:
    sweeps = [*(series.sweep for series in panel.series.values()), panel.sweep]
    swept = {key: items for each in sweeps for key, items in each.items()}
    axes = {}
    if panel.contours and not panel.z:
        raise InputError("these are levels of `z`, which is not given.", *path, "contours")
    for column, usual in ({"x": "alpha", "y": "error"} | ({"z": "error"} if panel.z else {})).items():
        keys: schema.AxisKeys = getattr(panel, column)
        quantity = keys.quantity or usual
        is_swept = quantity in swept and column in ("xy" if panel.z else "x")
        log = keys.scale == "log" or (keys.scale is None and is_swept and _in_equal_ratios(swept[quantity]))
        axes[column] = Axis(
            quantity=quantity,
            label=keys.label or symbols.axis_label(quantity, is_swept),
            log=log,
            extent=keys.range,
            limits=keys.limits,
            marks=tuple(keys.marks),
            is_swept=is_swept,
            is_typed=bool(keys.label),
            path=(*path, column),
        )
        if keys.marks and column == "z":
            raise InputError("a colour bar has no marks. See `contours`.", *path, column, "marks")
        if log and keys.limits and keys.limits[0] <= 0:
            raise InputError(f"{keys.limits[0]:g} has no place on a logarithmic axis.", *path, column, "limits")
    if panel.z and axes["x"].quantity == axes["y"].quantity:
        raise InputError("a heat map needs two different parameters on x and y.", *path, "y")
    return axes


def _in_equal_ratios(items: list[object]) -> bool:
    numbers = np.sort([as_number(value) for value in schema.expanded(items)])
    return bool(len(numbers) > 2 and 0 < 100 * numbers[0] <= numbers[-1] and np.median(numbers) < numbers[-1] / 5)


def refuse_empty_slope(series: Series, shown: list[Shown]) -> None:
    """Where x is known beforehand, so is whether a power law can be fitted."""
    rows, x = shown[0].rows, series.axes["x"]
    if not rows.slope or x.is_measured:
        return
    places = list[float]()
    for part in rows.parts:
        if x.quantity in part.given:
            places.append(part.given[x.quantity])
        elif x.quantity == "alpha":
            task: Any = part.tasks[0]
            places += [*getattr(task, "task", task).alpha.mean(1)]
    if sum(max(rows.slope[0], math.ulp(0)) <= place <= rows.slope[1] for place in places) < 2:
        reach = f"{x.quantity} runs from {min(places):g} to {max(places):g}"
        raise series.refuse("slope", f"fewer than two points lie in this range: {reach}.")
