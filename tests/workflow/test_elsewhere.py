"""The workflow outside its checkout: installed, as a module, and on a cluster."""

import re
import shutil
import site
import subprocess
import sys

from helpers import ROOT
from project import SMALL, TARGETS, Project

from online_perceptron.api import available_cores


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
        "rule first:\n    shell: 'true'\n"
        "module perceptron:\n"
        "    snakefile: op.snakefile()\n"
        "    config: yaml.safe_load(open('study.yaml'))\n"
        "    prefix: 'study'\n"
        "use rule * from perceptron as perceptron_*\n",
    )
    targets = [f"study/{target}" for target in TARGETS]
    assert host.build("--cores", 2, targets=[]) == {"first": 1}, "the host keeps its default target"
    assert host.build("--cores", 2, targets=targets)["perceptron_plot"] == 3
    assert Project(tmp_path / "study", None, ()).figures() == clean.figures()
    assert not host.build("--cores", 2, targets=targets)
    shutil.rmtree(tmp_path / ".snakemake")
    host.edit("study.yaml", "kappa: 1", "kappa: 2")
    assert host.build("--cores", 2, targets=targets)["perceptron_plot"] == 1


def test_resources_follow_the_size_and_grow_on_a_retry(tmp_path):
    def resources(size, attempt, runs=1000):
        project.write(
            "config.yaml",
            "figures: "
            f"{{a: {{b: {{alpha: 20, size: {size}, runs: {runs}, "
            "show: simulation, experiment: {rule: hebb, inputs: binary}}}}",
        )
        job = (
            project.run("figures/a/b.pdf", "-n", "--cores", 64, "--attempt", attempt, "--logger-perceptron-full")
            .split("rule simulate:")[1]
            .split("\n\n")[0]
        )
        return [int((re.findall(rf"{key}(?:=|: )(\d+)", job) or [1])[0]) for key in ("threads", "mem_mb", "runtime")]

    project = Project(tmp_path)
    small, large, again = resources(100, 1), resources(50_000, 1), resources(50_000, 2)
    assert all(more > less for more, less in zip(large, small, strict=True))
    assert again == [large[0], 2 * large[1], 2 * large[2]]
    one, two = resources(200_000, 1, runs=1), resources(200_000, 1, runs=2)
    assert (one[0], two[0], one[2]) == (1, 2, two[2]), "a thread for each run, and the time of one"


def test_the_user_s_own_profiles_decide(tmp_path):
    project = Project(tmp_path / "work", parts=())
    project.environment["XDG_CONFIG_HOME"] = str(tmp_path / "config")
    for folder, text in {
        tmp_path / "config/snakemake/slurm": "cores: 1",
        project.folder / "profiles/default": "keep-going: true",
    }.items():
        folder.mkdir(parents=True)
        (folder / "config.yaml").write_text(text)
    project.write(
        "Snakefile", "import online_perceptron as op\ninclude: op.snakefile()\nprint('cores:', workflow.cores)"
    )
    own = ["-s", "Snakefile", "prune"]
    assert "cores: 1" in project.run(*own, "--profile", "slurm", command=["online-perceptron"])
    assert f"cores: {available_cores()}" in project.run(*own, command=["online-perceptron"])
    ours = ["--workflow-profile", ROOT / "profiles/default"]
    assert "cores: 1" in project.run(*own, *ours, "--profile", "slurm")
