"""NAME.runs.csv: every run's value at every point. It is written batch by batch, so it needs little memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from online_perceptron.figures.aggregation import loader
from online_perceptron.figures.cells import as_csv
from online_perceptron.figures.columns import swept_column
from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.table import Rows
from online_perceptron.tasks.packing import Job

RUNS_AT_A_TIME = 500


@dataclass(frozen=True)
class RunsFile:
    """`simulations` has the trace, the panel and the rows of each simulated series."""

    simulations: list[tuple[Trace, str, Rows]]
    jobs: list[Job]

    def chunks(self, results: Path) -> Iterator[bytes]:
        load, has_z = loader(self.jobs, results), any("z" in rows.axes for _, _, rows in self.simulations)
        swept = [*dict.fromkeys(name for trace, _, _ in self.simulations for name in trace.swept)]
        yield as_csv(["series", "run", "x", "y", "panel", *(["z"] if has_z else []), *map(swept_column, swept)], [])
        for trace, panel, rows in self.simulations:
            z = ["%.12g" if "z" in rows.axes else ""] if has_z else []
            settings = [_escaped(trace.swept.get(name, "")) for name in swept]
            line = ",".join([_escaped(trace.name), "%d,%.12g,%.12g", _escaped(panel), *z, *settings]) + "\n"
            for numbers, columns in rows.each_batch(load):
                for first in range(0, len(numbers), RUNS_AT_A_TIME):
                    some = slice(first, first + RUNS_AT_A_TIME)
                    values = np.broadcast_arrays(np.array(numbers[some]), *(column[:, some] for column in columns))
                    cells = np.transpose(values).ravel().tolist()  # The order is run, point, column.
                    yield (line * (len(cells) // len(values)) % tuple(cells)).encode()


def _escaped(value: object) -> str:
    """As a cell of a CSV file, within a format for the operator %."""
    return as_csv(["", ""], [[value, ""]]).decode()[2:-2].replace("%", "%%")
