"""Expands a panel's series and sweeps into single experiments."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from online_perceptron import limits
from online_perceptron.config.layers import merged, without_nulls
from online_perceptron.config.schema import Panel, Series, Settings
from online_perceptron.errors import InputError, KeyPath, located, unknown
from online_perceptron.model.declaration import RULES, Definition
from online_perceptron.model.experiment import SIZE, Experiment, Start
from online_perceptron.model.values import Strict, as_number

GENERAL = (*Experiment.model_fields, "size", *(f"start.{key}" for key in Start.model_fields))


class Layer(NamedTuple):
    """Some keys of an experiment, and where in the config they were written."""

    path: KeyPath
    keys: Mapping[str, Any]
    swept: bool = False


class Sweep(NamedTuple):
    path: KeyPath
    values: list[Any]


class Case(NamedTuple):
    """One experiment at one size, with the swept values as they were understood."""

    experiment: Experiment
    size: int
    values: dict[str, Any]


@dataclass(frozen=True)
class Member:
    """One series at one value of each swept parameter, other than that on the x axis."""

    name: str
    path: KeyPath
    series: Series
    settings: Settings
    layers: list[Layer]
    sweeps: dict[str, Sweep]
    chosen: dict[str, Any]
    _cases: dict[str, Case] = field(default_factory=dict)

    def case(self, along_x: Mapping[str, Any], reference: bool) -> Case:
        """The experiment, or its reference, at a value of the parameter on the x axis."""
        if (key := repr((along_x, reference))) not in self._cases:
            self._cases[key] = self._case(along_x, reference)
        return self._cases[key]

    def _case(self, along_x: Mapping[str, Any], reference: bool) -> Case:
        values, size, layers = {**self.chosen, **along_x}, self.settings.size, [*self.layers]
        for key, value in values.items():
            if key == "size":
                with located(*self.sweeps[key].path):
                    size = SIZE.parse(value)
            elif key in GENERAL or key in _rule_parameters(layers):
                outer, *inner = _place(key)
                layers.append(
                    Layer(self.sweeps[key].path, {outer: {inner[0]: value} if inner else value}, True)
                )
        if reference:
            layers.append(Layer((*self.path, "reference"), self.settings.reference))
        experiment = _built(layers, self.path)
        keys = dict(experiment) | experiment.as_config() | {"size": size}
        understood = {key: _looked_up(keys, _place(key), as_number(value)) for key, value in values.items()}
        return Case(experiment, size, understood)


def members(panel: Panel, path: KeyPath, overrides: Mapping[str, int]) -> Iterator[Member]:
    """`overrides` holds the size and the runs that replace every figure's own."""
    shared = Layer((*path, "experiment"), _given(panel.experiment))
    everyone = {
        name: [shared, Layer((*path, "series", name), _given(series))]
        for name, series in (panel.series or {"": Series()}).items()
    }
    parameters = {name: _rule_parameters(layers) for name, layers in everyone.items()}
    for key in panel.sweep:
        if _looked_up(shared.keys, _place(key), None) is not None and key != "start.alpha":
            raise InputError(
                "it is swept too, so this value would be ignored. Change the sweep.",
                *shared.path,
                *_place(key),
            )
    for name, layers in everyone.items():
        series = panel.series.get(name, Series())
        here = layers[1].path if name else path
        own = {
            key: value
            for key, value in series
            if key in series.model_fields_set and key in Settings.model_fields
        }
        settings = Settings.model_construct(
            None, **{key: getattr(panel, key) for key in Settings.model_fields} | own | dict(overrides)
        )
        if settings.show in ("best", "landscape"):  # these depend on the teacher alone
            layers.append(Layer(here, {"rule": "hebb"}))

        sweeps = {
            key: Sweep((*where, "sweep", key), values)
            for where, source in ((path, panel), (here, series))
            for key, values in source.sweep.items()
        }
        known = list(dict.fromkeys([*GENERAL, *itertools.chain(*parameters.values())]))
        for key, sweep in sweeps.items():
            if key not in known and "rule" not in sweeps:
                raise InputError(unknown("parameter", key, known), *sweep.path)
        # A series that fixes a parameter, or whose rule lacks it, stays out of the figure's family.
        fixed = {
            key
            for key in sweeps
            if key not in series.sweep
            and _looked_up({**layers[1].keys, **own}, _place(key), None) is not None
        }
        if panel.x.quantity in fixed:
            raise InputError(
                "it is swept along the x axis, so a series cannot fix it.",
                *here,
                *_place(str(panel.x.quantity)),
            )
        varying = {*GENERAL, *(sweeps if "rule" in sweeps else parameters[name])} - fixed - {panel.x.quantity}
        family = {
            key: sweeps[key].values
            for key in sorted(sweeps, key=lambda key: (key != "rule", key))
            if key in varying
        }
        refuse_too_many(math.prod(map(len, family.values())), *here, "sweep")
        for values in itertools.product(*family.values()):
            yield Member(name, here, series, settings, layers, sweeps, dict(zip(family, values, strict=True)))


def refuse_too_many(series: int, *path: str | int) -> None:
    if series > limits.SERIES:
        raise InputError(f"this makes more than {limits.SERIES} series, which is the limit.", *path)


def _given(keys: Strict) -> dict[str, Any]:
    return {key: value for key, value in keys if key in Experiment.model_fields and value is not None}


def _place(parameter: str) -> list[str]:
    return parameter.split(".") if parameter in GENERAL else ["rule", parameter]


def _looked_up(keys: Any, place: KeyPath | list[str], default: Any) -> Any:
    for key in place:
        if not isinstance(keys, Mapping) or key not in keys:
            return default
        keys = keys[key]
    return keys


def _flattened(layers: list[Layer]) -> dict[str, Any]:
    return without_nulls(functools.reduce(merged, (layer.keys for layer in layers), {}))


def _rule_parameters(layers: list[Layer]) -> list[str]:
    rule = _flattened(layers).get("rule")
    name = rule.get("name") if isinstance(rule, Mapping) else rule
    definition = name if isinstance(name, Definition) else RULES.get(str(name))
    return list(definition.parameters) if definition else []


def _built(layers: list[Layer], path: KeyPath) -> Experiment:
    try:
        return Experiment(**_flattened(layers))
    except InputError as error:
        for depth in (len(error.path), 1):  # blame the last layer that set the key
            for layer in reversed(layers):
                if _looked_up(layer.keys, error.path[:depth], None) is not None:
                    raise InputError(
                        error.reason, *layer.path, *(() if layer.swept else error.path)
                    ) from None
        raise InputError(error.reason, *path, *error.path) from None
