"""What is to be drawn, free of Matplotlib so that planning does not wait for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Axis:
    label: str
    log: bool = False
    extent: tuple[float, float] | None = None
    zero_line: bool = False
    marks: Sequence[tuple[str, Any]] = ()


@dataclass(frozen=True)
class Trace:
    """One set of rows, and how it looks.

    `name` is for the CSV and `label` for the legend, where traces with one label share an entry.
    `tag` is written in the margin, beside the trace's end. `slope` is the range of x in which to
    fit the power law that `note` then reports. A line that `jumps` is broken where it
    is vertical. `from_start` says that the first row is the student before it has learnt.
    """

    rows: str
    name: str
    kind: Literal["theory", "simulation"]
    shape: Literal["line", "markers", "band", "guide", "point"]
    label: str
    colour: str
    line: str
    marker: str
    filled: bool = False
    joined: bool = False
    tag: str = ""
    slope: tuple[float, float] | None = None
    note: str = ""
    jumps: bool = False
    from_start: bool = False


@dataclass(frozen=True)
class Panel:
    """`flow` marks each line's start and direction, which the axes do not tell."""

    title: str
    x: Axis
    y: Axis
    flow: bool
    traces: list[Trace]
