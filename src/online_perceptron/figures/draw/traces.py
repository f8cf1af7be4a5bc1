"""Draws traces as ordinary Matplotlib artists."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.draw.style import LINES, MARKERS, thin

Columns = Mapping[str, Any]
ON_BOUND: dict[str, Any] = {"linestyle": "none", "marker": "x", "zorder": 6}
SHADE = 0.2


def _look(trace: Trace) -> dict[str, Any]:
    size = rcParams["lines.markersize"]
    line = {"color": trace.colour, "linestyle": LINES[trace.line]}
    if trace.shape == "band":  # the dots tell it from a theory
        return line | {"marker": "o", "markersize": 0.6 * size, "linewidth": 1.5 * thin()}
    if trace.shape not in ("markers", "point"):
        return line
    symbol, weight = ("*", 2.35) if trace.shape == "point" else MARKERS[trace.marker]
    weight *= 0.62 if trace.filled else 1  # so that it leaves an open marker around it visible
    face = trace.colour if trace.filled or trace.shape == "point" else "none"
    return {"color": trace.colour, "marker": symbol, "markersize": size * weight, "markerfacecolor": face}


def legend_handle(traces: list[Trace]) -> Line2D:
    """The line and the marker of traces that share a label, in black if their colours differ."""
    look: dict[str, Any] = {"linestyle": "none"}
    for trace in traces:
        look |= {} if trace.shape == "run" else _look(trace)
    if len({trace.colour for trace in traces}) > 1:
        look |= {"color": "black"} | ({"markerfacecolor": "black"} if traces[-1].filled else {})
    return Line2D([], [], **look)


def further_handles(drawn: list[tuple[Trace, Columns]], is_swept: bool) -> dict[str, Any]:
    """Legend entries for what goes with a series."""
    handles: dict[str, Any] = {}
    for trace, columns in drawn:
        if "low" in columns:
            handles["{:g}% to {:g}% of runs".format(*np.multiply(trace.quantiles or (), 100))] = Patch(
                color="0.8", linewidth=0
            )
        if trace.shape == "run":
            handles["single runs"] = Line2D([], [], color="0.3", linewidth=0.7 * thin())
        if is_swept and np.any(columns.get("on_bound", 0)):
            handles["optimum on a bound"] = Line2D([], [], color="black", **ON_BOUND)
    return handles


def draw_trace(axes: Axes, trace: Trace, columns: Columns, label: str, is_swept: bool) -> None:
    x, y, sem, colour = columns["x"], columns["y"], np.nan_to_num(columns["sem"]), trace.colour
    look: dict[str, Any] = _look(trace) | {"label": label}
    if trace.shape == "guide":
        axes.axhline(y[0], linewidth=thin(), zorder=1, **look)
    elif trace.shape == "run":
        axes.plot(x, y, linewidth=0.7 * thin(), alpha=0.7, zorder=1.5, **look)
    elif trace.shape == "point":
        axes.plot(x, y, linestyle="none", zorder=6, **look)
    elif trace.shape == "markers":
        across = np.nan_to_num(columns["x_sem"])
        bars = [np.transpose([[x, x], [y - sem, y + sem]]), np.transpose([[x - across, x + across], [y, y]])]
        axes.add_collection(LineCollection([*bars[0], *bars[1]], colors=colour, linewidths=thin(), zorder=4.5))
        axes.plot(x, y, linestyle="none", zorder=4 + trace.filled / 4, **look)
    elif trace.shape == "band":
        axes.plot(x, y, markevery=max(len(x) // 25, 1), **look)
        axes.fill_between(x, y - sem, y + sem, color=colour, alpha=0.3, linewidth=0)
    else:
        breaks = np.flatnonzero(trace.jumps & (abs(np.diff(y)) > 1e6 * abs(np.diff(x)))) + 1
        axes.plot(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), **look)
    if "low" in columns:
        axes.fill_between(x, columns["low"], columns["high"], color=colour, alpha=SHADE, linewidth=0, zorder=0.9)
    if is_swept and trace.shape != "run" and np.any(columns.get("on_bound", 0)):
        marked = columns["on_bound"] > 0
        axes.plot(x[marked], y[marked], color=colour, **ON_BOUND)


def mark_flow(axes: Axes, trace: Trace, columns: Columns, markers: Any) -> None:
    """A dot at the start, and two arrows along the line, clear of the `markers`."""
    points, colour = np.column_stack([columns["x"], columns["y"]]), trace.colour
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
