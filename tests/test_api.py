import copy
import pickle
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from matplotlib import pyplot

import online_perceptron as op
from online_perceptron.bars import LateBar

HEBB = op.Experiment(rule="hebb", noise=0.1)
PLAIN = {"inputs": "binary", "evasion": 0.1}  # no fast path takes this


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_columns():
    usual = ["alpha", "overlap", "length", "error"]
    assert list(op.integrate(HEBB, [2, 1])) == usual
    assert list(op.simulate(HEBB, [2, 1])) == [*usual, "overlap_sem", "length_sem", "error_sem"]
    assert list(op.simulate_runs(HEBB, [2, 1])) == ["run", *usual]
    for engine in (op.integrate, op.simulate):
        table = engine(HEBB, [2, 1], extra=["prediction_error", "rate"])
        assert table.alpha.tolist() == [2, 1]
        assert table.rate.tolist() == [1, 1]
        np.testing.assert_allclose(table.prediction_error, 0.1 + 0.8 * table.error)


@pytest.mark.parametrize("keys", [{"inputs": "spherical"}, {"inputs": "binary"}, PLAIN], ids=str)
def test_the_start_and_the_first_example(keys):
    blank = op.simulate(op.Experiment(rule={"name": "perceptron", "rate": 9}, **keys), [0, 0.01], 100)
    assert blank.iloc[0].tolist() == [0, 0, 0, 0.5, 0, 0, 0]
    assert blank.length[1] == pytest.approx(0.9)
    start = {"overlap": -0.3, "length": 2, "alpha": 4}
    given = op.simulate_runs(op.Experiment(rule="hebb", start=start, switches=[4], **keys), 4)
    np.testing.assert_allclose(given[["overlap", "length"]], [[-0.3, 2]] * 50)


@pytest.mark.parametrize(
    ("keys", "arguments", "message"),
    [
        ({}, {"alpha": []}, "alpha"),
        ({}, {"alpha": [-1]}, "alpha: -1 is not allowed"),
        ({}, {"alpha": [np.nan]}, "alpha: nan is not allowed"),
        ({}, {"alpha": np.ones(10_001), "runs": 5000}, "The limit is 10000"),
        ({}, {"alpha": 1e12}, "The limit is 1e\\+11"),
        ({}, {"size": 3}, "size: 3 is not allowed"),
        ({}, {"size": 99.5}, "whole number"),
        ({}, {"runs": 10**7}, "runs: 10000000 is not allowed"),
        ({}, {"seed": -1}, "seed: -1 is not allowed"),
        ({}, {"extra": ["erorr"]}, "Did you mean 'error'"),
        ({"inputs": "binary"}, {"size": 10**7}, "limit for ±1 inputs"),
        ({"drift": [[0, 0], [9, 11]]}, {"size": 10}, "drift: 11 is not allowed"),
        ({"rule": {"name": "hebb", "decay": 11}}, {"size": 10}, "rule.decay: 11 is not allowed"),
        ({"rule": {"name": "self_adaptive", "omega": 11}}, {"size": 10}, "rule.omega: 11 is not allowed"),
    ],
)
def test_refusals(keys, arguments, message):
    with pytest.raises(op.InputError, match=message):
        op.simulate(HEBB.replace(**keys), **{"alpha": 1} | arguments)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_each_engine_names_the_line_at_which_a_rule_fails():
    table = np.ones(3)

    @op.rule
    def overreaching(alpha):
        return table[int(alpha)]

    @op.rule
    def explosive(length):
        return 1 + 1e3 * length

    for engine, keys in ((op.simulate, PLAIN), (op.simulate, {}), (op.integrate, {})):
        with pytest.raises(op.RuleError, match=r"line \d+: the rule overreaching fails at alpha = 3.*IndexError"):
            engine(op.Experiment(rule=overreaching, **keys), 4)
    with pytest.raises(op.ComputationError, match="overflowed or turned to NaN by α = 4"):
        op.simulate(op.Experiment(rule=explosive, **PLAIN), 4)


def test_an_experiment_can_be_sent_to_another_process():
    experiment = op.Experiment(rule="relaxation", drift=0.1)
    assert pickle.loads(pickle.dumps(experiment)) == copy.deepcopy(experiment) == experiment


def test_omega_equal_to_the_size_has_no_theory():
    with pytest.raises(op.InputError, match="has no theory"):
        op.integrate(op.Experiment(rule={"name": "self_adaptive", "omega": "size"}), 1)


@pytest.mark.parametrize(
    ("keys", "limit"),
    [
        ({"rule": "hebb"}, [1, np.inf, 0]),
        ({"rule": "hebb", "drift": 0.2}, [0, np.inf, 0.5]),
        ({"rule": "perceptron", "wedge": 0}, [-1, np.inf, 0]),
        ({"rule": "self_adaptive", "drift": [[0, 1], [5, 0]]}, [1, 1, 0]),
        ({"rule": "adaline"}, [np.sqrt(2 / np.pi), 1, np.arccos(np.sqrt(2 / np.pi)) / np.pi]),
    ],
)
def test_limits_that_are_no_ordinary_fixed_point(keys, limit):
    np.testing.assert_allclose(op.stationary(op.Experiment(**keys)), limit, atol=1e-8)


@pytest.mark.parametrize("keys", [{}, PLAIN], ids=str)
def test_memory_does_not_grow_with_examples_or_runs(keys):
    def peak(alpha, runs):
        tracemalloc.start()
        op.simulate(HEBB.replace(**keys), np.linspace(0, alpha, 30), 100, runs, threads=1)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1, 8)
    assert peak(5000, 2) < 1.5 * peak(500, 2)
    assert peak(1, 20_000) < 1.5 * peak(1, 2000)


def test_plot_draws_the_numbers_of_the_engines():
    axes = op.plot({"noisy": HEBB}, alpha=4, size=50, y="overlap", sweep={"noise": [0.1, 0.3]})
    theory, simulation = (line.get_xydata()[-1] for line in axes.lines[:2])
    assert theory == pytest.approx([4, op.integrate(HEBB, 4).overlap[0]])
    assert simulation == pytest.approx([4, op.simulate(HEBB, 4, 50).overlap[0]])
    assert len(axes.get_legend().get_texts()) == 2
    pyplot.close(axes.figure)


def test_importing_loads_no_heavy_library():
    code = "import sys, online_perceptron; print({'numba', 'scipy', 'pandas', 'matplotlib'} & {*sys.modules})"
    assert python(code).communicate()[0] == "set()\n"


@pytest.mark.parametrize(("keys", "threads"), [({"inputs": "binary"}, 2), (PLAIN, 1)], ids=str)
def test_a_long_simulation_shows_progress_and_stops_on_ctrl_c(keys, threads):
    process = python(
        "import signal, sys, online_perceptron as op; signal.signal(2, signal.default_int_handler); "
        "sys.modules['ipykernel'] = sys; "  # A pipe gets a bar only from a notebook.
        f"op.simulate(op.Experiment(rule='hebb', **{keys}), 1e5, size=10_000, threads={threads})"
    )
    try:
        shown = ""
        while "examples" not in shown:
            shown += (character := process.stderr.read(1))
            assert character, shown
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=20)[1]
    finally:
        process.kill()


def test_a_file_gets_no_progress_bar(capsys):
    bar = LateBar(10)
    bar.due -= 3
    bar.show(1), bar.show(2), bar.close()
    assert capsys.readouterr().err == ""


def test_a_script_s_own_rule_goes_through_a_pool(tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, online_perceptron as op\n"
        "@op.rule\ndef half(): return 0.5\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Pool(1) as pool:\n"
        "        print(pool.apply(op.integrate, (op.Experiment(rule=half), 2)).error[0])\n"
    )
    printed = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True
    ).stdout
    assert float(printed) == pytest.approx(op.integrate(op.Experiment(rule="hebb"), 2).error[0])


def test_a_second_process_compiles_nothing():
    code = (
        "import online_perceptron as op, numba.core.event as event\n"
        "with event.install_recorder('numba:run_pass') as passes:\n"
        "    for inputs in ('binary', 'spherical'):\n"
        "        experiment = op.Experiment(rule='self_adaptive', drift=0.1, inputs=inputs)\n"
        "        op.simulate(experiment, 1), op.integrate(experiment, 1)\n"
        "    op.simulate(experiment.replace(inputs='binary', evasion=0.1), 1)\n"
        "print(len(passes.buffer))"
    )
    python(code).communicate()
    assert int(python(code).communicate()[0]) == 0


def test_a_damaged_kernel_cache_is_compiled_afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    code = "import online_perceptron as op; print(op.simulate(op.Experiment(rule='hebb'), 1).error[0])"
    first = python(code).communicate()[0]
    for index, path in enumerate(sorted(tmp_path.rglob("*.nb?"))):
        if index % 3:
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 0 < float(first) == float(python(code).communicate()[0])
