"""Markers with error bars."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from online_perceptron.figures.shapes.shape import LINES, Key, Pen, Shape, error_bars
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Each has the relative size at which they look equally heavy.
MARKERS = {
    "circle": ("o", 1.0), "square": ("s", 0.95), "triangle": ("^", 1.08), "diamond": ("D", 0.84),
    "star": ("*", 1.6), "wedge": ("v", 1.0), "plus": ("P", 1.05), "cross": ("X", 1.05),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Markers(Shape):
    """A `line` joins them."""

    NAME = "markers"
    marker: str | None = None
    filled: bool = False
    line: str | None = None

    def in_turn(self, turn: int) -> Self:
        return replace(self, marker=self.marker or [*MARKERS][turn % len(MARKERS)])

    def key(self, pen: Pen) -> Key:
        symbol, weight = MARKERS[self.marker or "circle"]
        weight *= 0.62 if self.filled else 1  # A filled marker must leave an open one around it visible.
        look = {"color": pen.colour, "marker": symbol, "markersize": weight * pen.marker_size}
        look |= {"markeredgecolor": pen.colour, "markerfacecolor": pen.colour if self.filled else "none"}
        return look | ({"linestyle": LINES[self.line]} if self.line else {})

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        look: Key = {"linestyle": "none", "zorder": 4.25 if self.filled else 4} | self.key(pen)
        drawn = axes.errorbar(columns["x"], columns["y"], **look, **error_bars(columns, pen))
        drawn.lines[0].set_label(pen.label)
