"""A slope is a measurement: its standard error is its scatter over seeds."""

import numpy as np
import pytest
from helpers import planned
from matplotlib import pyplot

import online_perceptron as op
from online_perceptron.figures.slopes import weighted_fit

SEEDS = 60
LOG_ALPHA = {"quantity": "alpha", "scale": "log"}
HEBB = {"experiment": {"rule": "hebb"}, "alpha": 30, "size": 20, "runs": 50, "x": LOG_ALPHA, "slope": [3, 30]}
X = np.geomspace(10, 1000, 7)


def figure(folder, keys, seed=1):
    return op.Figure(
        planned({"seed": seed, "figures": {"a": {"b": keys}}}, root=folder).plan("a/b"), folder / "results"
    )


def assert_errors_are_the_scatter(slopes, sems):
    assert 0.72 < np.sqrt(np.mean(np.square(sems))) / np.std(slopes, ddof=1) < 1.35


@pytest.mark.parametrize(
    "keys",
    [
        {"x": "length", "slope": [2, 100]},
        {"experiment": {"rule": "perceptron"}, "reference": {"rule": "hebb"}, "y": "relative_excess", "runs": 200},
        {"experiment": {"rule": "hebb", "start": {"overlap": 0.3, "length": 1, "alpha": 3}}},
    ],
    ids=["flow", "paired excess", "curve from a start that all runs share"],
)
def test_the_error_of_points_that_share_their_runs_is_the_scatter_over_seeds(tmp_path, keys):
    rows = [figure(tmp_path, HEBB | keys | {"show": "simulation"}, seed).table.iloc[-1] for seed in range(SEEDS)]
    assert_errors_are_the_scatter([row.slope for row in rows], [row.slope_sem for row in rows])


@pytest.mark.parametrize("sem", [np.full(7, 0.003), 0.05 / X, None], ids=["last points in noise", "relative", "none"])
def test_data_gives_the_true_slope_within_its_error(sem):
    noise = np.random.default_rng(1).normal(size=(300, 7)) * (0.05 / X if sem is None else sem)
    fits = [weighted_fit(X, 1 / X + each, X * np.nan if sem is None else sem, (10, 1000)) for each in noise]
    slopes, sems = ([fit[name][0] for fit in fits] for name in ("slope", "slope_sem"))
    assert_errors_are_the_scatter(slopes, sems)
    assert abs(np.mean(slopes) + 1) < np.std(slopes) / 4


@pytest.mark.parametrize(
    ("y", "sem"),
    [
        ([2, 1, -1, 2, 0, 1, -2], 1),
        ([3.1, -2, -2, -2, -2, -2, 3.1], 1),
        ([9, 5, 4, -4, -5, -6, -7], 1),
        ([1, -1] * 4, np.nan),
    ],
)
def test_noise_and_a_change_of_sign_have_no_slope(y, sem):
    assert np.isnan(weighted_fit(X, np.array(y[:7], float), np.full(7, sem), (10, 1000))["slope"]).all()


def test_the_size_of_a_gap_that_is_noise_has_no_slope(tmp_path):
    keys = {"experiment": {"rule": "perceptron", "drift": 0.1}, "alpha": 4, "runs": 50, "reference": "theory"}
    keys |= {"sweep": {"size": [100, 200, 400, 800]}, "x": "size", "y": "abs_excess", "slope": [100, 800]}
    assert figure(tmp_path, keys).table.slope.isna().all()


def test_theory_and_simulation_each_have_their_own_slope(tmp_path):
    found = figure(tmp_path, HEBB | {"size": 4, "runs": 6000})
    theory, simulation = (found.table.query(f"kind == '{kind}' and x >= 3") for kind in ("theory", "simulation"))
    for rows, weights in ((theory, None), (simulation, simulation.y / simulation["sem"])):
        assert rows.slope.iloc[0] == pytest.approx(
            np.polyfit(np.log(rows.x), np.log(rows.y), 1, w=weights)[0], abs=1e-3
        )
    assert theory.slope_sem.isna().all()
    slope, sem = simulation[["slope", "slope_sem"]].iloc[0]
    assert abs(slope - theory.slope.iloc[0]) > 4 * sem
    axes = found.plot()
    legend = " ".join(text.get_text() for text in (axes.get_legend() or axes.figure.legends[0]).get_texts())
    pyplot.close("all")
    assert f"slope −{-theory.slope.iloc[0]:.2f}" in legend
    assert f"slope −{-slope:.3f} ± {sem:.3f}" in legend
