"""The numbers behind sweeps, averages and excesses, against the public functions."""

import tracemalloc

import numpy as np
import pytest
from helpers import page_of

import online_perceptron as op

KEYS = {"rule": "hebb", "drift": 0.1, "wedge": 2}
HEBB = op.Experiment(**KEYS)


@pytest.fixture
def drawn(tmp_path):
    def drawn(**keys):
        usual = {"alpha": 60} if "sweep" in keys else {"alpha": 4, "points": 2}
        ((_, traces),) = page_of({"size": 25, "experiment": KEYS} | usual | keys, tmp_path)
        return {trace.source if trace.shape.NAME != "run" else columns["run"][0]: columns for trace, columns in traces}

    return drawn


def test_a_stationary_sweep_averages_each_run_before_taking_the_standard_error(drawn):
    found = drawn(sweep={"decay": [0.5, 0.2]}, x="decay", average_over=2, runs=1200)
    experiment = HEBB.replace(rule={"name": "hebb", "decay": 0.2})
    window = np.rint((58 + (np.arange(50) + 0.5) / 25) * 25) / 25
    means = op.simulate_runs(experiment, window, 25, 1200).groupby("run").error.mean()
    assert found["theory"]["x"].tolist() == [0.2, 0.5]
    assert found["theory"]["y"][0] == op.stationary(experiment).error
    assert found["simulation"]["y"][0] == pytest.approx(means.mean(), abs=1e-4)
    assert found["simulation"]["sem"][0] == pytest.approx(means.sem(), rel=0.01)


def test_a_relative_excess_is_paired(drawn):
    found = drawn(y="relative_excess", reference={"rule": "expected_stability"}, runs=1500)["simulation"]
    ours, best = (op.simulate_runs(each, 4, 25, 1500).error for each in (HEBB, HEBB.replace(rule="expected_stability")))
    ratio = ours.mean() / best.mean()
    assert found["y"][-1] == pytest.approx(ratio - 1)
    assert found["sem"][-1] == pytest.approx((ours - ratio * best).sem() / best.mean())


@pytest.mark.parametrize("reference", ["theory", "best"])
def test_an_excess_over_a_fixed_reference(drawn, reference):
    level = op.integrate(HEBB, 4).error[0] if reference == "theory" else op.optimum(2)[1]
    found, runs = (drawn(y="excess", reference=reference)["simulation"], op.simulate(HEBB, 4, 25).iloc[0])
    assert [found["y"][-1], found["sem"][-1]] == pytest.approx([runs.error - level, runs.error_sem])


def test_any_quantity_on_either_axis(drawn):
    found = drawn(x="prediction_error", y={"quantity": "length", "scale": "log"})["theory"]
    last = op.integrate(HEBB, 4).iloc[0]
    assert [found["x"][-1], found["y"][-1]] == pytest.approx([last.error, last.length])


def test_a_value_that_cannot_be_drawn_is_an_error_and_no_gap(tmp_path):
    with pytest.raises(op.ComputationError, match="reaches inf"):
        page_of(
            {"experiment": KEYS, "sweep": {"decay": [0, 1, 2]}, "x": "decay", "y": "length", "show": "theory"}, tmp_path
        )


def test_a_rule_that_lacks_the_parameter_on_x_is_a_level_line(drawn):
    series = {"adaptive": {"rule": "self_adaptive"}, "Hebb": {"rule": {"decay": 1}}}
    found = drawn(sweep={"omega": ["0.2", "2"]}, x="omega", series=series)["theory"]
    level = op.stationary(HEBB.replace(rule={"name": "hebb", "decay": 1})).error
    assert [*found["x"], *found["y"]] == [0.2, 2, level, level]


@pytest.mark.parametrize(
    "keys", [{}, {"trajectories": 3}, {"y": "excess", "reference": {"rule": "perceptron"}}], ids=str
)
def test_memory_and_results_do_not_grow_with_the_runs(keys, tmp_path):
    def needs(runs):
        tracemalloc.start()
        page_of(
            {"alpha": 1, "size": 100, "points": 100, "runs": runs, "experiment": {"rule": "hebb"}} | keys,
            tmp_path / str(runs),
        )
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, sum(path.stat().st_size for path in (tmp_path / str(runs)).rglob("*.npz"))

    needs(8)
    few, many = needs(4000), needs(40_000)
    assert many[0] < 1.2 * few[0]
    assert many[1] < 2.5 * few[1] < 400_000


def test_single_runs_and_quantiles_of_a_paired_excess(drawn):
    found = drawn(y="excess", reference={"rule": "perceptron"}, quantiles=[0.25, 0.75], trajectories=2)
    ours, other = (op.simulate_runs(each, 4, 25).error for each in (HEBB, HEBB.replace(rule="perceptron")))
    assert [found[run]["y"][-1] for run in (0, 1)] == pytest.approx((ours - other)[:2])
    assert found["simulation"]["high"][-1] == pytest.approx((ours - other).quantile(0.75))
