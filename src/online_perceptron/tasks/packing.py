"""Jobs: tasks that are computed together, and whose results share a file.

A costly task is a job of its own. The small ones of a figure travel as a set, which takes over
whatever earlier sets already hold.
"""

import contextlib
import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from online_perceptron.errors import PerceptronError
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.simulation import costs
from online_perceptron.simulation.statistics import BATCH
from online_perceptron.store import files
from online_perceptron.store.files import Result
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.sources import AT_IMPORT, refuse_edits
from online_perceptron.tasks.task import Task, experiments_in

COSTLY_SECONDS = 10  # a shorter task is not worth a place of its own in a cluster's queue
LARGE_RESULT = 400_000  # A result of this many numbers has a file of its own, since a file is read whole.
MOST_THREADS = 8
SECONDS_PER_MEASUREMENT = 1e-7
SET = ".set"


def seconds_of(task: Task, threads: int = 1) -> float:
    """The time that a task takes on this many threads."""
    runs = task.runs()
    if runs is None:
        return task.seconds()
    seconds = task.seconds()
    for experiment in runs.experiments:
        parts, runs_in_part = costs.units_of_work(experiment, len(runs.numbers))
        seconds += math.ceil(parts / threads) * runs_in_part * seconds_per_run(experiment, runs.size, runs.alpha)
    return seconds


def seconds_per_run(experiment: Experiment, size: int, alpha: Floats) -> float:
    """To simulate one run, and to measure it at each α."""
    return costs.seconds_per_run(experiment, size, float(alpha.max())) + SECONDS_PER_MEASUREMENT * alpha.size


@dataclass(frozen=True)
class Job:
    """`tasks` maps each task to where it was asked for, such as a figure and a series. `stage` names its folder."""

    words: str
    tasks: Mapping[Task, str]
    stage: str
    code: str = AT_IMPORT

    @functools.cached_property
    def path(self) -> str:
        """Where its file lies, within the folder of results."""
        return f"{self.stage}/{self.words}.{digest(sorted(task.digest for task in self.tasks))}.npz"

    @property
    def is_set(self) -> bool:
        return self.words.endswith(SET)

    @property
    def _is_costly(self) -> bool:
        return not self.is_set and self.seconds() >= COSTLY_SECONDS

    def rule_names(self) -> set[str]:
        return {experiment.rule.name for task in self.tasks for experiment in experiments_in(task)}

    def seconds(self, threads: int = 1) -> float:
        return sum(seconds_of(task, threads) for task in self.tasks)

    def threads(self) -> int:
        """One for each ten seconds, as far as the engine can keep them busy."""
        runs = None if self.is_set else next(iter(self.tasks)).runs()
        parts = costs.units_of_work(runs.experiments[0], len(runs.numbers))[0] if runs else 1
        return min(parts, MOST_THREADS, math.ceil(self.seconds() / COSTLY_SECONDS))

    def megabytes(self, threads: int) -> float:
        simulated = [runs for task in self.tasks if (runs := task.runs())]
        working = [
            costs.megabytes(experiment, runs.size, runs.alpha.size * min(len(runs.numbers), BATCH), threads)
            for runs in simulated
            for experiment in runs.experiments
        ]
        return max(working, default=0) + 32 * sum(map(_kept_values, self.tasks)) / 1e6

    def seconds_left(self, results: Path) -> float:
        """On one core, for the tasks whose results are not to be had."""
        known = {name for path in self._earlier_files(results) for name in _names_in(path)}
        return sum(seconds_of(task) for task in self.tasks if task.digest not in known)

    def run(self, results: Path, threads: int, afresh: bool, progress: Callable[[float, str], object]) -> None:
        """Write the job's file. With `afresh` it computes even the results that earlier files hold."""
        refuse_edits(self.code)
        found = {} if afresh else self._taken_over(results)
        waiting = {task: seconds_of(task) for task in self.tasks if task.digest not in found}
        total, done = sum(waiting.values()), 0.0
        try:
            for task, seconds in waiting.items():

                def report(share: float, task: Task = task, before: float = done, own: float = seconds) -> None:
                    progress((before + share * own) / total, self.tasks[task])

                found[task.digest] = task.compute(threads, report)
                done += seconds
                report(1)
        except PerceptronError as error:
            finished = {task: where for task, where in self.tasks.items() if task.digest in found}
            if finished:  # a later set will take these over
                replace(self, tasks=finished)._save(results, found)
            raise type(error)(f"{self.tasks[task]}: {error}") from None
        self._save(results, found)

    def _save(self, results: Path, found: Mapping[str, Result]) -> None:
        refuse_edits(self.code)
        for path in [self._spare(results), results / self.path] if self._is_costly else [results / self.path]:
            files.save(path, dict(sorted(found.items())))

    def _spare(self, results: Path) -> Path:
        """Snakemake deletes the output of a job whose end it missed. A costly one has a copy here."""
        path = results / self.path
        return path.parent / ".spare" / path.name

    def _earlier_files(self, results: Path) -> list[Path]:
        return sorted((results / self.path).parent.glob(f"*{SET}.*.npz")) if self.is_set else [self._spare(results)]

    def _taken_over(self, results: Path) -> dict[str, Result]:
        wanted, found = {task.digest for task in self.tasks}, dict[str, Result]()
        for path in self._earlier_files(results):
            if useful := (wanted - found.keys()) & _names_in(path):
                with contextlib.suppress(FileNotFoundError, files.Damaged):
                    found |= {name: result for name, result in files.load(path).items() if name in useful}
        return found


_known_names: dict[Path, set[str]] = {}


def _names_in(path: Path) -> set[str]:
    if path not in _known_names:
        with contextlib.suppress(FileNotFoundError, files.Damaged):
            _known_names[path] = files.names_in(path)
    return _known_names.get(path, set())


def packed(name: str, tasks: Mapping[Task, str]) -> list[Job]:
    """The jobs for the tasks of one figure, or of one paper's claims."""
    unique = sorted({task.digest: task for task in tasks}.items())
    seconds = {task: seconds_of(task) for _, task in unique}
    alone = [task for task in seconds if seconds[task] >= COSTLY_SECONDS or _kept_values(task) >= LARGE_RESULT]
    jobs = [Job(_words_for(task, name), {task: tasks[task]}, task.stage) for task in alone]
    rest = {task: cost for task, cost in seconds.items() if cost < COSTLY_SECONDS and _kept_values(task) < LARGE_RESULT}
    for stage in sorted({task.stage for task in rest}):
        small = {task: cost for task, cost in rest.items() if task.stage == stage}
        jobs += [Job(as_words([name]) + SET, {task: tasks[task] for task in part}, stage) for part in _parts(small)]
    return jobs


def _kept_values(task: Task) -> int:
    runs = task.runs()
    return runs.kept * len(runs.alpha) * len(runs.numbers) if runs else 0


def _parts(seconds: Mapping[Task, float]) -> Iterator[list[Task]]:
    """The number of sets grows as the root of the work: enough for all cores, and few for a queue."""
    total = sum(seconds.values())
    count = min(math.ceil(math.sqrt(total) / 1.5), len(seconds))
    loads, parts = [0.0] * count, [list[Task]() for _ in range(count)]
    for task in sorted(seconds, key=seconds.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        loads[lightest] += seconds[task]
        parts[lightest].append(task)
    yield from parts


def _words_for(task: Task, otherwise: str) -> str:
    runs = task.runs()
    if runs is None:
        return as_words([otherwise])
    keys = runs.experiments[0].as_config()
    rule = keys.pop("rule")["name"]
    numbers = [
        f"{key}-{value:g}" if isinstance(value, float) else value if isinstance(value, str) else key
        for key, value in keys.items()
    ]
    return as_words([rule, f"N{runs.size}", f"runs{runs.numbers[0]}-{runs.numbers[-1]}", *numbers])


def as_words(parts: Iterable[str]) -> str:
    """A name that is safe in a file system, a shell and a queue."""
    return re.sub(r"[^A-Za-z0-9_.+-]", "-", "_".join(parts)).removesuffix(SET).strip("-")[:120] or "figure"
