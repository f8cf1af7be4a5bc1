"""Lays out panels and a legend, and renders the page. No text is ever placed over the data."""

import io
import math
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from online_perceptron.plotting.picture import Axis, Panel, Trace
from online_perceptron.plotting.style import COLOURS, DOTS_PER_INCH, PANEL_INCHES, SETTINGS
from online_perceptron.plotting.traces import Columns, draw_trace, legend_handle, mark_flow

Drawn = Sequence[tuple[Trace, Columns]]
Page = Sequence[tuple[Panel, Drawn]]


def journal_style() -> Any:
    """A context in which the user's own Matplotlib settings do not count."""
    return matplotlib.style.context(["default", SETTINGS])


def render(page: Page) -> tuple[bytes, bytes]:
    """The page as PDF and PNG, with no date in either."""
    with journal_style():
        figure = Figure(dpi=DOTS_PER_INCH)
        FigureCanvasAgg(figure)
        draw(figure, page)
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
        figure.savefig(png := io.BytesIO(), format="png", pil_kwargs={"compress_level": 3})
    return pdf.getvalue(), png.getvalue()


def draw(figure: Figure, page: Page) -> None:
    columns = min(len(page), 2)
    rows = math.ceil(len(page) / columns)
    width, height = columns * PANEL_INCHES[0], rows * PANEL_INCHES[1]
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(len(page))]
    for index, (axes, (panel, drawn)) in enumerate(zip(panels, page, strict=True)):
        _draw_panel(axes, panel, drawn)
        if len(page) > 1:
            axes.set_title(f"({chr(ord('a') + index)}) {panel.title}", loc="left")
    legend_width, legend_height = _add_legend(
        figure, [trace for _, drawn in page for trace, _ in drawn], width
    )
    figure.set_size_inches(max(width, legend_width + 0.1), height + legend_height)
    ConstrainedLayoutEngine(h_pad=0.03, w_pad=0.03, wspace=0.04, hspace=0.04).execute(figure)
    for axes, (panel, drawn) in zip(panels, page, strict=True):
        for trace, values in drawn:
            if panel.flow and trace.shape == "line":
                mark_flow(axes, trace, values)


def _draw_panel(axes: Axes, panel: Panel, drawn: Drawn) -> None:
    axes.set(xlabel=panel.x.label, ylabel=panel.y.label)
    for name, axis, sem in (("x", panel.x, "x_sem"), ("y", panel.y, "sem")):
        if axis.log:
            axes.set(**{f"{name}scale": "log"})
        spans = [
            values[name] + side * np.nan_to_num(values[sem])
            for _, values in drawn
            for side in (-1, 0, 1)
        ]
        axes.set(
            **{
                f"{name}lim": _extent(
                    axis, np.concatenate(spans), [values[name] for _, values in drawn]
                )
            }
        )
    for trace, values in drawn:
        draw_trace(axes, trace, values)
    for label, at in panel.x.marks.items():
        axes.axvline(at, color=COLOURS["grey"], linewidth=0.5, zorder=1)
        axes.annotate(
            label,
            (at, 1),
            (0, 2),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="center",
            va="bottom",
            size=8,
        )
    _add_tags(axes, [(values["y"][-1], trace) for trace, values in drawn if trace.tag])


def _extent(axis: Axis, reach: Any, centres: list[Any]) -> tuple[float, float]:
    """The asked-for extent, widened to hold the data with a margin."""
    values = np.concatenate([reach[np.isfinite(reach)], axis.extent or ()])
    if axis.log:  # an error bar that reaches down to 0 may leave the picture
        floor = np.nanmin(np.concatenate([*centres, axis.extent or ()])) / 3
        values = np.log10(values[values > 0].clip(floor))
    low, high = values.min(), values.max()
    margin = 0.03 * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    low, high = low - margin, high + margin
    return (10**low, 10**high) if axis.log else (low, high)


def _add_tags(axes: Axes, tags: list[tuple[float, Trace]]) -> None:
    """Name curves in the right margin, pushed apart where they would overlap."""
    to_axes, below = axes.transData + axes.transAxes.inverted(), -math.inf
    for y, trace in sorted(tags, key=lambda tag: tag[0]):
        below = max(to_axes.transform((axes.get_xlim()[1], y))[1], below + 0.06)
        axes.annotate(
            trace.tag,
            (1, below),
            (3, 0),
            xycoords="axes fraction",
            textcoords="offset points",
            va="center",
            size=8,
            color=COLOURS[trace.colour],
            annotation_clip=False,
        )


def _add_legend(figure: Figure, traces: list[Trace], width: float) -> tuple[float, float]:
    """Put the legend above the panels, in as many columns as fit, and return its size in inches."""
    labels = list(dict.fromkeys(trace.label for trace in traces if trace.label))
    if not labels:
        return 0, 0
    handles = [
        legend_handle([trace for trace in traces if trace.label == label]) for label in labels
    ]
    notes = {trace.label: f" ({trace.note})" for trace in traces if trace.note}
    labels = [label + notes.get(label, "") for label in labels]
    for rows in range(math.ceil(len(labels) / (1.2 * width)), len(labels) + 1):
        columns = math.ceil(len(labels) / rows)
        legend = figure.legend(handles, labels, loc="outside upper center", ncols=columns)
        size = legend.get_window_extent().size / figure.dpi
        if size[0] <= width - 0.1 or columns == 1:
            break
        legend.remove()
    return size[0], size[1]
