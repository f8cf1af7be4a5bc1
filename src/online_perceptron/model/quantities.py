"""What can be recorded about a student, in either engine."""

from collections.abc import Iterable

import numpy as np

from online_perceptron.errors import InputError, unknown
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats, error_at

USUAL = ("overlap", "length", "error")
QUANTITIES = (*USUAL, "prediction_error", "ability", "rate", "memory", "log_length")


def chosen(extra: str | Iterable[str]) -> list[str]:
    names = [extra] if isinstance(extra, str) else list(extra)
    for name in names:
        if name not in QUANTITIES:
            raise InputError(f"extra: {unknown('quantity', name, QUANTITIES)}")
    return list(dict.fromkeys([*USUAL, *names]))


def errors(error: Floats, noise: float | Floats) -> dict[str, Floats]:
    return {"error": error, "prediction_error": noise + (1 - 2 * noise) * error, "ability": 1 - error}


def observe(
    experiment: Experiment, overlap: Floats, spread: Floats, log_length: Floats, rate: Floats, memory: Floats
) -> dict[str, Floats]:
    """Every quantity, from the order parameters."""
    error = error_at(overlap, spread, experiment.wedge)
    with np.errstate(over="ignore"):
        length = np.exp(log_length)
    return {
        "overlap": np.clip(overlap, -1, 1),
        "length": np.ones_like(length) if experiment.rule.definition.scale_free else length,
        **errors(error, experiment.noise),
        "rate": rate,
        "memory": memory,
        "log_length": log_length,
    }
