"""The recipe for a new variable of the theory, followed in a copy of the package."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import online_perceptron as op
from online_perceptron.model.state import State
from online_perceptron.theory.dependence import fields_read

# Each file, the line after which to add, and what to add there.
RECIPE = [
    ("model/state.py", "    log_length: float\n", "    recent_overlap: float = 0.0\n"),
    ("theory/equations.py", "    return State(\n", "        recent_overlap=R - now.recent_overlap,\n"),
    ("model/state.py", "    log_length: float\n", "    clipped: float = 0.0\n"),
    ("theory/equations.py", "    return State(\n", "        clipped=R - max(0.0, now.clipped) / 100,\n"),
]
PROGRAM = """
import json
import online_perceptron as op

def limit(**keys):
    return op.stationary(op.Experiment(**keys), extra=["recent_overlap"]).recent_overlap

idle = op.Experiment(rule="expected_stability", noise=0.5, drift=0.25, start={"overlap": 0.8, "length": 1})
print(json.dumps({
    "curve": op.integrate(idle, [0, 1, 5], extra=["recent_overlap"]).recent_overlap.tolist(),
    "limits": [limit(rule="adaline"), limit(rule="hebb"), limit(rule="self_adaptive", drift=0.1)],
    "clipped": op.stationary(op.Experiment(rule="adaline"), extra=["clipped"]).clipped,
    "creeping": op.stationary(op.Experiment(rule={"name": "relaxation", "kappa": -0.5})).error,
}))
"""


def test_a_variable_is_its_name_and_its_equation(tmp_path):
    package = tmp_path / "online_perceptron"
    shutil.copytree(Path(op.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, line, addition in RECIPE:
        text = (package / name).read_text("utf-8")
        assert text.count(line) == 1
        (package / name).write_text(text.replace(line, line + addition), "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)

    # A student that learns nothing has R = 0.8 exp(-α/4).
    alpha = np.array([0, 1, 5])
    np.testing.assert_allclose(found["curve"], 0.8 * (np.exp(-alpha / 4) - np.exp(-alpha)) / 0.75, atol=1e-10)
    adaptive = op.stationary(op.Experiment(rule="self_adaptive", drift=0.1)).overlap
    assert found["limits"] == pytest.approx([math.sqrt(2 / math.pi), 1, adaptive], abs=1e-8)
    assert found["clipped"] == pytest.approx(100 * math.sqrt(2 / math.pi), rel=1e-8)
    assert found["creeping"] == 0


def in_a_maximum(now):
    return State(overlap=max(0.0, now.log_length), log_length=now.overlap)


def in_a_rare_branch(now):
    push = 0.0
    if now.overlap > 0.999:
        push = now.log_length
    return State(overlap=push, log_length=1.0)


def handed_on(now):
    return State(overlap=sum(now), log_length=1.0)


def without_names(now):
    return State(now.log_length, 1.0)


@pytest.mark.parametrize("equations", [in_a_maximum, in_a_rare_branch, handed_on, without_names])
def test_a_variable_is_seen_wherever_it_is_read(equations):
    assert "log_length" in fields_read(equations)["overlap"]


def test_a_variable_is_not_seen_in_an_equation_that_does_not_read_it():
    assert fields_read(in_a_maximum) == {"overlap": {"log_length"}, "log_length": {"overlap"}}
