"""A user's rules, hooks and options behave as Snakemake documents."""

import os
import pty
import re
import shutil

import pytest
from PIL import Image
from project import TARGETS, Project

OWN = """
onstart:
    print("my hook ran")

rule count:
    input: "figures/mine/curves.csv"
    output: "count.txt"
    params: unit="lines"
    shell: "echo $(wc -l < {input}) {params.unit} > {output}"

rule pid:
    output: "pid.txt"
    run: open(output[0], "w").write(f"first {os.getpid() != int(os.environ['MAIN'])} {config['mine']}")

rule other:
    shell: "true"

os.environ.setdefault("MAIN", str(os.getpid()))
"""


def test_a_user_s_rules_have_their_usual_triggers_and_keys_wherever_they_lie(built):
    built.write("workflow/rules/mine.smk", OWN)
    built.edit(
        "Snakefile",
        'include: "workflow/rules/groups',
        'include: "workflow/rules/mine.smk"\ninclude: "workflow/rules/groups',
    )
    built.write("other.yaml", "mine: 5\nfigures: {other: {f: {like: mine/curves}}}")
    overlay = ["--configfile", "other.yaml"]
    assert built.build(*overlay, targets=["count", "pid", "other"]) == {"count": 1, "pid": 1, "other": 1}
    assert "my hook ran" in built.output
    assert (built.folder / "pid.txt").read_text() == "first True 5", "a `run` job has a process of its own"
    for old, new in (('"lines"', '"rows"'), ("wc -l", "wc -c"), ("first", "second")):
        built.edit("workflow/rules/mine.smk", old, new)
        assert built.build(*overlay, targets=["count", "pid"]) == {"pid" if old == "first" else "count": 1}
    built.edit("config.yaml", "kappa: 1}", "kappa: 2}")
    assert built.build(*overlay, targets=["count", "group_other"]).keys() >= {"plot", "count", "group_other"}


HOST = """\
import online_perceptron as op
configfile: "config/config.yaml"
jobs, group = ["a"], "mine"
config["runs"] = 5
include: op.snakefile()
config["figures"]["study"]["f"]["size"] = 11
config = config | {"runs": 7}

rule all:
    input: "figures/study/f.pdf", "figures/study/f.svg"

rule points:
    output: "made/points.csv"
    params: y=config["level"]
    shell: "printf 'x,y\\\\n1,{params.y}\\\\n' > {output}"

rule style:
    output: "made/journal.mplstyle"
    params: dpi=config["dpi"]
    shell: "echo 'savefig.dpi: {params.dpi}' > {output}"
"""
STUDY = """\
level: 0.25
dpi: 50
figures:
  study:
    f: {alpha: 2, style: made/journal.mplstyle, series: {no: {rule: hebb}, 1.50: {data: ./made/points.csv}}}
"""


def test_a_host_in_the_standard_layout_sets_the_config_and_makes_data_and_style(tmp_path):
    def seen():
        table = host.table("study/f")
        return table.y.iloc[-1], Image.open(host.folder / "figures/study/f.png").info["dpi"][0]

    host = Project(tmp_path, None, ())
    host.write("workflow/Snakefile", HOST)
    host.write("config/config.yaml", STUDY)
    host.build("--cores", 2, targets=[])
    assert seen() == pytest.approx((0.25, 50), rel=1e-3)
    simulated = host.table("study/f").query("kind == 'simulation'")
    assert ({*simulated.runs}, {*simulated["size"]}, {*simulated.series}) == ({7}, {11}, {"no"})
    assert b"\n1.50,data," in host.figures()["study/f.csv"]
    jobs = host.build("--cores", 2, "--config", "level=0.3", "dpi=60", "sede=2", targets=[])
    assert jobs == {"points": 1, "style": 1, "plot": 1, "export": 1, "all": 1}
    assert seen() == pytest.approx((0.3, 60), rel=1e-3)
    assert "If it is for the figures, write 'seed'" in host.output

    host.edit("config/config.yaml", "./made/points.csv", "made/pionts.csv")
    assert "series.1.50.data: there is no file 'made/pionts.csv', and no rule" in host.run("-c1", succeeds=False)
    host.write("workflow/Snakefile", HOST + 'config["figures"]["study"]["g"] = {"like": "study/f"}')
    assert "study/g was added after the workflow was included" in host.run("-c1", succeeds=False)


def test_a_key_that_no_rule_could_read_is_refused(tmp_path):
    assert "unknown key 'rnus'. Did you mean 'runs'?" in Project(tmp_path).run(
        "-n", "--config", "rnus=5", succeeds=False
    )


def test_the_length_of_the_runs_is_a_checkpoint_and_a_dry_run_computes_nothing(tmp_path):
    project = Project(tmp_path)
    project.edit("config.yaml", "      alpha: 20\n", "")
    assert "whose length the theory has yet to find" in project.run("mine", "-n")
    assert not (tmp_path / "results").exists()
    target = ["figures/mine/sweep.pdf"]
    assert project.build(targets=target) == {"settle": 1, "integrate": 1, "simulate": 1, "aggregate": 1, "plot": 1}
    assert not project.build(targets=target)
    before = project.figures()
    for name in ("results", ".snakemake"):
        shutil.rmtree(tmp_path / name)
    project.edit("config.yaml", "[0.1, 0.2]", "[0.1, 0.3]")
    assert "mine/sweep: drift (0.1, 0.2) → (0.1, 0.3)" in project.run(*target, "-n")
    assert project.build(targets=["mine"])["plot"] == 3
    assert {*project.table("mine/sweep").x} == {0.1, 0.3}
    project.edit("config.yaml", "[0.1, 0.3]", "[0.1, 0.2]")
    project.build(targets=target)
    assert project.figures().items() >= before.items()


def test_each_rule_shows_its_inputs_and_params(built):
    built.write("mine.py", "import online_perceptron as op\n@op.rule\ndef half(): return 0.5\n")
    built.write("mine.yaml", "rule_files: mine.py\nfigures: {mine: {shared: {series: {again: {rule: half}}}}}")
    built.build("--configfile", "mine.yaml")
    assert re.search(r"rule simulate:\n +input: mine\.py", built.log())
    recorded = "".join(path.read_text("utf-8") for path in built.folder.glob(".snakemake/metadata/*") if path.is_file())
    assert "name: half, rate: 1.0, decay: 0.0}, drift: 0.1}: runs 0 to 15 of seed 1, at N = 20" in recorded
    assert "again: half, drift 0.1" in recorded


def test_touching_tells_the_truth_and_leaves_nothing_stale(built):
    built.edit("config.yaml", "kappa: 1}", "kappa: 2}")
    before, output = built.figures(), built.run(*TARGETS, "--touch")
    assert "Made" not in output
    assert "Touched figures/mine/curves.pdf" in output
    assert built.build()["plot"] == 1
    assert built.figures()["mine/curves.csv"] != before["mine/curves.csv"]
    built.edit("config.yaml", "      alpha: 20\n", "")
    assert "--touch cannot mark it as done" in built.run(*TARGETS, "--touch", succeeds=False)


def test_batches_make_the_whole(clean, tmp_path):
    project = Project(tmp_path)
    plots = [project.build("--batch", f"mine={part}/2", targets=["mine"])["plot"] for part in (1, 2)]
    assert sum(plots) == 3 > max(plots)
    assert "mine/README.md" in project.figures()
    assert project.figures().items() >= clean.figures().items()


def test_the_whole_graph_is_seen_in_words(clean):
    assert len(re.findall(r"results/simulation/mine-\w+\.set\.\w{20}\.npz", clean.run(*TARGETS, "--summary"))) == 3
    assert "mine-curves" in clean.run(*TARGETS, "--dag")


def test_a_report_of_one_figure_has_no_complaint(built):
    assert "Unknown target" not in built.run(TARGETS[0], "--report", "report.html")
    assert "Adaline" in (built.folder / "report.html").read_text("utf-8")


def test_a_style_reruns_plots_only_and_data_is_an_input(built):
    built.write("points.csv", "x,y\n1,0.3\n")
    built.edit("config.yaml", "        again:", "        theirs: {data: points.csv}\n        again:")
    built.build()
    built.write("points.csv", "x,y\n1,0.4\n")
    os.utime(built.folder / "points.csv", (1, 1))  # An older file was moved into its place.
    assert built.build() == {"plot": 1}
    assert built.table("mine/shared").y[0] == 0.4
    built.write("mine.mplstyle", "font.size: 8")
    built.edit("config.yaml", "figures:", "style: mine.mplstyle\nformats: [svg, eps]\nfigures:")
    assert built.build(targets=["mine"]) == {"plot": 3, "export": 6, "mine": 1}
    before = built.figures()
    assert built.build("--forcerun", "export", targets=["mine"])["export"] == 6
    assert built.figures() == before
    built.write("mine.mplstyle", "font.size: 7")
    assert built.build(targets=["figures/mine/curves.svg"]) == {"plot": 1, "export": 1}
    assert "Removed figures/mine/curves.eps, which was out of date." in built.output
    built.edit("figures/mine/sweep.svg", "<svg", "<!-- mine --><svg")
    built.edit("config.yaml", "formats: [svg, eps]\n", "")
    built.build()
    left = {name for name in built.figures() if re.search("svg|eps", name)}
    assert left == {"mine/curves.svg", "mine/.curves.svg.json", "mine/sweep.edited-1.svg"}


def test_a_terminal_shows_a_bar_that_moves_within_a_long_simulation(tmp_path):
    project = Project(
        tmp_path, "figures: {a: {b: {alpha: 100, size: 4e5, runs: 40, show: simulation, experiment: {rule: hebb}}}}"
    )
    shown = []
    command = (
        f"cd '{project.folder}' && stty cols 100 rows 30 && PATH='{project.environment['PATH']}' snakemake a --cores 1"
    )
    assert (
        pty.spawn(["bash", "-c", command], lambda fd: shown.append(os.read(fd, 9999)) or shown[-1], lambda fd: b"") == 0
    )
    shares = {int(share) for share in re.findall(rb"(\d+)%\|[^\r]* left  hebb", b"".join(shown))}
    assert len({share for share in shares if 5 < share < 85}) >= 2
