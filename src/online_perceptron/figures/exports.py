"""A figure's further formats."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from online_perceptron.errors import InputError
from online_perceptron.figures import tex
from online_perceptron.figures.description import with_own_symbols
from online_perceptron.figures.plan import FigurePlan
from online_perceptron.figures.runs import RunsFile
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.products import Contents
from online_perceptron.store.receipts import read_receipt
from online_perceptron.store.sources import source_digest

# A caption explains those of these that its figure has, by the source and the shape of a trace.
LEGEND = {
    ("theory", "line"): r"The theory, at $N$ = $\infty$, is drawn as lines.",
    ("simulation", "markers"): "Simulated markers are means over the runs, with bars of one standard error.",
    ("simulation", "band"): "A simulated line is the mean over the runs, in a band of one standard error.",
}


@dataclass(frozen=True)
class Export:
    """`text` is a digest of what it depends on besides its figure, if anything."""

    make: Callable[[], bytes | Iterable[bytes]]
    figure_receipt: Path
    text: str = ""

    @classmethod
    def of(cls, plan: FigurePlan, suffix: str, results: Path, pdf: Path, figure_receipt: Path) -> "Export":
        if suffix == "tex":
            drawn = {(trace.source, trace.shape.NAME) for each in plan.planned() for _, trace in each.shown}
            legend = [with_own_symbols(LEGEND[each], plan.context.symbols) for each in LEGEND if each in drawn]
            description = " ".join([plan.description, *legend])
            text = tex.figure_environment(
                plan.name, pdf.as_posix(), plan.keys.title or "", plan.keys.caption, description
            )
            return cls(text.encode, figure_receipt, digest(text))
        if suffix == "runs.csv":
            make = functools.partial(_runs_file(plan).chunks, results)
            return cls(make, figure_receipt, source_digest(RunsFile.__module__))
        return cls(functools.partial(plan.drawing.picture, results / plan.table, suffix), figure_receipt)

    def contents(self) -> Contents:
        """It takes the digest of the figure that it goes with."""
        return [self.make()], {"digest": read_receipt(self.figure_receipt)["digest"]}


def _runs_file(plan: FigurePlan) -> RunsFile:
    if not plan.context.lists_runs:
        raise InputError("the runs are kept only if `runs` is among the formats.", *plan.path, "formats")
    simulations = [
        (trace, each.panel.title, rows)
        for each in plan.planned()
        for rows, trace in each.shown
        if trace.source == "simulation" and rows.run is None
    ]
    return RunsFile(simulations, plan.jobs)
