"""The whole default build, held against the figures that are committed."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, assert_within_errors
from project import WORKFLOW, Project

pytestmark = pytest.mark.xdist_group("default build")
FIGURES = sorted(str(path.relative_to(ROOT / "figures").with_suffix("")) for path in ROOT.glob("figures/*/*.csv"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("default"), None, (*WORKFLOW, "config.yaml"))
    project.run()
    return project


def test_the_committed_files_are_those_that_the_build_makes(project):
    assert project.figures().keys() == Project(ROOT, None, ()).figures().keys()
    assert sum(name.startswith(("drifting", "nonmonotonic")) for name in FIGURES) == 21
    assert not project.build(targets=[])


@pytest.mark.parametrize("name", FIGURES)
def test_committed_numbers_agree_with_the_code(project, name):
    new, old = project.table(name), pd.read_csv(ROOT / "figures" / f"{name}.csv")
    assert list(new)[:7] == ["series", "kind", "x", "y", "sem", "size", "runs"]
    pd.testing.assert_frame_equal(*(table[["series", "kind", "size", "runs", "panel"]] for table in (new, old)))
    theory = new.kind == "theory"
    assert new.loc[theory, ["sem", "size", "runs"]].isna().all(axis=None)
    np.testing.assert_allclose(new.loc[theory, ["x", "y"]], old.loc[theory, ["x", "y"]], rtol=1e-8, atol=1e-8)
    new, old = new[~theory].fillna(0), old[~theory].fillna(0)
    for value, sem in (("y", "sem"), ("x", "x_sem")):
        assert_within_errors(new[value], new[sem], old[value], old[sem], slack=1e-9 * abs(old[value]))


def test_committed_verdicts_and_counts_agree_with_the_code(project):
    new, old = project.table("claims"), pd.read_csv(ROOT / "figures/claims.csv")
    pd.testing.assert_frame_equal(
        *(table[["paper", "location", "claim", "printed", "verdict"]] for table in (new, old))
    )
    assert_within_errors(new.computed, new["sem"].fillna(0), old.computed, old["sem"].fillna(0), old.tolerance / 2)
    headline = re.search(r"Of \d+ claims.*?refuted\.", project.figures()["README.md"].decode())[0]
    for page in ("README.md", "figures/README.md"):
        assert headline in " ".join((ROOT / page).read_text("utf-8").split())


def test_every_link_of_the_report_leads_to_a_file(project):
    links = re.findall(r'(?:\]\(|src=")([^#)"]+)[)"]', project.figures()["README.md"].decode())
    assert {*links} >= {f"{name}.{suffix}" for name in FIGURES for suffix in ("png", "pdf", "csv")}
    assert {*links} <= project.figures().keys()


def test_an_overlay_leaves_the_claims_alone_and_its_text_stays_text(project, tmp_path):
    copy = project.copied_to(tmp_path / "copy")
    label = "=<b>|*x*|`y`_ {{7*7}} $(touch hacked)"
    copy.write(
        "mine.yaml",
        f"figures: {{drifting: {{fig07: {{caption: '{label}', series: {{'{label}': {{rule: adaline}}}}}}}}}}",
    )
    overlay = ["--configfile", "mine.yaml"]
    assert "out of date" in copy.run("--report", "report.html", *overlay, succeeds=False)
    jobs = copy.build(*overlay, targets=[])
    assert jobs == {"integrate": 1, "simulate": 1, "aggregate": 2, "plot": 1, "replication_report": 1, "all": 1}
    assert copy.table("drifting/fig07").series.iloc[-1] == f"'{label}"
    assert r"\=&lt;b&gt;\|\*x\*\|\`y\`\_ {{7\*7}} \$(touch hacked)" in copy.figures()["README.md"].decode()

    copy.run("--report", "report.html", *overlay)
    html = (copy.folder / "report.html").read_text("utf-8")
    assert "&lt;b&gt;|*x*|`y`_ {{7*7}} $(touch hacked)" in html
    assert all(text in html for text in ("Wisconsin", "Provenance", "corrected to", "non-monotonic rules"))
    assert "System Message" not in html
    assert not re.search(r'<(script|link|img)[^>]+(src|href)="http', html)


def test_the_report_follows_a_change_that_needs_no_new_result(project, tmp_path):
    copy = project.copied_to(tmp_path / "copy")
    copy.edit("config.yaml", "        random examples: {}", "        renamed: {}")
    assert copy.build(targets=[]) == {"plot": 1, "replication_report": 1, "all": 1}
    assert "| renamed |" in copy.figures()["README.md"].decode()
