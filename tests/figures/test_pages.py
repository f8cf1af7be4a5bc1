"""Pages of many sizes and fonts, on which all text must be clear."""

import random
import re

import numpy as np
import pytest
from figures.seen import assert_all_text_is_clear, figure_of, panels_of, picture_of

import online_perceptron as op
from online_perceptron.figures.cells import as_cell
from online_perceptron.figures.draw.page import render
from online_perceptron.figures.draw.typed import math_fault
from online_perceptron.report.markup import markdown

HEBB = {"alpha": 5, "runs": 8, "size": 20, "experiment": {"rule": "hebb"}}
TWO = {"Hebb": {}, "perceptron": {"rule": "perceptron"}}
PAGES = {
    "a narrow range": HEBB | {"y": {"range": [0.3, 0.35]}},
    "many series": HEBB | {"show": "theory", "sweep": {"drift": {"from": 0, "to": 1, "points": 12}}},
    "a family": HEBB | {"show": "theory", "series": TWO, "sweep": {"drift": [0, 0.001, 0.002, 1]}},
    "a long name": HEBB | {"series": {"a very long name " * 9: {}, "guide": {"show": "limit"}}},
    "long labels": HEBB | {name: {"label": r"a long label with $\alpha + \beta$ " * 3} for name in "xy"},
    "three panels": HEBB
    | {"panels": {"one": {}, "a long title " * 5: {"x": {"scale": "log"}}, "three": {"x": "overlap", "y": "length"}}},
    "a level line": HEBB | {"y": "rate", "runs": 1},
    "close marks": {
        "show": "best",
        "sweep": {"wedge": [0, 1, 12]},
        "x": {"quantity": "wedge", "marks": ["a_c1", "a_c2"]},
    },
    "a power of ten": HEBB | {"show": "theory", "alpha": 1e7, "y": "length", "series": {"a long name " * 4: {}}},
    "a short log axis": HEBB | {"show": "theory", "alpha": [1, 1.5], "x": {"scale": "log"}, "y": {"scale": "log"}},
    "long numbers": HEBB | {"show": "theory", "alpha": [10_000, 70_000], "x": {"scale": "log"}},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.mark.parametrize("name", PAGES)
def test_no_curve_is_clipped_and_all_text_is_clear(name, folder):
    figure = figure_of(PAGES[name], folder)
    picture = picture_of(figure)
    assert_all_text_is_clear(picture)
    for axes, (_, rows) in zip(panels_of(picture), figure.table.groupby("panel", sort=False), strict=True):
        assert rows.x[rows["shape"] != "guide"].between(*axes.get_xlim(), inclusive="neither").all()
        assert rows.y.between(*axes.get_ylim(), inclusive="neither").all()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_the_size_asked_for_or_says_which_would_do(name, folder):
    chance = random.Random(name)
    size = [round(chance.uniform(2.4, 5), 1), round(chance.uniform(2, 4), 1)]
    font = {
        "font.size": chance.randint(6, 16),
        "font.family": chance.choice(["STIXGeneral", "sans-serif", "monospace"]),
    }

    def drawn(size):
        return picture_of(figure_of(PAGES[name] | {"style": font | {"figure.figsize": size}}, folder))

    try:
        picture = drawn(size)
    except op.InputError as error:
        size = [*map(float, re.search(r"about (\S+) by (\S+) inches", str(error)).groups())]
        picture = drawn(size)
    assert picture.get_size_inches().tolist() == size
    assert_all_text_is_clear(picture)


def test_too_small_a_page_is_refused(folder):
    with pytest.raises(op.InputError, match=r"figure\.figsize.*the text does not fit"):
        picture_of(figure_of(HEBB | {"style": {"figure.figsize": [1, 0.8]}}, folder))


def test_a_page_on_which_the_labels_of_two_panels_would_cross_is_refused(folder):
    panels = {
        "a": {"sweep": {"drift": [0, 1, 2]}},
        "b": {"sweep": {"drift": [0, 1]}, "series": TWO},
        "c": {"sweep": {"drift": [0, 1, 2, 3, 4, 5]}, "y": "overlap"},
        "d": {"y": "overlap"},
    }
    style = {"font.size": 12, "font.family": "monospace", "figure.figsize": [5, 5]}
    with pytest.raises(op.InputError, match="the text does not fit"):
        picture_of(figure_of(HEBB | {"show": "theory", "panels": panels, "style": style}, folder))


@pytest.mark.parametrize("more", [{}, {"savefig.bbox": "tight", "savefig.format": "svg", "figure.autolayout": True}])
def test_every_file_has_the_size_asked_for(more, folder):
    page, style = figure_of(HEBB | {"series": TWO}, folder)._page, {"figure.figsize": [3.5, 2.75]} | more
    pdf, png, svg, eps = render(page, [style], ["pdf", "png", "svg", "eps"])
    assert re.search(rb"/MediaBox \[ 0 0 252 198 \]", pdf)
    assert (int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (1050, 825)
    assert b'width="252pt" height="198pt"' in svg
    assert b"%%BoundingBox: 0 0 252 198\n" in eps


def test_the_best_overlap_jumps_across_a_gap(folder):
    keys = {"show": "best", "sweep": {"wedge": [0.5, 1]}, "x": "wedge", "y": "overlap"}
    (line,) = picture_of(figure_of(keys, folder)).axes[0].lines
    np.testing.assert_allclose(line.get_ydata()[1:], [-0.7268826481, np.nan, 1, 1], atol=1e-8)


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
