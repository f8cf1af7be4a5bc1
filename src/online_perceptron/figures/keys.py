"""The keys of a figure in a config file. The settings among them are those of all the kinds of series together."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, create_model, model_validator

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.errors import InputError
from online_perceptron.figures.kinds import KINDS
from online_perceptron.figures.kinds.kind import LOOKS
from online_perceptron.model.declaration import RULES
from online_perceptron.model.experiment import DEFAULTS
from online_perceptron.model.values import Strict

Show: Any = Literal[tuple(dict.fromkeys(show for kind in KINDS for show in kind.SHOWS))]
_FIELDS: dict[str, Any] = {key: (field.annotation, field) for kind in KINDS for key, field in kind.model_fields.items()}
_FIELDS["show"] = Show, _FIELDS["show"][1]
_OF_A_SERIES = [*LOOKS, *(kind.CHOSEN_BY for kind in KINDS if kind.CHOSEN_BY)]

Settings: Any = create_model(
    "Settings",
    __base__=Strict,
    __doc__="Keys that a figure sets for all its series, and that a series may set for itself.",
    **{key: field for key, field in _FIELDS.items() if key not in _OF_A_SERIES},
)
Looks: Any = create_model(
    "Looks",
    __base__=Strict,
    __doc__="How a series is drawn. What is left out is chosen in turn.",
    **{key: _FIELDS[key] for key in _OF_A_SERIES},
)


class SeriesKeys(schema.Changes, Settings, Looks):  # type: ignore[misc]
    """A series: keys of its experiment, its own settings, and its looks."""


class PanelKeys(Settings):  # type: ignore[misc]
    """One pair of axes."""

    experiment: schema.Changes = Field(
        default=schema.Changes(), description="Keys of the experiment that all series share."
    )
    series: Annotated[dict[schema.Label, SeriesKeys], schema.Named] = Field(
        default={}, description="The series by name, in the order of the legend."
    )
    x: schema.AnyAxis = Field(
        default=schema.AxisKeys(), description="By default `alpha`. A swept parameter gives stationary values."
    )
    y: schema.AnyAxis = Field(default=schema.AxisKeys(), description="By default `error`.")
    z: schema.AnyAxis | None = Field(
        default=None, description="With swept parameters on x and y, what a heat map shows."
    )
    contours: Annotated[list[schema.Number], BeforeValidator(schema.listed)] = Field(
        default=[], description="Levels of z to draw as lines."
    )

    @model_validator(mode="before")
    @classmethod
    def _point_to_the_experiment(cls, keys: Any) -> Any:
        for key in [key for key in keys if key not in cls.model_fields] if isinstance(keys, dict) else ():
            if key in DEFAULTS:
                raise InputError(f"this is a key of the experiment. Write `experiment: {{{key}: ...}}`.", key)
            if any(key in rule.parameters for rule in RULES.values()):
                raise InputError(f"this is a parameter of a rule. Write `experiment: {{rule: {{{key}: ...}}}}`.", key)
        return keys


class FigureKeys(PanelKeys):
    """A figure."""

    like: schema.Text | None = Field(
        default=None,
        description="A figure, as GROUP/NAME, from whose keys to start. Its title and caption stay behind.",
    )
    title: schema.Label | None = Field(default=None, description="Its heading in the report.")
    caption: schema.Caption = Field(default="", description="Its caption in the report.")
    style: schema.Style = Field(
        default=None, description="Matplotlib settings over the top level's: a mapping, a style's name or a file."
    )
    formats: schema.Formats | None = Field(default=None, description="Replaces the top level's `formats`.")
    panels: Annotated[dict[schema.Label, PanelKeys], schema.Named] = Field(
        default={}, max_length=limits.PANELS, description="Panels by title, each merged over the figure's own keys."
    )
