"""A power law, as a thin line across the panel."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from online_perceptron.figures.shapes.shape import LINES, Key, Pen, Shape, line_in_turn
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 100


@dataclass(frozen=True, eq=False)
class Asymptote(Shape):
    NAME = "asymptote"
    PLACED = ""
    PLAIN_COLOUR = "grey"
    SPANS_THE_PANEL = True
    factor: float
    power: float
    line: str | None = None

    def in_turn(self, turn: int) -> Self:
        return replace(self, line=line_in_turn(self.line, turn))

    def completed(self, columns: Result, others: list[Result]) -> Result:
        """It ends where it would rise above all else, unless it lies there altogether."""
        across, heights = (np.concatenate([[], *(each[name] for each in others)]) for name in "xy")
        across = across[across > 0] if (across > 0).any() else np.array([1.0, 10.0])
        x = np.geomspace(across.min(), across.max(), POINTS)
        y = self.factor * x**self.power
        is_low = y <= heights.max(initial=0)
        x, y = (x[is_low], y[is_low]) if is_low.sum() > 1 else (x, y)
        return {name: np.full(len(x), np.nan) for name in columns} | {"x": x, "y": y}

    def key(self, pen: Pen) -> Key:
        return {"color": pen.colour, "linestyle": LINES[self.line or "solid"], "linewidth": 1.5 * pen.thin}

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        axes.plot(columns["x"], columns["y"], zorder=1, label=pen.label, **self.key(pen))
