"""The range within which a rule's parameters are optimized."""

from collections.abc import Mapping
from typing import Any

from online_perceptron import limits
from online_perceptron.errors import InputError, located, unknown
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.values import Allowed, is_list

Bounds = dict[str, tuple[float, float]]


def checked_bounds(experiment: Experiment, given: Any) -> Bounds:
    if not isinstance(given, Mapping) or not 0 < len(given) <= limits.OPTIMIZED:
        raise InputError(f"give from 1 to {limits.OPTIMIZED} parameters, each with `[least, most]`.")
    known, bounds = experiment.rule.definition.parameters, {}
    for name, ends in given.items():
        with located(name):
            if name not in known:
                raise InputError(unknown("parameter", name, known))
            if known[name][0].only or known[name][0].whole:
                raise InputError("it takes only some values, so it cannot be optimized. Sweep it.")
            if not is_list(ends) or len(ends) != 2:
                raise InputError(f"{ends!r} is not allowed. Allowed: `[least, most]`.")
            bounds[name] = low, high = Allowed().parse(ends[0]), Allowed().parse(ends[1])
            if low >= high:
                raise InputError(f"{[low, high]} is not allowed. The second number must be the larger.")
            for end in (low, high):
                try:
                    experiment.replace(**{name: end})
                except InputError as error:
                    raise InputError(error.reason) from None
    return bounds
