"""What is drawn for the keys that no default figure uses, and into the user's own axes."""

import numpy as np
import pytest
from figures.seen import assert_shows_its_csv, csv_of, figure_of, ink_on, largest_gaps, picture_of
from helpers import ROOT, planned
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import online_perceptron as op
from online_perceptron.figures.aggregation import compute, table_of

SERIES = {"Hebb": {"rule": "hebb"}, "perceptron": {"rule": "perceptron"}}
TWO = {"alpha": 5, "runs": 8, "size": 20, "series": SERIES}
MAP = {
    "experiment": {"rule": {"name": "hebb", "decay": 1}},
    "sweep": {"drift": [0.001, 0.01, 0.1, 1], "wedge": [2, 3]},
    "x": "drift",
    "y": "wedge",
    "z": "error",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("drawn")


@pytest.fixture
def axes_of(folder):
    return lambda keys, **top: picture_of(figure_of(keys, folder, **top)).axes[0]


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_two_series_with_different_quantiles_are_told_apart(folder):
    quantiles = {"Hebb": [0.1, 0.9], "perceptron": [0.25, 0.75]}
    keys = TWO | {"series": {name: own | {"quantiles": quantiles[name]} for name, own in SERIES.items()}}
    figure = figure_of(keys, folder)
    (axes,) = picture_of(figure).axes
    assert_shows_its_csv(axes.figure, csv_of(figure), keys)
    colours = [to_hex(key.get_color()) for key in axes.get_legend().legend_handles]
    assert legend_of(axes) == ["Hebb", "perceptron", "10% to 90% of runs", "25% to 75% of runs"]
    assert colours[2:] == colours[:2] != colours[1::-1]


def test_data_on_a_line_keep_their_error_bars(folder, tmp_path):
    (file := tmp_path / "points.csv").write_text("x,y,sem\n1,0.3,0.02\n2,0.25,0.01\n")
    keys = {"series": {"measured": {"data": str(file), "line": "solid"}}}
    (bars,) = (ink for ink in ink_on(picture_of(figure_of(keys, folder)).axes[0]) if ink.what == "bars")
    np.testing.assert_allclose(bars.points, [[[1, 0.28], [1, 0.32]], [[2, 0.24], [2, 0.26]]])


def test_a_contour_is_interpolated_as_its_axis_is(folder):
    table = figure_of(MAP, folder).table.set_index(["y", "x"]).z
    # This level lies 45% of the way through a decade: at 0.0283, where a linear axis would have 0.0507.
    share = np.log10(2.83)
    keys = MAP | {"contours": [float((1 - share) * table[2, 0.01] + share * table[2, 0.1])]}
    figure = figure_of(keys, folder)
    picture = picture_of(figure)
    (path,) = picture.axes[0].collections[-1].get_paths()
    assert path.vertices[path.vertices[:, 1] == 2, 0] == pytest.approx([0.0283])
    assert_shows_its_csv(picture, csv_of(figure), keys)


def test_a_style_s_grid_does_not_cross_a_map(axes_of):
    axes = axes_of(MAP | {"style": "ggplot"})
    assert axes.collections[0].get_zorder() > axes.xaxis.get_zorder()


def test_limits_are_exact_on_x_y_and_z(axes_of):
    axes = axes_of(TWO | {"x": {"limits": [1, 3]}, "y": {"limits": [0.2, 0.3], "scale": "log"}})
    assert (axes.get_xlim(), axes.get_ylim()) == ((1, 3), (0.2, 0.3))
    limits = {"x": {"quantity": "drift", "limits": [0.01, 0.5]}, "z": {"quantity": "error", "limits": [0.3, 0.35]}}
    axes = axes_of(MAP | limits)
    (mesh,) = axes.collections
    assert (axes.get_xlim(), mesh.get_clim(), mesh.colorbar.extend) == ((0.01, 0.5), (0.3, 0.35), "both")


def test_what_limits_hide_is_not_named(axes_of):
    series = SERIES | {"limit": {"rule": "hebb", "show": "limit"}}
    assert not axes_of(TWO | {"series": series, "y": {"limits": [0.3, 0.4]}}).texts
    x = {"quantity": "wedge", "marks": ["a_c1", "a_c2"], "limits": [1, 2]}
    axes = axes_of({"show": "best", "sweep": {"wedge": [0.5, 2]}, "x": x})
    assert [text.get_text() for text in axes.texts] == ["$a_{c1}$"]


def test_a_curve_is_named_where_limits_end_it(axes_of):
    axes = axes_of(TWO | {"show": "theory", "sweep": {"drift": [0, 1]}, "x": {"limits": [0, 1]}})
    heights = [(axes.transAxes + axes.transData.inverted()).transform(tag.xy)[1] for tag in axes.texts]
    errors = [op.integrate(op.Experiment(rule="hebb", drift=drift), 1).error[0] for drift in (0, 1)]
    assert heights == pytest.approx(errors, abs=1e-3)


def test_symbols_are_used_in_the_legend_and_on_the_axes(axes_of):
    keys = {
        "show": "theory",
        "experiment": {"rule": "hebb"},
        "sweep": {"drift": [0.1, 1], "decay": [1, 2]},
        "x": "drift",
    }
    axes = axes_of(keys, symbols={"decay": r"$\tau$", "drift": "$D$"})
    assert legend_of(axes) == [r"$\tau$ = 1", r"$\tau$ = 2"]
    assert axes.get_xlabel() == "drift $D$"


def test_the_user_s_axes_keep_their_labels_and_their_legend(folder):
    axes = Figure().add_subplot(xlabel="time", title="mine")
    axes.plot([0, 9], [0.4, 0.4], label="my line")
    legend = axes.legend(loc="lower left")
    assert figure_of(TWO, folder).plot(ax=axes) is axes
    assert (axes.get_xlabel(), axes.get_title(), axes.get_legend()) == ("time", "mine", legend)
    assert axes.get_ylabel() == r"generalization error $\epsilon_g$"
    assert axes.get_xlim()[1] > 9
    axes.legend()
    assert legend_of(axes) == ["my line", "Hebb", "Hebb, simulated", "perceptron", "perceptron, simulated"]
    assert len({to_hex(line.get_color()) for line in axes.lines}) == 3


def test_two_figures_in_the_same_axes_share_a_legend(folder):
    axes = Figure().add_subplot()
    for name, own in SERIES.items():
        figure_of(TWO | {"show": "theory", "series": {name: own}}, folder).plot(ax=axes)
    assert legend_of(axes) == [*SERIES]
    assert len({to_hex(line.get_color()) for line in axes.lines}) == 2


@pytest.mark.parametrize("show", ["simulation", "both"])
def test_a_simulation_is_compared_only_with_a_theory_that_is_drawn(show, folder):
    """With noise the self-adaptive rule lies far above the bound, and close to its own theory."""
    keys = {"like": "drifting/fig05", "experiment": {"noise": 0.05}, "sweep": {"drift": [0.05]}, "runs": 8}
    keys |= {"series": {"self-adaptive": {"show": show}}}
    build = planned(ROOT / "config.yaml", {"figures": {"a": {"b": keys}}}, root=folder)
    plan = build.plan("a/b")
    drawn = [gap for gap, _, _ in largest_gaps(csv_of(op.Figure(plan, build.results)))]
    table = table_of(plan.rows, compute(plan.jobs, build.results, 1))
    said = [each.distance(table)["largest"] for each in plan.drawing.comparisons if each]
    assert said == pytest.approx(drawn, rel=0.05)
    assert len(said) == (show == "both")
