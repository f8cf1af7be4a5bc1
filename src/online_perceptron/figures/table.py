"""Turns results into the numbers that a figure plots. It knows nothing of labels or looks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from online_perceptron.cache.store import Result
from online_perceptron.cache.task import Digested, Task
from online_perceptron.engines.statistics import Tally
from online_perceptron.model.teacher import Floats

EXCESSES = ("excess", "abs_excess", "relative_excess")

Load = Callable[[Task], Result]


@dataclass(frozen=True)
class Part:
    """The rows of one experiment: from one theory task, or from the batches of one simulation.

    An excess is measured from the `references`. `given` holds what is known beforehand, such as the
    value of a swept parameter.
    """

    tasks: Sequence[Task]
    references: Sequence[Task] = ()
    given: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Rows(Digested):
    """The rows of one trace. `axes` names the quantity in the columns x, y and perhaps z."""

    axes: dict[str, str]
    parts: list[Part]

    @property
    def tasks(self) -> Iterator[Task]:
        for part in self.parts:
            yield from (*part.tasks, *part.references)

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
        means |= part.given
        return {
            **{column: means.get(quantity, np.nan) for column, quantity in self.axes.items()},
            "sem": sems.get(self.axes.get("z", self.axes["y"]), means.get("sem", np.nan)),
            "size": runs.size if runs else np.nan,
            "runs": means.get("runs", np.nan),
            "x_sem": sems.get(self.axes["x"], np.nan),
            "alpha": means.get("alpha", np.nan),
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


def _simulated(part: Part, load: Load) -> tuple[dict[str, Any], dict[str, Any]]:
    """The mean and the standard error of each quantity."""
    tallies: dict[str, Tally] = {}
    difference, reference = Tally(), Tally()
    for index, batch in enumerate(part.tasks):
        result = load(batch)
        errors = result["each error"]
        for name, summary in result.items():
            if summary.ndim == 2 and not name.startswith("each "):
                tallies.setdefault(name, Tally()).merge(errors.shape[1], *summary)
        if part.references:
            is_paired = part.references[0].runs() is not None
            other = load(part.references[index if is_paired else 0])
            others = np.broadcast_to(other["each error"] if is_paired else other["error"][:, None], errors.shape)
            difference.add(errors - others)
            reference.add(others)

    means: dict[str, Any] = {name: values for name, values in result.items() if values.ndim == 1}
    means |= {name: tally.mean for name, tally in tallies.items()} | {"runs": tallies["error"].runs}
    sems = {name: tally.sem for name, tally in tallies.items()}
    if part.references:
        # The error of a ratio of paired means, to first order: that of e - ratio × reference.
        covariance = (sems["error"] ** 2 - difference.sem**2 - reference.sem**2) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = difference.mean / reference.mean
            variance = difference.sem**2 - 2 * ratio * covariance + (ratio * reference.sem) ** 2
            ratio_sem = np.sqrt(abs(variance)) / reference.mean
        means |= _excesses(difference.mean, reference.mean)
        sems |= dict(zip(EXCESSES, (difference.sem, difference.sem, ratio_sem), strict=True))
    return means, sems
