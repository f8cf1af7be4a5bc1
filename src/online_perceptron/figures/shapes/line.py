"""A line through the rows."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from online_perceptron.figures.shapes.shape import LINES, Key, Pen, Shape, error_bars, line_in_turn
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Line(Shape):
    """A line that `jumps` is broken where it is vertical. A flow has a dot at its start, and arrows."""

    NAME = "line"
    line: str | None = None
    jumps: bool = False
    is_flow: bool = False

    def in_turn(self, turn: int) -> Self:
        return replace(self, line=line_in_turn(self.line, turn))

    def key(self, pen: Pen) -> Key:
        return {"color": pen.colour, "linestyle": LINES[self.line or "solid"]}

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        x, y = columns["x"], columns["y"]
        breaks = np.flatnonzero(self.jumps & (abs(np.diff(y)) > 1e6 * abs(np.diff(x)))) + 1
        axes.plot(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), label=pen.label, **self.key(pen))
        if np.isfinite(columns["sem"]).any():
            axes.errorbar(x, y, fmt="none", color=pen.colour, **error_bars(columns, pen))

    def finish(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        """The two arrows keep clear of the markers."""
        if not self.is_flow:
            return
        points = np.column_stack([columns["x"], columns["y"]])
        markers: list[Any] = [line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"]
        axes.plot(*points[0], "o", color=pen.colour, markersize=1.1 * pen.marker_size, zorder=5)
        page, obstacles = (axes.transData.transform(each) for each in (points, np.vstack([*markers, points[:1]])))
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(page, axis=0).T)))

        def along(distances: Any) -> Any:
            return np.transpose([np.interp(distances, travelled, each) for each in page.T])

        arrow = {"arrowstyle": "-|>,head_length=0.6,head_width=0.18", "linewidth": 0, "shrinkA": 0, "shrinkB": 0}
        arrow |= {"color": pen.colour, "mutation_scale": 3 * pen.marker_size}
        for low, high in ((0.15, 0.42), (0.52, 0.8)):
            places = np.linspace(low, high, 30) * travelled[-1]
            room = np.linalg.norm(along(places)[:, None] - obstacles, axis=2).min(1)
            centre, half = places[room.argmax()], 2 * axes.figure.dpi / 72
            tail, head = axes.transData.inverted().transform(along([centre - half, centre + half]))
            axes.annotate("", head, tail, arrowprops=arrow, zorder=5).set_in_layout(False)
