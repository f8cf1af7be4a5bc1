"""Optima, maps, fluctuations, styles, data and notebooks."""

import io
import math
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from helpers import assert_within_errors, page_of, planned
from matplotlib import pyplot
from PIL import Image

import online_perceptron as op
from online_perceptron.figures.draw.page import render

HEBB = op.Experiment(rule="hebb", drift=0.1)
QUICK = {"alpha": 3, "runs": 8, "size": 20, "experiment": {"rule": "hebb"}}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def figure(tmp_path, **keys):
    return op.Figure(planned({"figures": {"a": {"b": keys}}}, root=tmp_path).plan("a/b"), tmp_path / "results")


@pytest.mark.parametrize("drift", [1e-5, 0.01, 2])
def test_the_optimum_is_hebb_s_known_decay(drift):
    best = op.optimize(HEBB.replace(drift=drift), {"decay": (0, 10)})
    assert best.decay == pytest.approx(math.sqrt(drift * (drift + 4 / math.pi)), rel=1e-4)
    assert (best.error, best.on_bound) == (pytest.approx(op.stationary(best.experiment).error), False)


@pytest.mark.parametrize("bounds", [{"kappa": (0.01, 3)}, {"kappa": (-1, 1)}, {"kappa": (0.1, 3), "gain": (0.2, 2)}])
def test_rounding_in_the_theory_does_not_move_an_optimum(bounds):
    @op.rule(scale_free=True, kinks=lambda kappa: [kappa])
    def relaxing(stability, kappa=1.0, gain=1.0):
        return gain * max(kappa - stability, 0.0)

    drifts = 0.1 * (1 + 1e-13 * np.arange(3))
    found = [op.optimize(op.Experiment(rule=relaxing, drift=drift), bounds) for drift in drifts]
    assert len({tuple(getattr(best, name) for name in bounds) for best in found}) == 1


def test_an_optimum_at_the_edge_of_a_cliff_is_not_rounded_over_it():
    @op.rule(scale_free=True)
    def cliff(x=0.0):
        return x / 10 if x < 0.7777777 else 0.01

    assert 0.777777 < op.optimize(op.Experiment(rule=cliff, drift=0.5), {"x": (0.1, 1)}).x < 0.7777777


def test_an_optimum_on_a_bound_is_marked():
    best = op.optimize(HEBB, {"decay": (1, 2)})
    assert (best.decay, best.on_bound) == (1, True)
    with pytest.raises(op.ComputationError, match="does not depend on rate"):
        op.optimize(HEBB.replace(decay=1), {"rate": (1, 2)})


def test_a_second_minimum_does_not_fool_the_search():
    @op.rule(scale_free=True)
    def two_dips(x=0.0, y=0.0):
        return (
            0.05 + 0.1 * math.exp(-((x - 2) ** 2) / 9 - y * y) + 0.15 * math.exp(-((x - 8.3) ** 2) * 3 - (y - 0.4) ** 2)
        )

    def step(x, y=0.0):
        return two_dips(x, y)

    experiment = op.Experiment(rule=two_dips, drift=0.5)  # every step here is too small, so the largest is best
    grid = np.linspace(8, 8.6, 6001)
    assert op.optimize(experiment, {"x": (0, 10)}).x == pytest.approx(max(grid, key=step), abs=1e-3)
    both = op.optimize(experiment, {"x": (0, 10), "y": (-1, 1)})
    assert step(both.x, both.y) >= max(step(x, y) for x in grid[::50] for y in np.linspace(0.3, 0.5, 81)) - 1e-9


def test_theory_and_simulation_share_the_optimum_of_each_point(tmp_path):
    keys = {"experiment": {"rule": "hebb"}, "sweep": {"drift": [0.1, 2]}, "x": "drift", "optimize": {"decay": [0, 1]}}
    table = figure(tmp_path, **keys, alpha=40, size=50, runs=8).table
    best = math.sqrt(0.1 * (0.1 + 4 / math.pi))
    assert table.decay.tolist() == pytest.approx([best, 1] * 2, rel=1e-4)
    assert table.on_bound.tolist() == [0, 1] * 2
    window = np.rint((20 + (np.arange(50) + 0.5) * 0.4) * 50) / 50
    assert table.y[2] == pytest.approx(op.simulate(HEBB.replace(decay=table.decay[0]), window, 50, 8).error.mean())
    assert figure(tmp_path, **keys, y="decay").table.y.tolist() == table.decay[:2].tolist()


def test_on_a_curve_the_optimum_is_that_at_the_last_alpha(tmp_path):
    table = figure(
        tmp_path, alpha=2, show="theory", experiment={"rule": "relaxation"}, optimize={"kappa": [0.1, 3]}
    ).table
    best = op.optimize(op.Experiment(rule="relaxation"), {"kappa": (0.1, 3)}, alpha=2)
    assert (table.kappa[0], table.y.iloc[-1]) == pytest.approx((best.kappa, best.error))
    assert all(
        op.integrate(best.experiment.replace(kappa=best.kappa * k), 2).error[0] > best.error for k in (0.99, 1.01)
    )


def test_a_map_holds_the_difference_at_each_point_and_is_white_at_none(tmp_path):
    sweep = {"drift": [0.01, 0.1, 1], "wedge": [1.5, 5]}
    keys = {
        "sweep": sweep,
        "x": "wedge",
        "y": "drift",
        "z": "excess",
        "contours": [0],
        "reference": {"rule": "perceptron"},
    }
    found = figure(tmp_path, experiment={"rule": {"name": "hebb", "decay": "optimal"}}, **keys)
    for row in found.table.itertuples():
        hebb = HEBB.replace(decay="optimal", wedge=row.x, drift=row.y)
        assert row.z == pytest.approx(op.stationary(hebb).error - op.stationary(hebb.replace(rule="perceptron")).error)
        assert (row.wedge, row.drift) == (row.x, row.y)
    mesh = found.plot().collections[0]
    assert mesh.norm(0) == 0.5
    assert mesh.get_array()[2, 0] == found.table.query("x == 1.5 and y == 1").z.item()


def test_runs_that_have_not_settled_are_not_drawn_as_stationary(tmp_path):
    keys = {"x": "drift", "sweep": {"drift": [0.001, 0.002]}, "experiment": {"rule": "expected_stability"}}
    with pytest.raises(op.ComputationError, match="have not settled") as error:
        figure(tmp_path, alpha=4, **keys)
    needed = float(re.search(r"They need `alpha: (\d+)`", str(error.value))[1])
    for table in (figure(tmp_path, alpha=needed, **keys).table, figure(tmp_path, **keys).table):
        np.testing.assert_allclose(table.y[2:], table.y[:2], rtol=0.04)
    assert figure(tmp_path, alpha=4, stationary=False, **keys).table.y.min() > 0.15
    with pytest.raises(op.ComputationError, match="never settle"):
        figure(tmp_path, **keys | {"experiment": {"rule": "hebb"}, "y": "length", "show": "simulation"})


SLOW = {"x": "drift", "sweep": {"drift": [0.03]}, "experiment": {"rule": {"name": "self_adaptive", "omega": 0.2}}}


def test_a_small_excess_settles_to_within_its_own_standard_error(tmp_path):
    keys = SLOW | {"y": "excess", "reference": {"rule": "expected_stability"}, "size": 2000, "show": "simulation"}
    chosen, long = (figure(tmp_path, **keys, **more).table.iloc[0] for more in ({}, {"alpha": 1000}))
    assert_within_errors(chosen.y, chosen["sem"], long.y, long["sem"])
    assert chosen["sem"] < 2e-6
    with pytest.raises(op.ComputationError, match=r"by α = 50 the runs have not settled.*They need `alpha: [12]\d\d`"):
        figure(tmp_path, **keys, alpha=50)


@pytest.mark.parametrize("y", ["error", "overlap", "memory"])
def test_more_runs_ask_for_more_settling(tmp_path, y):
    keys = SLOW | {"y": y, "alpha": 50, "size": 100}
    assert len(figure(tmp_path, **keys, runs=2).table) == 2
    with pytest.raises(op.ComputationError, match="have not settled"):
        figure(tmp_path, **keys | {"size": 4000}, runs=400)


def test_a_limit_that_is_neared_as_a_power_never_settles(tmp_path):
    with pytest.raises(op.ComputationError, match=r"only as a power of α\. Leave this value out of `simulate_at`"):
        figure(tmp_path, x="drift", sweep={"drift": [0, 0.1]}, experiment={"rule": "expected_stability"})


def test_quantiles_and_trajectories_are_those_of_the_runs(tmp_path):
    table = figure(tmp_path, **QUICK | {"runs": 2100}, y="overlap", quantiles=[0.1, 0.9], trajectories=2).table.query(
        "x == 3"
    )
    runs = op.simulate_runs(op.Experiment(rule="hebb"), 3, 20, 2100).overlap
    assert table.query("shape == 'markers'")[["low", "high"]].iloc[0].tolist() == pytest.approx(
        runs.quantile([0.1, 0.9]).tolist()
    )
    assert table.query("shape == 'run'").y.tolist() == runs[:2].tolist()


def test_a_style_gives_the_exact_size_and_the_colours(tmp_path):
    (tmp_path / "mine.mplstyle").write_text('savefig.dpi: 100  # coarse\naxes.prop_cycle: cycler(color=["#00ff00"])')
    build = planned(
        {"style": "mine.mplstyle", "figures": {"a": {"b": QUICK | {"style": {"figure.figsize": [5, 2.5]}}}}}
    )
    pdf, png, svg, eps = render(
        page_of(QUICK, tmp_path), [*build.plan("a/b").styles.values()], ["pdf", "png", "svg", "eps"]
    )
    assert Image.open(io.BytesIO(png)).size == (500, 250)
    assert b"/MediaBox [ 0 0 360 180 ]" in pdf
    assert b'width="360pt" height="180pt"' in svg
    assert b"#00ff00" in svg
    assert b"%%BoundingBox: 0 0 360 180" in eps


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"style": {"font.szie": 7}},
            "style.font.szie: Matplotlib has no such setting of style. Did you mean 'font.size'",
        ),
        ({"style": {"font.size": "big"}}, "style.font.size"),
        ({"style": "nowhere.mplstyle"}, "cannot read nowhere.mplstyle"),
        ({"series": {"hebb": {"color": "bleu"}}}, "series.hebb.color: 'bleu' is not a colour"),
        ({"title": "mine"}, "no effect"),
    ],
)
def test_bad_looks_are_refused(keys, message):
    with pytest.raises(op.InputError, match=message):
        op.plot(HEBB, 1, **keys)


def test_plot_merges_its_keys_over_the_experiments():
    def last(**keys):
        return op.plot({"S": HEBB.replace(drift=0.5)}, 20, show="theory", **keys).lines[0].get_ydata()[-1]

    assert last(series={"S": {"rule": "self_adaptive", "color": "red"}}) == pytest.approx(0.2994, abs=1e-4)
    assert last(experiment={"drift": 0.1}) == pytest.approx(op.integrate(HEBB, 20).error[0])


def test_a_saved_plot_has_no_type_3_font():
    op.plot(HEBB, 1).figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Type3" not in pdf.getvalue()
    assert b"/CIDFontType2" in pdf.getvalue()


def test_a_figure_by_name_in_the_user_s_own_axes(tmp_path):
    found = op.figure("drifting/fig05", sweep={"drift": [0.1]}, runs=8)
    assert not list(tmp_path.iterdir())
    assert isinstance(found.table, pd.DataFrame)
    assert found.table.groupby("series").runs.max().fillna(0).to_dict() == {
        "bound, drift = 0.1": 0,
        "self-adaptive, drift = 0.1": 8,
    }
    with matplotlib.rc_context({"axes.prop_cycle": "cycler(color=['m'])", "lines.linewidth": 4}):
        axes = found.plot(ax=pyplot.subplots()[1])
    assert axes.get_legend_handles_labels()[1] == ["bound, $T$ = 0.1", "self-adaptive, $T$ = 0.1"]
    assert (axes.lines[0].get_color(), axes.lines[0].get_linewidth()) == ("m", 4)
    axes.plot([50], [2])
    assert axes.get_xlim()[1] > 50
    assert axes.get_ylim()[1] > 2
