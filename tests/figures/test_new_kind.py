"""The recipe for a new kind of series with a new shape, followed in a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import online_perceptron as op

KIND = """
from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.kinds.curve import LearningCurve
from online_perceptron.figures.kinds.kind import Shown
from online_perceptron.figures.shapes.bars import Bars

class BarChart(LearningCurve):
    NAME = "a bar chart"
    SHOWS = ("bars",)

    width: float = 0.8

    def shown(self, series):
        return [Shown(self.rows(series, self.simulation(series)), Trace("simulation", Bars(self.width)))]

KIND = BarChart
"""
SHAPE = """
from dataclasses import dataclass
from online_perceptron.figures.shapes.shape import Shape

@dataclass(frozen=True, eq=False)
class Bars(Shape):
    NAME = "bars"
    width: float

    def key(self, pen):
        return {"color": pen.colour, "marker": "s"}

    def draw(self, axes, columns, pen):
        axes.bar(columns["x"], columns["y"], self.width, color=pen.colour, label=pen.label)
"""
PROGRAM = """
import json
import online_perceptron as op

hebb = op.Experiment(rule="hebb")
axes = op.plot(hebb, 2, points=2, size=20, runs=8, show="bars", width=0.5)
try:
    op.plot(hebb, 2, series={"hebb": {"width": 0.5}})
except op.InputError as error:
    refusal = str(error)
print(json.dumps({
    "bars": [[bar.get_width(), bar.get_height()] for bar in axes.patches],
    "legend": [text.get_text() for text in axes.get_legend().get_texts()],
    "refusal": refusal,
}))
"""


def test_a_kind_and_its_shape_are_two_files_and_a_line(tmp_path):
    shutil.copytree(Path(op.__file__).parent, tmp_path / "online_perceptron")
    figures = tmp_path / "online_perceptron" / "figures"
    (figures / "kinds" / "bars.py").write_text(KIND)
    (figures / "shapes" / "bars.py").write_text(SHAPE)
    listing = figures / "kinds" / "__init__.py"
    listing.write_text(listing.read_text("utf-8").replace("MODULES = (", 'MODULES = ("bars", '), "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "MPLBACKEND": "agg"}
    run = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)

    assert found["bars"][-1] == pytest.approx([0.5, op.simulate(op.Experiment(rule="hebb"), 2, 20, 8).error[0]])
    assert found["legend"] == ["hebb"]
    assert "a learning curve does not take this key. It is for a bar chart." in found["refusal"]
