"""What is drawn beside a trace, from further columns of its rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from online_perceptron.figures.shapes.shape import SHADE_ORDER, Key, Pen, Shape
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHADE = 0.2


@dataclass(frozen=True, eq=False)
class Spread(Shape):
    """The band between two quantiles of the runs."""

    NAME = "spread"
    quantiles: tuple[float, float]

    def own_entry(self, columns: Result, pen: Pen) -> tuple[str, Key]:
        key = {
            "color": pen.colour,
            "alpha": SHADE,
            "linestyle": "-",
            "linewidth": 12 * pen.thin,
            "solid_capstyle": "butt",
        }
        return f"{100 * self.quantiles[0]:g}% to {100 * self.quantiles[1]:g}% of runs", key

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        look: Key = {"color": pen.colour, "alpha": SHADE, "linewidth": 0, "zorder": SHADE_ORDER}
        axes.fill_between(columns["x"], columns["low"], columns["high"], **look)


@dataclass(frozen=True, eq=False)
class OnBound(Shape):
    """A cross on each optimum that lies on a bound of its range."""

    NAME = "on bound"

    def own_entry(self, columns: Result, pen: Pen) -> tuple[str, Key] | None:
        return ("optimum on a bound", {"color": pen.colour, "marker": "x"}) if columns["on_bound"].any() else None

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        if entry := self.own_entry(columns, pen):
            marked = columns["on_bound"] > 0
            axes.plot(columns["x"][marked], columns["y"][marked], linestyle="none", zorder=6, **entry[1])


@dataclass(frozen=True, eq=False)
class Fit(Shape):
    """The power law that was fitted within a `span` of x. Ticks mark its ends, since it may lie on a line."""

    NAME = "fit"
    span: tuple[float, float]

    def own_entry(self, columns: Result, pen: Pen) -> tuple[str, Key] | None:
        key = {
            "color": pen.colour,
            "linestyle": "-",
            "linewidth": pen.thin,
            "marker": "|",
            "markersize": 2 * pen.marker_size,
        }
        return ("power-law fit", key) if np.isfinite(columns["fit"]).any() else None

    def note(self, columns: Result) -> str:
        slope, sem = columns["slope"][0], columns["slope_sem"][0]
        if np.isnan(slope):
            inside = (self.span[0] <= columns["x"]) & (columns["x"] <= self.span[1])
            is_simulated = np.isfinite(columns["runs"][0])
            if inside.sum() < 2:  # The range may be meant for the theory alone.
                return "" if is_simulated else "no slope"
            return "too noisy for a slope" if (columns["sem"][inside] > 0).any() else "no slope"
        if not sem > 1e-9:
            return f"slope {slope:.2f}".replace("-", "−")
        decimals = max(1, int(np.ceil(-np.log10(sem / 3))))  # An error that begins with 1 or 2 gets a second digit.
        return f"slope {slope:.{decimals}f} ± {sem:.{decimals}f}".replace("-", "−")

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        if entry := self.own_entry(columns, pen):
            fitted = np.isfinite(columns["fit"])
            x, y = columns["x"][fitted], columns["fit"][fitted]
            across = np.geomspace(x.min(), x.max(), 40)
            axes.plot(across, y[0] * (across / x[0]) ** columns["slope"][0], markevery=[0, -1], zorder=3, **entry[1])
