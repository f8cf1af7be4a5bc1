"""Draws one panel's traces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from online_perceptron.plotting.picture import Trace
from online_perceptron.plotting.style import COLOURS, LINES, MARKERS

Columns = Mapping[str, Any]


def line_style(trace: Trace) -> dict[str, Any]:
    return {"color": COLOURS[trace.colour], "linestyle": LINES[trace.line]}


def marker_style(trace: Trace) -> dict[str, Any]:
    symbol, size = ("*", 9) if trace.shape == "point" else MARKERS[trace.marker]
    face = COLOURS[trace.colour] if trace.filled else "white"
    return {
        "color": COLOURS[trace.colour],
        "marker": symbol,
        "markersize": size,
        "markerfacecolor": face,
    }


def legend_handle(traces: list[Trace]) -> Line2D:
    """The line and the marker of traces that share a label, in black if their colours differ."""
    style: dict[str, Any] = {"linestyle": "none"}
    for trace in traces:
        style |= marker_style(trace) if trace.shape in ("markers", "point") else line_style(trace)
    if len({trace.colour for trace in traces}) > 1:
        style["color"] = "black"
    return Line2D([], [], **style)


def draw_trace(axes: Axes, trace: Trace, columns: Columns) -> None:
    x, y, sem = columns["x"], columns["y"], np.nan_to_num(columns["sem"])
    colour = COLOURS[trace.colour]
    if trace.shape == "guide":
        axes.axhline(y[0], linewidth=0.5, zorder=1, **line_style(trace))
    elif trace.shape == "point":
        axes.plot(x, y, linestyle="none", zorder=6, **marker_style(trace))
    elif trace.shape == "markers":
        across = np.nan_to_num(columns["x_sem"])
        bars = [
            (np.stack([x, x]), np.stack([y - sem, y + sem])),
            (np.stack([x - across, x + across]), np.stack([y, y])),
        ]
        axes.add_collection(
            LineCollection(
                np.vstack([np.transpose(bar) for bar in bars]),
                colors=colour,
                linewidths=0.6,
                zorder=3,
            ),
            autolim=False,
        )
        axes.plot(x, y, linestyle="none", zorder=4, **marker_style(trace))
    else:
        breaks = (
            []
            if trace.gap is None
            else np.flatnonzero((x[:-1] < trace.gap) & (x[1:] >= trace.gap)) + 1
        )
        axes.plot(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), **line_style(trace))
        if trace.shape == "band":
            axes.fill_between(x, y - sem, y + sem, color=colour, alpha=0.25, linewidth=0)


def mark_flow(axes: Axes, trace: Trace, columns: Columns) -> None:
    """A dot at the start, and arrows at one and two thirds of the line's length on the page."""
    points, colour = np.column_stack([columns["x"], columns["y"]]), COLOURS[trace.colour]
    axes.plot(*points[0], "o", color=colour, markersize=4, zorder=5)
    page = axes.transData.transform(points)
    travelled = np.append(0, np.cumsum(np.hypot(*np.diff(page, axis=0).T)))
    for share in (0.36, 0.7):
        at = share * travelled[-1] + np.array([-0.5, 0.5])
        tail, head = axes.transData.inverted().transform(
            np.transpose([np.interp(at, travelled, each) for each in page.T])
        )
        style = {
            "arrowstyle": "-|>",
            "color": colour,
            "linewidth": 0,
            "mutation_scale": 11,
            "shrinkA": 0,
            "shrinkB": 0,
        }
        axes.annotate("", head, tail, arrowprops=style, zorder=5).set_in_layout(False)
