"""What we find beyond the papers. The article takes its numbers from these remarks."""

import functools
import math
from typing import Any

import numpy as np

from online_perceptron.claims.claim import Claim, Sampled
from online_perceptron.claims.claim import Statement as Is
from online_perceptron.claims.probes import (
    averaged,
    curve,
    exponent,
    limit,
    log_slope,
    mean,
    prefactor,
    start,
    value,
    versus,
)
from online_perceptron.model.experiment import Experiment

NAME = "Beyond the papers"
CROSSED: dict[str, Any] = {"wedge": 2, "drift": 0.05}

CALIBRATING: dict[str, Any] = {"rule": "self_calibrating"}
BAYESIAN: dict[str, Any] = {"rule": "bayesian"}
TEACHERS = 20


def over_the_bound(experiment: Experiment, alpha: Any, seed: int, runs: int) -> tuple[float, float]:
    """The mean error at N = 149 over that of the bound, and its standard error."""
    errors = averaged(alpha, 149)(experiment, seed, runs)
    bound = curve(experiment.replace(rule="expected_stability"), "error", alpha).mean()
    return errors.mean() / bound, errors.std(ddof=1) / math.sqrt(runs) / bound


@functools.cache
def on_fresh_teachers(experiment: Experiment, seed: int, runs: int) -> list[tuple[float, float]]:
    """That ratio, in rising order, for teachers with 1/a, λ and ln T drawn evenly. None was used in tuning."""
    draws = np.random.default_rng(seed).random((TEACHERS, 3))
    teachers = [experiment.replace(wedge=1.5 / (1 - a), noise=0.2 * b, drift=0.005 * 10**c) for a, b, c in draws]
    return sorted(over_the_bound(each, np.linspace(50.5, 99.5, 50), seed, runs) for each in teachers)


def ranked(place: int) -> Sampled:
    return Sampled(lambda experiment, seed, runs: on_fresh_teachers(experiment, seed, runs)[place], 50)


def ratio(alpha: Any) -> Sampled:
    return Sampled(lambda experiment, seed, runs: over_the_bound(experiment, alpha, seed, runs), 100)


def evasion_exponent(experiment: Experiment) -> float:
    return log_slope([1e-8, 1e-7], [limit()(experiment.replace(evasion=speed)) for speed in (1e-8, 1e-7)])


CLAIMS: list[Claim] = []
# fmt: off
REMARKS = [
    Claim("crossed", "With a wedge and drift the bound saturates at",
          CROSSED | {"rule": "expected_stability"}, limit(), Is("under 0.25", 0.25, "<"), 0, key="crossed bound"),
    Claim("crossed", "The self-adaptive rule saturates at",
          CROSSED | {"rule": "self_adaptive"}, limit(), Is("over 0.3", 0.3, ">"), 0, key="crossed adaptive"),
    Claim("barrier", "At a = 1 Expected Stability with random examples tends to the overlap",
          {"rule": "expected_stability", "wedge": 1, "start": start(0.01)}, limit("overlap"), Is("1", 1), 1e-7,
          key="crosses"),
    Claim("finite size", "At N = 100 and α = 5 the benchmark's error less its theory is",
          {"rule": "expected_stability"}, mean(averaged(5, 100), value("error", 5)), Is("negative", 0, "<"), 0,
          key="below the bound"),
    Claim("crossed", "The self-calibrating rule saturates at",
          CROSSED | CALIBRATING, limit(), Is("under 0.21", 0.21, "<"), 0, key="crossed calibrating"),
    Claim("calibration", "On random teachers its error over the bound's, from α = 50 to 100, has the median",
          CALIBRATING, ranked(TEACHERS // 2), Is("under 1.03", 1.03, "<"), 0, key="calibrating median"),
    Claim("calibration", "The largest of those ratios is",
          CALIBRATING, ranked(-1), Is("under 1.1", 1.1, "<"), 0, key="calibrating worst"),
    Claim("calibration", "With a narrow wedge, which it cannot guess, its error at α = 200 is",
          CALIBRATING | {"wedge": 1, "drift": 0.005}, value("error", 200), Is("far above 2H(a)", 0.45, ">"), 0,
          key="calibrating narrow"),
    Claim("calibration", "On a still and clean teacher its error at α = 100, over the bound's, is",
          CALIBRATING, ratio([100]), Is("above 1", 1, ">"), 0, key="calibrating still"),
    Claim("calibration", "In the ten units of α after a switch that ratio is",
          CALIBRATING | {"wedge": 2, "noise": 0.05, "drift": 0.01, "switches": [50]}, ratio(range(51, 61)),
          Is("above 1", 1, ">"), 0, key="calibrating switch"),
    Claim("field noise", "With field noise the bound falls with this power of α",
          {"rule": "expected_stability", "field_noise": 0.5}, exponent(), Is("−1/2", -0.5), 1e-3, key="blurred power"),
    Claim("evasion", "The bound's saturation error grows with this power of the evasion",
          {"rule": "expected_stability"}, evasion_exponent, Is("1/2", 0.5), 1e-3, key="evasion power"),
    Claim("below the bound", "With a still teacher the Bayesian learner's error, times α, tends to",
          BAYESIAN, prefactor(1, alpha=1e5), Is("under the bound's 0.88", 0.88, "<"), 0, key="bayesian still"),
    Claim("below the bound", "Under slow drift its saturation error, over the bound's, is",
          BAYESIAN | {"drift": 1e-9}, versus(limit(), np.divide, rule="expected_stability"), Is("below 1", 1, "<"), 0,
          key="bayesian slow"),
    Claim("below the bound", "At T = 1 that ratio is",
          BAYESIAN | {"drift": 1}, versus(limit(), np.divide, rule="expected_stability"), Is("below 1", 1, "<"), 0,
          key="bayesian fast"),
]
# fmt: on
