"""Our colours, lines and markers, and the Matplotlib settings that a figure is drawn with."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style

from online_perceptron.errors import InputError, nearest
from online_perceptron.figures.draw.picture import StyleFile

COLOURS = {
    "black": "#000000", "blue": "#0072B2", "red": "#D55E00", "green": "#009E73",
    "purple": "#CC79A7", "orange": "#E69F00", "sky": "#56B4E9", "grey": "#6E6E6E",
}  # fmt: skip
LINES: dict[str, Any] = {
    "solid": "-", "dashed": (0, (3.5, 1.5)), "dotted": (0, (1, 1.3)),
    "dash-dotted": (0, (5, 1.4, 1, 1.4)), "long-dashed": (0, (8, 2)),
}  # fmt: skip
# Each with the relative size at which they look equally heavy.
MARKERS = {
    "circle": ("o", 1.0), "square": ("s", 0.95), "triangle": ("^", 1.08), "diamond": ("D", 0.84),
    "star": ("*", 1.6), "wedge": ("v", 1.0), "plus": ("P", 1.05), "cross": ("X", 1.05),
}  # fmt: skip

COLUMN_WIDTH, AXES_HEIGHT, PAD = 3.4, 2.1, 0.04  # inches
NO_STYLE = ("backend", "backend_fallback", "interactive", "toolbar", "timezone", "savefig.directory", "savefig.format")
STYLE_FILE = Path(__file__).with_name("journal.mplstyle")


def colour_of(colour: Any, after: int = 0) -> Any:
    """One of our names, one of Matplotlib's, or "2 of 5": a turn in the style's cycle, or past its end on a ramp."""
    turn = re.fullmatch(r"(\d+) of (\d+)", str(colour))
    if not turn:
        return COLOURS.get(colour, colour)
    place, count = int(turn[1]), int(turn[2])
    cycle = matplotlib.rcParams["axes.prop_cycle"].by_key().get("color", ["black"])
    if count <= len(cycle):
        return cycle[(after + place) % len(cycle)]
    return matplotlib.colormaps["viridis"](0.9 * place / (count - 1))


def thin() -> float:
    """The width of a guide or an error bar."""
    return 0.45 * float(matplotlib.rcParams["lines.linewidth"])


def small() -> Any:
    return matplotlib.rcParams["legend.fontsize"]


def journal_style(settings: dict[Any, Any]) -> Any:
    """A context with these settings over ours, in which the user's matplotlibrc does not count."""
    return matplotlib.style.context(["default", STYLE_FILE, settings])


def settings_of(styles: Sequence[Any]) -> dict[Any, Any]:
    """Each style is a mapping, a style file, or the name of one of Matplotlib's."""
    settings = matplotlib.RcParams()
    for style in styles:
        if isinstance(style, str) and style not in matplotlib.style.library:
            raise InputError(
                f"there is no file or style of Matplotlib's named {style!r}.{nearest(style, matplotlib.style.library)}"
            )
        given = (
            _parsed(style)
            if isinstance(style, StyleFile)
            else matplotlib.style.library[style]
            if isinstance(style, str)
            else style
        )
        for key, value in given.items():
            if key not in matplotlib.rcParams or key in NO_STYLE or key.startswith("webagg"):
                raise InputError(
                    f"Matplotlib has no such setting of style.{nearest(key, matplotlib.rcParams.keys() - {key})}", key
                )
            try:
                settings[key] = value  # type: ignore[index]
            except (ValueError, TypeError) as error:
                raise InputError(str(error).removeprefix(f"Key {key}: "), key) from None
    return dict(settings)


def _parsed(file: StyleFile) -> dict[str, str]:
    """Matplotlib's own reader skips a faulty line with a warning."""
    try:
        lines = Path(file.path).read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {file.path}: {error}", "style") from None
    settings = {}
    for number, line in enumerate(lines, 1):
        key, colon, value = re.sub(r'("[^"]*")|#.*', r"\1", line).partition(":")
        if key.strip() and not (colon and value.strip()):
            raise InputError(f"line {number} of {file.path} must be `key: value`, with a # only in double quotes.")
        if colon:
            settings[key.strip()] = re.sub(r'^"(.*)"$', r"\1", value.strip())
    return settings
