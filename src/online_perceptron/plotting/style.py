"""One journal style: a column wide, in Okabe and Ito's colours, which colour-blind readers tell apart."""

from typing import Any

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
DOTS_PER_INCH = 300
SETTINGS: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 9,
    "mathtext.fontset": "stix",
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.formatter.use_mathtext": False,
    "lines.linewidth": 1.1,
    "lines.markeredgewidth": 0.7,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.1,
    "legend.labelspacing": 0.25,
    "legend.borderpad": 0.1,
    "legend.borderaxespad": 0,
    "legend.title_fontsize": 9,
    "pdf.fonttype": 42,
    "xtick.top": True,
    "ytick.right": True,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {"direction": "in", "labelsize": 8, "major.width": 0.6, "minor.width": 0.4}.items()
    },
}
