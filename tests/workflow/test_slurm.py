"""Builds through a real, throw-away Slurm."""

import os
import re
import shutil

import pytest
from helpers import ROOT
from project import TARGETS, Project

pytestmark = pytest.mark.skipif(
    not (shutil.which("slurmctld") and os.geteuid() == 0),
    reason="a throw-away Slurm needs root, and Debian's slurmctld, slurmd, slurm-client and munge",
)
SLURM = ROOT / "tests/workflow/with-slurm.sh"
PROMPT = [
    "--slurm-status-command",
    "squeue",
    "--seconds-between-status-checks",
    1,
    "--slurm-init-seconds-before-status-checks",
    1,
]


def test_job_arrays_and_the_user_s_resources_give_the_bytes_of_a_local_build(tmp_path):
    local, cluster = (Project(tmp_path / name) for name in ("local", "cluster"))
    overlay = ["--configfile", "large.yaml", "--config", "seed=3"]
    for project in (local, cluster):
        # A node reads another table than the login node, as if it rounded far worse. The rule never uses that entry.
        project.write(
            "mine.py",
            "import os, numpy as np, online_perceptron as op\nTABLE = np.array([0.5, 1e-17 * ('SLURM_JOB_ID' in os.environ)])\n"
            "@op.rule\ndef half(): return TABLE[0]\n"
            "@op.learner(state=lambda: {'step': TABLE[:1]})\ndef own(weights, step, example, label): weights += step[0] * label * example\n",
        )
        project.write(
            "large.yaml",
            "rule_files: [mine.py]\nfigures: {mine: {shared: {series: {big: {rule: half, size: 2.1e5, runs: 2000}, own: {rule: own}}}}}",
        )
    local.build(*overlay, targets=TARGETS[2:])
    options = [
        "--profile",
        "profiles/slurm",
        "--slurm-array-jobs",
        "simulate",
        "--cores",
        64,
        "--resources",
        "mem_mb=64000",
    ]
    cluster.run(TARGETS[2], *options, *PROMPT, *overlay, command=[SLURM, "snakemake"])
    assert cluster.figures() == local.figures()
    assert "Trying to restart" not in cluster.log()
    assert len(list(cluster.folder.glob("results/simulation/half_N210000_runs*.npz"))) == 2
    assert re.findall(r"Submitted array job .* task IDs are (.*)\.", cluster.log()) == ["1-3"]
    assert cluster.log().count("threads: 2") == 3, "the array's members share the largest one's threads"


def test_a_failure_shows_its_cause_once_and_spares_the_other_figure(tmp_path):
    figures = "{good: {alpha: 2, show: theory, experiment: {rule: hebb}}, bad: {alpha: 2, show: theory, experiment: {rule: corner}}}"
    project = Project(tmp_path / "work", f"rule_files: [mine.py]\nfigures: {{a: {figures}}}", ())
    project.write(
        "mine.py",
        "import online_perceptron as op\n@op.rule\ndef corner(stability): return max(0.37 - stability, 0.0)\n",
    )
    (profile := tmp_path / "config/snakemake/slurm").mkdir(parents=True)
    (profile / "config.yaml").write_text(
        "executor: slurm\njobs: 4\nretries: 1\ndefault-resources: {slurm_partition: main}"
    )
    project.environment["XDG_CONFIG_HOME"] = str(tmp_path / "config")
    output = project.run("a", "-k", "--profile", "slurm", *PROMPT, command=[SLURM, "online-perceptron"], succeeds=False)
    assert "a/good.pdf" in project.figures()
    assert output.count("Error: a/bad, series 'corner'") == output.count("declare it in `kinks`") == 1
    assert "slurm_partition=main" in project.log()
