"""A learner from a rule file, in sweeps and a map, and what an edit to it reruns."""

from project import Project

LEARNER = """\
import numpy as np
import online_perceptron as op


def curve(experiment, alpha):
    return None if experiment.drift else np.sin(np.arctan(np.sqrt(2 * alpha / np.pi)))


@op.learner(state=lambda size: {"seen": np.zeros(1)}, theory=curve)
def mine(weights, seen, example, label, size, power=0.0):
    seen[0] += 1
    for i in range(size):
        weights[i] += label * example[i] * seen[0] ** power
"""
CONFIG = """\
rule_files: [mine.py]
figures:
  a:
    rules: &short {alpha: 2, size: 12, runs: 8, sweep: {rule: [hebb, mine]}}
    part: {<<: *short, experiment: {rule: mine}, sweep: {drift: [0, 0.1]}, x: drift, stationary: false}
    map:
      <<: *short
      experiment: {rule: mine}
      sweep: {drift: [0.1, 0.2], power: [0, 1]}
      x: drift
      y: power
      z: error
      stationary: false
      show: simulation
"""


def test_an_edit_to_any_of_its_functions_reruns_what_used_it(tmp_path):
    project = Project(tmp_path, CONFIG)
    project.write("mine.py", LEARNER)
    project.build(targets=["a"])
    assert project.table("a/rules").groupby("series").kind.nunique().tolist() == [2, 2]
    assert set(project.table("a/part").kind) == {"simulation"}  # The theory applies to one of its two drifts.
    assert project.table("a/map").z.nunique() == 4

    project.edit("mine.py", "    seen[0] += 1", "    seen[0] += 1  # a comment")
    assert not project.build(targets=["a"])
    for old, new, kind in [("np.zeros(1)", "np.ones(1)", None), ("2 * alpha", "alpha", "theory")]:
        before, results = project.table("a/rules"), project.computed("simulation")
        project.edit("mine.py", old, new)
        project.build(targets=["figures/a/rules.pdf"])
        assert len(project.computed("simulation") - results) == 1  # and not Hebb's
        assert set(before.kind[before.y != project.table("a/rules").y]) == {kind} - {None}
