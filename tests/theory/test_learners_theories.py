"""The theory that a learner brings along, and that of the Bayesian learner."""

import math

import numpy as np
import pytest
from helpers import assert_within_errors, name_of, planned, reference
from matplotlib.figure import Figure
from scipy.stats import norm

import online_perceptron as op
from online_perceptron.model import bayesian_theory
from online_perceptron.model.bayesian import bayesian, first_belief
from online_perceptron.model.experiment import Experiment

CASES = pytest.mark.parametrize("case", reference("bayesian"), ids=name_of)


class Longer(Experiment):
    novelty: float = 0.0


Longer.model_rebuild()


def with_theory(theory):
    @op.learner(theory=theory)
    def mine(weights, example, label, size, rate=1.0):
        for i in range(size):
            weights[i] += rate * label * example[i] / size

    return op.Experiment(rule=mine)


def hebb_s_theory(experiment, alpha):
    return None if experiment.drift else np.sin(np.arctan(np.sqrt(2 * np.unique(alpha) / math.pi)))


def test_a_learner_s_theory_gives_the_overlap_and_invents_nothing():
    experiment, alpha = with_theory(hebb_s_theory), [3, 1, 3, 0.5]
    ours, hebb = (op.integrate(each, alpha, extra=["log_length"]) for each in (experiment, op.Experiment(rule="hebb")))
    np.testing.assert_allclose(ours[["overlap", "error"]], hebb[["overlap", "error"]], atol=1e-8)
    assert ours[["length", "log_length"]].isna().all(axis=None)
    assert op.stationary(experiment).tolist() == pytest.approx([1, math.nan, 0], nan_ok=True)


def test_its_parameters_can_be_optimized():
    experiment = with_theory(
        lambda experiment, alpha: np.full(len(alpha), 0.9) - (experiment.rule.parameters["rate"] - 0.7) ** 2
    )
    assert op.optimize(experiment, {"rate": (0.1, 1.5)}).rate == pytest.approx(0.7, abs=1e-4)


@pytest.mark.parametrize(
    ("theory", "kind", "message"),
    [
        (None, op.InputError, "the learner mine has no theory"),
        (lambda _, alpha: None, op.InputError, "the theory of the learner mine does not apply"),
        (lambda _, alpha: 0.5, op.RuleError, "the learner mine must return one overlap for each α"),
        (lambda _, alpha: alpha * np.nan, op.RuleError, "the learner mine gives the overlap nan"),
        (lambda _, alpha: alpha + 2, op.RuleError, "the learner mine gives the overlap"),
        (lambda _, alpha: np.full((2, len(alpha)), 0.5), op.RuleError, "the overlap 0.5 with the spread 0.5"),
        (lambda _, alpha: alpha.nothing, op.RuleError, r"theories.py, line \d+: the theory of the learner mine fails"),
    ],
)
def test_a_missing_or_faulty_theory_is_refused_by_name(theory, kind, message):
    for call in (lambda each: op.integrate(each, 1), op.stationary, lambda each: op.optimize(each, {"rate": (1, 2)})):
        with pytest.raises(kind, match=message):
            call(with_theory(theory))


def test_relaxation_rates_need_more_than_overlaps():
    with pytest.raises(op.InputError, match="learner bayesian"):
        op.relaxation_rates(op.Experiment(rule="bayesian", drift=0.1))


@pytest.mark.parametrize(
    ("theory", "drift", "kinds"),
    [(hebb_s_theory, 0, {"theory", "simulation"}), (hebb_s_theory, 0.1, {"simulation"}), (None, 0, {"simulation"})],
)
def test_figures_show_the_theory_where_there_is_one(theory, drift, kinds, tmp_path):
    keys = {"alpha": 2, "size": 10, "runs": 3, "experiment": {"rule": with_theory(theory).rule.name, "drift": drift}}
    for y in ("error", "length"):
        figure = op.Figure(planned({"figures": {"a": {"b": keys | {"y": y}}}}, root=tmp_path).plan("a/b"), tmp_path)
        assert set(figure.table.dropna(subset="y").kind) == (kinds if y == "error" else {"simulation"})
        figure.plot(Figure().subplots())


@CASES
def test_bayesian_agrees_with_the_reference(case):
    experiment = op.Experiment(**case["experiment"])
    np.testing.assert_allclose(
        op.integrate(experiment, case["alpha"]).error, case["theory"]["error"], rtol=0, atol=2e-8
    )
    runs = op.simulate(experiment, case["alpha"], case["size"], 600)
    assert_within_errors(runs.error, runs.error_sem, case["simulation"]["error"], case["sem"]["error"])


def test_its_limits():
    def error(**keys):
        return op.stationary(op.Experiment(rule="bayesian", **keys)).error

    assert [error(drift=0.2), error(drift=1)] == pytest.approx([0.23065, 0.33915], abs=5e-6)
    assert error(drift=1e-9) * 1e3 == pytest.approx(0.4247, abs=5e-5)
    assert [error(), error(queries=True), error(drift=[[1, 0.5], [2, 0]]), error(noise=0.5)] == [0, 0, 0, 0.5]
    assert error(noise=[[3, 0.5]]) == pytest.approx(0.13682658, abs=2e-8)
    for noise, factor in ((0, 0.5972), (0.1, 1.416), (0.2, 2.829)):
        found = op.integrate(op.Experiment(rule="bayesian", noise=noise), 3e5).error[0]
        assert 3e5 * found == pytest.approx(factor, rel=4e-4)


def test_a_tiny_error_keeps_its_digits():
    alpha = np.array([1e6, 1e8, 1e9, 1e15])
    np.testing.assert_allclose(alpha * op.integrate(op.Experiment(rule="bayesian"), alpha).error, 0.5972, rtol=2e-4)
    for drift in (1e-30, 1e-60):
        found = op.stationary(op.Experiment(rule="bayesian", drift=drift)).error
        assert found / drift ** (1 / 3) == pytest.approx(0.4247, abs=5e-5)


def test_with_queries_it_falls_exponentially_until_a_drift_begins():
    """An example multiplies det C by 1 - w = 1 - 2/π, and in the end all of C shrinks alike."""
    experiment = op.Experiment(rule="bayesian", queries=True, drift=[[1e4, 0.1]])
    error = op.integrate(experiment, [300, 400, 1e4, 1e4 + 200]).error
    assert math.log(error[1] / error[0]) / 100 == pytest.approx(math.log(1 - 2 / math.pi) / 2, rel=1e-4)
    assert error[2] == 0
    assert error[3] == pytest.approx(op.stationary(experiment.replace(drift=0.1)).error)


@pytest.mark.parametrize("queries", [False, True])
def test_more_points_change_nothing_after_sudden_changes(queries, monkeypatch):
    experiment = op.Experiment(rule="bayesian", drift=[[100, 2], [100.1, 1e-25]], noise=[[100.2, 0.2]], queries=queries)
    alpha = [5, 100.0001, 100.01, 100.15, 101, 110, 1e4]
    usual = op.integrate(experiment, alpha).error
    monkeypatch.setattr(bayesian_theory, "POINTS", 60)
    np.testing.assert_allclose(usual, op.integrate(experiment, alpha).error, rtol=0, atol=1e-7)


@pytest.mark.parametrize("size", [6, 8, 13])
def test_the_learner_is_its_plain_equations(size):
    chance, weights, arrays = np.random.default_rng(size), np.zeros(size), first_belief(size)
    J, C = np.zeros(size), np.eye(size)
    for _ in range(40):
        S, label, noise, drift = (
            chance.normal(size=size),
            chance.choice([-1, 1]),
            chance.choice([0, 0.2]),
            chance.random(),
        )
        bayesian.learn(weights, **arrays, example=S, label=label, size=size, noise=noise, drift=drift)
        k, c = C @ S / size, 1 - drift / size
        z = label * J @ S / math.sqrt(V := S @ k)
        r = (1 - 2 * noise) * norm.pdf(z) / (noise + (1 - 2 * noise) * norm.cdf(z))
        J = c * (J + label * r * k / math.sqrt(V))
        C = c * c * (C - size * r * (r + z) * np.outer(k, k) / V) + (1 - c * c) * np.eye(size)
        np.testing.assert_allclose(weights, J, atol=1e-10)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"drift": [[2, 0.3], [4, 0]], "noise": [[0, 0.1], [3, 0]], "inputs": "binary"},
        {"queries": True, "drift": 0.1},
    ],
    ids=str,
)
def test_the_belief_stays_calibrated(keys):
    """The error is the theory's, and |J| is R. `tests/benchmarks/run.py calibration` goes on to N = 1,000."""
    experiment, alpha, size = op.Experiment(rule="bayesian", **keys), [1, 3, 6], 150
    theory, runs = op.integrate(experiment, alpha), op.simulate(experiment, alpha, size, 100)
    assert_within_errors(runs.error, runs.error_sem, theory.error, slack=0.2 / size)
    assert_within_errors(runs.length, runs.length_sem, runs.overlap, runs.overlap_sem, slack=1 / size)


@pytest.mark.parametrize(
    "keys",
    [
        {"wedge": 1},
        {"field_noise": 1},
        {"evasion": 0.1},
        {"synaptic_noise": 0.1},
        {"switches": [200]},
        {"start": {"overlap": -1, "length": 1e6}},
    ],
    ids=str,
)
def test_what_it_is_not_told_leaves_a_simulation_and_no_theory(keys):
    experiment = op.Experiment(rule="bayesian", **keys)
    with pytest.raises(op.InputError, match="the theory of the learner bayesian does not apply"):
        experiment.check_theory()
    assert np.isfinite(op.simulate(experiment, 400, 8, 5)).all(axis=None)


def test_so_does_an_option_that_the_theory_has_never_heard_of():
    usual, alpha = Longer(rule="bayesian"), np.zeros(1)
    assert bayesian.theory(usual, alpha) is not None
    for change in ({"novelty": 1.0}, {"inputs": "sparse"}):
        assert bayesian.theory(usual.model_copy(update=change), alpha) is None


def test_queries_take_it_to_the_limit_of_rounding():
    """At so small an N a few runs grow too sure of themselves, and halt before that."""
    assert op.simulate_runs(op.Experiment(rule="bayesian", queries=True), 200, 20, 20).error.median() < 1e-6
