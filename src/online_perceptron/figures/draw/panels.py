"""Draws one panel into its axes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from online_perceptron.figures.draw.maps import draw_map
from online_perceptron.figures.draw.picture import Axis, Panel, Trace
from online_perceptron.figures.draw.style import COLOURS, colour_of, small, thin
from online_perceptron.figures.draw.traces import Columns, draw_trace, mark_flow
from online_perceptron.model.teacher import critical_wedges

Drawn = Sequence[tuple[Trace, Columns]]


def draw_panel(axes: Axes, panel: Panel, drawn: Drawn) -> list[tuple[Trace, Columns]]:
    """Plain artists, with autoscaling on. Returns the traces with the colours that they were given."""
    taken = len({str(line.get_color()) for line in axes.lines if not str(line.get_label()).startswith("_")})
    drawn = [(replace(trace, colour=colour_of(trace.colour, taken)), columns) for trace, columns in drawn]
    for name in "xy":
        axis = panel.axes[name]
        axes.set(**{f"{name}label": axis.label}, **({f"{name}scale": "log"} if axis.log else {}))
        if axis.extent:
            axes.update_datalim([(end, end) for end in axis.extent], updatex=name == "x", updatey=name == "y")
    for trace, columns in drawn:
        if trace.shape == "map":
            draw_map(axes, panel, columns)
        else:
            draw_trace(axes, trace, columns, _own_label(trace, drawn), panel.axes["x"].is_swept)
    for name in "xy":
        _add_marks(axes, name, panel.axes[name])
    if panel.axes["y"].quantity == "excess" and not panel.axes["y"].log:
        axes.axhline(0, color=COLOURS["grey"], linewidth=thin(), zorder=1)
    return drawn


def _own_label(trace: Trace, drawn: Drawn) -> str:
    """A label that tells this artist from all the others."""
    if trace.shape == "run":
        return "_run"
    words = [trace.label or trace.tag, trace.setting, trace.note]
    has_theory = any(other.kind == "theory" and other.name == trace.name for other, _ in drawn)
    return ", ".join(filter(None, [*words, "simulated" * (has_theory and trace.kind == "simulation")]))


def mark_flows(axes: Axes, panel: Panel, drawn: Drawn) -> None:
    """This needs the axes' final size and extent."""
    markers = [np.column_stack([values["x"], values["y"]]) for trace, values in drawn if trace.shape == "markers"]
    for trace, values in drawn:
        if panel.flow and trace.shape == "line" and trace.kind == "theory":
            mark_flow(axes, trace, values, markers)


def frame(axes: Axes, panel: Panel, drawn: Drawn) -> None:
    """Fix the extent of our own axes, and name curves in their margin."""
    for name, sem in (("x", "x_sem"), ("y", "sem")):
        axis, centres = panel.axes[name], [values[name] for _, values in drawn]
        spans = [
            values[name] + side * np.nan_to_num(values[sem])
            for trace, values in drawn
            for side in (-1, 0, 1)
            if not (side and trace.shape == "map")
        ]
        spans += [values[edge] for _, values in drawn for edge in ("low", "high") if edge in values and name == "y"]
        axes.set(**{f"{name}lim": _extent(axis, np.concatenate(spans), centres, 0 if "z" in panel.axes else 0.03)})
        scale = getattr(axes, f"{name}axis")
        low, high = scale.get_view_interval()
        if axis.log and 2 < high / low < 100:  # too few powers of ten to read the axis by
            scale.set(
                major_locator=LogLocator(subs=(1, 2, 5) if high > 10 * low else (1, 1.5, 2, 3, 4, 5, 7)),
                major_formatter="{x:g}",
                minor_formatter=NullFormatter(),
            )
    _add_tags(axes, [(values["y"][-1], trace) for trace, values in drawn if trace.tag])


def _add_marks(axes: Axes, name: str, axis: Axis) -> None:
    """Lines at the critical widths, named outside the frame."""
    for mark in axis.marks:
        at, label = critical_wedges()[mark == "a_c2"], f"$a_{{{mark[2:]}}}$"
        text: dict[str, Any] = {"textcoords": "offset points", "size": small()}
        if name == "x":
            axes.axvline(at, color=COLOURS["grey"], linewidth=thin(), zorder=1)
            axes.annotate(label, (at, 1), (0, 2), xycoords=("data", "axes fraction"), ha="center", va="bottom", **text)
        else:
            axes.axhline(at, color=COLOURS["grey"], linewidth=thin(), zorder=1)
            axes.annotate(label, (1, at), (3, 0), xycoords=("axes fraction", "data"), va="center", **text)


def _extent(axis: Axis, reach: Any, centres: list[Any], share: float) -> tuple[float, float]:
    """The asked-for extent, widened to hold the data with a margin."""
    values = np.concatenate([reach[np.isfinite(reach)], axis.extent or ()])
    if axis.log:  # an error bar that reaches down to 0 may leave the picture
        floor = np.nanmin(np.concatenate([*centres, axis.extent or ()])) / 3
        values = np.log10(values[values > 0].clip(floor))
    low, high = values.min(), values.max()
    margin = share * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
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
            size=small(),
            color=trace.colour,
            annotation_clip=False,
        )
