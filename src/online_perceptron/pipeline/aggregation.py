"""Turns results into the numbers that a figure plots. It knows nothing of labels or looks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from online_perceptron.digests import digest
from online_perceptron.model.quantities import QUANTITIES
from online_perceptron.model.teacher import Floats
from online_perceptron.pipeline import store
from online_perceptron.pipeline.tasks import Batch, Task
from online_perceptron.statistics import Tally

EXCESSES = ("excess", "abs_excess", "relative_excess")
COLUMNS = ("x", "y", "sem", "size", "runs", "x_sem", "alpha")

Load = Callable[[Task], store.Arrays]


@dataclass(eq=False)
class Piece:
    """Rows that come from one theory task, or from the batches of one ensemble."""

    tasks: list[Task]
    references: list[Task]
    swept: list[float] | None = None


@dataclass(eq=False)
class Source:
    """Where the rows of one trace come from."""

    x: str
    y: str
    pieces: list[Piece]

    @property
    def tasks(self) -> list[Task]:
        return [task for piece in self.pieces for task in piece.tasks + piece.references]

    @cached_property
    def digest(self) -> str:
        return digest(
            self.x, self.y, [task.digest for task in self.tasks], [piece.swept for piece in self.pieces]
        )

    def rows(self, load: Load) -> Floats:
        """An array with the COLUMNS. What does not apply is NaN."""
        tables = []
        for piece in self.pieces:
            columns = (_simulated if isinstance(piece.tasks[0], Batch) else _theoretical)(self, piece, load)
            if piece.swept is not None:
                columns |= {"x": piece.swept, "x_sem": np.nan}
            tables.append(
                np.column_stack(np.broadcast_arrays(*(columns.get(name, np.nan) for name in COLUMNS)))
            )
        return np.vstack(tables)


@dataclass(eq=False)
class Table(Task):
    """The rows of every trace of a figure, by the digest of their source."""

    stage = "aggregation"
    sources: list[Source]

    @cached_property
    def inputs(self) -> list[Task]:
        return list({task.digest: task for source in self.sources for task in source.tasks}.values())

    def parameters(self) -> list[object]:
        return [sorted({source.digest for source in self.sources})]

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        def load(task: Task) -> store.Arrays:
            return store.load(results / task.path) if results else task.compute(threads, None)

        return {
            source.digest: source.rows(load) for source in sorted(self.sources, key=lambda each: each.digest)
        }

    def __str__(self) -> str:
        return f"{len(self.sources)} trace(s) from {len(self.inputs)} result(s)"


def _excess(kind: str, difference: Floats, reference: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "excess": difference,
            "abs_excess": abs(difference),
            "relative_excess": abs(difference) / reference,
        }[kind]


def _theoretical(source: Source, piece: Piece, load: Load) -> dict[str, Any]:
    values = dict(load(piece.tasks[0]))
    if piece.references:
        reference = load(piece.references[0])["error"]
        values |= {kind: _excess(kind, values["error"] - reference, reference) for kind in EXCESSES}
    return {"x": values.get(source.x, np.nan), "y": values[source.y], "alpha": values.get("alpha", np.nan)}


def _simulated(source: Source, piece: Piece, load: Load) -> dict[str, Any]:
    first = piece.tasks[0]
    assert isinstance(first, Batch)
    tallies = {name: Tally() for name in (*QUANTITIES, "pair")}
    paired = bool(piece.references) and isinstance(piece.references[0], Batch)
    fixed = load(piece.references[0])["error"][:, None] if piece.references and not paired else None
    for index, batch in enumerate(piece.tasks):
        result = load(batch)
        errors = result["errors"]
        for name in QUANTITIES:
            tallies[name].merge(errors.shape[1], *result[name])
        if piece.references:
            others = load(piece.references[index])["errors"] if paired else fixed + 0 * errors
            tallies["pair"].add(np.array([errors - others, others]))

    alpha = first.alpha.mean(1)
    values = {name: (tallies[name].mean, tallies[name].sem) for name in QUANTITIES} | {
        "alpha": (alpha, np.nan)
    }
    if piece.references:
        (difference, reference), (difference_sem, reference_sem) = (tallies["pair"].mean, tallies["pair"].sem)
        # The error of a ratio of paired means, to first order: that of e - ratio × reference.
        covariance = (tallies["error"].sem ** 2 - difference_sem**2 - reference_sem**2) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = difference / reference
            ratio_sem = (
                np.sqrt(abs(difference_sem**2 - 2 * ratio * covariance + (ratio * reference_sem) ** 2))
                / reference
            )
        sems = difference_sem, difference_sem, ratio_sem
        values |= {
            kind: (_excess(kind, difference, reference), sem)
            for kind, sem in zip(EXCESSES, sems, strict=True)
        }
    (x, x_sem), (y, sem) = values.get(source.x, (np.nan, np.nan)), values[source.y]
    return {
        "x": x,
        "y": y,
        "sem": sem,
        "size": first.size,
        "runs": tallies["error"].runs,
        "x_sem": x_sem,
        "alpha": alpha,
    }
