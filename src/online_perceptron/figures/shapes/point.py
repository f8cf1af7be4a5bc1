"""A star, such as the fixed point of a flow."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from online_perceptron.figures.shapes.shape import Key, Pen, Shape
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Point(Shape):
    NAME = "point"
    PLAIN_COLOUR = "black"

    def key(self, pen: Pen) -> Key:
        return {"color": pen.colour, "marker": "*", "markersize": 2.35 * pen.marker_size}

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        axes.plot(columns["x"], columns["y"], linestyle="none", zorder=6, label=pen.label, **self.key(pen))
