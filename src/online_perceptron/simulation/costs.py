"""Rough costs on one core, to size jobs and to refuse what would never end. No result depends on them."""

import math

from online_perceptron import limits
from online_perceptron.errors import InputError
from online_perceptron.model.experiment import Experiment

YEAR = 365.25 * 86400
# Runs with spherical inputs are computed side by side, this many at a time.
CHAINS_TOGETHER = 8


def seconds_per_run(experiment: Experiment, size: int, alpha: float) -> float:
    per_example = 25e-9
    if experiment.inputs == "binary":
        per_component = 0.22e-9 if size < 300_000 else 0.5e-9  # then the vectors leave the cache
        per_example += size * (3e-9 if experiment.synaptic_noise or experiment.evasion else per_component)
    setting_up = 50e-9 * size * (experiment.inputs == "binary")
    return setting_up + (alpha - experiment.first_alpha) * size * per_example


def units_of_work(experiment: Experiment, runs: int) -> tuple[int, int]:
    """Into how many parts threads can divide the runs, and how many runs each part costs."""
    return (runs, 1) if experiment.inputs == "binary" else (math.ceil(runs / CHAINS_TOGETHER), CHAINS_TOGETHER)


def megabytes(experiment: Experiment, size: int, values: int, threads: int) -> float:
    """For a simulation that measures `values` states, on top of the libraries' needs."""
    vectors = 130 * size * threads if experiment.inputs == "binary" else 0
    return ((160 + 24 * len(experiment.rule.definition.memories)) * values + vectors) / 1e6


def refuse_too_long(seconds: float, *path: str | int) -> None:
    if seconds > limits.CORE_YEARS * YEAR:
        raise InputError(
            f"this would take at least {seconds / YEAR:,.0f} years on one core. The limit is "
            f"{limits.CORE_YEARS}. Lower `alpha`, `size` or `runs`.",
            *path,
        )
