"""Turns results into the numbers that a figure plots. It knows nothing of labels or looks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from online_perceptron.model.state import EXCESSES
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation.statistics import Tally
from online_perceptron.store.files import Result
from online_perceptron.tasks.batch import DIFFERENCE, REFERENCE
from online_perceptron.tasks.settling import refuse_unsettled
from online_perceptron.tasks.task import Digested, Task

Load = Callable[[Task], Result]


@dataclass(frozen=True)
class Part:
    """The rows of one experiment: from one theory task, or from the batches of one simulation.

    An excess is measured from a theory in `references`, or else from the batches' second experiment.
    `given` holds what is known beforehand, such as the value of a swept parameter. `first_runs` is a
    further batch, for the runs that are drawn singly. Runs that are drawn as stationary have a `settling`
    task, and as `last` the α that was chosen by it.
    """

    tasks: Sequence[Task]
    references: Sequence[Task] = ()
    given: Mapping[str, Any] = field(default_factory=dict)
    first_runs: Task | None = None
    settling: Task | None = None
    last: float | None = None


@dataclass(frozen=True, eq=False)
class Rows(Digested):
    """The rows of one trace. `axes` names the quantity in the columns x, y and perhaps z.

    `also` are further columns. `quantiles` of the runs give the columns `low` and `high`. With a `run`,
    the rows are that run's and not the mean.
    """

    axes: dict[str, str]
    parts: list[Part]
    also: tuple[str, ...] = ()
    quantiles: tuple[float, float] | None = None
    run: int | None = None

    @property
    def tasks(self) -> Iterator[Task]:
        for part in self.parts:
            yield from (*part.tasks, *part.references, *filter(None, [part.settling]))

    def compute(self, load: Load) -> Result:
        """Columns by name. What does not apply is NaN."""
        found = [self._columns(part, load) for part in self.parts]
        lengths = [max(np.size(column) for column in columns.values()) for columns in found]
        table = {name: np.empty(sum(lengths)) for name in found[0]}
        for columns, length, end in zip(found, lengths, np.cumsum(lengths), strict=True):
            for name, column in columns.items():
                table[name][end - length : end] = column
        return table

    def _columns(self, part: Part, load: Load) -> dict[str, Any]:
        runs = part.tasks[0].runs() if part.tasks else None
        means, sems = _simulated(part, load) if runs else (_theoretical(part, load), {})
        sems = {name: sem for name, sem in sems.items() if name not in part.given}
        if runs and part.settling:
            sem = sems.get(self.axes.get("z", self.axes["y"]), [np.nan])[0]
            refuse_unsettled(load(part.settling), sem, part.last, runs.experiments[0])
        spread: dict[str, Any] = {}
        if self.quantiles:
            each = _each_run(part, load, self.axes["y"])
            spread["low"], spread["high"] = np.quantile(each, self.quantiles, axis=1, overwrite_input=True)
        if self.run is not None:
            means |= {name: _each_run(part, load, name)[:, self.run] for name in self.axes.values() if name in sems}
            means["runs"], sems, spread["run"] = 1, {}, self.run
        means |= part.given
        return {
            **{column: means.get(quantity, np.nan) for column, quantity in self.axes.items()},
            "sem": sems.get(self.axes.get("z", self.axes["y"]), means.get("sem", np.nan)),
            "size": runs.size if runs else np.nan,
            "runs": means.get("runs", np.nan),
            "x_sem": sems.get(self.axes["x"], np.nan),
            "alpha": means.get("alpha", np.nan),
            **spread,
            **{name: means.get(name, np.nan) for name in self.also},
        }


def _excesses(difference: Floats, reference: Floats) -> dict[str, Floats]:
    with np.errstate(divide="ignore", invalid="ignore"):
        return dict(zip(EXCESSES, (difference, abs(difference), abs(difference) / reference), strict=True))


def _theoretical(part: Part, load: Load) -> dict[str, Any]:
    values = dict(load(part.tasks[0])) if part.tasks else {}
    if part.references and values:
        reference = load(part.references[0]).get("error", np.array(np.nan))
        values |= _excesses(values["error"] - reference, reference)
    return values


def _each_run(part: Part, load: Load, quantity: str) -> Floats:
    """Indexed [point, run]."""
    batches = []
    for result in map(load, part.tasks):
        if quantity in EXCESSES:
            others = load(part.references[0])["error"][:, None] if part.references else result[f"each {REFERENCE}"]
            batches.append(_excesses(result["each error"] - others, others)[quantity])
        else:
            batches.append(result[f"each {quantity}"])
    return np.hstack(batches)


def _simulated(part: Part, load: Load) -> tuple[dict[str, Any], dict[str, Any]]:
    """The mean and the standard error of each quantity."""
    tallies: dict[str, Tally] = {}
    for batch in part.tasks:
        runs, result = batch.runs(), dict(load(batch))
        assert runs
        if part.references:  # A theory has no scatter.
            mean, squares = result["error"]
            level = np.broadcast_to(load(part.references[0])["error"], mean.shape)
            result |= {REFERENCE: np.array([level, 0 * level]), DIFFERENCE: np.array([mean - level, squares])}
        for name, summary in result.items():
            if summary.ndim == 2 and not name.startswith("each "):
                tallies.setdefault(name, Tally()).merge(len(runs.numbers), *summary)

    means: dict[str, Any] = {name: values for name, values in result.items() if values.ndim == 1}
    means |= {name: tally.mean for name, tally in tallies.items()} | {"runs": tallies["error"].runs}
    sems = {name: tally.sem for name, tally in tallies.items()}
    if REFERENCE in tallies:
        difference, reference = tallies[DIFFERENCE], tallies[REFERENCE]
        # The error of a ratio of paired means, to first order: that of e - ratio × reference.
        covariance = (sems["error"] ** 2 - difference.sem**2 - reference.sem**2) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = difference.mean / reference.mean
            variance = difference.sem**2 - 2 * ratio * covariance + (ratio * reference.sem) ** 2
            ratio_sem = np.sqrt(abs(variance)) / reference.mean
        means |= _excesses(difference.mean, reference.mean)
        sems |= dict(zip(EXCESSES, (difference.sem, difference.sem, ratio_sem), strict=True))
    return means, sems
