"""The limit of a learning rate that changes, against the curve far out."""

import math

import pytest

import online_perceptron as op
from online_perceptron.tasks.theory import Limit

OPTIMAL, ANNEALED = {"rate": "optimal"}, {"rate": "annealed", "k": 0.5}


def experiment_of(name, rule, **keys):
    return op.Experiment(rule={"name": name, **rule}, start={"overlap": 0.5, "length": 1, "alpha": 1}, **keys)


@pytest.mark.parametrize("keys", [{}, {"noise": 0.1}, {"wedge": 1}, {"wedge": 2}], ids=str)
def test_hebb_s_optimal_rate_tends_to_a_constant(keys):
    experiment = experiment_of("hebb", OPTIMAL, **keys)
    late = op.integrate(experiment, 1e9, extra=["rate"]).rate[0]
    assert op.stationary(experiment, extra=["rate"]).rate == pytest.approx(late, abs=1e-8)
    if not keys:  # Here g = √(2/π) s² l/R keeps its first value.
        assert late == pytest.approx(math.sqrt(2 / math.pi) * 0.75 / 0.5, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "rule", "keys", "limit"),
    [
        ("hebb", OPTIMAL, {"drift": 0.1}, math.inf),
        ("hebb", OPTIMAL, {"queries": True}, 0),
        ("hebb", OPTIMAL | {"decay": 0.1}, {}, 0),
        ("hebb", OPTIMAL, {"noise": 0.5, "synaptic_noise": 1}, 0),
        ("perceptron", OPTIMAL, {}, 0),
        ("perceptron", OPTIMAL, {"drift": 0.1, "wedge": 3, "synaptic_noise": 0.1}, math.inf),
        ("perceptron", OPTIMAL, {"wedge": 1}, -math.inf),
        ("hebb", ANNEALED, {}, 0),
        ("hebb", ANNEALED, {"drift": 0.1}, 0),
        ("hebb", ANNEALED | {"k": 2.5}, {}, math.inf),
        ("perceptron", ANNEALED, {"noise": 0.1}, 0),
    ],
    ids=str,
)
def test_a_rate_that_vanishes_or_diverges(name, rule, keys, limit):
    experiment = experiment_of(name, rule, **keys)
    assert op.stationary(experiment, extra=["rate"]).rate == limit
    late = op.integrate(experiment, 1e12, extra=["rate"]).rate[0]
    assert late * limit > 0 and abs(late) > 1e6 if limit else abs(late) < 1e-6


def test_a_limit_that_cannot_be_shown_is_refused_only_when_it_is_asked_for():
    # Here g grows as α to the power 1e-7.
    experiment = experiment_of("hebb", ANNEALED | {"k": math.sqrt(math.pi / 2) * (1 + 1e-7)})
    with pytest.raises(op.ComputationError, match="limit of the rate"):
        op.stationary(experiment, extra=["rate"])
    assert Limit(experiment, ()).compute(1, None)["error"] == 0
