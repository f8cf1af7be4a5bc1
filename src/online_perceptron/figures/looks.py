"""Gives each series of a panel a name, a label and a look, where the config gives none."""

from dataclasses import replace
from typing import Any, get_args

from online_perceptron.config import schema
from online_perceptron.figures import symbols
from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.series import Series
from online_perceptron.model.experiment import place_of
from online_perceptron.model.values import as_number

LINES = get_args(schema.Line)
MARKERS = get_args(schema.Marker)[:-1]


def dress(everyone: list[Series], shared_sweeps: set[str]) -> None:
    """Hand out colours, lines and markers in turn.

    Where two or three series share the panel's sweep they form a family: colour then tells the
    swept value, which the margin names, and the line or marker tells the series.
    """
    curves = [series for series in everyone if series.traces[0].shape not in ("guide", "point")]
    names = {series.name for series in curves if series.learns or series.values["show"] == "landscape"}
    labels, settings = dict[str, int](), dict[str, int]()
    looks: list[tuple[dict[str, Any], dict[str, int] | None, int]] = []
    for series in everyone:
        name, setting = _names(series)
        own = series["label"] or series.name
        label, tag, turn = _joined(own, setting) or name, "", 0
        if series not in curves:
            label, tag = (label, "") if series.traces[0].shape == "point" else ("", label)
            among, place = None, 0
        elif 1 < len(names) <= 3 and setting and series.chosen.keys() <= shared_sweeps:
            label, tag = own, "" if setting in settings else setting
            turn, among, place = _turn(labels, label), settings, _turn(settings, setting)
        else:
            if len(names) == 1 and setting and not series["label"] and series.values["show"] != "best":
                label = setting
            among, place = labels, _turn(labels, label)
            turn = place
        looks.append(
            (
                {"name": name, "label": label, "tag": tag, "turn": turn, "setting": setting * (among is settings)},
                among,
                place,
            )
        )

    for series, (look, among, place) in zip(everyone, looks, strict=True):
        plain_colour = "black" if series.traces[0].shape == "point" else "grey"
        colour = plain_colour if among is None else f"{place} of {len(among)}"
        colour = colour if series.traces[0].shape == "map" else series["color"] or colour
        series.traces = [_dressed(series, trace, colour, **look) for trace in series.traces]


def _dressed(
    series: Series, trace: Trace, colour: str, name: str, label: str, tag: str, turn: int, setting: str
) -> Trace:
    is_first = trace is series.traces[0]
    look: dict[str, Any] = {
        "name": name,
        "label": label,
        "colour": colour,
        "setting": setting,
        "tag": tag if is_first else "",
    }
    look["swept"] = {key: symbols.cell(value) for key, value in understood(series).items()}
    if trace.shape == "markers":
        look |= {"marker": series["marker"] or MARKERS[turn % len(MARKERS)], "filled": series["filled"]}
    elif trace.shape not in ("point", "run", "map"):
        look["line"] = series["line"] or LINES[turn % len(LINES)]
    return replace(trace, **look, slope=trace.slope if is_first else None)


def understood(series: Series) -> dict[str, Any]:
    """The series' swept values, each in its one spelling."""
    values = {}
    for key, given in series.chosen.items():
        assert series.first_case
        experiment = series.first_case.experiment
        found: Any = dict(experiment) | experiment.as_config() | {"size": series.first_case.size}
        for step in ["size"] if key == "size" else place_of(key):
            found = found.get(step, as_number(given))
        values[key] = found
    return values


def _names(series: Series) -> tuple[str, str]:
    """A series' name in the CSV, and its swept values as a legend shows them."""
    values = understood(series)
    name = _joined(series.name, *(symbols.setting_name(key, value) for key, value in values.items()))
    settings = [
        symbols.setting_label(key, value, symbols.digits_for(schema.expanded(series.sweeps[key].items)))
        for key, value in values.items()
    ]
    return name or (series.first_case.experiment.rule.name if series.first_case else "data"), _joined(*settings)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _turn(seen: dict[str, int], key: str) -> int:
    return seen.setdefault(key, len(seen))
