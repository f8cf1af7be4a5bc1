"""What is to be drawn, free of Matplotlib so that planning does not wait for it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Axis:
    """`marks` name critical widths. `path` leads to the axis in the config, where its label may be typed."""

    quantity: str
    label: str
    log: bool = False
    extent: tuple[float, float] | None = None
    marks: tuple[str, ...] = ()
    is_swept: bool = False
    is_typed: bool = False
    path: tuple[str | int, ...] = ()

    @property
    def is_measured(self) -> bool:
        return not self.is_swept and self.quantity != "alpha"

    def without_origin(self) -> "Axis":
        return replace(self, path=(), is_typed=False)


@dataclass(frozen=True)
class Trace:
    """One set of rows, by their digest, and how it looks."""

    rows: str
    kind: Literal["theory", "simulation", "data"]
    shape: Literal["line", "markers", "band", "guide", "point", "run", "map"]
    file: Any = None  # the `DataFile` that holds its points
    name: str = ""  # in the CSV
    swept: dict[str, Any] = field(default_factory=dict)  # further columns of the CSV
    label: str = ""  # in the legend, where traces with one label share an entry
    setting: str = ""  # its swept values, where the label leaves them to the colour
    tag: str = ""  # in the margin, beside the trace's end
    colour: Any = "black"
    line: str = "solid"
    marker: str = "circle"
    filled: bool = False
    slope: tuple[float, float] | None = None  # the range of x in which to fit a power law
    note: str = ""  # the exponent of that law, or the best parameters, once they are known
    quantiles: tuple[float, float] | None = None  # those in the columns `low` and `high`
    jumps: bool = False  # the line is broken where it is vertical
    from_start: bool = False  # the first row is the student before it has learnt


@dataclass(frozen=True)
class Panel:
    """In a `flow` each line's start and direction are marked, since the axes do not tell them."""

    title: str
    axes: dict[str, Axis]
    flow: bool
    contours: tuple[float, ...]
    traces: list[Trace]


@dataclass(frozen=True)
class StyleFile:
    path: str
