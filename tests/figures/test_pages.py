import numpy as np
import pytest
from helpers import page_of
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from online_perceptron.figures.cells import as_cell
from online_perceptron.figures.draw.page import draw
from online_perceptron.figures.draw.style import journal_style
from online_perceptron.figures.draw.typed import math_fault
from online_perceptron.report.markup import markdown

HEBB = {"alpha": 5, "runs": 8, "experiment": {"rule": "hebb"}}


@pytest.mark.parametrize(
    "keys",
    [
        {"y": {"range": [0.3, 0.35]}},
        {"sweep": {"drift": {"from": 0, "to": 1, "points": 23}}},
        {"series": {"a very long name " * 9: {}, "guide": {"show": "limit"}}},
        {"panels": {"one": {}, "two": {"x": {"scale": "log"}}, "three": {"x": "overlap", "y": "length"}}},
        {"y": "rate", "runs": 1},
    ],
    ids=str,
)
def test_no_curve_is_clipped_and_no_text_covers_data_or_leaves_the_page(keys, tmp_path):
    page = page_of(HEBB | keys, tmp_path)
    with journal_style({}):
        canvas = FigureCanvasAgg(figure := Figure())
        draw(figure, page, {})
        canvas.draw()
        for axes, (_, drawn) in zip(figure.axes, page, strict=True):
            for trace, columns in drawn:
                for name in "y" if trace.shape == "guide" else "xy":
                    low, high = getattr(axes, f"get_{name}lim")()
                    assert np.all((low < columns[name]) & (columns[name] < high))
            assert not any(legend.get_window_extent().overlaps(axes.bbox) for legend in figure.legends)
        ink = figure.get_tightbbox()
    assert min(ink.min) >= 0
    assert np.all(ink.max <= figure.get_size_inches())


def test_the_best_overlap_jumps_across_a_gap(tmp_path):
    page = page_of({"show": "best", "sweep": {"wedge": [0.5, 1]}, "x": "wedge", "y": "overlap"}, tmp_path)
    with journal_style({}):
        FigureCanvasAgg(figure := Figure())
        draw(figure, page, {})
    np.testing.assert_allclose(figure.axes[0].lines[0].get_ydata()[1:], [-0.7268826481, np.nan, 1, 1], atol=1e-8)


@pytest.mark.parametrize(
    ("label", "broken"), [(r"$\alpha$", False), ("5$", False), (r"$\alhpa$", True), ("$x^$", True), ("a\n${$", True)]
)
def test_mathematics(label, broken):
    assert bool(math_fault(label)) == broken


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), ("@x", "'@x"), ("-cmd|x", "'-cmd|x"), ("-0.5", "-0.5"), ("+ queries", "+ queries")],
)
def test_no_cell_is_a_formula(text, cell):
    assert as_cell(text) == cell


def test_markdown_stays_text():
    assert markdown("1. [a](b)\n# <i>") == r"1\. \[a\](b) \# &lt;i&gt;"
