import ast
import re
import sys
import tomllib

import pytest
import yaml
from helpers import ROOT
from online_perceptron.pipeline.code import SOURCES
from project import WORKFLOW, Project

from online_perceptron.digests import PACKAGE

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


def test_the_guide_s_examples_run(tmp_path):
    """A block that begins with a file's name is that file. Any other is run."""
    project = Project(tmp_path, None, (*WORKFLOW, "config.yaml"))
    (tmp_path / "host").mkdir()
    for language, code in blocks("docs/guide.md") + [each for each in blocks("README.md") if each[0] == "python"]:
        if name := re.match(r"# (\S+)\n", code):
            project.write(name[1], code)
        else:
            project.run("-c", code, command=[sys.executable if language == "python" else "bash"])
    assert {"mine/noisy_drift.pdf", "mine/margins.png", "mine/humble.csv"} <= project.figures().keys()
    assert set(project.table("mine/noisy_drift").kind) == {"theory", "simulation"}
    assert (tmp_path / "both.pdf").exists()
    assert (tmp_path / "host/replication/figures/nonmonotonic/fig13.pdf").exists()


def test_the_large_study_is_ten_batches(tmp_path):
    project = Project(tmp_path)
    project.write("large.yaml", dict(blocks("docs/running.md"))["yaml"])
    plan = project.run("figures/mine/large.pdf", "--configfile", "large.yaml", "--cores", 8, "--dry-run")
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


@pytest.mark.parametrize("stage", ["theory", "simulation"])
def test_an_engine_s_digest_covers_the_code_that_it_imports(stage):
    covered = {path for pattern in SOURCES[stage] for path in PACKAGE.glob(pattern)}
    imported = {
        node.module.removeprefix("online_perceptron.").replace(".", "/") + ".py"
        for path in PACKAGE.glob(f"{stage}/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("online_perceptron.")
    }
    assert {name for name in imported if PACKAGE / name not in covered} == {"errors.py"}
