"""The keys of a config file. The reference page and the JSON Schema are made from these."""

import os
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, TypeAdapter, create_model, model_validator

from online_perceptron import limits
from online_perceptron.errors import InputError
from online_perceptron.model.experiment import ALPHA, RUNS, SEED, SIZE, Experiment
from online_perceptron.model.values import Allowed, Strict, as_number, in_equal_ratios, is_list

RESERVED_NAMES = (
    "README",
    "README.md",
    "README.json",
    "claims.csv",
    "claims.json",
    "remarks.csv",
    "article.pdf",
    "article.json",
)
POINTS = Allowed(least=1, most=limits.POINTS, whole=True)
DURATION = Allowed(above=0, most=limits.ALPHA)
Number = Annotated[float, Allowed()]
Scale = Literal["linear", "log"]
Show = Literal["both", "theory", "simulation", "limit", "best", "landscape"]
COLOURS = ("black", "blue", "red", "green", "purple", "orange", "sky", "grey")
Format = Literal["svg", "eps"]
Line = Literal["solid", "dashed", "dotted", "dash-dotted", "long-dashed"]
Marker = Literal["circle", "square", "triangle", "diamond", "star", "wedge", "plus", "cross", "band"]


def _text(value: Any) -> str:
    if isinstance(value, Mapping | list):
        raise ValueError(f"{value!r} is not text. Put it in quotes.")
    if not str(value).strip():
        raise ValueError("it is blank.")
    return str(value)


def _label(value: str) -> str:
    if not 0 < len(value.strip()) <= 200 or re.search(r"[\x00-\x09\x0b-\x1f]", value):
        raise ValueError(
            f"{value!r} is not allowed. Allowed: 1 to 200 printable characters; write TeX in single quotes."
        )
    return value


def _file_name(value: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,79}", value):
        raise ValueError(
            f"{value!r} cannot name a file. Allowed: up to 80 letters, digits and _ . + -, "
            "beginning with a letter or digit."
        )
    return value


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] >= pair[1]:
        raise ValueError(f"{list(pair)} is not allowed. The second number must be the larger.")
    return pair


def _listed(value: Any) -> Any:
    return list(value) if is_list(value) else [value]


def _without_removed(value: Any) -> Any:
    return {key: item for key, item in value.items() if item is not None} if isinstance(value, Mapping) else value


def _style(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return _text(str(value) if isinstance(value, os.PathLike) else value)
    return {key: [*map(str, item)] if is_list(item) else _text(item) for key, item in _without_removed(value).items()}


def _distinct_files(named: dict[str, Any]) -> dict[str, Any]:
    seen = {name.casefold(): name for name in RESERVED_NAMES}
    for name in named:
        key = unicodedata.normalize("NFC", name).casefold()
        if key in seen:
            why = "the workflow's own files have it" if seen[key] in RESERVED_NAMES else "macOS and Windows ignore case"
            raise InputError(f"its files would collide with those of {seen[key]!r}, since {why}. Rename it.", name)
        seen[key] = name
    return named


Text = Annotated[str, BeforeValidator(_text)]
Label = Annotated[Text, AfterValidator(_label)]
FileName = Annotated[Text, AfterValidator(_file_name)]
Share = Annotated[float, Allowed(least=0, most=1)]
Colour = Annotated[
    Any,
    PlainValidator(
        lambda value: tuple(map(Allowed(0, 1).parse, value)) if is_list(value) else _text(value),
        json_schema_input_type=str | list[float],
    ),
]
Style = Annotated[Any, PlainValidator(_style, json_schema_input_type=str | dict[str, Any])]
Formats = Annotated[list[Format], BeforeValidator(_listed)]
Named = BeforeValidator(_without_removed)
Files = AfterValidator(_distinct_files)
Interval = Annotated[tuple[Number, Number], AfterValidator(_rising)]


class Grid(Strict):
    """Evenly spaced values for a sweep."""

    first: Number = Field(alias="from", description="The first value.")
    to: Number = Field(description="The last value.")
    points: Annotated[int, POINTS] = Field(default=11, description="How many values.")
    scale: Scale = Field(default="linear", description="`log` spaces them in equal ratios.")

    @model_validator(mode="after")
    def _refuse_empty_steps(self) -> Self:
        if self.scale == "log" and min(self.first, self.to) <= 0:
            raise ValueError(f"a logarithmic grid cannot run from {self.first:g} to {self.to:g}. Both must be above 0.")
        if self.points == 1 and self.first != self.to:
            raise InputError("one point cannot reach from `from` to `to`. Write that value alone.", "points")
        return self

    def values(self) -> list[float]:
        spaced: Any = in_equal_ratios if self.scale == "log" else np.linspace
        # Rounded, so that 0.3 in a grid and 0.3 in a list are one result.
        return [float(f"{value:.12g}") for value in spaced(self.first, self.to, self.points)]


def _values(given: Any) -> list[Any]:
    """Values and grids. A grid is expanded only when its figure is wanted."""
    if is_list(given) and len(given) > limits.POINTS:
        raise ValueError(f"a sweep takes from 1 to {limits.POINTS} values.")
    items = [
        Grid.model_validate(item) if isinstance(item, Mapping) and item.keys() & {"from", "to", "points"} else item
        for item in _listed(given)
    ]
    if not 0 < count(items) <= limits.POINTS:
        raise ValueError(f"a sweep takes from 1 to {limits.POINTS} values.")
    if any(item is None for item in items):
        raise ValueError("one of its values is missing.")
    return items


def count(items: list[Any]) -> int:
    return sum(item.points if isinstance(item, Grid) else 1 for item in items)


def expanded(items: list[Any]) -> list[Any]:
    return [value for item in items for value in (item.values() if isinstance(item, Grid) else [item])]


def _span(value: Any) -> tuple[float | None, float]:
    if is_list(value) and len(value) == 2:
        return _rising((ALPHA.parse(value[0]), ALPHA.parse(value[1])))
    return None, DURATION.parse(value)


Values = Annotated[list[Any], PlainValidator(_values, json_schema_input_type=Grid | list[Any])]
Span = Annotated[
    tuple[float | None, float], PlainValidator(_span, json_schema_input_type=float | str | list[float | str])
]


class Axis(Strict):
    """An axis. A bare name stands for its `quantity`."""

    quantity: Text | None = Field(default=None, description="What the axis shows.")
    scale: Scale | None = Field(
        default=None,
        description="`linear` or `log`. By default `log` for a swept parameter that spans two decades in equal ratios.",
    )
    range: Interval | None = Field(default=None, description="The least extent. It grows to hold all the data.")
    label: Label | None = Field(default=None, description="Replaces the quantity's own label.")
    marks: list[Literal["a_c1", "a_c2"]] = Field(default=[], description="Critical widths to mark.")


AnyAxis = Annotated[
    Axis,
    BeforeValidator(
        lambda value: {"quantity": value} if isinstance(value, str) else value, json_schema_input_type=Axis | str
    ),
]

# An experiment's keys, each optional. Their values are checked once the layers are merged.
Changes: Any = create_model(
    "Changes",
    __base__=Strict,
    __doc__="Keys of an experiment.",
    **dict.fromkeys(Experiment.model_fields, (Any, None)),  # type: ignore[call-overload]
)


def _reference(value: Any) -> Any:
    if isinstance(value, str):
        return TypeAdapter(Literal["theory", "best"]).validate_python(value)
    Changes.model_validate(value)
    if not value:
        raise ValueError("it changes nothing in the experiment.")
    return value


Reference = Annotated[Any, PlainValidator(_reference, json_schema_input_type=Literal["theory", "best"] | Changes)]


class Settings(Strict):
    """Keys that a figure sets for all its series, and that a series may set for itself."""

    alpha: Span | None = Field(
        default=None,
        description="The last α, or `[first, last]`. Against a swept parameter it is the length of each "
        "run, by default long enough to settle.",
    )
    size: Annotated[int, SIZE] = Field(default=149, description="The input dimension N.")
    runs: Annotated[int, RUNS] = Field(default=50, description="How many runs to average.")
    points: Annotated[int, POINTS] | None = Field(
        default=None, description="How many steps of α to simulate: by default 20, or 200 for a band."
    )
    show: Show = Field(default="both", description="What to draw.")
    sweep: Annotated[dict[Text, Values], Named] = Field(
        default={}, description="Parameters, each with a list or a grid of values."
    )
    simulate_at: Values | None = Field(
        default=None, description="Against a swept parameter, the values to simulate: by default all."
    )
    average_over: Annotated[float, DURATION] | None = Field(
        default=None,
        description="Against a swept parameter, how much α to average at the end of each run: by default half.",
    )
    stationary: bool = Field(
        default=True,
        description="Against a swept parameter, whether the theory is the limit α → ∞. If not, it "
        "is averaged as the simulation is.",
    )
    binned: bool = Field(default=False, description="Average each simulated point over its step of α.")
    reference: Reference = Field(
        default=None, description="What `excess` is measured from: `theory`, `best`, or changes to the experiment."
    )
    slope: Interval | None = Field(
        default=None, description="Fit a power law over this range of x, and give its exponent in the legend."
    )
    optimize: Annotated[dict[Text, Any], Named] = Field(
        default={},
        description="Parameters of the rule, each with `[least, most]`. Each point gets those with the least error.",
    )
    quantiles: Annotated[tuple[Share, Share], AfterValidator(_rising)] | None = Field(
        default=None, description="Shade the band between these quantiles of the runs."
    )
    trajectories: Annotated[int, Allowed(least=0, most=limits.TRAJECTORIES, whole=True)] = Field(
        default=0, description="Draw this many of the first runs, as thin lines."
    )


# What each setting and look is for, to say why one had no effect.
USES = {
    **dict.fromkeys(("alpha", "size", "runs"), "a series that learns"),
    **dict.fromkeys(("points", "binned"), "a simulated curve against α or a flow"),
    **dict.fromkeys(("simulate_at", "average_over", "stationary"), "a series against a swept parameter"),
    **dict.fromkeys(("marker", "filled"), "a series with markers"),
    "reference": "a series with an excess on an axis",
    "slope": "a curve",
    "optimize": "a series whose rule has this parameter and does not set it",
    **dict.fromkeys(("quantiles", "trajectories"), "a simulated curve"),
    "color": "a series other than a heat map",
    "line": "a series with a line",
}


def as_recorded(key: str, value: Any) -> Any:
    """A setting as the provenance spells it."""
    if key == "alpha":
        return value[1] if value[0] is None else list(value)
    if key == "optimize":
        return {name: [*map(as_number, ends)] for name, ends in value.items() if is_list(ends)}
    if key == "simulate_at":
        return [as_number(each) for each in expanded(value)]
    return list(value) if isinstance(value, tuple) else value


class Looks(Strict):
    """How a series is drawn. What is left out is chosen in turn."""

    label: Label | None = Field(
        default=None, description="The legend's text, if not the series' name. Mathematics goes between dollar signs."
    )
    color: Colour | None = Field(
        default=None,
        description="Any Matplotlib colour. These have our own shades: "
        + ", ".join(f"`{name}`" for name in COLOURS)
        + ".",
    )
    line: Line | None = Field(default=None, description="The line of its theory, or of its band.")
    marker: Marker | None = Field(
        default=None, description="Its simulation's marker. `band` draws a line in a band of one standard error."
    )
    data: Text | None = Field(
        default=None, description="A CSV file with the columns `x`, `y` and perhaps `sem`, to draw."
    )
    filled: bool = Field(default=False, description="Fill the markers.")


class Series(Changes, Settings, Looks):  # type: ignore[misc]
    """A series: keys of its experiment, its own settings, and its looks."""


class Panel(Settings):
    """One pair of axes."""

    experiment: Changes = Field(default=Changes(), description="Keys of the experiment that all series share.")
    series: Annotated[dict[Label, Series], Named] = Field(
        default={}, description="The series by name, in the order of the legend."
    )
    x: AnyAxis = Field(default=Axis(), description="By default `alpha`. A swept parameter gives stationary values.")
    y: AnyAxis = Field(default=Axis(), description="By default `error`.")
    z: AnyAxis | None = Field(default=None, description="With swept parameters on x and y, what a heat map shows.")
    contours: Annotated[list[Number], BeforeValidator(_listed)] = Field(
        default=[], description="Levels of z to draw as lines."
    )


class Figure(Panel):
    """A figure."""

    like: Text | None = Field(
        default=None,
        description="A figure, as GROUP/NAME, from whose keys to start. Its title and caption stay behind.",
    )
    title: Label | None = Field(default=None, description="Its heading in the report.")
    caption: Annotated[str, BeforeValidator(lambda text: "" if text == "" else _text(text))] = Field(
        default="", description="Its caption in the report."
    )
    style: Style = Field(
        default=None, description="Matplotlib settings, as a mapping or a style file, over the top level's."
    )
    formats: Formats | None = Field(default=None, description="Replaces the top level's `formats`.")
    panels: Annotated[dict[Label, Panel], Named] = Field(
        default={}, max_length=limits.PANELS, description="Panels by title, each merged over the figure's own keys."
    )


class TopLevel(Strict):
    """The top level."""

    seed: Annotated[int, SEED] = Field(default=1, description="The seed of every figure's simulations.")
    size: Annotated[int, SIZE] | None = Field(
        default=None, description="Replaces every figure's `size`, unless it is swept."
    )
    runs: Annotated[int, RUNS] | None = Field(default=None, description="Replaces every figure's `runs`.")
    claims_seed: Annotated[int, SEED] = Field(default=1, description="The seed of the claims' simulations.")
    rule_files: Annotated[list[Text], BeforeValidator(_listed)] = Field(
        default=[], description="Python files with your own rules, relative to the working directory."
    )
    style: Style = Field(
        default=None, description="Matplotlib settings for every figure, as a mapping or a style file."
    )
    formats: Formats = Field(default=[], description="Files to make beside the PDF and the PNG.")
    titles: Annotated[dict[Text, Label], Named] = Field(default={}, description="Each group's heading in the report.")
    figures: Annotated[dict[FileName, Annotated[dict[FileName, Figure], Named, Files]], Named, Files] = Field(
        default={}, description="The figures, by group and name."
    )
