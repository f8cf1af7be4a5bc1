import os
import platform
import re
import subprocess
import sys

import numba
import numpy as np
import pandas as pd
import pytest
from helpers import experiments
from hypothesis import given, settings
from scipy import stats

import online_perceptron as op
from online_perceptron.kernels.compiler import entry_point
from online_perceptron.kernels.lanes import KEYS, LANES, kernel, new_lanes, run_kernel
from online_perceptron.simulation import streams
from online_perceptron.simulation.fast import spherical

DRAWS = 2000


def draws(recipes, fields, **values):
    """Fields of the lanes after some kernels, indexed [field, example, run]."""
    lanes = new_lanes(count=LANES, **dict(zip(KEYS, streams.run_keys(1, range(LANES)).T, strict=True)), **values)
    found = []
    for example in range(DRAWS):
        lanes["example"] = example
        for recipe in recipes:
            run_kernel(kernel(recipe), lanes)
        found.append([lanes[field].copy() for field in fields])
    return np.transpose(found, (1, 0, 2))


def assert_follows(values, distribution):
    assert stats.kstest(np.ravel(values), distribution.cdf).pvalue > 1e-4


def test_the_generator_is_splitmix64():
    with np.errstate(over="ignore"):
        words = [int(streams.random_word(np.uint64(1234567), index)) % 2**64 for index in (1, 2, 3)]
    assert words == [6457827717110365317, 3203168211198807973, 9817491932198370423]


@pytest.mark.parametrize("size", [4, 5, 149, 10**9])
def test_inputs_are_uniform_on_the_sphere(size):
    recipe = (spherical.draw_for_input, spherical.place_input)
    v, u = draws([recipe], ["teacher_field", "student_field"], size=size, spread=1) / np.sqrt(size)
    for coordinate in (v, u, (u + v) / np.sqrt(2)):
        assert_follows(coordinate, stats.beta((size - 1) / 2, (size - 1) / 2, loc=-1, scale=2))
    assert_follows(u * u + v * v, stats.beta(1, size / 2 - 1))


@pytest.mark.parametrize("size", [4, 7, 10**6])
def test_chi_square(size):
    values = draws([(spherical.try_chi_square,), spherical.retry_chi_square], ["chi_square"], size=size)
    assert_follows(values, stats.chi2(size - 2))


@pytest.mark.parametrize("size", [5, 301])
def test_vectors_of_normal_numbers(size):
    draw = entry_point(streams.draw_normals, numba.float64[::1], numba.uint64, numba.int64)
    rows = np.full((DRAWS, size + 1), np.inf)
    for number, row in enumerate(rows):
        draw(row[:size], 12345, number)
    assert np.isinf(rows[:, size]).all(), "nothing is written past the end"
    assert_follows(rows[:, :size], stats.norm)
    with_the_next = np.hstack([rows[1:, :size], rows[:-1, :size]])
    assert abs(np.triu(np.corrcoef(with_the_next.T), 1)).max() * np.sqrt(DRAWS) < 5.5


def test_single_precision_draws_match_their_formulas():
    lanes = new_lanes(count=LANES, input_key=streams.run_keys(5, range(LANES))[:, 0])
    run_kernel(kernel((spherical.draw_for_input,)), lanes)
    words = streams.random_word(lanes["input_key"], 0)
    angle = (words >> 32 | 1) * np.pi / 2**32
    np.testing.assert_allclose(
        lanes["exponential"], -np.log(((words & 0x7FFFFFFF) + 0.5) / 2**31), rtol=1e-6, atol=1e-7
    )
    np.testing.assert_allclose(lanes["angle_sine"], np.sin(angle), rtol=1e-6)
    np.testing.assert_allclose(abs(lanes["angle_cosine"]), np.cos(angle), atol=3e-7)


def test_streams_are_independent_across_runs_examples_and_purposes():
    inputs, drifts = (
        draws([(each,)], ["exponential", "angle_sine"]) for each in (spherical.draw_for_input, spherical.draw_for_drift)
    )
    columns = np.hstack([*inputs, *drifts, *np.roll(inputs, 1, axis=1)])
    correlations = np.corrcoef(columns.T)[np.triu_indices(columns.shape[1], 1)] * np.sqrt(DRAWS)
    assert abs(correlations).max() < 5.5
    assert correlations.std() == pytest.approx(1, abs=0.02)


def test_no_two_seeds_runs_or_events_share_a_key():
    keys = [streams.run_keys(seed, range(500), event) for seed in (0, 1, 2) for event in (0, 1, 2)]
    assert len(np.unique(keys)) == np.size(keys)


@pytest.mark.usefixtures("each_engine")
@settings(max_examples=30)
@given(experiment=experiments())
def test_a_run_depends_on_the_seed_and_its_number_alone(experiment):
    few = op.simulate_runs(experiment, [6], size=45, runs=3, seed=7, threads=1)
    many = op.simulate_runs(experiment, [2, 6, 9], size=45, runs=70, seed=7, threads=3)
    pd.testing.assert_frame_equal(few, many.query("run < 3 and alpha == 6").reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize("inputs", ["spherical", "binary"])
def test_means_do_not_depend_on_threads_and_are_those_of_the_runs(inputs):
    experiment = op.Experiment(rule="self_adaptive", drift=0.2, inputs=inputs)
    one, three = (op.simulate(experiment, [1, 2], 20, 2100, threads=threads) for threads in (1, 3))
    pd.testing.assert_frame_equal(one, three, check_exact=True)
    each = op.simulate_runs(experiment, [1, 2], 20, 2100).groupby("alpha").error
    np.testing.assert_allclose(one[["error", "error_sem"]], each.agg(["mean", "sem"]), rtol=1e-12)
    assert (each.nunique() == 2100).all()
    assert not one.equals(op.simulate(experiment, [1, 2], 20, 2100, seed=2))


WIDTHS = """
import online_perceptron as op
from online_perceptron.kernels import processor
processor.WIDTH = %d
processor.FEATURES = %s
experiment = op.Experiment(rule="expected_stability", inputs="binary", drift=0.2, queries=True)
print(op.simulate_runs(experiment, 4, 283, 3).overlap.tolist())
"""


def test_the_vector_width_changes_no_result(tmp_path):
    """Where the processor lacks a width, or is said to have no features, LLVM divides portable code."""
    cases = [(8, "processor.FEATURES"), (16, "processor.FEATURES"), (8, "[]")]
    found = [
        subprocess.run(
            [sys.executable, "-c", WIDTHS % case],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / str(number))},
            capture_output=True,
            check=True,
        ).stdout
        for number, case in enumerate(cases)
    ]
    assert len(set(found)) == 1


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names a processor of this family")
def test_nor_does_it_in_the_plain_engine(tmp_path):
    keys = {"rule": "expected_stability", "inputs": "binary", "drift": 0.2, "synaptic_noise": 0.1, "evasion": 0.1}
    code = (
        f"import online_perceptron as op; print(op.simulate_runs(op.Experiment(**{keys}), 4, 283, 3).overlap.tolist())"
    )
    narrow = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+avx,+fma,+prefer-128-bit"}
    environment = os.environ | narrow | {"NUMBA_CACHE_DIR": str(tmp_path)}
    found = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert found.stdout.strip() == str(op.simulate_runs(op.Experiment(**keys), 4, 283, 3).overlap.tolist())


def test_for_avx512_the_pass_takes_a_row_at_a_time(tmp_path):
    code = (
        "from online_perceptron.kernels.lanes import kernel\n"
        "from online_perceptron.simulation.fast.components import make_pass\n"
        "from online_perceptron.kernels import compiler\n"
        "kernel(make_pass(True, False))\n"
        "print(*(each._library.get_asm_str() for name, each in compiler._compiled.items() if 'one_pass' in name))"
    )
    if platform.machine() != "x86_64":
        pytest.skip("LLVM compiles for this processor's family alone")
    target = {
        "NUMBA_CPU_NAME": "znver4",
        "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+avx512f",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    assembly = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | target, capture_output=True, text=True, check=True
    )
    assert {*re.findall(r"(?:vpermilps\s+(?!\$)|vfmadd\w+ps).*%(\wmm)\d+$", assembly.stdout, re.M)} == {"zmm"}
