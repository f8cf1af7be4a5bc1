"""The workflow outside its checkout: installed, as a module, and on a cluster."""

import os
import re
import shutil
import site
import subprocess
import sys

import pytest
from helpers import ROOT
from project import SMALL, TARGETS, Project


def test_a_built_wheel_carries_the_workflow(clean, tmp_path):
    def call(*command):
        subprocess.run([sys.executable, "-m", *map(str, command)], check=True, cwd=ROOT, capture_output=True)

    call("hatchling", "build", "--target", "wheel", "--directory", tmp_path)
    call("venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--no-deps", *tmp_path.glob("*.whl")], check=True)
    # The libraries are borrowed. A path in a .pth file does not bring the checkout with it.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    project, command = (Project(tmp_path / "empty", None, ()), [tmp_path / "venv/bin/online-perceptron"])
    assert str(packages) in project.run("-c", "import online_perceptron as op; print(op.snakefile())", command=[python])
    project.run("figures/nonmonotonic/fig01.pdf", "--cores", 1, command=command)
    assert len(project.table("nonmonotonic/fig01").series.unique()) == 5
    project.run("--write-config", command=command)
    project.edit("config.yaml", "[inf, 2, 1, 0.5, 0]", "[3]")
    assert "exists already" in project.run("--write-config", command=command, succeeds=False)
    project.run("figures/nonmonotonic/fig01.pdf", command=command)
    assert list(project.table("nonmonotonic/fig01").series.unique()) == ["wedge = 3"]
    assert "bundled/profiles/slurm" in project.run("papers", "--profile", "slurm", "--list-rules", command=command)


def test_as_a_module_of_another_workflow(clean, tmp_path):
    host = Project(tmp_path, "sample: unrelated\n", ())
    host.write("study.yaml", SMALL)
    host.write(
        "Snakefile",
        "import online_perceptron as op, yaml\n"
        "module perceptron:\n"
        "    snakefile: op.snakefile()\n"
        "    config: yaml.safe_load(open('study.yaml'))\n"
        "    prefix: 'study'\n"
        "use rule * from perceptron as perceptron_*\n",
    )
    targets = [f"study/{target}" for target in TARGETS]
    assert host.build("--cores", 2, targets=targets)["perceptron_plot"] == 3
    assert Project(tmp_path / "study", None, ()).figures() == clean.figures()
    assert not host.build("--cores", 2, targets=targets)
    shutil.rmtree(tmp_path / ".snakemake")
    host.edit("study.yaml", "kappa: 1", "kappa: 2")
    assert host.build("--cores", 2, targets=targets)["perceptron_plot"] == 1


@pytest.mark.skipif(
    not (shutil.which("slurmctld") and os.geteuid() == 0),
    reason="a throw-away Slurm needs root, and Debian's slurmctld, slurmd, slurm-client and munge",
)
def test_slurm_gives_the_same_bytes_in_few_jobs(tmp_path):
    local, cluster = (Project(tmp_path / name) for name in ("local", "cluster"))
    overlay = ["--configfile", "large.yaml", "--config", "seed=3"]
    for project in (local, cluster):
        project.write("mine.py", "import online_perceptron as op\n@op.rule\ndef half(): return 0.5\n")
        project.write(
            "large.yaml",
            "rule_files: [mine.py]\nfigures: {mine: {shared: {series: {big: {rule: half, size: 2e5, runs: 1050}}}}}",
        )
    local.build(*overlay)
    slurm = [ROOT / "tests/workflow/with-slurm.sh", "snakemake"]
    output = cluster.run(
        *TARGETS,
        "--profile",
        "profiles/slurm",
        "--slurm-status-command",
        "squeue",
        "--slurm-keep-successful-logs",
        *overlay,
        command=slurm,
    )
    assert cluster.figures() == local.figures()
    assert len(re.findall("has been submitted", output)) == 2, "the large batch alone, and one group"
    assert "threads: 2" in output
    logs = [path.read_text("utf-8") for path in cluster.folder.glob(".snakemake/slurm_logs/**/*.log")]
    assert [log.count("Building DAG") for log in logs] == [1, 1], "Snakemake starts once in each"


def test_resources_follow_the_size_and_grow_on_a_retry(tmp_path):
    def resources(size, attempt):
        project.write(
            "config.yaml",
            "figures: "
            f"{{a: {{b: {{alpha: 20, size: {size}, runs: 1000, "
            "show: simulation, experiment: {rule: hebb, inputs: binary}}}}",
        )
        job = (
            project.run("figures/a/b.pdf", "-n", "--cores", 64, "--attempt", attempt)
            .split("rule simulate:")[1]
            .split("\n\n")[0]
        )
        return [int((re.findall(rf"{key}(?:=|: )(\d+)", job) or [1])[0]) for key in ("threads", "mem_mb", "runtime")]

    project = Project(tmp_path)
    small, large, again = resources(100, 1), resources(50_000, 1), resources(50_000, 2)
    assert all(more > less for more, less in zip(large, small, strict=True))
    assert again == [large[0], 2 * large[1], 2 * large[2]]
