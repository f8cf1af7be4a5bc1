"""Runs with ±1 inputs, held step by step against plain arithmetic on the same random signs."""

import numpy as np
import pytest
from plain import across, dot, unit

import online_perceptron as op
from online_perceptron.simulation.choice import engine_of
from online_perceptron.simulation.streams import GOLDEN, generators, random_word, run_keys

RUNS = 11


def signs(size, example):
    """S and K of each run."""
    rows = -(-size // 16)
    words = 16 * -(-rows // 16)
    keys = run_keys(1, range(RUNS))[:, :1] + np.arange(words, dtype=np.uint64) * GOLDEN
    with np.errstate(over="ignore"):
        drawn = random_word(keys, example // 2 * words).view(np.uint32).reshape(RUNS, 2, -1, 1, 16)
    bits = drawn >> (2 * np.arange(16)[:, None] + example % 2) & 1
    return (1.0 - 2 * bits).reshape(RUNS, 2, -1)[:, :, 16 * rows - size : 16 * rows].transpose(1, 0, 2)


def plain_signs(size, example):
    """The same for the plain engine, which takes the bits of each word from the top."""
    words = -(-size // 64)
    with np.errstate(over="ignore"):
        drawn = random_word(run_keys(1, range(RUNS)).T[:2, :, None], example * words + np.arange(words))
    bits = drawn[..., None] >> np.arange(63, -1, -1) & 1
    return (1.0 - 2 * bits).reshape(2, RUNS, -1)[..., :size]


def first_normals(size):
    return np.array([each.standard_normal((2, size)) for each in generators(1, range(RUNS), 0)]).transpose(1, 0, 2)


@op.rule
def smooth(stability):
    return 1 - stability / 2


@op.rule
def watchful(stability, overlap):
    return 1 - overlap * stability


@pytest.mark.parametrize("size", [7, 21, 149, 530])
@pytest.mark.parametrize(
    ("rule", "drift", "forgotten"), [(smooth, 0, 0), (smooth, 0.8, 0), (watchful, 0.8, 0), (watchful, 0.8, 0.5)]
)
def test_each_run_follows_plain_vectors(size, rule, drift, forgotten):
    """A break falls within a pair of examples, and the fast decay makes each run rewrite its vectors when it must."""
    count, rest = 1100 if size == 21 else 120, 37
    start, schedule = {"overlap": 0.3, "length": 0.5}, [[0, drift], [rest / size, drift / 2]]
    experiment = op.Experiment(rule=rule, start=start, drift=schedule, inputs="binary").replace(decay=forgotten * size)
    ours = op.simulate_runs(experiment, np.arange(1, count + 1) / size, size, RUNS, seed=1)

    teacher, other = first_normals(size)
    teacher = unit(teacher)
    student, expected = 0.5 * (0.3 * teacher + np.sqrt(1 - 0.3**2) * unit(across(other, teacher))), []
    for example in range(count):
        inputs, kick = signs(size, example)
        label, direction = np.sign(dot(teacher, inputs)), unit(student)
        step = 1 - label * dot(direction, inputs) * (dot(direction, teacher) if rule is watchful else 0.5)
        student = (1 - forgotten) * student + step * label * inputs / size
        cosine = 1 - (drift if example < rest else drift / 2) / size
        teacher = cosine * teacher + np.sqrt(1 - cosine**2) * unit(across(kick, teacher))
        expected.append(np.hstack([dot(teacher, unit(student)), np.sqrt(dot(student, student))]))
    found = ours.sort_values(["alpha", "run"])[["overlap", "length"]]
    np.testing.assert_allclose(found, np.vstack(expected), atol=5e-6)


@pytest.mark.parametrize("size", [7, 64, 151])
@pytest.mark.parametrize("queries", [False, True])
def test_the_plain_engine_follows_the_model_step_by_step(size, queries):
    count, drift, evasion, decay = 150, 0.8, 0.3, 0.4
    keys = {"drift": drift, "evasion": evasion, "queries": queries, "wedge": 1.5, "inputs": "binary"}
    experiment = op.Experiment(rule=watchful, start={"overlap": 0.3, "length": 0.5}, **keys).replace(decay=decay)
    ours = op.simulate_runs(experiment, np.arange(1, count + 1) / size, size, RUNS, seed=1)

    teacher, other = first_normals(size)
    teacher = unit(teacher)
    student, expected = 0.5 * (0.3 * teacher + np.sqrt(1 - 0.3**2) * unit(across(other, teacher))), []
    for example in range(count):
        (inputs, kick), direction = plain_signs(size, example), unit(student)
        inputs = across(inputs, direction) if queries else inputs
        label = np.sign(dot(teacher, inputs) * (1.5 - abs(dot(teacher, inputs))))
        step = 1 - label * dot(direction, inputs) * dot(direction, teacher)
        student = (1 - decay / size) * student + step * label * inputs / size
        cosine, direction = 1 - drift / size, unit(student)
        teacher = cosine * teacher + np.sqrt(1 - cosine**2) * unit(across(kick, teacher))
        angle = np.minimum(np.arccos(dot(teacher, direction)) + evasion / size, np.pi)
        teacher = np.cos(angle) * direction + np.sin(angle) * unit(across(teacher, direction))
        expected.append(np.hstack([np.cos(angle), np.sqrt(dot(student, student))]))
    found = ours.sort_values(["alpha", "run"])[["overlap", "length"]]
    np.testing.assert_allclose(found, np.vstack(expected), rtol=0, atol=1e-10)


@pytest.mark.parametrize("rate", [1, 0.01])
@pytest.mark.usefixtures("each_engine")
def test_the_perceptron_does_not_learn_from_a_tie(rate):
    size, count = 37, 1500
    experiment = op.Experiment(rule={"name": "perceptron", "rate": rate}, inputs="binary")
    ours = op.simulate_runs(experiment, count / size, size, RUNS, seed=1)
    teacher, student, ties = first_normals(size)[0], np.zeros((RUNS, size)), 0
    for example in range(count):
        inputs, _ = (plain_signs if engine_of(experiment) == "plain" else signs)(size, example)
        label = np.sign(dot(teacher, inputs))
        stability = label * dot(student, inputs)  # a whole number
        student += ((stability < 0) | (example == 0)) * label * inputs
        ties += np.sum(stability == 0) if example else 0
    assert ties > 50
    np.testing.assert_allclose(ours.length, rate * np.linalg.norm(student, axis=1) / size, rtol=1e-5)


@pytest.mark.parametrize("size", [38, 150, 1000])
@pytest.mark.usefixtures("each_engine")
def test_a_scale_free_rule_sees_the_ties_of_its_second_example(size):
    def count(stability, size):
        return size * (stability == 0), size * (0 < abs(stability) < 1e-4)

    @op.rule(scale_free=True, memory=count, memory_start={"ties": 0, "near": 0})
    def counting():
        return 1.0

    runs = op.simulate_runs(op.Experiment(rule=counting, inputs="binary"), 2 / size, size, 4000, extra=["ties", "near"])
    assert runs.ties.sum() > 0
    assert runs.near.sum() == 0


@pytest.mark.parametrize("size", [4, 5, 8])
@pytest.mark.parametrize("rule", ["perceptron", "hebb", {"name": "adaline", "kappa": 0}], ids=str)
@pytest.mark.usefixtures("each_engine")
def test_a_tiny_student_goes_on_after_a_step_has_undone_it(size, rule):
    experiment = op.Experiment(rule=rule, inputs="binary", drift=0.1)
    runs = op.simulate_runs(experiment, [2 / size, 10], size, 4000, extra="log_length")
    first, last = (runs[runs.alpha == alpha] for alpha in runs.alpha.unique())
    undone = first.log_length.to_numpy() < -20
    assert undone.any()
    assert last.overlap[undone].between(-1, 1).all()
    assert np.isfinite(last.log_length[undone]).any()
