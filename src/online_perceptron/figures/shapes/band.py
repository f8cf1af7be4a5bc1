"""A line in a band of one standard error."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from online_perceptron.figures.shapes.shape import LINES, SHADE_ORDER, Key, Pen, Shape, line_in_turn
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Band(Shape):
    NAME = "band"
    line: str | None = None

    def in_turn(self, turn: int) -> Self:
        return replace(self, line=line_in_turn(self.line, turn))

    def key(self, pen: Pen) -> Key:
        """The dots tell it from a theory."""
        dots = {"marker": "o", "markersize": 0.6 * pen.marker_size, "markeredgecolor": pen.colour}
        return {"color": pen.colour, "linestyle": LINES[self.line or "solid"], "linewidth": 1.5 * pen.thin} | dots

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        x, y, sem = columns["x"], columns["y"], np.nan_to_num(columns["sem"])
        axes.plot(x, y, markevery=max(len(x) // 25, 1), label=pen.label, **self.key(pen))
        axes.fill_between(x, y - sem, y + sem, color=pen.colour, alpha=0.3, linewidth=0, zorder=SHADE_ORDER)
