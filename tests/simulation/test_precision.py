"""Where float32 alone would break, or a number would leave the range of float64."""

import numpy as np
import pytest
from helpers import assert_within_errors

import online_perceptron as op

BOTH = pytest.mark.parametrize("inputs", ["spherical", "binary"])
EACH_ENGINE = pytest.mark.usefixtures("each_engine")


@BOTH
@EACH_ENGINE
def test_a_drift_of_1e_minus_8_a_step_turns_the_teacher_by_as_much(inputs):
    still = {"name": "hebb", "rate": 1e-30}
    experiment = op.Experiment(rule=still, drift=1e-6, start={"overlap": 1, "length": 1}, inputs=inputs)
    runs = op.simulate(experiment, 500, size=100, runs=64)
    assert_within_errors(runs.overlap, runs.overlap_sem, (1 - 1e-8) ** 50_000)
    assert runs.overlap_sem[0] < 1e-5


@BOTH
@pytest.mark.parametrize(
    ("keys", "alpha"),
    [
        ({"queries": True}, 32),
        ({"queries": True, "drift": 1e-8 * 300}, 40),
        ({"start": {"overlap": 1 - 1e-9, "length": 1}}, 2000),
    ],
)
def test_tiny_errors_follow_the_theory(inputs, keys, alpha):
    experiment, size = op.Experiment(rule="expected_stability", inputs=inputs, **keys), 300
    runs, theory = op.simulate(experiment, alpha, size, 16), op.integrate(experiment, alpha).error
    assert theory[0] < 1e-3
    # The rate of an exponential decay is off by a part in N, and that adds up over α.
    assert_within_errors(runs.error, runs.error_sem, theory, slack=theory * min(alpha, 40) / size)


@BOTH
def test_the_plain_engine_resolves_errors_that_the_overlap_cannot(inputs, plainly):
    experiment = op.Experiment(rule="expected_stability", queries=True, inputs=inputs)
    runs, theory = plainly(op.simulate_runs, experiment, 70, 200, 16), op.integrate(experiment, 70).error[0]
    assert theory < 1e-9
    logs = np.log(runs.error)
    assert_within_errors(logs.mean(), logs.sem(), np.log(theory), slack=70 / 200)


@EACH_ENGINE
def test_a_scale_free_student_grows_past_the_largest_float():
    """A query lies across the student, so each one multiplies l² by exactly 1 + κ²/N."""
    experiment = op.Experiment(rule={"name": "adaline", "kappa": 4}, queries=True, start={"overlap": 0, "length": 1})
    runs = op.simulate_runs(experiment, 300, 16, 4, extra="log_length")
    np.testing.assert_allclose(runs.log_length, 300 * 16 * np.log(2) / 2, rtol=1e-6)


@BOTH
@EACH_ENGINE
def test_a_student_that_decays_to_nothing_keeps_its_direction(inputs):
    rule, start = {"name": "perceptron", "decay": 8}, {"overlap": 1, "length": 1}
    runs = op.simulate_runs(op.Experiment(rule=rule, start=start, inputs=inputs), [1, 200], 16, 3)
    np.testing.assert_allclose(runs.length, [2.0**-16, 0] * 3, rtol=1e-6)
    assert (runs.error < 1e-6).all()


def test_ten_million_hebbian_examples():
    """The mean of σS is known exactly to be along B, up to the ±1 inputs' floor of about 1/N."""
    size, examples = 100, 10**7
    chain, binary = (
        op.simulate(op.Experiment(rule="hebb", inputs=inputs), examples / size, size, 8)
        for inputs in ("spherical", "binary")
    )
    theory = op.integrate(op.Experiment(rule="hebb"), examples / size).error
    assert_within_errors(chain.error, chain.error_sem, theory, slack=theory / size)

    # In float64 the sum of the examples is their mean times their number, plus normal scatter.
    rng = np.random.default_rng(0)
    teachers = rng.standard_normal((400, size))
    teachers /= np.linalg.norm(teachers, axis=1, keepdims=True)
    mean = np.sqrt(2 / np.pi) * (teachers + teachers**3 / 3)  # to first order in 1/N
    students = mean + rng.standard_normal(mean.shape) / np.sqrt(examples)
    errors = np.arccos((students * teachers).sum(1) / np.linalg.norm(students, axis=1)) / np.pi
    assert_within_errors(binary.error, errors.std() / np.sqrt(8), errors.mean(), slack=errors.mean() * 10 / size)


@BOTH
@EACH_ENGINE
def test_a_student_may_become_perfect_to_the_last_digit(inputs):
    experiment = op.Experiment(
        rule="expected_stability", queries=True, inputs=inputs, start={"overlap": 1, "length": 1}
    )
    assert (op.simulate(experiment, [1, 3000], size=20).error < 1e-6).all()
