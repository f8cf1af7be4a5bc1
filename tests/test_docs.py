import re
import sys
import tomllib

import numpy as np
import pytest
import yaml
from helpers import ROOT
from project import WORKFLOW, Project

import online_perceptron as op

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


def test_the_guide_s_examples_run(tmp_path):
    """A block that begins with a file's name is that file. Any other is run."""
    project = Project(tmp_path, None, (*WORKFLOW, "config.yaml"))
    (tmp_path / "host").mkdir()
    for language, code in (
        blocks("docs/guide.md")
        + blocks("docs/python.md")
        + [each for each in blocks("README.md") if each[0] == "python"]
    ):
        if name := re.match(r"# (\S+)\n", code):
            project.write(name[1], code)
        else:
            project.run("-c", code, command=[sys.executable if language == "python" else "bash"])
    assert {
        "study/margin.svg",
        "study/README.md",
        "mine/noisy_drift.pdf",
        "mine/humble.csv",
    } <= project.figures().keys()
    assert set(project.table("study/margin").kind) == {"theory", "simulation", "data"}
    drawn = project.table("mine/learners").drop_duplicates(["series", "kind"])
    assert drawn.kind.value_counts().to_dict() == {"simulation": 5, "theory": 2}
    assert (tmp_path / "both.pdf").exists()

    runs = op.simulate_runs(op.Experiment(rule="hebb"), np.arange(201) / 10, 30, 50)
    first = runs[runs.error < 0.15].groupby("run").alpha.min()
    arrival = project.table("arrival/time").set_index("x")
    assert arrival.loc[30, ["y", "sem"]].tolist() == pytest.approx([first.mean(), first.sem()])

    def macros():
        return dict(re.findall(r"\\(\w+)\}\{(.*)\}", (tmp_path / "paper/numbers.tex").read_text()))

    best = op.optimize(op.Experiment(rule="relaxation", noise=0.05, drift=0.1), {"kappa": (0.01, 3)})
    assert macros() == {"BestMargin": f"{best.kappa:.2f}", "BestError": f"{best.error:.3f}"}
    for file, old, new in (("study.yaml", "noise: 0.05", "noise: 0.1"), ("paper.smk", "drift=0.1", "drift=1")):
        before = macros()
        project.edit(file, old, new)
        project.run("-s", "paper.smk", "paper/numbers.tex")
        assert macros() != before
    assert (tmp_path / "host/replication/figures/nonmonotonic/fig13.pdf").exists()


def test_the_large_study_is_ten_batches(tmp_path):
    project = Project(tmp_path)
    project.write("large.yaml", dict(blocks("docs/running.md"))["yaml"])
    plan = project.run(
        "figures/mine/large.pdf", "--configfile", "large.yaml", "--cores", 8, "--dry-run", "--logger-perceptron-full"
    )
    assert plan.count("rule simulate:") == plan.count("threads: 8") == 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")([^#)"]+)', page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_conda_and_uv_pin_the_same_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    conda = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"][-1]["pip"][:-1]
    assert {*conda} <= {*project["tool"]["uv"]["constraint-dependencies"]}
    assert {re.split("[>=]", each)[0] for each in project["project"]["dependencies"]} <= {
        each.split("=")[0] for each in conda
    }


def test_the_rule_graph_in_the_docs_is_snakemake_s(tmp_path):
    graph = Project(tmp_path, None, (*WORKFLOW, "config.yaml")).run("--rulegraph", "mermaid-js")
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    assert edges == {*re.findall(r"(\w+) --> (\w+)", dict(blocks("docs/architecture.md"))["mermaid"])} != set()
