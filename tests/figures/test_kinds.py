"""What each kind of series takes, refuses and draws."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import planned
from matplotlib import pyplot
from matplotlib.colors import to_hex
from PIL import Image

import online_perceptron as op

HEBB = op.Experiment(rule="hebb", drift=0.1)
MAP = {"experiment": {"rule": "hebb"}, "sweep": {"drift": [0.1, 1], "noise": [0, 0.2]}, "x": "drift", "y": "noise"}


@pytest.fixture
def figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def figure(**keys):
        return op.Figure(planned({"figures": {"a": {"b": keys}}}, root=tmp_path).plan("a/b"), tmp_path / "results")

    return figure


def test_a_map_does_not_ignore_alpha(figure):
    with pytest.raises(op.InputError, match=r"alpha: .*`stationary: false`"):
        figure(**MAP, z="error", alpha=1)
    first = figure(**MAP, z="error", alpha=1, stationary=False, average_over=1e-6).table.iloc[0]
    assert first.z == pytest.approx(op.integrate(HEBB, 1).error[0], abs=1e-6)


def test_a_limit_is_not_drawn_for_an_alpha_that_has_not_settled(figure):
    with pytest.raises(op.ComputationError, match="have not settled"):
        figure(experiment={"rule": "hebb"}, sweep={"drift": [0.1, 1]}, x="drift", show="theory", alpha=1)


def test_a_harmless_inherited_key_passes_and_a_series_own_is_refused(figure, tmp_path):
    (tmp_path / "p.csv").write_text("x,y\n1,0.5\n2,0.4\n")
    assert figure(alpha=3, runs=8, series={"P": {"data": "p.csv"}}).table.y.tolist() == [0.5, 0.4]
    with pytest.raises(op.InputError, match=r"series\.P\.alpha: a series of data does not take this key"):
        figure(series={"P": {"data": "p.csv", "alpha": 3}})
    with pytest.raises(op.InputError, match="quantiles: this value would have no effect"):
        figure(quantiles=[0.1, 0.9], series={"P": {"data": "p.csv"}})


@pytest.mark.parametrize("alpha", [30, 300])
def test_quantiles_against_a_parameter_are_of_the_runs_and_not_of_their_time_averages(figure, alpha):
    keys = {"experiment": {"rule": "expected_stability"}, "sweep": {"drift": [0.5]}, "x": "drift", "size": 50}
    row = figure(**keys, show="simulation", quantiles=[0.1, 0.9], alpha=alpha, runs=400).table.iloc[0]
    errors = op.simulate_runs(op.Experiment(rule="expected_stability", drift=0.5), 30, 50, 4000, seed=2).error
    assert row.high - row.low == pytest.approx(errors.quantile(0.9) - errors.quantile(0.1), rel=0.2)


@pytest.mark.parametrize("name", ["high", "y"])
def test_an_optimized_parameter_overwrites_no_column(figure, name):
    def with_high(high=0.3):
        return high

    def with_y(y=0.3):
        return y

    rule = op.rule(scale_free=True)({"high": with_high, "y": with_y}[name])
    keys = {"experiment": {"rule": rule}, "sweep": {"drift": [0.1, 0.5]}, "x": "drift", "alpha": 40, "size": 20}
    table = figure(**keys, runs=8, optimize={name: [0.1, 3]}, quantiles=[0.1, 0.9]).table
    best = op.optimize(op.Experiment(rule=rule, drift=0.1), {name: (0.1, 3)})
    assert (table[f"optimized {name}"][0], table.y[0]) == pytest.approx((getattr(best, name), best.error))
    assert table.query("kind == 'simulation'").high.between(0.15, 0.45).all()


def test_a_grid_of_sizes_is_rounded_and_a_pandas_series_is_a_sweep(figure):
    keys = {"experiment": {"rule": "hebb"}, "alpha": 1, "points": 1, "runs": 2, "show": "simulation"}
    sizes = figure(**keys, sweep={"size": {"from": 10, "to": 1000, "points": 5, "scale": "log"}}).table["size"]
    assert sizes.unique().tolist() == [10, 32, 100, 316, 1000]
    assert figure(**keys, sweep={"drift": pd.Series([0.1, 0.2], [5, 6])}).table.drift.unique().tolist() == [0.1, 0.2]


def test_a_slip_in_changing_a_figure_is_told_what_to_write(figure):
    with pytest.raises(op.InputError, match=r"Write `experiment: \{wedge: \.\.\.\}`"):
        op.figure("drifting/fig05", wedge=1)
    with pytest.raises(op.ComputationError, match=r"write `series: \{fixed point: null\}`"):
        op.figure("nonmonotonic/fig05", experiment={"wedge": "inf"}, runs=2)


def test_the_rate_of_a_rule_with_its_own_schedule_is_refused(figure):
    @op.rule
    def cooling(alpha):
        return 1 / (1 + alpha)

    with pytest.raises(op.InputError, match="sets the size of its own steps"):
        figure(experiment={"rule": cooling}, alpha=5, y="rate")


def test_a_power_law_spans_the_other_series_and_stays_beneath_their_top(figure):
    series = {"Hebb": {"rule": "hebb", "show": "theory"}, "law": {"power_law": {"factor": 0.8, "power": -0.5}}}
    found = figure(alpha=[1, 100], x={"scale": "log"}, series=series)
    law, top = found.table.query("series == 'law'"), found.table.query("series == 'Hebb'").y.max()
    np.testing.assert_allclose(law.y, 0.8 / np.sqrt(law.x))
    assert law.x.max() == pytest.approx(100)
    assert 0.97 * top < law.y.max() <= top
    assert "0.8" in found.description


def test_a_notebook_shows_the_picture(figure):
    png, metadata = figure(experiment={"rule": "hebb"}, alpha=1, show="theory")._repr_png_()
    picture = Image.open(io.BytesIO(png))
    assert picture.width // 2 == metadata["width"]
    assert np.ptp(np.asarray(picture.convert("L"))) == 255


def plan(name="b", **keys):
    return planned({"figures": {"a": {name: keys}}}).plan(f"a/{name}")


AGAINST_DRIFT = {"experiment": {"rule": "hebb"}, "sweep": {"drift": [0.1, 0.2]}, "x": "drift"}


def test_a_limit_that_varies_along_the_axis_is_no_level_line():
    with pytest.raises(op.InputError, match="varies with drift"):
        plan(**AGAINST_DRIFT, series={"runs": {}, "guide": {"show": "limit"}})


def test_a_chosen_colour_is_not_handed_out_again(figure):
    series = {"a": {"rule": "hebb", "color": "blue", "line": "dashed"}, "b": {"rule": "perceptron"}}
    axes = figure(alpha=1, show="theory", series=series).plot()
    assert len({line.get_color() for line in axes.lines}) == 2
    pyplot.close(axes.figure)


def test_series_with_one_label_are_described_apart():
    series = {"a": {"label": "L", "runs": 10, "size": 50}, "b": {"label": "L", "runs": 500, "size": 200}}
    description = plan(alpha=1, experiment={"rule": "hebb"}, series=series).description
    assert "“a”, 10 runs at $N$ = 50; for “b”, 500 runs at $N$ = 200" in description


@pytest.mark.parametrize("name", ["series", "sweep", "reference"])
def test_a_figure_may_be_named_like_a_key(name):
    series = {"free": {}, "fixed": {"rule": {"decay": 0.3}}}
    records = plan(name, **AGAINST_DRIFT, optimize={"decay": [0, 1]}, series=series).records
    assert [bool(record.get("optimize")) for record in records] == [True, False]
    with pytest.raises(op.InputError, match=r"start\.length: this key is required"):
        plan(name, alpha=1, experiment={"rule": "hebb", "start": {"overlap": 0.1}})


def test_runs_beyond_the_sweep_are_not_compared_with_its_end():
    (comparison,) = plan(**AGAINST_DRIFT, simulate_at=[0.2, 1]).drawing.comparisons
    theory = {"x": np.array([0.1, 0.2]), "y": np.array([0.1, 0.2]), "alpha": np.full(2, np.nan)}
    runs = {"x": np.array([0.2, 1]), "y": np.array([0.21, 1]), "sem": np.full(2, 0.01)}
    assert comparison.distance({comparison.theory: theory, comparison.simulation: runs})["largest"] == 0.01


def test_a_series_keeps_its_look_in_every_panel_and_power_laws_differ():
    laws = {name: {"power_law": {"factor": 0.4, "power": power}} for name, power in (("half", -0.5), ("whole", -1))}
    series = {"H": {"rule": "hebb"}, "P": {"rule": "perceptron"}} | laws
    first, second = plan(alpha=1, series=series, panels={"a": {}, "b": {"series": {"H": None}}}).drawing.panels
    looks = [
        {(t.name, t.source): (getattr(t.colour, "place", None), vars(t.shape)) for t in p.traces}
        for p in (first, second)
    ]
    assert len(looks[1]) == 4
    assert all(looks[0][key] == look for key, look in looks[1].items())
    assert first.traces[-1].shape.line != first.traces[-2].shape.line


def test_three_panels_stand_in_a_row_on_a_wide_page(figure):
    keys = {"alpha": 1, "show": "theory", "experiment": {"rule": "hebb"}, "panels": {name: {} for name in "abc"}}
    page = figure(**keys, style={"figure.figsize": [7, 2.2], "font.size": 8}).plot().figure
    assert len({round(axes.bbox.y0) for axes in page.axes}) == 1
    pyplot.close(page)


def test_the_user_s_next_line_gets_the_next_colour(figure):
    axes = figure(alpha=1, runs=2, experiment={"rule": "hebb"}).plot(ax=pyplot.subplots()[1])
    ours = {to_hex(line.get_color()) for line in axes.lines}
    assert to_hex(axes.plot([0, 1])[0].get_color()) not in ours
    pyplot.close(axes.figure)


def test_means_over_steps_of_alpha_are_called_so_and_not_compared_with_a_line():
    binned = plan(alpha=10, points=5, binned=True, experiment={"rule": "hebb"})
    assert binned.drawing.comparisons == [None]
    assert "averaged over steps" in binned.description


def test_the_description_uses_the_symbols_for_size_and_alpha():
    figures = {"a": {"b": AGAINST_DRIFT | {"alpha": 5, "stationary": False}}}
    description = planned({"symbols": {"size": "$n$", "alpha": "$t$"}, "figures": figures}).plan("a/b").description
    assert "means from $t$ = 2.5 to 5" in description
    assert "at $n$ = 149" in description


def test_one_missing_error_does_not_take_the_weights_from_the_others(figure, tmp_path):
    (tmp_path / "p.csv").write_text("x,y,sem\n1,1,NA\n2,0.5,0.005\n4,0.25,0.0025\n8,0.125,0.00125\n16,0.2,0.2\n")
    assert figure(slope=[1, 16], series={"P": {"data": "p.csv"}}).table.slope[0] == pytest.approx(-1, abs=0.002)
