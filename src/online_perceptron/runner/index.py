"""Finds the job or the figure behind the name of a result."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from online_perceptron.errors import PerceptronError
from online_perceptron.figures.plan import FigurePlan
from online_perceptron.runner.build import Build
from online_perceptron.tasks.packing import Job, as_words

Found = TypeVar("Found")


class Index:
    """It holds what has been planned so far, by paths within the folder of results."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.jobs: dict[str, Job] = {}
        self._tables: dict[str, FigurePlan] = {}
        self._due: dict[str, list[Job]] = {}

    def add(self, product: str) -> None:
        if product == "claims":
            self.add_jobs(self.build.claim_jobs)
        elif product in self.build.config.figures:
            self.add_jobs(filter(None, [self.build.plan(product).settling_job]))
            if not self.build.is_waiting(product):
                plan = self.build.settled_plan(product)
                self._tables[plan.table] = plan
                self.add_jobs(plan.jobs)

    def add_jobs(self, jobs: Iterable[Job]) -> None:
        self.jobs |= {job.path: job for job in jobs}
        self._due.clear()

    def job(self, path: str) -> Job:
        return self._found(path, self.jobs)

    def plan_of_table(self, name: str) -> FigurePlan:
        return self._found(f"aggregation/{name}.npz", self._tables)

    def due(self, stage: str) -> list[Job]:
        """The planned jobs of a stage that have no file yet."""
        if stage not in self._due:
            planned = [job for job in self.jobs.values() if job.stage == stage]
            self._due[stage] = [job for job in planned if not (self.build.results / job.path).exists()]
        return self._due[stage]

    def _found(self, path: str, among: Mapping[str, Found]) -> Found:
        """A cluster's node is asked for one result and has planned nothing, so it plans until it meets that name."""
        if path not in among:
            products = ["claims", *self.build.config.figures]
            # Most results carry the name of their figure.
            likely = [name for name in products if f"/{as_words([name])}." in path or path.startswith(f"{name}/")]
            for name in (*likely, *self.build.config.figures):
                self.add(name)
                if path in among:
                    break
            else:
                raise PerceptronError(
                    f"No result is named {path}. If this job was queued, the config or the code has changed "
                    "since: run again."
                )
        return among[path]
