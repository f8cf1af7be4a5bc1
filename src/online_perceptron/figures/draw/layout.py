"""Lays out the panels of a page, by Matplotlib's constrained layout. No text covers the data or leaves the page.

A legend stands between its axes and their title. That layout would shrink the axes for a legend that is wider than they
are, so legends are left out of it. Instead each title, even a blank one, is lifted by the height of its row's legends.
"""

import itertools
import math
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from online_perceptron.errors import InputError
from online_perceptron.figures.draw.legends import MOST_COLUMNS, add_legend, entries_of
from online_perceptron.figures.draw.panels import (
    Stroke,
    add_tags,
    draw_panel,
    finish,
    frame,
    has_text_above,
    part_marks,
    spread_tags,
    thin_out_ticks,
)
from online_perceptron.figures.draw.picture import Drawn, Page, Panel
from online_perceptron.figures.draw.style import typeset
from online_perceptron.figures.draw.wrapping import LINE_SPACING, wrapped

# These are inches: a panel without its legend at our own font size, the least axes, and the margin.
PANEL, FONT_SIZE, LEAST_AXES, PAD = np.array([3.4, 2.6]), 8.5, 0.4, 0.03
# A line of text is this many font sizes high. The gaps above the axes and beneath a title are in points.
LINE_HEIGHT, GAP, TITLE_GAP = 1.3, 3, 4
GROWTHS = (1.25, 1.6, 2, 3, 5, 8)


class Cell(NamedTuple):
    """A panel on the page. A legend that stands above the axes is `raised` by this many points."""

    axes: Axes
    strokes: list[Stroke]
    tags: list[Annotation]
    title: Text
    legend: Legend | None
    raised: float | None


def draw(figure: Figure, page: Page, settings: Mapping[Any, Any]) -> None:
    """Without a size in the style, the page grows until all fits."""
    is_exact = "figure.figsize" in settings
    shape = np.array(_columns_and_rows(page, is_exact))
    size = np.array(rcParams["figure.figsize"]) if is_exact else shape * PANEL * rcParams["font.size"] / FONT_SIZE
    for growth in (1, *GROWTHS):
        if _laid_out(figure, page, size * growth, is_exact, "legend.loc" in settings):
            if is_exact and growth > 1:
                enough = "{:g} by {:g} inches".format(*np.ceil(np.round(10 * size * growth, 6)) / 10)
                raise InputError(f"the text does not fit. Give it about {enough}, or a smaller font.", "figure.figsize")
            return
    raise InputError("the text does not fit on any page. Shorten the labels, or give the legend fewer entries.")


def _columns_and_rows(page: Page, is_exact: bool) -> tuple[int, int]:
    """Panels stand two abreast, unless another grid suits an exact size far better."""
    width, height = rcParams["figure.figsize"]

    def distortion(columns: int) -> float:
        aspect = width / columns / (height / math.ceil(len(page) / columns))
        return abs(math.log(aspect * PANEL[1] / PANEL[0])) + (0 if columns == 2 else math.log(1.5))

    columns = min(range(1, len(page) + 1), key=distortion) if is_exact else min(len(page), 2)
    return columns, math.ceil(len(page) / columns)


def _laid_out(figure: Figure, page: Page, size: Any, is_exact: bool, has_legends_within: bool) -> bool:
    """Draw the page at this size, and say whether all fits."""
    figure.clear()
    figure.set_size_inches(size)
    figure.set_layout_engine(engine := ConstrainedLayoutEngine(w_pad=PAD, h_pad=PAD, wspace=0.03, hspace=0.03))
    columns, rows = _columns_and_rows(page, is_exact)
    grid, width = figure.add_gridspec(rows, columns), (size[0] / columns - 2 * PAD) * figure.dpi
    cells = [
        _cell(figure.add_subplot(grid[index]), index, panel, drawn, width, has_legends_within)
        for index, (panel, drawn) in enumerate(page)
    ]
    above = sum(_make_room_above(cells[first : first + columns]) for first in range(0, len(cells), columns))
    figure.set_size_inches(size[0], size[1] + (0 if is_exact else above))
    with warnings.catch_warnings(action="ignore"):  # It warns of a page that is too small, which we find below.
        engine.execute(figure)
        if any([_wrap(text, figure, columns, rows) for text in _labels(figure, cells)]):  # noqa: C419
            engine.execute(figure)
    figure.set_layout_engine(None)  # Saving the figure would lay it out again.
    for index, cell in enumerate(cells):
        _place_legend(cell, index % columns, columns)
        spread_tags(cell.axes, cell.tags)
        part_marks(cell.axes)
        thin_out_ticks(cell.axes)
        finish(cell.axes, cell.strokes)
    return _fits(figure, cells)


def _cell(axes: Axes, index: int, panel: Panel, drawn: Drawn, width: float, is_within: bool) -> Cell:
    strokes = draw_panel(axes, panel, drawn)
    frame(axes, panel, drawn)
    title = axes.set_title(typeset(f"({chr(ord('a') + index)}) {panel.title}") if panel.title else " ", y=1)
    title.set_fontsize(title.get_fontsize() if panel.title else 1)  # A blank title still holds the room for the legend.
    legend, raised = None, None
    if (entries := entries_of(strokes)) and is_within:
        legend = add_legend(axes, entries, 0.75 * width, 1)
    elif entries:
        raised = GAP + (LINE_HEIGHT * rcParams["font.size"] if has_text_above(axes, panel) else 0)
        legend = add_legend(axes, entries, width, MOST_COLUMNS, loc="lower center", borderaxespad=0)
    return Cell(axes, strokes, add_tags(axes, strokes), title, legend, raised)


def _make_room_above(row: list[Cell]) -> float:
    """Lift a row's titles above its legends, which is how the layout learns of them. Returns the inches taken."""
    dpi = row[0].axes.figure.dpi
    heights = [
        cell.raised + cell.legend.get_window_extent().height * 72 / dpi for cell in row if cell.legend and cell.raised
    ]
    has_title = any(cell.title.get_text().strip() for cell in row)
    has_text = any(has_text_above(cell.axes, cell.strokes[0].pen.panel) for cell in row)
    pad = max(heights, default=LINE_HEIGHT * rcParams["font.size"] if has_text else 0) + (TITLE_GAP if has_title else 0)
    for cell in row:
        cell.axes.set_title(cell.title.get_text(), y=1, pad=pad, fontsize=cell.title.get_fontsize())
    return float(pad + (LINE_HEIGHT * float(row[0].title.get_fontsize()) if has_title else 0)) / 72


def _place_legend(cell: Cell, column: int, columns: int) -> None:
    """Above the middle of its axes, as far as its share of the page allows."""
    if cell.legend and cell.raised:
        figure: Any = cell.axes.figure
        half, width = cell.legend.get_window_extent().width / 2 + PAD * figure.dpi, figure.bbox.width / columns
        centre = np.clip(cell.axes.bbox.intervalx.mean(), column * width + half, (column + 1) * width - half)
        anchor = cell.axes.transAxes.inverted().transform((centre, cell.axes.bbox.y1 + cell.raised * figure.dpi / 72))
        cell.legend.set_bbox_to_anchor(tuple(anchor))


def _labels(figure: Figure, cells: list[Cell]) -> list[Text]:
    """The texts that are centred along a side of some axes. The layout minds only their thickness."""
    return [*(axis.label for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)), *(cell.title for cell in cells)]


def _wrap(text: Text, figure: Figure, columns: int, rows: int) -> bool:
    """Break a text that is too long for its panel's share of the page, and say whether it was."""
    is_upright, box = text.get_rotation() in (90, 270), text.get_window_extent()
    share = figure.bbox.height / rows if is_upright else figure.bbox.width / columns
    low, high = box.intervaly if is_upright else box.intervalx
    centre = (low + high) / 2 % share
    room = 2 * min(centre, share - centre) - PAD * figure.dpi
    if not text.get_text().strip() or high - low <= room:
        return False
    text.set(text=wrapped(text.get_text(), room / (high - low)), linespacing=LINE_SPACING)
    return True


def _fits(figure: Figure, cells: list[Cell]) -> bool:
    if any(min(cell.axes.bbox.size) < LEAST_AXES * figure.dpi for cell in cells):
        return False
    legends = [cell.legend.get_window_extent() for cell in cells if cell.legend]
    labels = [text.get_window_extent() for text in _labels(figure, cells) if text.get_text().strip()]
    # A label that is longer than its axes may run into a neighbour's. A box has about a point of air around its ink.
    boxes = [box.padded(-figure.dpi / 72) for box in (*legends, *labels)]
    if any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2)):
        return False
    ink = [axes.get_tightbbox(bbox_extra_artists=[*axes.texts]) or axes.bbox for axes in figure.axes]
    return bool(np.allclose(Bbox.union([*ink, *legends, figure.bbox]).extents, figure.bbox.extents, atol=1))
