"""Draws one panel's traces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.draw.style import LINES, MARKERS, colour_of

Columns = Mapping[str, Any]


def line_style(trace: Trace) -> dict[str, Any]:
    return {"color": colour_of(trace.colour), "linestyle": LINES[trace.line]}


def marker_style(trace: Trace) -> dict[str, Any]:
    symbol, size = ("*", 8.7) if trace.shape == "point" else MARKERS[trace.marker]
    face = colour_of(trace.colour) if trace.filled or trace.shape == "point" else "white"
    size *= 0.62 if trace.filled else 1  # so that it leaves an open marker beneath it visible
    return {"color": colour_of(trace.colour), "marker": symbol, "markersize": size, "markerfacecolor": face}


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
    colour = colour_of(trace.colour)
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
                [each for bar in bars for each in np.transpose(bar)], colors=colour, linewidths=0.5, zorder=4.5
            ),
            autolim=False,
        )
        axes.plot(x, y, linestyle="none", zorder=4 + trace.filled / 4, **marker_style(trace))
    else:
        breaks = np.flatnonzero(trace.jumps & (abs(np.diff(y)) > 1e6 * abs(np.diff(x)))) + 1
        axes.plot(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), **line_style(trace))
        if trace.shape == "band":
            axes.fill_between(x, y - sem, y + sem, color=colour, alpha=0.25, linewidth=0)


def mark_flow(axes: Axes, trace: Trace, columns: Columns, markers: Any) -> None:
    """A dot at the start, and two arrows along the line, clear of the `markers`."""
    points, colour = np.column_stack([columns["x"], columns["y"]]), colour_of(trace.colour)
    axes.plot(*points[0], "o", color=colour, markersize=4, zorder=5)
    page = axes.transData.transform(points)
    travelled = np.append(0, np.cumsum(np.hypot(*np.diff(page, axis=0).T)))
    obstacles = axes.transData.transform(np.vstack([*markers, points[:1]]))

    def along(distances: Any) -> Any:
        return np.transpose([np.interp(distances, travelled, each) for each in page.T])

    for low, high in ((0.15, 0.42), (0.52, 0.8)):
        places = np.linspace(low, high, 30) * travelled[-1]
        room = np.linalg.norm(along(places)[:, None] - obstacles, axis=2).min(1)
        centre, half = places[room.argmax()], 2 * axes.figure.dpi / 72
        tail, head = axes.transData.inverted().transform(along([centre - half, centre + half]))
        style = {
            "arrowstyle": "-|>,head_length=0.6,head_width=0.18",
            "color": colour,
            "linewidth": 0,
            "mutation_scale": 11,
            "shrinkA": 0,
            "shrinkB": 0,
        }
        axes.annotate("", head, tail, arrowprops=style, zorder=5).set_in_layout(False)
