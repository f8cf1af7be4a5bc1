"""What can be measured on a student, in either engine."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from online_perceptron.errors import InputError, unknown
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.state import FURTHER_VARIABLES, QUANTITIES, USUAL
from online_perceptron.model.teacher import Floats, blurred, error_at


def measurable(experiment: Experiment) -> list[str]:
    """A rule without memories has the quantity `memory` too, which stays 0."""
    return [*QUANTITIES, *FURTHER_VARIABLES, *(experiment.rule.definition.memories or ["memory"])]


def chosen(experiment: Experiment, extra: str | Iterable[str]) -> list[str]:
    names = [extra] if isinstance(extra, str) else list(extra)
    for name in names:
        if name not in measurable(experiment):
            raise InputError(unknown("quantity", name, measurable(experiment)), "extra")
    return list(dict.fromkeys([*USUAL, *names]))


def errors(experiment: Experiment, alpha: Any, overlap: Floats, spread: Floats) -> dict[str, Floats]:
    """The quantities that the overlap determines."""
    error = on_labels = error_at(overlap, spread, experiment.wedge)
    if experiment.field_noise:
        on_labels = error_at(*blurred(overlap, spread, experiment.field_noise)[:2], experiment.wedge)
    noise = experiment.noise_at(alpha)
    return {"error": error, "prediction_error": noise + (1 - 2 * noise) * on_labels, "ability": 1 - error}


def observe(
    experiment: Experiment,
    alpha: Any,
    overlap: Floats,
    spread: Floats,
    log_length: Floats,
    rate: Floats,
    memories: Sequence[Floats],
) -> dict[str, Floats]:
    """Every quantity, from the state. A further variable is blank, for an engine that follows it to fill in."""
    definition = experiment.rule.definition
    with np.errstate(over="ignore"):
        length = np.ones_like(log_length) if definition.scale_free else np.exp(log_length)
    return {
        "overlap": np.minimum(np.maximum(overlap, -1), 1),
        "length": length,
        **errors(experiment, alpha, overlap, spread),
        "rate": rate,
        "log_length": log_length,
        **{name: np.full_like(overlap, np.nan) for name in FURTHER_VARIABLES},
        **(dict(zip(definition.memories, memories, strict=True)) or {"memory": np.zeros_like(overlap)}),
    }
