"""Limits that are true limits, and curves that step over nothing."""

import math

import numpy as np
import pytest

import online_perceptron as op
from online_perceptron.model.rules import BUILT_IN

OPTIMAL_HEBB = {"name": "hebb", "decay": "optimal"}


@pytest.mark.parametrize("rule", ["perceptron", "expected_stability", "self_adaptive", OPTIMAL_HEBB], ids=str)
@pytest.mark.parametrize("drift", [1e-3, 1e-6, 1e-9, 1e-12])
def test_a_slow_drift_is_waited_for(rule, drift):
    experiment = op.Experiment(rule=rule, drift=drift)
    limit, late = op.stationary(experiment), op.integrate(experiment, 1e15).iloc[0]
    assert [limit.error, limit.length] == pytest.approx([late.error, late.length], rel=1e-6)


@pytest.mark.parametrize(
    ("keys", "overlap"),
    [
        ({"rule": "hebb", "drift": 1e-12}, 0),
        ({"rule": "perceptron", "noise": 1e-10}, 1 - 2e-10),
        ({"rule": "perceptron", "wedge": 6.5}, 1 - 2 * math.exp(-(6.5**2) / 2)),
        ({"rule": {"name": "hebb", "rate": 1e-12}, "start": {"overlap": 0.3, "length": 1}}, 1),
    ],
    ids=str,
)
def test_other_slow_processes_are_too(keys, overlap):
    assert op.stationary(op.Experiment(**keys)).overlap == pytest.approx(overlap, abs=1e-11)


def test_a_limit_belongs_to_its_own_start_even_beside_the_divide():
    def experiment(overlap):
        start = {"overlap": overlap, "length": 1}
        return op.Experiment(rule={"name": "hebb", "decay": 0.01}, wedge=1, queries=True, start=start)

    low, high = 0.0, 0.99
    for _ in range(26):
        middle = (low + high) / 2
        low, high = (low, middle) if op.integrate(experiment(middle), 1e4).overlap[0] > 0 else (middle, high)
    assert op.stationary(experiment(low - 1e-7)).overlap < 0 < op.stationary(experiment(high + 1e-7)).overlap


@pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)
def test_no_built_in_rule_needs_the_searches_that_it_is_spared(rule, monkeypatch):
    experiment = op.Experiment(rule=rule, wedge=2, noise=0.05, drift=0.05)
    spared = op.integrate(experiment, [1, 5])
    monkeypatch.setattr(type(rule), "is_built_in", False)
    np.testing.assert_allclose(op.integrate(experiment, [1, 5]), spared, atol=1e-9)


@pytest.mark.parametrize(("wedge", "start"), [(0.003, "tabula_rasa"), (0.01, {"overlap": 0.9, "length": 30})], ids=str)
def test_hebb_with_queries_stops_at_a_local_minimum_close_to_minus_one(wedge, start):
    limit = op.stationary(op.Experiment(rule="hebb", queries=True, wedge=wedge, start=start))
    assert limit.overlap == pytest.approx(-math.sqrt(1 - wedge**2 / (2 * math.log(2))), abs=1e-9)


@op.rule(scale_free=True)
def halted_by_overlap(overlap, at=0.5, width=0.01):
    return 0.3 * (1 - 1.5 * math.exp(-(((overlap - at) / width) ** 2)))


@op.rule
def halted_by_length(length, at=0.5, width=0.01):
    return 1 - math.exp(-(((length - at) / width) ** 2))


def stalling_clock(memory, at=0.5, width=0.01):
    return (1 - memory) * (1 - 1.5 * math.exp(-(((memory - at) / width) ** 2)))


@op.rule(scale_free=True, memory=stalling_clock, memory_start=0.0)
def halted_by_memory(memory):
    return 0.05 + memory


@pytest.mark.parametrize("rule", [halted_by_overlap, halted_by_length, halted_by_memory], ids=lambda rule: rule.name)
@pytest.mark.parametrize(("at", "width"), [(0.31, 0.002), (0.5, 0.0003), (0.62, 0.01)])
def test_a_limit_does_not_leap_a_narrow_barrier_in_the_state(rule, at, width):
    experiment = op.Experiment(rule=rule, drift=0.02, start={"overlap": 0.1, "length": 0.1}).replace(at=at, width=width)
    experiment = experiment.replace(decay=0.3) if rule is halted_by_length else experiment
    name = rule.name.removeprefix("halted_by_")
    limit = op.stationary(experiment, extra=["memory"] if name == "memory" else [])
    assert at - 3 * width < limit[name] < at


def test_a_point_that_attracts_from_one_side():
    @op.rule
    def linear(stability, length):
        return -length * min(stability, 0)

    experiment = op.Experiment(rule={"name": linear, "rate": "optimal"}, wedge=2, start={"overlap": 0.5, "length": 1})
    assert op.stationary(experiment).overlap == pytest.approx(0.827433, abs=1e-6)


def test_a_memory_that_fades_with_the_error():
    def weight(stability, memory):
        return math.sqrt(2 * memory / math.pi) / op.maths.erfcx(-stability / math.sqrt(2 * memory))

    def variance(stability, memory):
        return -weight(stability, memory) * (weight(stability, memory) + stability)

    bayes = op.rule(scale_free=True, memory=variance, memory_start=1.0)(weight)
    assert op.stationary(op.Experiment(rule=bayes)).error == pytest.approx(0, abs=1e-9)
    with_queries = op.Experiment(rule=bayes, queries=True)
    assert op.stationary(with_queries).error == pytest.approx(op.integrate(with_queries, 100).error[0], abs=1e-9)


@pytest.mark.parametrize(
    ("condition", "length"),
    [
        ("10 < alpha < 20", 10),
        ("abs(alpha - 12345) < 1e-2", 0.02),
        ("700 < memory < 702", 2),
        ("3e4 < alpha < 30000.001", 1e-3),
    ],
)
def test_a_stretch_of_alpha_is_not_stepped_over(condition, length):
    source = (
        f"@op.rule(scale_free=True, memory=lambda: 1.0)\ndef window(alpha, memory): return 0.5 if {condition} else 0.0"
    )
    exec(source, {"op": op, "__name__": "mine"})
    expected = op.integrate(op.Experiment(rule=op.rule(scale_free=True)(lambda: 0.5)), length).overlap[0]
    experiment = op.Experiment(rule="window")
    assert op.integrate(experiment, [5, 1e5]).overlap.tolist() == pytest.approx([0, expected], abs=1e-7)
    if "alpha" in condition:
        assert op.stationary(experiment).overlap == pytest.approx(expected, abs=1e-7)


def test_a_narrow_smooth_pulse_is_not_stepped_over():
    def pulse(centre):
        return op.Experiment(rule=op.rule(scale_free=True)(lambda alpha: math.exp(-(((alpha - centre) / 0.1) ** 2))))

    early = op.integrate(pulse(1.0), 2).overlap[0]
    assert op.integrate(pulse(5000.0), 1e6).overlap[0] == pytest.approx(early, abs=1e-8)
    assert early > 0.1


@pytest.mark.parametrize(
    "window", ["0.37 < stability < 0.3701", "abs(stability - 1.3) < 1e-6", "0.2 < stability**3 < 0.203"]
)
def test_a_stretch_of_stability_must_be_declared(window):
    exec(
        f"@op.rule(scale_free=True)\ndef narrow(stability): return 9.0 if {window} else 0.0",
        {"op": op, "__name__": "mine"},
    )
    for engine in (lambda each: op.integrate(each, 5), op.stationary):
        with pytest.raises(op.RuleError, match="declare it in `kinks`"):
            engine(op.Experiment(rule="narrow", drift=0.1))


def test_a_teacher_that_flees_an_idle_student_stops_opposite_it():
    idle = op.Experiment(rule=op.rule(scale_free=True)(lambda: 0.0), evasion=1, start={"overlap": 1, "length": 1})
    expected = np.minimum(np.array([1, 3, 4, 50]) / np.pi, 1)
    np.testing.assert_allclose(op.integrate(idle, [1, 3, 4, 50]).error, expected, atol=1e-8)
    for inputs in ("spherical", "binary"):
        np.testing.assert_allclose(
            op.simulate(idle.replace(inputs=inputs), [1, 3, 4, 50], 40, 3).error, expected, atol=1e-6
        )
