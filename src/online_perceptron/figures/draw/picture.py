"""What is to be drawn, free of Matplotlib so that planning does not wait for it."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from online_perceptron.store.files import Result

if TYPE_CHECKING:
    from online_perceptron.figures.data import DataFile
    from online_perceptron.figures.shapes.shape import Shape


@dataclass(frozen=True)
class Axis:
    """`extent` is the least that it shows, and `limits` are exactly what. `marks` name critical widths.

    `path` leads to the axis in the config, where its label may be typed.
    """

    quantity: str
    label: str
    log: bool = False
    extent: tuple[float, float] | None = None
    limits: tuple[float, float] | None = None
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
class Turn:
    """One of `count` colours that the style hands out."""

    place: int
    count: int


@dataclass(frozen=True)
class Trace:
    """One set of rows, and how it looks. A kind gives the first fields, and `looks.py` the rest."""

    source: Literal["theory", "simulation", "data"]
    shape: "Shape"
    companions: "tuple[Shape, ...]" = ()  # These are drawn from the same rows, such as a fit.
    file: "DataFile | None" = None  # This holds its points, if the table does not.
    from_start: bool = False  # The first row is the student before it has learnt.
    rows: str = ""  # This is their digest.
    series: str = ""  # This is its name in the config, if it has one.
    name: str = ""  # This is for the CSV, and so are the swept values.
    swept: dict[str, Any] = field(default_factory=dict)
    label: str = ""  # Traces with one label share an entry of the legend.
    setting: str = ""  # These are its swept values, where the label leaves them to the colour.
    tag: str = ""  # This stands in the margin, beside the trace's end.
    colour: Any = "black"
    note: str = ""  # This is its slope or its best parameters, once they are known.


@dataclass(frozen=True)
class Panel:
    title: str
    axes: dict[str, Axis]
    contours: tuple[float, ...]
    traces: list[Trace]


@dataclass(frozen=True)
class StyleFile:
    path: str


Drawn = list[tuple[Trace, Result]]
Page = list[tuple[Panel, Drawn]]
