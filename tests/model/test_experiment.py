import math
import re

import pytest
from helpers import experiments
from hypothesis import given

import online_perceptron as op

START = {"overlap": 0.1, "length": 1}
OPTIMAL_DECAY = {"name": "hebb", "decay": "optimal"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "rule: this key is required"),
        ({"rule": "heb"}, "rule: unknown rule 'heb'. Did you mean 'hebb'?"),
        ({"rule": {"name": "hebb", "omega": 2}}, "rule.omega: unknown key"),
        ({"rule": {"name": "adaline", "rate": 2}}, "rule.rate: unknown key"),
        ({"rule": {"name": "hebb", "rate": "optimum"}}, "Did you mean 'optimal'?"),
        ({"rule": {"name": "self_adaptive", "estimator": 2}}, "Allowed: 1 or 3 or 5 or 7 or tan"),
        ({"rule": {"name": "perceptron", "decay": "optimal"}}, "rule.decay: 'optimal' is not allowed"),
        ({"rule": "hebb", "drfit": 1}, "drfit: unknown key 'drfit'. Did you mean 'drift'?"),
        ({"rule": "hebb", "noise": 0.6}, "noise: 0.6 is not allowed. Allowed: a number from 0 up to 0.5."),
        ({"rule": "hebb", "noise": "0,1"}, "noise: '0,1' is not allowed"),
        ({"rule": "hebb", "drift": True}, "drift: True is not allowed"),
        ({"rule": "hebb", "drift": math.nan}, "drift: nan is not allowed"),
        ({"rule": "hebb", "drift": [[5, 1], [2, 0]]}, "must rise"),
        ({"rule": "hebb", "wedge": -1}, "wedge: -1 is not allowed"),
        ({"rule": "hebb", "inputs": "binray"}, "Did you mean 'binary'?"),
        ({"rule": "hebb", "start": {"overlap": 0.5}}, "start.length: this key is required"),
        ({"rule": "hebb", "start": START | {"alpha": 2}, "switches": [1]}, "switches: 1 lies before"),
        ({"rule": "perceptron", "queries": True}, "no query is a mistake"),
        ({"rule": "self_adaptive", "queries": True}, "no query is a mistake"),
        ({"rule": {"name": "hebb", "rate": "optimal"}}, "infinite at overlap 0"),
        ({"rule": {"name": "hebb", "rate": "optimal"}, "start": START, "switches": [1]}, "no switches"),
        ({"rule": {"name": "hebb", "rate": "annealed", "k": 1}, "start": START}, "infinite at α = 0"),
        ({"rule": {"name": "hebb", "k": 1}}, "give both or neither"),
        ({"rule": OPTIMAL_DECAY, "synaptic_noise": 0.1}, "rule.decay: 'optimal' is not known"),
        ({"rule": OPTIMAL_DECAY, "queries": True, "wedge": 2}, "rule.decay: 'optimal' is not known"),
        ({"rule": OPTIMAL_DECAY, "queries": True, "noise": 0.1}, "rule.decay: 'optimal' is not known"),
        ({"rule": "expected_stability", "start": START | {"overlap": -0.1}}, "start.overlap: -0.1"),
    ],
)
def test_refusals_name_the_key_and_the_cause(keys, message):
    with pytest.raises(op.InputError, match=re.escape(message)):
        op.Experiment(**keys)


def test_spellings_of_one_experiment_are_equal():
    clean = op.Experiment(rule="hebb", drift=0.001, switches=[2, 5])
    typed = op.Experiment(
        rule={"name": "hebb", "rate": "1e0", "decay": -0.0},
        drift=[["0", "1e-3"], [4, 0.001]],
        switches=("5", 2.0),
        wedge=".inf",
        queries="false",
    )
    assert typed == clean
    assert hash(typed) == hash(clean)
    assert typed.as_config() == clean.as_config()


@given(experiments())
def test_an_experiment_survives_being_written_out(experiment):
    assert op.Experiment(**experiment.as_config()) == experiment


@pytest.mark.parametrize("wedge", [math.inf, 2, 1, 0.5])
@pytest.mark.parametrize(("drift", "noise"), [(0.003, 0), (0.2, 0), (0.05, 0.2)])
def test_the_optimal_decay_beats_its_neighbours(wedge, drift, noise):
    best = op.Experiment(rule=OPTIMAL_DECAY, wedge=wedge, drift=drift, noise=noise)
    others = [best.replace(rule={"name": "hebb", "decay": best.decay(drift) * k}) for k in (0.9, 1.1)]
    assert all(op.stationary(best).error < op.stationary(other).error for other in others)
