"""One journal style: a column wide, in Okabe and Ito's colours, which colour-blind readers tell apart."""

from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style

COLOURS = {
    "black": "#000000", "blue": "#0072B2", "red": "#D55E00", "green": "#009E73",
    "purple": "#CC79A7", "orange": "#E69F00", "sky": "#56B4E9", "grey": "#6E6E6E",
}  # fmt: skip
LINES: dict[str, Any] = {
    "solid": "-", "dashed": (0, (3.5, 1.5)), "dotted": (0, (1, 1.3)),
    "dash-dotted": (0, (5, 1.4, 1, 1.4)), "long-dashed": (0, (8, 2)),
}  # fmt: skip
# Each with the size, in points, at which they look equally heavy.
MARKERS = {
    "circle": ("o", 3.7), "square": ("s", 3.5), "triangle": ("^", 4.0), "diamond": ("D", 3.1),
    "star": ("*", 6.0), "wedge": ("v", 3.7), "plus": ("P", 3.9), "cross": ("X", 3.9),
}  # fmt: skip

COLUMN_WIDTH, AXES_HEIGHT, PAD = 3.4, 2.1, 0.04  # inches
STYLE_FILE = Path(__file__).with_name("journal.mplstyle")


def colour_of(name: str) -> Any:
    """One of our names, or a place from 0 to 1 on a ramp."""
    if name.startswith("ramp "):
        return matplotlib.colormaps["viridis"](0.9 * float(name.split()[1]))
    return COLOURS.get(name, name)


def journal_style() -> Any:
    """A context in which the user's own Matplotlib settings do not count."""
    return matplotlib.style.context(["default", STYLE_FILE])
