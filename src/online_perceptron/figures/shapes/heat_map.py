"""A heat map, with its contours and its colour bar."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from online_perceptron.figures.shapes.shape import Pen, Shape
from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colorbar import Colorbar


@dataclass(frozen=True, eq=False)
class HeatMap(Shape):
    NAME = "map"
    PLACED = "xyz"

    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        from matplotlib import colors, rcParams, rcParamsDefault

        x, y, axis = np.unique(columns["x"]), np.unique(columns["y"]), pen.panel.axes["z"]
        z = columns["z"].reshape(len(x), len(y)).T
        reach = np.array(axis.limits) if axis.limits else np.append(z, axis.extent or ())
        norm: Any = (colors.LogNorm if axis.log else colors.Normalize)(reach.min(), reach.max())
        colour_map = rcParams["image.cmap"]
        if axis.quantity == "excess" and not axis.log and (not axis.limits or reach[0] < 0 < reach[1]):
            # White is no difference. Unless limits are given, equal shades are equal differences.
            norm = colors.TwoSlopeNorm(0, *reach) if axis.limits else colors.CenteredNorm(0, abs(reach).max() or 1)
            colour_map = "RdBu_r" if colour_map == rcParamsDefault["image.cmap"] else colour_map
        edges = _edges(x, pen.panel.axes["x"].log), _edges(y, pen.panel.axes["y"].log)
        # Drawn as vectors, the cells would show seams in most viewers. They hide a style's grid, but no mark.
        mesh = axes.pcolormesh(*edges, z, norm=norm, cmap=colour_map, rasterized=True, zorder=0.9)
        beyond = {(True, True): "both", (True, False): "min", (False, True): "max", (False, False): "neither"}
        extend = beyond[bool(z.min() < norm.vmin), bool(z.max() > norm.vmax)]
        bar = axes.figure.colorbar(mesh, ax=axes, label=axis.label, extend=extend, pad=0.02)
        if levels := [level for level in pen.panel.contours if z.min() < level < z.max()]:
            _draw_contours(axes, bar, {"x": x, "y": y, "z": z}, levels, pen)


def _draw_contours(axes: "Axes", bar: "Colorbar", grid: dict[str, Any], levels: list[float], pen: Pen) -> None:
    """`contour` interpolates linearly, even along a logarithmic axis. So the lines are found as the axes are scaled."""
    from contourpy import contour_generator
    from matplotlib.contour import ContourSet

    is_log = {name: axis.log for name, axis in pen.panel.axes.items()}
    finder = contour_generator(*(np.log(grid[name]) if is_log[name] else grid[name] for name in "xyz"))
    found: list[Any] = [finder.lines(np.log(level) if is_log["z"] else level) for level in levels]
    for line in (line for lines in found for line in lines):
        for column, name in enumerate("xy"):
            line[:, column] = np.exp(line[:, column]) if is_log[name] else line[:, column]
    shades = bar.mappable.to_rgba(np.array(levels))[:, :3] @ [0.3, 0.6, 0.1]
    ink = ["black" if shade > 0.4 else "white" for shade in shades]
    contours = ContourSet(axes, levels, found, colors=ink, linewidths=1.6 * pen.thin, linestyles="solid")
    bar.add_lines(contours)
    if len(levels) > 1:
        axes.clabel(contours, fmt="%g", fontsize="small")


def _edges(centres: Any, log: bool) -> Any:
    """The cells meet halfway, and the outer ones end at the outer values."""
    between = np.sqrt(centres[1:] * centres[:-1]) if log else (centres[1:] + centres[:-1]) / 2
    return np.concatenate([centres[:1], between, centres[-1:]])
