"""Ends of curves that are easy to get wrong, each held against a value that is known in another way."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

import online_perceptron as op
from online_perceptron.theory import path, solver

HALF = {"overlap": 0.5, "length": 1}
SIGNAL = math.sqrt(2 / math.pi)


def barrier(wedge):
    """|R*|, where a query tells nothing."""
    return math.sqrt(1 - wedge**2 / (2 * math.log(2)))


@pytest.mark.parametrize("queries", [False, True])
@pytest.mark.parametrize("drift", [1, 1e-4, 1e-10])
def test_hebb_without_decay_loses_any_teacher_that_drifts(drift, queries):
    limit = op.stationary(op.Experiment(rule="hebb", queries=queries, drift=drift))
    assert limit.tolist() == [pytest.approx(0, abs=1e-8), math.inf, pytest.approx(0.5, abs=1e-8)]


def test_a_solver_that_slips_off_a_stiff_curve_is_not_believed():
    start = {"overlap": 0.21, "length": 4.25e-9, "alpha": 1.18e-8}
    for field_noise in np.linspace(5.59e-9, 9e-9, 8):
        assert op.stationary(op.Experiment(rule="hebb", field_noise=field_noise, queries=True, start=start)).error == 0


def test_a_drift_too_slow_to_wait_for_is_not_taken_for_none():
    with pytest.raises(op.ComputationError, match="No stationary state"):
        op.stationary(op.Experiment(rule="hebb", drift=1e-120))


@pytest.mark.parametrize("rule", ["hebb", "expected_stability", "self_adaptive"])
def test_times_that_a_solver_cannot_tell_apart(rule):
    experiment = op.Experiment(rule=rule, drift=0.1)
    alpha = [1e-300, 1e-30, 1024, np.nextafter(1024, 2000), 5000]
    error = op.integrate(experiment, alpha).error
    assert error[:2].tolist() == pytest.approx([0.5, 0.5], abs=1e-6)
    assert error[2:].tolist() == pytest.approx(
        [op.integrate(experiment, each).error[0] for each in alpha[2:]], abs=1e-9
    )
    assert op.integrate(experiment, 1e-300).error[0] == pytest.approx(0.5, abs=1e-6)


def test_expected_stability_does_not_cross_the_singular_overlap():
    experiment = op.Experiment(rule="expected_stability", wedge=1.19, drift=0.03, evasion=0.1, start=HALF)
    assert op.stationary(experiment).overlap == pytest.approx(0.00069636, abs=1e-8)
    assert op.integrate(experiment, 1e15).overlap[0] == pytest.approx(0.00069636, abs=1e-8)


@pytest.mark.parametrize("rate", [1, 1e-6, 1e-10])
def test_the_perceptron_s_limit_does_not_depend_on_its_rate(rate):
    experiment = op.Experiment(rule={"name": "perceptron", "rate": rate}, evasion=0.1, start=HALF)
    assert op.stationary(experiment).error == pytest.approx(0.2012477, abs=1e-7)


@pytest.mark.parametrize("evasion", [1e-2, 1e-4, 1e-7])
def test_hebb_spirals_in_on_a_teacher_that_flees(evasion):
    def change(overlap):
        length = -1 / (2 * SIGNAL * overlap)
        return SIGNAL * (1 - overlap**2) / length - overlap / (2 * length**2) - evasion * math.sqrt(1 - overlap**2)

    overlap = brentq(change, -0.1, -1e-12, xtol=1e-20)
    experiment = op.Experiment(rule="hebb", evasion=evasion)
    assert op.stationary(experiment).overlap == pytest.approx(overlap, rel=1e-7)
    if evasion > 1e-5:
        assert op.integrate(experiment, [10, 1e15]).overlap[1] == pytest.approx(overlap, rel=1e-7)


def test_a_spiral_that_begins_late_is_seen():
    experiment = op.Experiment(rule={"name": "hebb", "rate": 7e-7}, evasion=3e-4, start={"overlap": 1, "length": 121})
    assert op.stationary(experiment).overlap == pytest.approx(-math.pi / 4 * 3e-4, rel=1e-6)


def test_a_spiral_is_followed_for_many_turns_and_too_many_are_refused():
    curve = op.integrate(op.Experiment(rule="hebb", evasion=0.03), [1e4, 4e4, 1e6]).overlap
    assert abs(curve[0] - curve[2]) > 100 * abs(curve[1] - curve[2]) > 0
    with pytest.raises(op.ComputationError, match=r"oscillates .* or above"):
        op.integrate(op.Experiment(rule="hebb", evasion=1e-5), 1e10)


@pytest.mark.parametrize("rule", ["expected_stability", {"name": "hebb", "rate": "optimal"}], ids=str)
@pytest.mark.parametrize("wedge", [0.76, 1, 0.01, 2e-6])
def test_rounding_does_not_cross_a_point_that_attracts_from_one_side(rule, wedge):
    experiment = op.Experiment(rule=rule, queries=True, wedge=wedge, start={"overlap": 0.01, "length": 1})
    error = op.generalization_error(barrier(wedge), wedge)
    for found in (op.stationary(experiment), *(row for _, row in op.integrate(experiment, [1e13, 1e15]).iterrows())):
        assert [found.overlap, found.error] == pytest.approx([barrier(wedge), error], abs=1e-8)


def test_expected_stability_recovers_from_a_negative_overlap_as_its_simulation_does():
    experiment = op.Experiment(rule="expected_stability", evasion=0.5, noise=[[0, 0.5], [2, 0]])
    curve = op.integrate(experiment, [2, 10])
    assert curve.overlap[0] == pytest.approx(-math.sin(1), abs=1e-6)
    assert curve.error[1] == pytest.approx(op.integrate(experiment.replace(noise=0), 8).error[0], abs=1e-8)
    assert curve.error[1] == pytest.approx(0.335, abs=1e-3)


@pytest.mark.parametrize(("start", "first"), [(0, 0.5), (0.48, 0.5), (0.52, 0.52)])
def test_a_curve_leaves_from_the_least_overlap(start, first):
    rule = op.rule(scale_free=True, least_overlap=0.5)(lambda: 0.5)
    experiment = op.Experiment(rule=rule, start={"overlap": start, "length": 1}, switches=[{"alpha": 1}])
    assert op.integrate(experiment, [1e-12, 1 + 1e-12]).overlap.tolist() == pytest.approx([first, 0.5], abs=1e-9)


def test_self_calibrating_goes_on_learning_a_still_teacher():
    error = op.integrate(op.Experiment(rule="self_calibrating"), [1000, 3000]).error
    assert op.integrate(op.Experiment(rule="expected_stability"), 3000).error[0] < error[1] < error[0] / 2


@pytest.mark.parametrize("kappa", [-1e-3, -0.5, -3])
def test_relaxation_with_a_negative_margin_creeps_to_perfection(kappa):
    experiment = op.Experiment(rule={"name": "relaxation", "kappa": kappa})
    assert (np.diff(op.integrate(experiment, [1e9, 1e12, 1e15]).error) < 0).all()
    assert op.stationary(experiment).error == 0


@pytest.mark.parametrize("k", [1e-10, 0.01])
def test_the_slowest_annealing_still_ends_where_the_signal_does(k):
    start = {"overlap": 0.1, "length": 1, "alpha": 1}
    experiment = op.Experiment(rule={"name": "hebb", "rate": "annealed", "k": k}, wedge=1, queries=True, start=start)
    assert op.stationary(experiment).overlap == pytest.approx(-barrier(1), abs=1e-9)


@pytest.mark.parametrize("rule", ["expected_stability", {"name": "hebb", "rate": "optimal"}], ids=str)
def test_a_wedge_s_edge_is_resolved_up_to_the_last_alpha(rule):
    experiment = op.Experiment(rule=rule, wedge=2, start=HALF)
    floor = op.generalization_error(1, 2)
    assert op.stationary(experiment).error == pytest.approx(floor, abs=1e-14)
    assert op.integrate(experiment, 1e15).error[0] == pytest.approx(floor, abs=3e-8)


def circling(growth):
    def turn(x, y):
        return growth * x - y - x * (x * x + y * y), growth * y + x - y * (x * x + y * y)

    rule = op.rule(scale_free=True, memory=turn, memory_start={"x": 0.3, "y": 0})(lambda x: 0.5 + x / 4)
    return op.Experiment(rule=rule, drift=0.1)


def test_a_limit_cycle_is_named():
    with pytest.raises(op.ComputationError, match=r"oscillates .* period 6\.28"):
        op.stationary(circling(1.0))


def test_an_oscillation_that_dies_away_is_not_taken_for_one():
    steady = op.stationary(op.Experiment(rule=op.rule(scale_free=True)(lambda: 0.5), drift=0.1)).error
    assert op.stationary(experiment := circling(-0.15)).error == pytest.approx(steady, abs=1e-8)
    assert op.integrate(experiment, 1e9).error[0] == pytest.approx(steady, abs=1e-8)


def test_an_optimum_is_found_where_every_error_is_tiny():
    @op.rule(scale_free=True)
    def scaled(spread, gain=1.0):
        return gain * spread

    # Near R = 1, d ln s/dα = gain²/2 - gain √(2/π). The way there moves the optimum a little.
    best = op.optimize(op.Experiment(rule=scaled, queries=True), {"gain": (0.5, 3)}, alpha=90)
    assert (best.gain, best.on_bound) == (pytest.approx(SIGNAL, abs=0.02), False)


@pytest.mark.parametrize("keys", [{"rule": "perceptron"}, {"rule": "hebb", "drift": 1e-6}], ids=str)
def test_a_failure_of_the_solver_never_becomes_a_limit(keys, monkeypatch):
    def failing(flow, begin, variables, times, tolerance):
        if len(early := times[times < 1e5]):
            return solver.solve(flow, begin, variables, early, tolerance)
        return solver.Leg(np.empty((0, len(variables))), begin, variables)

    monkeypatch.setattr(path, "solve", failing)
    monkeypatch.setattr(path, "solve_stiff", failing)
    with pytest.raises(op.ComputationError, match="integration failed"):
        op.stationary(op.Experiment(**keys))
