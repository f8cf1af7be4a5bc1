"""O. Kinouchi and N. Caticha, Lower bounds on generalization errors for drifting rules."""

from math import atan, exp, pi, sqrt
from typing import Any

import numpy as np

from online_perceptron.claims import probes
from online_perceptron.claims.claim import Claim, H, Symbols
from online_perceptron.claims.claim import Statement as Is
from online_perceptron.claims.probes import (
    averaged,
    changed,
    decay_rate,
    drift_exponent,
    exponent,
    growth,
    lead,
    limit,
    mean,
    prefactor,
    start,
    value,
    velocity,
    versus,
)  # fmt: skip
from online_perceptron.model.declaration import Definition
from online_perceptron.model.experiment import Experiment

BINARY = {"inputs": "binary"}
BOUND: dict[str, Any] = {"rule": "expected_stability"}
QUERIES = BOUND | {"queries": True}
OPTIMAL_HEBB = {"rule": {"name": "hebb", "decay": "optimal"}}
ADAPTIVE = {"rule": "self_adaptive"} | BINARY
WINDOW = {"drift": [[0, 0], [5, 0.2], [15, 0]]}
WISCONSIN = {"switches": [10, 15, 20]}
HALF = {"start": start(2 / sqrt(5))}  # where λ = 1/2
EARLY_ERROR = averaged(np.linspace(1, 10, 19), 149)


def integral_22(p: Symbols, sign: int) -> float:
    width, u = p.s / p.R, np.linspace(-12, 12, 481)
    terms = [exp(-(2 + sign * width**2) * x * x / 2) / H(x) for x in u]
    return width**3 / (2 * pi) ** 1.5 * float(np.trapezoid(terms, u))


def information(experiment: Experiment) -> float:
    """I, as (17) defines it: the relative gain in overlap where nothing drifts."""
    return velocity("overlap")(changed(experiment, drift=0)) / value("overlap", 0)(experiment)


def lead_in_gain(experiment: Experiment) -> float:
    rivals = [{"name": name, "rate": "optimal"} for name in ("hebb", "perceptron")]
    margins = [
        {"name": name, "kappa": kappa} for name in ("adaline", "relaxation") for kappa in (0, 0.2, 0.5, 1)
    ]
    gains = [velocity("overlap")(changed(experiment, rule=rule)) for rule in [*rivals, *margins]]
    return velocity("overlap")(experiment) - max(gains)


def weight_of_a_mistake(experiment: Experiment) -> float:
    """The weight at Δ = -0.3 and λ = 1/2 of the rule that is written from the definition (16)."""
    return experiment.rule.definition(-0.3, 2 / sqrt(5), 1 / sqrt(5), np.inf, 0, np.inf)


def exponent_relation(experiment: Experiment) -> float:
    """1/x - 1/z."""
    return -1 / exponent(alpha=1e7)(experiment) - 1 / drift_exponent(experiment)


def cautious(overlap: float, spread: float, drift: float) -> float:
    """With queries this gains I ∝ Tλ + λ³ for small λ, so that c₁ vanishes with T."""
    width = spread / overlap
    return sqrt(2 / pi) * (width * width + drift) / (1 + width)


# fmt: off
CLAIMS = [
    Claim("Sec. 1",
          "Without drift the best on-line error is twice the Bayes error 0.442/α; the limit of αe is",
          BOUND, prefactor(1), Is("2 × 0.442", 0.884), 2e-3),
    Claim("(6)", "One step of drift leaves the teacher, at N = 10, this overlap with its former self",
          {"rule": {"name": "hebb", "rate": 1e-12}, "drift": 0.5, "start": start(1)} | BINARY,
          mean(averaged(0.1, 10, "overlap")), Is("1 − T/N", lambda p: 1 - p.T / 10), 1e-5),
    Claim("(8)", "The share of mistakes at overlap ρ is",
          {"rule": "perceptron", "start": start(0.6)}, lambda e: probes.mistakes(e)[0],
          Is("arccos(ρ)/π", lambda p: np.arccos(p.R) / pi), 1e-5),
    Claim("(13)",
          "Synaptic noise only adds to T: moving half of T = 0.2 into it changes the error at N = 599 by",
          BOUND | {"drift": 0.2}, lead(averaged([3, 4, 5], 599), {"drift": 0.1, "synaptic_noise": 0.1}),
          Is("0", 0), 3e-3),
    Claim("(14)", "For Adaline with κ = 1, simulated at N = 10⁴, dρ/dα is",
          {"rule": "adaline", "drift": 0.2, "start": start(0.3)}, mean(growth("overlap", 0, 0.01, 10_000)),
          Is("√(2/π) − ρ(1 + T)", lambda p: p.b - p.R * (1 + p.T)), 0.04),
    Claim("(15)", "Under a drifting teacher, the saturated benchmark's ln J grows at the rate",
          BOUND | {"drift": 0.2} | BINARY, mean(growth("log_length", 5, 15, 149)),
          Is("⟨WΔ + W²/2⟩ + T = 2T", lambda p: 2 * p.T), 0.1, Is("⟨WΔ + W²/2⟩ = T", lambda p: p.T),
          finding="A teacher's drift cannot lengthen the student. The T in the length "
                  "equation, and in the decay that holds the length fixed, is the synaptic noise alone."),
    Claim("(15)", "Under synaptic noise T̃ alone, the saturated benchmark's ln J grows at the rate",
          BOUND | {"synaptic_noise": 0.2}, mean(growth("log_length", 5, 15, 149)), Is("2T̃", 0.4), 0.1),
    Claim("after (15)", "If W is free of the length, weight decay changes the error at α = 10 by",
          {"rule": {"name": "perceptron", "rate": "annealed", "k": 5, "decay": 0.5},
           "start": start(0.3, 1, 1)},
          lead(averaged(10, 149), {"decay": 0}), Is("0", 0), 2e-3),
    Claim("(16)", "Expected Stability gains overlap fastest; its lead over ten other rules is",
          BOUND | HALF, lead_in_gain, Is("positive", 0, ">"), 1e-5),
    Claim("(17)", "Raising the drift from 0 to T changes dρ/dα by",
          BOUND | HALF | {"drift": 0.2}, versus(velocity("overlap"), drift=0),
          Is("−ρT", lambda p: -p.R * p.T), 1e-5),
    Claim("(19)-(21)", "The weight of a mistake with Δ = −0.3, at λ = 1/2, is",
          BOUND, weight_of_a_mistake,
          Is("λ exp(−Δ²/2λ²) / (√(2π) H(−Δ/λ))", 0.5 * exp(-0.18) / (sqrt(2 * pi) * H(0.6))), 1e-9),
    Claim("(18), (22)", "The gain I at λ = 1/2 is",
          BOUND | HALF, information,
          Is("λ³/2π ∫Du exp(−(1 − λ²)u²/2)/H(u)", lambda p: integral_22(p, -1)), 1e-5,
          Is("λ³/2π ∫Du exp(−(1 + λ²)u²/2)/H(u)", lambda p: integral_22(p, +1)), scan=True),
    Claim("(23)", "At the saturation overlap the gain I is",
          BOUND | HALF | {"drift": 0.2}, lambda e: information(changed(e, overlap=limit("overlap")(e))),
          Is("T", lambda p: p.T), 1e-5),
    Claim("(24)", "The bound's saturation error grows as T^z, with z",
          BOUND, drift_exponent, Is("1/3", 1 / 3), 2e-3),
    Claim("(25)", "The prefactor C of that law is",
          BOUND | {"drift": 1e-9}, lambda e: limit()(e) * 1e3, Is("0.447", 0.447), 5e-4, absolute=True),
    Claim("after (25)", "For Optimal Hebb z is",
          OPTIMAL_HEBB, drift_exponent, Is("1/4", 1 / 4), 2e-3),
    Claim("(26)", "With queries the weight, read from the growth W²/2 of ln J, is",
          QUERIES | HALF, lambda e: sqrt(2 * velocity("log_length")(e)),
          Is("√(2/π) λ", lambda p: sqrt(2 / pi) * p.s / p.R), 1e-5),
    Claim("(27)", "With queries the gain I is",
          QUERIES | HALF, information, Is("λ²/π", lambda p: (p.s / p.R) ** 2 / pi), 1e-5),
    Claim("(28)", "With queries the saturation error is",
          QUERIES | {"drift": 0.5}, limit(),
          Is("arctan √(πT) / π", lambda p: atan(sqrt(pi * p.T)) / pi), 1e-8),
    Claim("after (28)", "With queries z is",
          QUERIES, drift_exponent, Is("1/2", 1 / 2), 2e-3),
    Claim("(29)-(31)", "For the bound, 1/x − 1/z is",
          BOUND, exponent_relation, Is("−2", -2), 5e-3),
    Claim("(29)-(31)", "For Optimal Hebb, 1/x − 1/z is",
          OPTIMAL_HEBB, exponent_relation, Is("−2", -2), 5e-3),
    Claim("(32), (33)", "The power of α in 1 − ρ, over that in the error, is",
          BOUND, lambda e: exponent("overlap", 1e4)(e) / exponent("error", 1e4)(e), Is("2", 2), 1e-3),
    Claim("after (33)",
          "With queries the error falls exponentially: its rate near α = 45, over that near 25, is",
          QUERIES, lambda e: decay_rate("error", 40, 50)(e) / decay_rate("error", 20, 30)(e),
          Is("1", 1), 1e-4),
    Claim("(34)", "For a rule whose c₁ vanishes at T = 0, with I ∝ Tλ + λ³, 1/x − 1/z is",
          {"rule": Definition(cautious, scale_free=True), "queries": True} | HALF, exponent_relation,
          Is("above −2", -2, ">"), 0.01, Is("−2 or above", -2, "≥")),
    Claim("Sec. 3, Fig. 2", "With random examples Optimal Hebb saturates above the bound, by",
          OPTIMAL_HEBB | {"drift": 0.5}, versus(limit(), **BOUND), Is("a positive amount", 0, ">"), 1e-6),
    Claim("Sec. 3, Fig. 2", "With queries the two saturation errors, though not the ways there, differ by",
          OPTIMAL_HEBB | {"drift": 0.5, "queries": True}, versus(limit(), **BOUND), Is("0", 0), 1e-8),
    Claim("Sec. 3, Fig. 1",
          "Optimal Hebb is slower from J = 1 than from tabula rasa: at α = 1 its error is higher by",
          OPTIMAL_HEBB | {"drift": 0.5} | BINARY, lead(averaged(1, 149), {"start": start(0)}),
          Is("a positive amount", 0, ">"), 0),
    Claim("Sec. 3, Fig. 2", "The benchmark at N = 149 reaches the bound: their saturation errors differ by",
          BOUND | {"drift": 0.2} | BINARY, mean(averaged([6, 8, 10], 149), limit()), Is("0", 0), 3e-3),
    Claim("(35)", "Given the true tangent, the self-adaptive rule at N = ∞ saturates this far from the bound",
          {"rule": {"name": "self_adaptive", "estimator": "tan"}, "drift": 0.2}, versus(limit(), **BOUND),
          Is("0", 0), 1e-8),
    Claim("(36)", "In saturation at N = 149 the estimate ê exceeds the N = ∞ error by",
          ADAPTIVE | {"drift": 0.2}, mean(averaged([6, 8, 10], 149, "memory"), limit()), Is("0", 0), 0.01),
    Claim("before (37)",
          "The tangent is a poor estimator: at N = 149 the seventh order changes its mean error by",
          ADAPTIVE | {"rule": {"name": "self_adaptive", "estimator": "tan"}, "drift": 0.2},
          lead(EARLY_ERROR, {"estimator": 7}), Is("a negative amount", 0, "<"), 0),
    Claim("(37), Fig. 3", "The third order is the best estimator at T = 0.2: the next best lies above it by",
          ADAPTIVE | {"drift": 0.2}, lead(EARLY_ERROR, *({"estimator": order} for order in (1, 5, 7, "tan"))),
          Is("a positive amount", 0, ">"), 0),
    Claim("Sec. 4", "The third order is best, whatever the drift: at T = 0 the first's error exceeds it by",
          ADAPTIVE, lead(EARLY_ERROR, {"estimator": 1}),
          Is("a positive amount", 0, ">"), 0, Is("a negative amount", 0, "<"),
          finding="No one estimator is best at every drift. The first order beats the third when the teacher "
                  "stands still, and the fifth beats it when the teacher moves fast."),
    Claim("Sec. 4", "The third order is best, whatever the drift: at T = 2 the fifth's error exceeds it by",
          ADAPTIVE | {"drift": 2}, lead(EARLY_ERROR, {"estimator": 5}),
          Is("a positive amount", 0, ">"), 0, Is("a negative amount", 0, "<")),
    Claim("Sec. 4, Fig. 4", "At N = 99, the best of ω = 0.2, 20 and N has a higher mean error than ω = 2, by",
          ADAPTIVE | WINDOW,
          lead(averaged(range(1, 26), 99), *({"omega": omega} for omega in (0.2, 20, "size"))),
          Is("a positive amount", 0, ">"), 0),
    Claim("Sec. 4, Fig. 4", "At N = 99, halving or doubling ω = 2 raises the mean error by at least",
          ADAPTIVE | WINDOW, lead(averaged(range(1, 26), 99), {"omega": 1}, {"omega": 4}),
          Is("a positive amount", 0, ">"), 0),
    *(Claim("Sec. 4, Fig. 5",
          "The self-adaptive rule at N = 149 comes close to the bound: at α = 20 it lies above by",
            ADAPTIVE | {"drift": drift}, mean(averaged(20, 149),
          lambda e: value("error", 20)(changed(e, **BOUND))),
            Is("little, read as under 0.01", 0.01, "<"), 0)
      for drift in (0, 0.05, 0.2, 0.5)),
    Claim("Sec. 4, Fig. 6",
          "Once the drift has stopped, the better Hebb rule's error at α = 25 exceeds the self-adaptive by",
          ADAPTIVE | WINDOW, lead(averaged(25, 99), {"rule": "hebb"}, OPTIMAL_HEBB),
          Is("a positive amount", 0, ">"), 0),
    Claim("Sec. 4, Fig. 7",
          "In the Wisconsin test Hebb's rule learns the first teacher: its ability at α = 10 is",
          {"rule": "hebb"} | WISCONSIN | BINARY, mean(averaged(10, 99, "ability")),
          Is("high, read as over 0.85", 0.85, ">"), 0),
    Claim("Sec. 4, Fig. 7",
          "After the switches, Hebb's error at α = 15, 20 and 25 exceeds the self-adaptive rule's by",
          ADAPTIVE | WISCONSIN, lead(averaged([15, 20, 25], 99), {"rule": "hebb"}),
          Is("much, read as over 0.1", 0.1, ">"), 0),
]
# fmt: on
