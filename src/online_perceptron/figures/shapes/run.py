"""A single run, as a thin line."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from online_perceptron.figures.shapes.shape import Key, Pen, Shape
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Run(Shape):
    NAME = "run"

    def own_entry(self, columns: Result, pen: Pen) -> tuple[str, Key]:
        return "single runs", {"color": pen.colour, "linestyle": "-", "linewidth": 0.6 * pen.thin}

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        axes.plot(columns["x"], columns["y"], zorder=1.5, **self.own_entry(columns, pen)[1])
