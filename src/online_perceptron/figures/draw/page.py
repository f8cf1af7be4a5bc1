"""Lays out panels and their legends, and renders the page. No text is placed over the data."""

import io
import math
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from online_perceptron.errors import InputError
from online_perceptron.figures.draw.panels import Drawn, draw_panel, frame, mark_flows
from online_perceptron.figures.draw.picture import Panel
from online_perceptron.figures.draw.style import AXES_HEIGHT, COLUMN_WIDTH, PAD, journal_style, settings_of
from online_perceptron.figures.draw.traces import further_handles, legend_handle

Page = Sequence[tuple[Panel, Drawn]]
# No file gets a date.
SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "eps": {},
}


class JournalFigure(Figure):
    """A figure that is saved in its own style, whatever the settings are by then."""

    settings: dict[Any, Any]

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with journal_style(self.settings):
            super().savefig(*arguments, **options)


def draw_with_pyplot(page: Page, styles: Sequence[Any]) -> Axes:
    from matplotlib import pyplot

    settings = settings_of(styles)
    with journal_style(settings):
        figure: Any = pyplot.figure(dpi=200, FigureClass=JournalFigure)
        figure.settings = settings
        draw(figure, page, settings)
    return figure.axes[0]


def draw_into(given: Any, page: Page, styles: Sequence[Any]) -> Axes:
    """Into the user's own axes, and in their style."""
    every = np.ravel(given).tolist()
    if len(every) != len(page) or not all(isinstance(axes, Axes) for axes in every):
        raise InputError(f"give {len(page)} of Matplotlib's Axes, one for each panel.", "ax")
    with matplotlib.rc_context(settings_of(styles)):
        for axes, (panel, drawn) in zip(every, page, strict=True):
            coloured = draw_panel(axes, panel, drawn)
            axes.autoscale_view()
            mark_flows(axes, panel, coloured)
            if panel.title:
                axes.set_title(panel.title)
            if axes.get_legend_handles_labels()[0]:
                axes.legend()
    return every[0]


def render(page: Page, styles: Sequence[Any], formats: Sequence[str]) -> list[bytes]:
    settings, files = settings_of(styles), [io.BytesIO() for _ in formats]
    with journal_style(settings):
        figure = Figure(dpi=300)
        FigureCanvasAgg(figure)
        draw(figure, page, settings)
        for file, suffix in zip(files, formats, strict=True):
            if suffix == "eps":
                _make_opaque(figure)
            figure.savefig(file, format=suffix, **SAVING[suffix])
    return [file.getvalue() for file in files]


def _make_opaque(figure: Figure) -> None:
    """EPS has no transparency, so a shade becomes the pale colour that it has on white."""
    for axes in figure.axes:
        artist: Any
        for artist in (*axes.collections, *axes.lines):
            if (alpha := artist.get_alpha()) is not None:
                colour = artist.get_facecolor()[0] if artist in axes.collections else artist.get_color()
                artist.set(alpha=None, color=1 - alpha * (1 - np.array(to_rgb(colour))))


def draw(figure: Figure, page: Page, settings: dict[Any, Any]) -> None:
    """Panels stand two abreast, each under its own title and legend. Lengths are in inches."""
    columns = min(len(page), 2)
    rows, exact = math.ceil(len(page) / columns), settings.get("figure.figsize")
    width = exact[0] / columns if exact else COLUMN_WIDTH
    panels, legends, margins = [], [], []
    for index, (panel, drawn) in enumerate(page):
        guess = 0.8 * width, 0.7 * exact[1] / rows if exact else AXES_HEIGHT
        axes = figure.add_axes((0.1, 0.1, *np.divide(guess, figure.get_size_inches())))  # type: ignore[arg-type]
        drawn = draw_panel(axes, panel, drawn)
        frame(axes, panel, drawn)
        beside = [*axes.texts, *axes.child_axes]
        outer = axes.get_tightbbox(bbox_extra_artists=beside, for_layout_only=True) or axes.bbox
        panels.append((axes, panel, drawn))
        margins.append(abs(np.subtract(outer.extents, axes.bbox.extents)) / figure.dpi + PAD)
        entries = _legend_entries(panel, drawn)
        if "legend.loc" in settings:  # the user has chosen a place within the axes
            axes.legend(entries.values(), entries.keys(), borderaxespad=settings.get("legend.borderaxespad", 0.6))
            entries = {}
        legends.append(
            _add_legend(figure, entries, f"({chr(ord('a') + index)}) {panel.title}" if panel.title else "", width)
        )

    left, bottom, right, top = np.max(margins, axis=0)
    sizes = np.array([legend.get_window_extent().size for legend in legends]) / figure.dpi + PAD
    needed = max(sizes[:, 0].max() + PAD, left + right + (0.5 if exact else 2)), bottom + top + sizes[:, 1].max()
    width, height = (width, exact[1] / rows) if exact else (max(width, needed[0]), needed[1] + AXES_HEIGHT)
    if needed[0] > width + 2 * PAD or needed[1] + 0.4 > height:
        least = f"{columns * needed[0]:.2f} by {rows * (needed[1] + 0.4):.2f} inches"
        raise InputError(f"the labels and the legend need at least {least}.", "style", "figure.figsize")
    whole, inner = (columns * width, rows * height), (width - left - right, height - needed[1])
    figure.set_size_inches(exact or whole)
    for index, ((axes, panel, drawn), legend) in enumerate(zip(panels, legends, strict=True)):
        x, y = index % columns * width, (rows - 1 - index // columns) * height + bottom
        axes.set_position(tuple(np.divide((x + left, y, *inner), whole * 2)))
        centre = np.clip((width + left - right) / 2, sizes[index, 0] / 2, width - sizes[index, 0] / 2)
        legend.set_bbox_to_anchor(tuple(np.divide((x + centre, y + inner[1] + top), whole)))
        mark_flows(axes, panel, drawn)


def _legend_entries(panel: Panel, drawn: Drawn) -> dict[str, Any]:
    traces = [trace for trace, _ in drawn if trace.label and trace.shape != "map"]
    entries = {}
    for label in dict.fromkeys(trace.label for trace in traces):
        own = [trace for trace in traces if trace.label == label]
        notes = "; ".join(dict.fromkeys(trace.note for trace in own if trace.note and trace.shape != "run"))
        entries[f"{label} ({notes})" if notes else label] = legend_handle(own)
    return entries | further_handles([*drawn], panel.axes["x"].is_swept)


def _add_legend(figure: Figure, entries: dict[str, Any], title: str, width: float) -> Legend:
    """A legend in as many columns as fit."""
    counts = {math.ceil(len(entries) / math.ceil(len(entries) / most)) for most in range(1, 6) if entries}
    for columns in sorted(counts | {1}, reverse=True):
        legend = figure.legend([*entries.values()], [*entries], loc="lower center", ncols=columns, title=title)
        if columns == 1 or legend.get_window_extent().width / figure.dpi <= width - 2 * PAD:
            break
        legend.remove()
    return legend
