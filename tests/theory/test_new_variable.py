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

# Each file, the line after which to add, and what to add there.
RECIPE = [
    ("model/state.py", "    log_length: float\n", "    recent_overlap: float = 0.0\n"),
    ("theory/equations.py", "    return State(\n", "        recent_overlap=R - now.recent_overlap,\n"),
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
    assert found["creeping"] == 0
