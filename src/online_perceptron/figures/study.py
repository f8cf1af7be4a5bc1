"""The figures of a config, each planned when it is first wanted."""

from collections.abc import Iterable
from pathlib import Path

from online_perceptron.config.loading import Config
from online_perceptron.errors import InputError
from online_perceptron.figures.aggregation import compute
from online_perceptron.figures.plan import FigurePlan
from online_perceptron.figures.series import Context
from online_perceptron.store.files import Result
from online_perceptron.tasks.packing import packed
from online_perceptron.tasks.task import Task, rule_digest


class Study:
    """`results` is the folder of cached results."""

    def __init__(self, config: Config, results: Path) -> None:
        rule_digest.cache_clear()
        self.config, self.results = config, results
        overrides = config.top.model_dump(include={"size", "runs"}, exclude_none=True)
        self.context = Context(config.top.seed, overrides, self.fetch, config.top.style)
        self.counted: dict[str, FigurePlan] = {}
        self.fetched: list[str] = []

    def plan(self, name: str) -> FigurePlan:
        return self.plans([name])[0]

    def plans(self, names: Iterable[str]) -> list[FigurePlan]:
        """All are counted before any is planned, so that too large a build is refused at once."""
        names = list(names)
        try:
            for name in names:
                if name not in self.counted:
                    path = ("figures", *name.split("/"))
                    self.counted[name] = FigurePlan(name, self.config.figures[name], path, self.context)
            for name in names:
                self.counted[name].planned  # noqa: B018
        except InputError as error:
            raise self.config.hint(name, error) from None
        return [self.counted[name] for name in names]

    def fetch(self, tasks: dict[Task, str]) -> list[Result]:
        """The results of tasks, computed here and now unless they are cached."""
        jobs = packed("settling", tasks)
        self.fetched += [job.path for job in jobs]
        return [*map(compute(jobs, self.results, 1), tasks)]
