"""Lays out panels and their legends, and renders the page. No text is ever placed over the data."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.ticker import LogLocator, NullFormatter

from online_perceptron.figures.draw.picture import Axis, Panel, Trace
from online_perceptron.figures.draw.style import AXES_HEIGHT, COLOURS, COLUMN_WIDTH, PAD, colour_of, journal_style
from online_perceptron.figures.draw.traces import Columns, draw_trace, legend_handle, mark_flow
from online_perceptron.model.teacher import critical_wedges

Drawn = Sequence[tuple[Trace, Columns]]
Page = Sequence[tuple[Panel, Drawn]]


class JournalFigure(Figure):
    """A figure that is saved in its own style, whatever the settings are by then."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with journal_style():
            super().savefig(*arguments, **options)


def draw_with_pyplot(page: Page) -> Axes:
    from matplotlib import pyplot

    with journal_style():
        figure = pyplot.figure(dpi=200, FigureClass=JournalFigure)
        draw(figure, page)
    return figure.axes[0]


def render(page: Page) -> tuple[bytes, bytes]:
    """The page as PDF and PNG, with no date in either."""
    with journal_style():
        figure = Figure(dpi=300)
        FigureCanvasAgg(figure)
        draw(figure, page)
        pdf, png = io.BytesIO(), io.BytesIO()
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
    return pdf.getvalue(), png.getvalue()


def draw(figure: Figure, page: Page) -> None:
    """Panels stand two abreast, each under its own title and legend. Lengths are in inches."""
    panels, legends, margins = [], [], []
    for index, (panel, drawn) in enumerate(page):
        axes = figure.add_axes((0.3, 0.3, 2.8 / figure.get_figwidth(), AXES_HEIGHT / figure.get_figheight()))
        _draw_panel(axes, panel, drawn)
        title = f"({chr(ord('a') + index)}) {panel.title}" if panel.title else ""
        outer = axes.get_tightbbox(bbox_extra_artists=axes.texts, for_layout_only=True) or axes.bbox
        panels.append(axes)
        legends.append(_add_legend(figure, [trace for trace, _ in drawn], title))
        margins.append(abs(np.subtract(outer.extents, axes.bbox.extents)) / figure.dpi + PAD)

    left, bottom, right, top = np.max(margins, axis=0)
    sizes = np.array([legend.get_window_extent().size for legend in legends]) / figure.dpi + PAD
    width = max(COLUMN_WIDTH, sizes[:, 0].max() + PAD, left + right + 2)
    height = bottom + AXES_HEIGHT + top + sizes[:, 1].max()
    columns = min(len(page), 2)
    rows = math.ceil(len(page) / columns)
    figure.set_size_inches(whole := (columns * width, rows * height))
    for index, (axes, legend, (panel, drawn)) in enumerate(zip(panels, legends, page, strict=True)):
        x, y = index % columns * width, (rows - 1 - index // columns) * height + bottom
        axes.set_position(tuple(np.divide((x + left, y, width - left - right, AXES_HEIGHT), whole * 2)))
        centre = np.clip((width + left - right) / 2, sizes[index, 0] / 2, width - sizes[index, 0] / 2)
        legend.set_bbox_to_anchor(tuple(np.divide((x + centre, y + AXES_HEIGHT + top), whole)))
        markers = [np.column_stack([values["x"], values["y"]]) for trace, values in drawn if trace.shape == "markers"]
        for trace, values in drawn:
            if panel.flow and trace.shape == "line":
                mark_flow(axes, trace, values, markers)


def _draw_panel(axes: Axes, panel: Panel, drawn: Drawn) -> None:
    for name, sem in (("x", "x_sem"), ("y", "sem")):
        axis = panel.axes[name]
        axes.set(**{f"{name}label": axis.label})
        _add_marks(axes, name, axis)
        if axis.log:
            axes.set(**{f"{name}scale": "log"})
        spans = [values[name] + side * np.nan_to_num(values[sem]) for _, values in drawn for side in (-1, 0, 1)]
        axes.set(**{f"{name}lim": _extent(axis, np.concatenate(spans), [values[name] for _, values in drawn])})
        scale = getattr(axes, f"{name}axis")
        low, high = scale.get_view_interval()
        if axis.log and 2 < high / low < 100:  # too few powers of ten to read the axis by
            scale.set(
                major_locator=LogLocator(subs=(1, 2, 5) if high > 10 * low else (1, 1.5, 2, 3, 4, 5, 7)),
                major_formatter="{x:g}",
                minor_formatter=NullFormatter(),
            )
    if panel.axes["y"].quantity == "excess" and not panel.axes["y"].log:
        axes.axhline(0, color=COLOURS["grey"], linewidth=0.5, zorder=1)
    for trace, values in drawn:
        draw_trace(axes, trace, values)
    _add_tags(axes, [(values["y"][-1], trace) for trace, values in drawn if trace.tag])


def _add_marks(axes: Axes, name: str, axis: Axis) -> None:
    """Lines at the critical widths, named outside the frame."""
    for mark in axis.marks:
        at, label = critical_wedges()[mark == "a_c2"], f"$a_{{{mark[2:]}}}$"
        text: dict[str, Any] = {"textcoords": "offset points", "size": 8}
        if name == "x":
            axes.axvline(at, color=COLOURS["grey"], linewidth=0.5, zorder=1)
            axes.annotate(label, (at, 1), (0, 2), xycoords=("data", "axes fraction"), ha="center", va="bottom", **text)
        else:
            axes.axhline(at, color=COLOURS["grey"], linewidth=0.5, zorder=1)
            axes.annotate(label, (1, at), (3, 0), xycoords=("axes fraction", "data"), va="center", **text)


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
            color=colour_of(trace.colour),
            annotation_clip=False,
        )


def _add_legend(figure: Figure, traces: list[Trace], title: str) -> Legend:
    """A legend in as many columns as fit."""
    labels = list(dict.fromkeys(trace.label for trace in traces if trace.label))
    handles = [legend_handle([trace for trace in traces if trace.label == label]) for label in labels]
    notes = {trace.label: f" ({trace.note})" for trace in traces if trace.note}
    labels = [label + notes.get(label, "") for label in labels]
    for columns in sorted(
        {math.ceil(len(labels) / math.ceil(len(labels) / most)) for most in range(1, 6) if labels} | {1}, reverse=True
    ):
        legend = figure.legend(handles, labels, loc="lower center", ncols=columns, title=title)
        if columns == 1 or legend.get_window_extent().width / figure.dpi <= COLUMN_WIDTH - 2 * PAD:
            break
        legend.remove()
    return legend
