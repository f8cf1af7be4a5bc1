"""Draws a page: into files, into a new figure of pyplot's, or into the user's own axes."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import Figure

from online_perceptron.errors import InputError, located
from online_perceptron.figures.draw.layout import draw
from online_perceptron.figures.draw.panels import draw_panel, finish
from online_perceptron.figures.draw.picture import Page, Turn
from online_perceptron.figures.draw.style import journal_style, settings_of, typeset
from online_perceptron.figures.shapes.shape import SHADE_ORDER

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


@contextmanager
def _in_style(styles: Sequence[Any], name: str = "") -> Iterator[dict[Any, Any]]:
    with located(*filter(None, [name]), "style"):
        settings = settings_of(styles)
        try:
            with journal_style(settings):
                yield settings
        except RuntimeError as error:
            if not settings.get("text.usetex"):
                raise
            cause = next((line for line in str(error).splitlines() if line.startswith("!")), str(error).splitlines()[0])
            raise InputError(f"LaTeX failed: {cause.lstrip('! ')}", "text.usetex") from None


def draw_with_pyplot(page: Page, styles: Sequence[Any]) -> Axes:
    from matplotlib import pyplot

    with _in_style(styles) as settings:
        figure: Any = pyplot.figure(dpi=200, FigureClass=JournalFigure)
        figure.settings = settings
        draw(figure, page, settings)
    return figure.axes[0]


def draw_into(given: Any, page: Page, styles: Sequence[Any]) -> Axes:
    """In the user's style. Their labels, title and legend stay."""
    every = np.ravel(given).tolist()
    if len(every) != len(page) or not all(isinstance(axes, Axes) for axes in every):
        raise InputError(f"give {len(page)} of Matplotlib's Axes, one for each panel.", "ax")
    with matplotlib.rc_context(settings_of(styles)):
        for axes, (panel, drawn) in zip(every, page, strict=True):
            legend = axes.get_legend()
            finish(axes, draw_panel(axes, panel, drawn))
            for _ in {trace.colour for trace, _ in drawn if isinstance(trace.colour, Turn)}:
                axes.plot([])[0].remove()  # The user's next line then gets the next colour.
            if panel.title and not any(axes.get_title(side) for side in ("left", "center", "right")):
                axes.set_title(typeset(panel.title))
            if (legend is None or getattr(legend, "is_ours", False)) and axes.get_legend_handles_labels()[0]:
                axes.legend().is_ours = True  # A later figure in the same axes may then add its entries.
    return every[0]


def render(page: Page, styles: Sequence[Any], formats: Sequence[str], name: str = "") -> list[bytes]:
    files = [io.BytesIO() for _ in formats]
    with _in_style(styles, name) as settings:
        figure = Figure(dpi=300)
        FigureCanvasAgg(figure)
        draw(figure, page, settings)
        for file, suffix in zip(files, formats, strict=True):
            if suffix == "eps":
                _make_opaque(figure)
            figure.savefig(file, format=suffix, **SAVING[suffix])
    return [file.getvalue() for file in files]


def _make_opaque(figure: Figure) -> None:
    """EPS has no transparency. So the shades are blended as a bitmap, and a key gets the colour that it shows."""
    paper = matplotlib.rcParams["savefig.facecolor"]
    *colour, opacity = to_rgba(figure.get_facecolor() if paper == "auto" else paper)
    ground = np.array(colour) if opacity else np.ones(3)
    for axes in figure.axes:
        if any(each.get_zorder() == SHADE_ORDER for each in axes.collections):
            axes.set_rasterization_zorder(SHADE_ORDER + 0.1)
        if legend := axes.get_legend():
            legend.get_frame().set_alpha(1)
            for key in legend.get_lines():
                shade = key.get_alpha() or 1
                key.set(alpha=None, color=ground + shade * (to_rgb(key.get_color()) - ground))
