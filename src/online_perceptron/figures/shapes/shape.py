"""What every shape has. Planning a build makes shapes, so none imports Matplotlib until it draws."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from online_perceptron.figures.draw.picture import Panel
from online_perceptron.store.files import Result
from online_perceptron.tasks.task import Digested

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINES: dict[str, Any] = {
    "solid": "-", "dashed": (0, (3.5, 1.5)), "dotted": (0, (1, 1.3)),
    "dash-dotted": (0, (5, 1.4, 1, 1.4)), "long-dashed": (0, (8, 2)),
}  # fmt: skip
# The shades lie beneath all else, where an EPS file can blend them as a bitmap.
SHADE_ORDER = 0.2

# These are arguments of Matplotlib's Line2D.
Key = dict[str, Any]


@dataclass(frozen=True)
class Pen:
    """What the style and the panel give a shape to draw with. `thin` is the width of a guide or an error bar."""

    colour: Any
    label: str
    thin: float
    marker_size: float
    panel: Panel


@dataclass(frozen=True, eq=False)
class Shape(Digested, ABC):
    """`NAME` goes into the CSV. The columns in `PLACED` must have a place on their axes.

    A shape with a `PLAIN_COLOUR` takes no turn among the colours. One that `SPANS_THE_PANEL` gets its
    x from the other traces.
    """

    NAME: ClassVar[str]
    PLACED: ClassVar[str] = "xy"
    PLAIN_COLOUR: ClassVar[str | None] = None
    IS_NAMED_IN_THE_MARGIN: ClassVar[bool] = False
    SPANS_THE_PANEL: ClassVar[bool] = False

    @abstractmethod
    def draw(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        """Add ordinary artists, of which one has the pen's label."""

    def key(self, pen: Pen) -> Key:
        """What it adds to its series' key in the legend."""
        return {}

    def own_entry(self, columns: Result, pen: Pen) -> tuple[str, Key] | None:
        """The text and the key of a further entry in the legend."""
        return None

    def note(self, columns: Result) -> str:
        """What the legend says after the series' label."""
        return ""

    def in_turn(self, turn: int) -> Self:
        """The shape with the line or the marker whose turn it is, unless the config has chosen one."""
        return self

    def completed(self, columns: Result, others: list[Result]) -> Result:
        """The rows as they are drawn, given those of the panel's other traces."""
        return columns

    def finish(self, axes: "Axes", columns: Result, pen: Pen) -> None:
        """Add what needs the axes' final size and extent."""
        return


def line_in_turn(chosen: str | None, turn: int) -> str:
    return chosen or [*LINES][turn % len(LINES)]


def error_bars(columns: Result, pen: Pen) -> dict[str, Any]:
    """The arguments of `errorbar` for one standard error, in whichever direction has one."""
    sems = {"yerr": columns["sem"], "xerr": columns["x_sem"]}
    return {"elinewidth": pen.thin} | {name: sem for name, sem in sems.items() if np.isfinite(sem).any()}
