"""NAME.runs.csv: every run's value at every point. It is written batch by batch, so it needs little memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from online_perceptron.figures.aggregation import loader
from online_perceptron.figures.cells import as_csv
from online_perceptron.figures.table import Rows
from online_perceptron.tasks.packing import Job

RUNS_AT_A_TIME = 500


@dataclass(frozen=True)
class RunsFile:
    """`simulations` has the name, the panel and the rows of each simulated series."""

    simulations: list[tuple[str, str, Rows]]
    jobs: list[Job]

    def chunks(self, results: Path) -> Iterator[bytes]:
        load, has_z = loader(self.jobs, results), any("z" in rows.axes for _, _, rows in self.simulations)
        yield as_csv(["series", "run", "x", "y", "panel", *(["z"] if has_z else [])], [])
        for name, panel, rows in self.simulations:
            series, title = (_escaped(text) for text in (name, panel))
            line = f"{series},%d,%.12g,%.12g,{title}" + (",%.12g\n" if "z" in rows.axes else ",\n" if has_z else "\n")
            for numbers, columns in rows.each_batch(load):
                for first in range(0, len(numbers), RUNS_AT_A_TIME):
                    some = slice(first, first + RUNS_AT_A_TIME)
                    values = np.broadcast_arrays(np.array(numbers[some]), *(column[:, some] for column in columns))
                    cells = np.transpose(values).ravel().tolist()  # The order is run, point, column.
                    yield (line * (len(cells) // len(values)) % tuple(cells)).encode()


def _escaped(text: str) -> str:
    """As a cell of a CSV file, within a format for the operator %."""
    return as_csv(["", ""], [[text, ""]]).decode()[2:-2].replace("%", "%%")
