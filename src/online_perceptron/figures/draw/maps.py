"""Draws a heat map, with its contours and its colour bar."""

from typing import Any

import numpy as np
from matplotlib import colors, rcParams, rcParamsDefault
from matplotlib.axes import Axes

from online_perceptron.figures.draw.picture import Panel
from online_perceptron.figures.draw.style import small, thin
from online_perceptron.figures.draw.traces import ON_BOUND, Columns


def draw_map(axes: Axes, panel: Panel, columns: Columns) -> None:
    x, y, axis = np.unique(columns["x"]), np.unique(columns["y"]), panel.axes["z"]
    z = columns["z"].reshape(len(x), len(y)).T
    reach = np.append(z, axis.extent or ())
    norm: Any = (colors.LogNorm if axis.log else colors.Normalize)(reach.min(), reach.max())
    colour_map = rcParams["image.cmap"]
    if axis.quantity == "excess" and not axis.log:  # white is no difference, and equal shades are equal ones
        norm = colors.CenteredNorm(0, abs(reach).max() or 1)
        colour_map = "RdBu_r" if colour_map == rcParamsDefault["image.cmap"] else colour_map
    edges = _edges(x, panel.axes["x"].log), _edges(y, panel.axes["y"].log)
    # Drawn as vectors, the cells would show seams in most viewers.
    mesh = axes.pcolormesh(*edges, z, norm=norm, cmap=colour_map, rasterized=True, zorder=0.5)
    bar = axes.figure.colorbar(mesh, cax=axes.inset_axes((1.03, 0, 0.045, 1)), label=axis.label)
    levels = [level for level in panel.contours if z.min() < level < z.max()]
    if levels:
        shades = mesh.to_rgba(np.array(levels))[:, :3] @ [0.3, 0.6, 0.1]
        ink = ["black" if shade > 0.4 else "white" for shade in shades]
        lines = axes.contour(x, y, z, levels, colors=ink, linewidths=1.6 * thin(), linestyles="solid")
        bar.add_lines(lines)
        if len(levels) > 1:
            axes.clabel(lines, fmt="%g", fontsize=small())
    if np.any(columns.get("on_bound", 0)):
        marked = columns["on_bound"] > 0
        axes.plot(columns["x"][marked], columns["y"][marked], color="0.3", markersize=2, **ON_BOUND)


def _edges(centres: Any, log: bool) -> Any:
    """The cells meet halfway, and the outer ones end at the outer values."""
    between = np.sqrt(centres[1:] * centres[:-1]) if log else (centres[1:] + centres[:-1]) / 2
    return np.concatenate([centres[:1], between, centres[-1:]])
