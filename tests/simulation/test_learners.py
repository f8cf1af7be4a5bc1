"""Learners of a user's own: what they are given, what is refused, and that they are repeatable."""

import math
import os
import pickle
import re
import subprocess
import sys
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, assert_within_errors
from threadpoolctl import threadpool_info, threadpool_limits

import online_perceptron as op
from online_perceptron.model.declaration import RULES
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation import costs
from online_perceptron.simulation.operations import IN_ARRAYS, INDEXED, operations

START = {"overlap": 0.3, "length": 2, "alpha": 1}


@op.learner
def summing(weights, example, label, size):
    for i in range(size):
        weights[i] += label * example[i] / size


@op.learner(state=lambda size: {"velocity": np.zeros(size)})
def momentum(weights, velocity, example, label, size, rate=1.0, friction=5.0):
    velocity *= 1 - friction / size
    if label * (weights @ example) <= 0:
        velocity += friction / size * label * example
    weights += rate / size * velocity


@op.learner
def idle(weights):
    pass


@pytest.mark.parametrize("inputs", ["spherical", "binary"])
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"wedge": 1, "noise": [[0, 0.1], [2, 0.3]], "field_noise": 0.3, "start": START},
        {"drift": [[1, 0.5], [2, 0]], "switches": [1.5, {"alpha": 2.5, "overlap": 0.5}], "queries": True},
        {"evasion": 0.2, "synaptic_noise": 0.1, "queries": True, "start": START},
    ],
    ids=str,
)
def test_hebb_s_rule_as_a_learner_makes_the_same_runs(keys, inputs, plainly):
    experiment = op.Experiment(rule="hebb", inputs=inputs, **keys)
    runs = [plainly(op.simulate_runs, experiment.replace(rule=rule), [1, 2, 3], 21, 7) for rule in ("hebb", summing)]
    pd.testing.assert_frame_equal(*runs, rtol=1e-10)


def test_it_is_told_the_present_values():
    @op.learner
    def recorder(weights, alpha, size, wedge, noise, field_noise, drift, own=2.0):
        weights[0] = alpha + 10 * size + 1e3 * wedge + 1e5 * noise + 1e6 * field_noise + 1e7 * drift + 1e8 * own

    keys = {"wedge": 3, "noise": [[1, 0.4]], "field_noise": 0.5, "drift": [[2, 0.6]]}
    found = op.simulate(op.Experiment(rule={"name": recorder, "own": 0.7}, **keys), [1, 2, 3], 10, 2)
    np.testing.assert_allclose(found.length, [70_503_100.9, 70_543_101.9, 76_543_102.9], rtol=1e-14)


def test_each_run_has_its_own_arrays_of_any_shape_and_type():
    def state(size, slots):
        return {"seen": np.zeros(1, int), "store": np.ones((slots, 2, size), np.float32).T.copy().T}

    @op.learner(state=state)
    def counter(weights, seen, store, slots: Annotated[int, op.Allowed(least=1, whole=True)] = 3):
        store[seen[0] % slots, 1, 0] += 1
        seen[0] += 1
        weights[0] = store[slots - 1, 1, 0]

    found = op.simulate_runs(op.Experiment(rule={"name": counter, "slots": 4}), [1, 2], 12, 5)
    assert found.length.tolist() == pytest.approx([4, 7] * 5)


def test_weights_may_stay_at_zero():
    found = op.simulate(op.Experiment(rule=idle, queries=True, evasion=0.1, synaptic_noise=0.1), [0, 1], 10, 2)
    assert found[["overlap", "length", "error"]].to_numpy().tolist() == [[0, 0, 0.5]] * 2


def test_a_run_does_not_depend_on_threads_or_on_other_runs():
    experiment = op.Experiment(rule=momentum, drift=[[1, 0.2]], noise=0.1)
    one, three = (
        op.simulate_runs(experiment, [1, 3], 30, runs, threads=threads) for runs, threads in ((9, 1), (400, 3))
    )
    pd.testing.assert_frame_equal(one, three[:18], check_exact=True)


def test_nor_on_the_threads_of_blas_which_are_given_back():
    @op.learner
    def least_squares(weights, example, label, size):
        step = (label - weights @ example) / size
        for i in range(size):
            weights[i] += step * example[i]

    size, found = 30_000, []  # OpenBLAS divides a dot product among its threads from 10,000 components on.
    op.simulate(op.Experiment(rule=least_squares), 1, 4, 1)
    for threads in (1, 2):
        with threadpool_limits(threads):
            before = threadpool_info()
            found.append(op.simulate_runs(op.Experiment(rule=least_squares), 200 / size, size, 6, threads=threads))
            assert threadpool_info() == before
    pd.testing.assert_frame_equal(*found, check_exact=True)


def test_it_travels_to_another_process():
    @op.learner(state=lambda: {"count": np.zeros(1)}, theory=lambda experiment, alpha: 0 * alpha + 0.5)
    def local(weights, count, example, label):
        count[0] += 1
        weights[0] += label * example[0] / count[0]

    experiment = op.Experiment(rule=local)
    code = "import pickle, sys, online_perceptron as op; e = pickle.load(sys.stdin.buffer); "
    code += "print(op.simulate(e, 1, 8, 3).error[0], op.integrate(e, 1).overlap[0])"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(experiment), stdout=-1, check=True)
    assert [*map(float, done.stdout.split())] == [op.simulate(experiment, 1, 8, 3).error[0], 0.5]


def test_its_digest_covers_its_state_and_its_theory():
    def declared(step=1.0, first=0.0, overlap=0.5):
        @op.learner(state=lambda size: {"own": np.full(size, first)}, theory=lambda _, alpha: 0 * alpha + overlap)
        def mine(weights, own):
            weights += step * own

        return mine.digest()

    assert declared() == declared()
    assert len({declared(), declared(step=2.0), declared(first=1.0), declared(overlap=0.6)}) == 4


def test_annotations_in_a_theory_leave_no_doubt_in_its_digest():
    def theory(experiment, alpha):
        def inner(x: Floats):
            return x

        return inner(alpha)

    assert op.learner(theory=theory)(idle.learn).walk().doubts == []


def test_the_built_in_digests_are_the_same_in_another_process():
    built_in = [rule for rule in RULES.values() if rule.is_built_in]
    code = "from online_perceptron.model.declaration import RULES; print(*(rule.digest() for rule in RULES.values()))"
    done = subprocess.run([sys.executable, "-c", code], stdout=-1, check=True, text=True)
    assert done.stdout.split() == [rule.digest() for rule in built_in]


FAULTS = {
    "def bad(weights):\n weights += np.einsum('i', weights)": r"cannot compile the learner bad: .*einsum.*\n.*line 3",
    "def bad(weights, example):\n return weights + example": "the learner bad returns a value",
    "def bad(weights, label):\n if label > 0: return weights": "the learner bad returns a value",
    "def bad(weights, example):\n weights = weights + example": "line 3: the learner bad makes a new array named `weights`",
    "def bad(weights, example):\n example[0] = 0": "the learner bad alters `example`",
    "def bad(weights, example, label):\n example *= label": "the learner bad alters `example`",
    "def bad(weights, example, alpha):\n if alpha > 4: example *= 2": "the learner bad alters `example`",
    "def bad(weights, alpha):\n weights[0] = math.sqrt(3 - alpha)": "learner bad gives NaN in `weights` at α = 3.1 of run 0",
    "def bad(weights):\n weights[0] = 1e20 * (weights[0] + 1)": "learner bad lets `weights` overflow at α = 0.7 ",
    "def bad(weights, alpha):\n weights[int(3 * alpha)] = 1": "line 3: the learner bad fails at α = 3.4 .* IndexError",
    "def bad(weights, example):\n weights[0] = op.maths.dot(weights, example[1:])": "learner bad fails .* differ in length",
    "def bad(weights, size):\n weights[0] = size**-1": "the learner bad leaves other numbers in `weights`",
    "def bad(weights):\n weights[0] = np.random.random()": "the learner bad uses `numpy.random`",
    "def bad(weights, exmaple): pass": "learner bad has the unknown argument 'exmaple'. Did you mean 'example'",
    "def bad(example): pass": "learner bad has no argument `weights`",
    "def bad(weights, noise=0.1): pass": "learner bad: 'noise' cannot be a parameter",
    "def bad(weights, *more): pass": "learner bad: 'more' must be a plain argument",
    "def hebb(weights): pass": "hebb is a built-in rule's name",
}
STATE_FAULTS = {
    "{'own': np.zeros(3)}": "the `state` of the learner bad must be a function",
    "lambda n: {}": "learner bad: its `state` has the unknown argument 'n'",
    "lambda: np.zeros(3)": "learner bad: its `state` must return a dict",
    "lambda: {'own': 0.0}": "learner bad: 'own' must be a NumPy array",
    "lambda: {'onw': np.zeros(3)}": "learner bad has the unknown argument 'own'",
    "lambda: {'own': np.zeros(3), 'label': np.zeros(3)}": "learner bad: its `state` gives 'label'",
    "lambda size: {'own': np.zeros(size / 2)}": "the `state` of the learner bad fails at size = 10: TypeError",
    "lambda size: {'own': np.random.rand(size)}": "the learner bad uses `numpy.random`",
}


@pytest.mark.parametrize(
    ("code", "message"),
    [(f"@op.learner\n{code}", message) for code, message in FAULTS.items()]
    + [
        (f"@op.learner(state={state})\ndef bad(weights, own): pass", message) for state, message in STATE_FAULTS.items()
    ],
    ids=[*FAULTS.values(), *STATE_FAULTS.values()],
)
def test_a_fault_is_refused_by_name_and_cause(code, message, tmp_path, capfd):
    (file := tmp_path / "bad.py").write_text(code)

    def run():
        exec(compile(code, file, "exec"), {"op": op, "np": np, "math": math, "__name__": "bad"})
        op.simulate(op.Experiment(rule="bad"), 5, 10, 2, threads=1)

    with pytest.raises(op.PerceptronError, match=message):
        run()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("keys", [{}, {"queries": True}, {"drift": 0.1, "synaptic_noise": 0.1}], ids=str)
def test_a_fault_is_explained_on_its_own_example(keys):
    @op.learner(state=lambda: {"seen": np.zeros(3)})
    def tally(weights, seen, example):
        weights[1] = 1
        seen[int(abs(example[0]))] += 1

    with pytest.raises(op.RuleError, match=r"line \d+: the learner tally fails at .* IndexError: index 3 is out"):
        op.simulate(op.Experiment(rule=tally, **keys), 50, 100, 4, threads=1)


def test_and_on_the_arrays_as_they_were_before_it():
    @op.learner(state=lambda: {"seen": np.zeros(1)})
    def weary(weights, seen):
        seen[0] += 1
        if seen[0] == 41:
            raise ValueError("enough")

    with pytest.raises(op.RuleError, match=r"the learner weary fails at α = 4 of run 0.* ValueError: enough"):
        op.simulate(op.Experiment(rule=weary), 5, 10, 4, threads=2)


def test_whole_numbers_that_overflow_only_at_the_real_size_are_found():
    @op.learner
    def seventh(weights, example, label, size):
        for i in range(size):
            weights[i] += label * example[i] * (float(size) ** 6 / size**7)

    found = [op.simulate(op.Experiment(rule=rule), 1, 100, 2).length[0] for rule in (seventh, summing)]
    assert found[0] == pytest.approx(found[1])
    with pytest.raises(op.RuleError, match="the learner seventh leaves other numbers in `weights`"):
        op.simulate(op.Experiment(rule=seventh), 1, 1000, 2)


def test_the_arrays_have_a_limit_and_count_as_memory():
    experiment = op.Experiment(rule="bayesian")
    with pytest.raises(op.InputError, match=r"size: at 100000 the arrays of the learner bayesian take 80,00\d MB"):
        op.simulate(experiment, 1e-5, 10**5, 1)
    with pytest.raises(op.InputError, match=r"size: .* limit for the learner idle"):
        op.Experiment(rule=idle).check_simulation(10**7, 1)
    assert costs.megabytes(experiment, 10_000, 1, threads=2) > 3 * 800


def test_the_cost_grows_with_the_work():
    @op.learner
    def nested(weights, example, size):
        for i in range(size):
            for j in range(size):
                weights[i] += 1e-9 * example[j]

    @op.learner(state=lambda size: {"matrix": np.eye(size)})
    def solving(weights, matrix, example):
        weights += np.linalg.solve(matrix, example)

    def power(rule):
        small, large = (costs.seconds_per_run(op.Experiment(rule=rule), size, 1) / size for size in (4000, 8000))
        return round(math.log2(large / small))

    assert [*map(power, (summing, momentum, nested, "bayesian", solving))] == [1, 1, 2, 2, 3]


@pytest.mark.parametrize(("shape", "size"), [((16, -1), 1024), ((10, -1), 1000), ((28, 28), 784), ((2, 509), 1018)])
def test_a_learner_may_work_only_at_some_sizes(shape, size):
    @op.learner(state=lambda size: {"last": np.zeros(size).reshape(shape)})
    def folded(weights, last, example, label, size):
        last[:] = example.reshape(shape)
        rows = weights.reshape(shape)
        rows += label / size * last

    experiment = op.Experiment(rule=folded)
    assert folded.bytes_of_arrays(experiment, size) == pytest.approx(8 * size)
    assert operations(folded, experiment.rule, size)[IN_ARRAYS] == pytest.approx(2 * size)
    if size == 1024:
        found = [op.simulate(experiment.replace(rule=rule), 1, size, 2).error[0] for rule in (folded, summing)]
        assert found[0] == pytest.approx(found[1])


@pytest.mark.parametrize("width", [16, 100])
def test_or_be_idle_at_small_ones(width):
    @op.learner(state=lambda size: {"unused": np.zeros((size // (3 * width), 100))})
    def blocks(weights, unused, example, size):
        for i in range(size // width * width):
            weights[i] += example[i]

    experiment = op.Experiment(rule=blocks)
    assert operations(blocks, experiment.rule, 4800)[INDEXED] == pytest.approx(2 * 4800, rel=0.3)
    assert blocks.bytes_of_arrays(experiment, 4800) == pytest.approx(800 * 1600 / width, rel=0.3)


def test_planning_with_a_learner_loads_no_compiler_and_no_solver():
    code = "import sys, online_perceptron as op; from online_perceptron.simulation import costs; "
    code += "e = op.Experiment(rule='bayesian'); e.check_theory(); e.check_simulation(5000, 1); "
    code += "costs.seconds_per_run(e, 5000, 1); sys.exit('numba' in sys.modules or 'scipy.integrate' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def guide_s_learners():
    code = re.search(r"```python\n# my_learners.py\n(.*?)```", (ROOT / "docs/guide.md").read_text("utf-8"), re.S)[1]
    exec(compile(code, os.devnull, "exec"), {"__name__": "guide"})


@pytest.mark.parametrize("rule", [{"name": "momentum", "friction": 20}, {"name": "mini_batch", "batch": 1}], ids=str)
def test_the_guide_s_learners_become_the_perceptron_at_their_extremes(rule, plainly):
    guide_s_learners()
    perceptron = op.Experiment(rule="perceptron", drift=0.1)
    runs = [plainly(op.simulate_runs, each, [1, 5], 20, 5) for each in (perceptron, perceptron.replace(rule=rule))]
    pd.testing.assert_frame_equal(*runs, rtol=1e-10)


def test_the_guide_s_adam_with_no_memory_follows_the_signs():
    """With ±1 inputs those are the inputs themselves, and so it is the perceptron."""
    guide_s_learners()
    perceptron = op.Experiment(rule="perceptron", drift=0.1, inputs="binary", start={"overlap": 0, "length": 1})
    adam = perceptron.replace(rule={"name": "adam", "friction": 41, "forgetting": 41})
    ours, theirs = (op.simulate(each, [1, 5], 41, 400) for each in (adam, perceptron))
    for name in ("error", "length"):
        assert_within_errors(ours[name], ours[f"{name}_sem"], theirs[name], theirs[f"{name}_sem"])


@pytest.mark.parametrize("rate", [1e-160, 1e-200])
def test_weights_that_are_too_short_to_measure_are_not_taken_for_zero(rate):
    @op.learner
    def faint(weights, example, label, size, rate=1.0):
        weights += rate * label * example / size

    with pytest.raises(op.ComputationError, match="faint lets `weights` shrink below 1e-120"):
        op.simulate(op.Experiment(rule={"name": faint, "rate": rate}), 1, 20, 5)
