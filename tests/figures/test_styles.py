"""Matplotlib's styles and a journal's, which must look as their users expect."""

import io
import re

import matplotlib
import numpy as np
import pytest
from figures.seen import assert_all_text_is_clear, figure_of, ink_on, picture_of
from matplotlib.colors import to_hex, to_rgb
from matplotlib.image import imread

import online_perceptron as op
from online_perceptron.figures.draw.page import render
from online_perceptron.figures.draw.style import journal_style, settings_of

SERIES = {"Hebb": {"rule": "hebb"}, "perceptron": {"rule": "perceptron"}}
TWO = {"alpha": 5, "runs": 8, "size": 20, "series": SERIES}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("styles")


@pytest.fixture
def styled(folder):
    return lambda style, **keys: picture_of(figure_of(TWO | {"style": style} | keys, folder))


def test_the_style_of_the_guide_leaves_the_y_label_whole(styled):
    picture = styled({"figure.figsize": [3.4, 2.8], "font.size": 8})
    assert picture.get_size_inches().tolist() == [3.4, 2.8]
    assert picture.axes[0].get_ylabel() == r"generalization error $\epsilon_g$"
    assert_all_text_is_clear(picture)


@pytest.mark.parametrize("name", matplotlib.style.available)
def test_no_named_style_hides_the_markers_or_has_ticks_that_point_at_the_legend(name):
    with journal_style(settings_of([name])):
        settings = matplotlib.rcParams
        assert settings["lines.markeredgewidth"] > 0
        assert settings["lines.markersize"] > 2 * settings["lines.linewidth"]
        assert settings["xtick.direction"] == "in" or not settings["xtick.top"]


def test_classic_has_its_size_its_colours_and_its_legend_inside(styled):
    (axes,) = styled("classic").axes
    assert axes.figure.get_size_inches().tolist() == [8, 6]
    assert [to_hex(key.get_color()) for key in axes.get_legend().legend_handles] == ["#0000ff", "#008000"]
    assert all(axes.bbox.contains(*corner) for corner in axes.get_legend().get_window_extent().corners())


def test_grayscale_gives_five_series_five_greys(styled):
    picture = styled("grayscale", series={"Hebb": {"rule": "hebb"}}, sweep={"drift": [0, 0.1, 0.2, 0.5, 1]})
    colours = {to_rgb(ink.colour) for ink in ink_on(picture.axes[0])}
    assert len(colours) == 5
    assert all(red == green == blue < 0.8 for red, green, blue in colours)


def test_nothing_is_black_on_a_dark_background(styled):
    series = SERIES | {"bound": {"rule": "expected_stability", "show": "theory", "color": "black"}}
    (axes,) = styled("dark_background", series=series, sweep={"drift": [0, 0.1]}).axes
    legend = axes.get_legend()
    assert to_hex(axes.get_facecolor()) == "#000000"
    for each in (*axes.lines, *axes.texts, *legend.legend_handles, *legend.get_texts()):
        assert np.mean(to_rgb(each.get_color())) > 0.4


def test_the_font_size_is_that_of_every_text(styled):
    picture = styled({"font.size": 16}, series=SERIES | {"limit": {"rule": "hebb", "show": "limit"}})
    (axes,) = picture.axes
    texts = [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.xaxis.label, *axes.texts, *axes.get_legend().texts]
    assert {text.get_fontsize() for text in texts} == {16}
    assert_all_text_is_clear(picture)


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"font.family": "No Such Font"}, "no font of these is installed: No Such Font"),
        ({"font.family": "serif", "font.serif": "No Such Font"}, "no font of these is installed: No Such Font"),
        ({"text.usetex": True}, "it needs the program latex"),
        ({"image.cmap": "virdis"}, "no colour map 'virdis'. Did you mean 'viridis'"),
        ("gplot", "Did you mean 'ggplot'"),
    ],
    ids=str,
)
def test_what_a_style_lacks_is_said_in_one_line(style, message, styled, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(op.InputError, match=message) as caught:
        styled(style)
    assert "\n" not in str(caught.value)
    assert not caplog.records


def test_a_missing_font_falls_back_on_the_next_in_silence(styled, caplog):
    picture = styled({"font.family": ["No Such Font", "DejaVu Serif"]})
    assert picture.axes[0].xaxis.label.get_fontfamily() == ["DejaVu Serif"]
    assert not caplog.records


def test_a_journal_s_file_from_windows(styled, tmp_path):
    lines = [
        "figure.figsize: 3.375, 2.5  # one column",
        'axes.edgecolor: "#333333"',
        """axes.prop_cycle: cycler(color=["#0C5DA5", "#FF2C00"])""",
        "text.color: 222222",
        "savefig.bbox: tight",
        "backend: pdf",
    ]
    (file := tmp_path / "journal.mplstyle").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    picture = styled(str(file))
    (axes,) = picture.axes
    assert picture.get_size_inches().tolist() == [3.375, 2.5]
    assert to_hex(axes.spines["left"].get_edgecolor()) == "#333333"
    assert {ink.colour for ink in ink_on(axes)} == {"#0c5da5", "#ff2c00"}
    assert_all_text_is_clear(picture)


@pytest.mark.parametrize("line", ["font.size: big", "font.sise: 8", "font.size 8", "text.color: #222222"])
def test_a_faulty_line_of_a_style_file_is_named(line, styled, tmp_path):
    (file := tmp_path / "journal.mplstyle").write_text(f"lines.linewidth: 1\n{line}\n")
    with pytest.raises(op.InputError, match=re.escape(f"{file}, line 2")):
        styled(str(file))


def _bitmap_of(eps):
    size, digits = re.search(rb"\n(\d+ \d+) 8 \[.*?colorimage\n([0-9a-f\s]+)\n", eps, re.S).groups()
    width, height = map(int, size.split())
    return np.frombuffer(bytes.fromhex(digits.decode()), np.uint8)[: 3 * width * height].reshape(-1, 3)


def test_an_eps_shows_both_of_two_bands_where_they_overlap(folder, caplog):
    series = {
        name: own | {"color": colour}
        for (name, own), colour in zip(SERIES.items(), ("#ff0000", "#0000ff"), strict=True)
    }
    page = figure_of(TWO | {"series": series, "quantiles": [0.1, 0.9]}, folder)._page
    png, eps = render(page, [{"savefig.dpi": 60}], ["png", "eps"])
    # These are a fifth of red on white, a fifth of blue, and the second over the first.
    for pixels in (_bitmap_of(eps), 255 * imread(io.BytesIO(png))[..., :3].reshape(-1, 3)):
        for shade in ([255, 204, 204], [204, 204, 255], [204, 163, 214]):
            assert (abs(pixels - np.array(shade)).max(1) < 2).sum() > 50
    assert not caplog.records


def test_an_eps_key_is_blended_with_the_paper_that_is_saved(folder):
    page = figure_of(TWO | {"series": {"Hebb": {"rule": "hebb"}}, "quantiles": [0.1, 0.9]}, folder)._page
    (eps,) = render(page, ["grayscale", {"savefig.dpi": 30}], ["eps"])
    assert b"\n0.8 setgray\n" in eps
