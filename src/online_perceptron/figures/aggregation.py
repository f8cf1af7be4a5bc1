"""Gathers a figure's table from the files of its jobs."""

import functools
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from online_perceptron.bars import LateBar
from online_perceptron.figures.table import Load, Rows
from online_perceptron.store import files
from online_perceptron.store.files import Result
from online_perceptron.store.sources import refuse_edits
from online_perceptron.tasks.packing import Job
from online_perceptron.tasks.task import Task

# The columns of each trace, by the digest of its rows.
Table = Mapping[str, Result]


def loader(jobs: Iterable[Job], results: Path) -> Load:
    """A function that gives the result of any task of these jobs, and holds few files in memory."""
    jobs_by_task = {task.digest: job for job in jobs for task in job.tasks}
    opened = functools.cache(files.load)

    def load(task: Task) -> Result:
        job = jobs_by_task[task.digest]
        return (opened if job.is_set else files.load)(results / job.path)[task.digest]

    return load


def compute(jobs: list[Job], results: Path, threads: int) -> Load:
    """Run here and now the jobs whose files are missing. A bar shows any that takes over two seconds."""
    due = [job for job in jobs if not (results / job.path).exists()]
    seconds = [job.seconds() for job in due]
    with closing(LateBar(sum(seconds), bar_format="{l_bar}{bar}| {elapsed} gone")) as bar:
        for index, job in enumerate(due):

            def report(share: float, where: str, index: int = index) -> None:
                bar.show(sum(seconds[:index]) + share * seconds[index])

            job.run(results, threads, False, report)
    return loader(jobs, results)


def table_of(rows: Iterable[Rows], load: Load) -> Table:
    return {each.digest: each.compute(load) for each in sorted(rows, key=lambda each: each.digest)}


def aggregate(rows: list[Rows], jobs: list[Job], results: Path, path: str) -> None:
    refuse_edits()
    files.save(results / path, table_of(rows, loader(jobs, results)))
