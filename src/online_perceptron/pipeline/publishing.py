"""Writes a figure's files from its table."""

import csv
import io
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.model.teacher import critical_wedges
from online_perceptron.pipeline import store
from online_perceptron.pipeline.aggregation import COLUMNS
from online_perceptron.plotting.picture import Panel, Trace

Columns = dict[str, np.ndarray]
Page = list[tuple[Panel, list[tuple[Trace, Columns]]]]


def page_of(figure: str, panels: list[Panel], table: store.Arrays) -> Page:
    """Each trace with the rows that it plots."""
    return [
        (_marked(panel), [_drawn(figure, panel, trace, table[trace.rows]) for trace in panel.traces])
        for panel in panels
    ]


def _marked(panel: Panel) -> Panel:
    """The panel with a number for each named mark. Planning leaves that out, as it needs SciPy."""
    marks = [(label, critical_wedges()[name == "a_c2"]) for label, name in panel.x.marks]
    return replace(panel, x=replace(panel.x, marks=marks))


def _drawn(figure: str, panel: Panel, trace: Trace, rows: np.ndarray) -> tuple[Trace, Columns]:
    axes = [(1, panel.y)] if trace.shape == "guide" else [(0, panel.x), (1, panel.y)]
    for column, axis in axes:
        fits = np.isfinite(rows[:, column]) & ((rows[:, column] > 0) | (not axis.log))
        if trace.from_start and not fits[0] and fits[1:].any():  # a start such as l = 0 has no logarithm
            rows, fits = rows[1:], fits[1:]
        if not fits.all():
            where = f"the {'logarithmic ' * axis.log}{COLUMNS[column]} axis"
            raise ComputationError(
                f"{figure}: the {trace.kind} of {trace.name!r} reaches "
                f"{rows[~fits, column][0]:g}, which has no place on {where}."
            )
    columns = dict(zip(COLUMNS, rows.T, strict=True))
    if trace.slope:
        x, y = columns["x"], columns["y"]
        inside = (trace.slope[0] <= x) & (x <= trace.slope[1]) & (x > 0) & (y != 0)
        if inside.sum() < 2:
            raise ComputationError(
                f"{figure}: {trace.name!r} has fewer than two points in the range of its `slope`."
            )
        scatter = columns["sem"][inside]
        weights = abs(y[inside]) / scatter if (scatter > 0).all() else None
        exponent = np.polyfit(np.log(x[inside]), np.log(abs(y[inside])), 1, w=weights)[0]
        trace = replace(trace, note=f"slope {exponent:.2f}".replace("-", "−"))
    return trace, columns


def as_cell(value: object) -> str:
    """A CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    return f"'{value}" if re.match(r"\s*([=@]|[-+](?![\w .,]*$))", str(value)) else str(value)


def as_csv(header: list[str], rows: list[list[object]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [header, *([*map(as_cell, row)] for row in rows)]
    )
    return text.getvalue().encode()


def figure_files(figure: str, panels: list[Panel], table: Path) -> list[bytes]:
    """The PDF, the PNG and the CSV."""
    from online_perceptron.plotting.page import render

    page = page_of(figure, panels, store.load(table))
    rows: list[list[object]] = []
    for panel, drawn in page:
        across = np.concatenate(
            [columns["x"] for trace, columns in drawn if trace.shape != "guide"] or [np.arange(2.0)]
        )
        for trace, columns in drawn:
            values = np.column_stack([*columns.values()])
            if trace.shape == "guide":  # a level line, given by its two ends
                values = np.repeat(values, 2, axis=0)
                values[:, 0] = across.min(), across.max()
            rows += [[trace.name, trace.kind, *row, trace.shape, panel.title] for row in values.tolist()]
    return [*render(page), as_csv(["series", "kind", *COLUMNS, "shape", "panel"], rows)]
