"""Every run, a figure for LaTeX, and the sentence that says what a figure shows."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, planned
from matplotlib.figure import Figure

import online_perceptron as op
from online_perceptron.figures.exports import Export
from online_perceptron.figures.tex import as_label, as_words

HEBB = op.Experiment(rule="hebb")
QUICK = {"alpha": 2, "size": 20, "runs": 5, "experiment": {"rule": "hebb"}}
TYPED = "5% & a_b #1 ~ ^ \\input {c} $3 <d> | [e] -- \"f\" 'g' é ü ñ α ϑ Β λ̂ ≤ ∂"


def exported(folder, keys, suffix, **top):
    plan = planned({**top, "figures": {"a": {"b": keys}}}, root=folder).plan("a/b")
    figure = op.Figure(plan, folder / "results")
    return figure, Export.of(plan, suffix, folder / "results", folder / "b.pdf", folder / "b.json").make()


def runs_of(folder, **keys):
    figure, chunks = exported(folder, QUICK | keys | {"formats": ["runs"]}, "runs.csv")
    return figure.table.query("kind == 'simulation'"), pd.read_csv(io.BytesIO(b"".join(chunks)))


def test_each_run_is_that_of_simulate_runs_over_several_batches(tmp_path):
    table, runs = runs_of(tmp_path, runs=2100, points=4, x="length", y="overlap", trajectories=2, slope=[0.5, 2])
    expected = op.simulate_runs(HEBB, table.alpha.unique(), 20, 2100)
    assert [*runs] == ["series", "run", "x", "y", "panel"]
    np.testing.assert_allclose(runs[["run", "x", "y"]], expected[["run", "length", "overlap"]], rtol=1e-11)


def test_an_excess_is_between_runs_of_the_same_number(tmp_path):
    _, runs = runs_of(tmp_path, y="excess", reference={"rule": "perceptron"}, sweep={"noise": [0, 0.1]})
    own, other = (op.simulate_runs(HEBB.replace(rule=rule, noise=0.1), 2, 20, 5) for rule in ("hebb", "perceptron"))
    np.testing.assert_allclose(runs.query("x == 2 and noise == 0.1").y, own.error - other.error, atol=1e-11)


def test_the_runs_of_sweeps_and_maps_have_the_figure_s_means_under_any_name(tmp_path):
    names = {'5%d, "a"': {}, "=1+1": {"rule": "perceptron"}}
    panels = {
        "-a, 9%": {"series": names},
        "map": {"sweep": {"noise": [0, 0.1]}, "y": "noise", "z": "error", "show": "simulation"},
    }
    table, runs = runs_of(tmp_path, sweep={"drift": [0.1, 1]}, x="drift", stationary=False, panels=panels)
    assert {*runs.series} > {'5%d, "a"', "'=1+1"}
    assert {*runs.panel} == {"'-a, 9%", "map"}
    assert len(runs) == 5 * len(table)
    runs["series"] = runs.series.str.removeprefix("'")
    for column, same in (("y", ["series", "x"]), ("z", ["x", "y"])):
        ours, theirs = (each[each.z.isna() == (column == "y")].groupby(same)[column] for each in (runs, table))
        np.testing.assert_allclose(ours.mean(), theirs.mean(), rtol=1e-10)


def test_the_default_figures_say_what_they_show():
    build = planned(ROOT / "config.yaml")
    assert build.plan("nonmonotonic/fig05").description.startswith("Shown: the perceptron rule, wedge width $a$ = 2;")
    assert r"forgetting rate $\omega$ = $N$" in build.plan("drifting/fig04").description


@pytest.mark.parametrize(
    ("keys", "sentence"),
    [
        ({}, "the Hebb rule; simulations of 5 runs at $N$ = 20"),
        ({"show": "theory", "sweep": {"drift": [0, 0.1, 1]}}, "the Hebb rule, drift $T$ = 0, 0.1 and 1"),
        (
            {"series": {"A": {"noise": 0.1}, "B": {"runs": 7}}},
            r"the Hebb rule; for “A”, label noise $\lambda$ = 0.1, 5 runs at $N$ = 20; for “B”, 7 runs at $N$ = 20",
        ),
        (
            {"sweep": {"size": [10, 20, 123456]}, "x": "size", "simulate_at": [10, 123456], "stationary": False},
            r"the Hebb rule, means from $\alpha$ = 1 to 2; simulations of 5 runs at $N$ = 10 and 123456",
        ),
    ],
)
def test_the_sentence_has_the_rule_and_what_is_no_default(keys, sentence):
    keys = {key: value for key, value in (QUICK | keys).items() if key != "size" or keys.get("x") != "size"}
    assert planned({"figures": {"a": {"b": keys}}}).plan("a/b").description == f"Shown: {sentence}."


def test_typed_text_stays_text_in_latex():
    assert as_words(TYPED) == (
        r"5\% \& a\_b \#1 \textasciitilde{} \textasciicircum{} \textbackslash{}input \{c\} \$3 "
        r"\textless{}d\textgreater{} \textbar{} {[}e{]} -{}- “f'' 'g' é ü ñ \ensuremath{\alpha} "
        r"\ensuremath{\vartheta} B \ensuremath{\hat{\ensuremath{\lambda}}} \ensuremath{\leq} \ensuremath{\partial}"
    )
    assert as_label(r"$a_1$ at \$5_%") == r"$a_1$ at \$5\_\%"


def test_a_figure_for_latex_has_its_whole_caption_and_compiles(tmp_path):
    series = {TYPED: {"noise": 0.1}, "1$\n2$_": {"drift": 1}, r"$\tau_α = 5\%$": {"drift": 2}}
    keys = QUICK | {"title": "Why [5%]?", "caption": f"{TYPED}\n\nMore.", "series": series, "show": "simulation"}
    _, tex = exported(tmp_path, keys, "tex", symbols={"drift": "$_"})
    text = tex.decode()
    assert rf"\caption[Why {{[}}5\%{{]}}?]{{\textbf{{Why {{[}}5\%{{]}}?}} {as_words(TYPED)} More. Shown: " in text
    assert f"for “{as_words(TYPED)}”" in text
    assert r"for “1\$ 2\$\_”, drift \$\_ = 1" in text
    assert "one standard error" in text
    assert "theory" not in text
    if shutil.which("pdflatex"):
        Figure(figsize=(9, 2)).savefig(tmp_path / "b.pdf")
        opening = r"\documentclass{article}\usepackage{graphicx}\begin{document}\listoffigures"
        (tmp_path / "paper.tex").write_text(f"{opening}\n{text}\\end{{document}}", "utf-8")
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout
        assert b"Overfull" not in done.stdout
