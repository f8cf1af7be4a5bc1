"""A user's rules, hooks and options behave as Snakemake documents."""

import os
import pty
import re

from project import TARGETS, Project

OWN = """
onstart:
    print("my hook ran")

rule count:
    input: "figures/mine/curves.csv"
    output: "count.txt"
    params: unit="lines"
    shell: "echo $(wc -l < {input}) {params.unit} > {output}"

rule other:
    output: "other.txt"
    run: open(output[0], "w").write(str(os.getpid() != int(os.environ["MAIN"])))

os.environ.setdefault("MAIN", str(os.getpid()))
"""


def test_a_user_s_rule_has_its_usual_triggers_and_may_share_a_group_s_name(built):
    built.write("Snakefile", (built.folder / "Snakefile").read_text("utf-8") + OWN)
    built.write("other.yaml", "figures: {other: {f: {like: mine/curves}}}")
    assert built.build("--configfile", "other.yaml", targets=["count", "other"]) == {"count": 1, "other": 1}
    assert "my hook ran" in built.output
    assert (built.folder / "other.txt").read_text() == "True", "a `run` job has a process of its own"
    for old, new in (('"lines"', '"rows"'), ("wc -l", "wc -c")):
        built.edit("Snakefile", old, new)
        assert built.build(targets=["count"]) == {"count": 1}
    built.edit("config.yaml", "kappa: 1}", "kappa: 2}")
    assert built.build(targets=["count"]).keys() >= {"plot", "count"}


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
    assert built.build() == {"aggregate": 1, "plot": 1}
    assert built.table("mine/shared").y[0] == 0.4
    built.write("mine.mplstyle", "font.size: 8")
    built.edit("config.yaml", "figures:", "style: mine.mplstyle\nformats: [svg, eps]\nfigures:")
    assert built.build(targets=["mine"]) == {"plot": 3, "export": 6, "gallery": 1, "mine": 1}
    before = built.figures()
    assert built.build("--forcerun", "export", targets=["mine"])["export"] == 6
    assert built.figures() == before
    built.write("mine.mplstyle", "font.size: 7")
    assert built.build(targets=["figures/mine/curves.svg"]) == {"export": 1}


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
