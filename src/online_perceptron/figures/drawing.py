"""A figure's pictures and its CSV, from its table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from online_perceptron.errors import ComputationError
from online_perceptron.figures.cells import as_csv
from online_perceptron.figures.draw.picture import Panel, Trace
from online_perceptron.figures.symbols import setting_label
from online_perceptron.figures.table import Rows
from online_perceptron.store import files
from online_perceptron.store.files import Result
from online_perceptron.store.products import Contents
from online_perceptron.store.receipts import checksums, read_receipt

COLUMNS = ("series", "kind", "x", "y", "sem", "size", "runs", "x_sem", "alpha", "shape", "panel")

Page = list[tuple[Panel, list[tuple[Trace, Result]]]]


@dataclass(frozen=True)
class Comparison:
    """The digests of a series' simulated rows and of its theory's. Without the second, y is their difference."""

    simulation: str
    theory: str | None

    @classmethod
    def of(cls, traces: list[Trace], theory: Rows | None, reference: object) -> "Comparison | None":
        simulated = [trace.rows for trace in traces if trace.kind == "simulation"]
        if not simulated or not (theory or reference == "theory"):
            return None
        return cls(simulated[0], theory.digest if theory else None)

    def distance(self, table: dict[str, Result]) -> dict[str, float] | None:
        """The mean and the largest of simulation − theory in y, at equal α or at equal values of a swept x."""
        simulated = table[self.simulation]
        value = "z" if "z" in simulated else "y"
        gaps = simulated[value]
        if self.theory:
            theory = table[self.theory]
            along = "alpha" if len(np.unique(theory["alpha"])) > 1 and np.all(np.diff(theory["alpha"]) > 0) else "x"
            gaps = gaps - (theory["z"] if value == "z" else np.interp(simulated[along], theory[along], theory["y"]))
        known = np.flatnonzero(np.isfinite(gaps))
        if not len(known):
            return None
        worst = known[abs(gaps[known]).argmax()]
        found = {"mean": gaps[known].mean(), "largest": gaps[worst], "sem": np.nan_to_num(simulated["sem"][worst])}
        return {name: float(f"{round(value, 12):.2g}") for name, value in found.items()}


@dataclass(frozen=True)
class Drawing:
    """All that a figure's files depend on, besides its table."""

    name: str
    panels: list[Panel]
    comparisons: list[Comparison | None]
    styles: list[Any]

    def page(self, table: Any) -> Page:
        """Each trace with the rows that it plots."""
        return [
            (panel, [self._drawn(panel, trace, _columns(trace, table)) for trace in panel.traces])
            for panel in self.panels
        ]

    def contents(self, table_file: Path, inputs: Sequence[Path]) -> Contents:
        """The PDF, the PNG and the CSV, and how far each series' simulation lies from its theory."""
        from online_perceptron.figures.draw.page import render

        table = files.load(table_file)
        page = self.page(table)
        findings: dict[str, Any] = {"files read": checksums(inputs)} if inputs else {}
        findings["simulation minus theory"] = [each and each.distance(table) for each in self.comparisons]
        return [*render(page, self.styles, ["pdf", "png"]), as_csv(*rows_of(page))], findings

    def export(self, table_file: Path, suffix: str, figure_receipt: Path) -> Contents:
        """The picture in a further format, which takes the digest of the figure that it goes with."""
        from online_perceptron.figures.draw.page import render

        page = self.page(files.load(table_file))
        return render(page, self.styles, [suffix]), {"digest": read_receipt(figure_receipt)["digest"]}

    def _drawn(self, panel: Panel, trace: Trace, columns: Result) -> tuple[Trace, Result]:
        for column, axis in panel.axes.items():
            fits = np.isfinite(columns[column]) & ((columns[column] > 0) | (not axis.log))
            if trace.from_start and not fits[0] and fits[1:].any():  # a start such as l = 0 has no logarithm
                columns, fits = {name: values[1:] for name, values in columns.items()}, fits[1:]
            if not fits.all() and (trace.shape, column) != ("guide", "x") and (trace.kind, column) != ("data", "z"):
                raise ComputationError(
                    f"{self.name}, series {trace.name!r}: its {trace.kind} reaches {columns[column][~fits][0]:g}, "
                    f"which has no place on the {'logarithmic ' * axis.log}{column} axis."
                )
        is_first = trace.rows == next(each.rows for each in panel.traces if each.name == trace.name)
        notes = [self._slope(trace, columns)] if trace.slope else []
        if "on_bound" in columns and is_first and not panel.axes["x"].is_swept:  # one optimum serves the whole curve
            names = [*columns][[*columns].index("alpha") + 1 :]
            notes += [
                setting_label(name, columns[name][0], 3)
                for name in names
                if name not in ("low", "high", "run", "on_bound")
            ]
            notes += ["on a bound"] if columns["on_bound"][0] else []
        return replace(trace, note=", ".join(notes)), columns

    def _slope(self, trace: Trace, columns: Result) -> str:
        assert trace.slope
        x, y = columns["x"], columns["y"]
        inside = (trace.slope[0] <= x) & (x <= trace.slope[1]) & (x > 0) & (y != 0)
        if inside.sum() < 2:
            raise ComputationError(f"{self.name}, series {trace.name!r}: fewer than two points lie in its `slope`.")
        scatter = columns["sem"][inside]
        weights = abs(y[inside]) / scatter if (scatter > 0).all() else None
        exponent = np.polyfit(np.log(x[inside]), np.log(abs(y[inside])), 1, w=weights)[0]
        return f"slope {exponent:.2f}".replace("-", "−")


def _columns(trace: Trace, table: Mapping[str, Result]) -> Result:
    if not trace.file:
        return table[trace.rows]
    points = trace.file.columns()
    return {name: np.full(len(points["x"]), np.nan) for name in table[trace.rows]} | points


def rows_of(page: Page) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows of the CSV. After the usual columns come those that only this figure has."""
    parts: list[dict[str, Any]] = []
    for panel, drawn in page:
        across = np.concatenate(
            [columns["x"] for trace, columns in drawn if trace.shape != "guide"] or [np.arange(2.0)]
        )
        for trace, columns in drawn:
            if trace.shape == "guide":  # a level line, given by its two ends
                columns = {name: np.repeat(values, 2) for name, values in columns.items()}
                columns["x"] = np.array([across.min(), across.max()])
            words: dict[str, Any] = {
                "series": trace.name,
                "kind": trace.kind,
                "shape": trace.shape,
                "panel": panel.title,
            }
            swept = {
                axis.quantity: columns[name]
                for name, axis in panel.axes.items()
                if axis.is_swept and trace.shape != "guide"
            }
            for name, value in (trace.swept | swept).items():
                words[f"swept {name}" if name in (*COLUMNS, *columns) and name != "size" else name] = value
            parts.append(words | columns)
    header = list(dict.fromkeys([*COLUMNS, *(name for part in parts for name in part)]))
    rows: list[list[Any]] = []
    for part in parts:
        cells = [part.get(name, np.nan) for name in header]
        count = len(part["x"])
        rows += map(
            list,
            zip(*(cell.tolist() if isinstance(cell, np.ndarray) else [cell] * count for cell in cells), strict=True),
        )
    return header, rows
