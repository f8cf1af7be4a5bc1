"""A level line across the panel."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from online_perceptron.figures.shapes.shape import LINES, Pen, Shape
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Guide(Shape):
    NAME = "guide"
    PLACED = "y"
    PLAIN_COLOUR = "grey"
    IS_NAMED_IN_THE_MARGIN = SPANS_THE_PANEL = True
    line: str | None = None

    def completed(self, columns: Result, others: list[Result]) -> Result:
        """It is given by its two ends."""
        across = np.concatenate([each["x"] for each in others] or [np.arange(2.0)])
        return {name: np.repeat(values, 2) for name, values in columns.items()} | {
            "x": np.array([across.min(), across.max()])
        }

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        look = {"color": pen.colour, "linestyle": LINES[self.line or "solid"], "linewidth": pen.thin}
        axes.axhline(columns["y"][0], zorder=1, label=pen.label, **look)
