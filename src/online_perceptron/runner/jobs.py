"""What the Snakefile's rules call."""

import functools
import gc
import math
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_common.exceptions import WorkflowError

from online_perceptron.claims.measurements import GROUPS
from online_perceptron.config import reading
from online_perceptron.config.home import config_file
from online_perceptron.config.loading import Config
from online_perceptron.errors import PerceptronError
from online_perceptron.figures.aggregation import aggregate
from online_perceptron.figures.draw.typed import check_typed
from online_perceptron.report.captions import Captions
from online_perceptron.runner import launch, workers
from online_perceptron.runner.build import Build
from online_perceptron.runner.internals import Snakemake
from online_perceptron.runner.logs import ProgressLog
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.receipts import read_receipt
from online_perceptron.store.sources import AT_IMPORT
from online_perceptron.tasks.packing import Job, as_words

BASE_MEGABYTES = 1000
# Set for a forced build, and inherited by a cluster's nodes.
AFRESH = "ONLINE_PERCEPTRON_AFRESH"


@contextmanager
def stopping_on_bad_input() -> Iterator[None]:
    try:
        yield
    except PerceptronError as error:
        sys.exit(f"Error: {error}")


class Jobs:
    """The plan of a build, in the terms that Snakemake's rules ask for."""

    @stopping_on_bad_input()
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        # Or the collector walks Snakemake's imports and our plan again and again, for a quarter of the time.
        gc.freeze()
        gc.set_threshold(100_000)
        self.snakemake = snakemake = Snakemake(workflow)
        if snakemake.is_module:  # the folder's own config.yaml is the host's
            layers = [reading.read(snakemake.home / "config.yaml"), config]
        else:
            launch.refuse_repeated_options(sys.argv[1:] if snakemake.is_main_process else [])
            files = [config_file(snakemake.home), *snakemake.config_files]
            layers = [*map(reading.read, files), reading.from_command_line(snakemake.config_arguments)]
        self.build = Build(Config(layers), snakemake.prefix)
        # A config that has not been built before will need the engines, which load while we plan.
        self._mark = self.build.results / "logs" / f".{digest(repr(layers), AT_IMPORT)}.built"
        if self._may_prepare and not self._mark.exists():
            workers.prepare("compute")
        self.captions = Captions(self.build.product, self.build.plan)
        self.known: dict[str, Job] = {}  # by path, as far as they have been planned
        self.stale: set[str] = set()
        self._tables: dict[str, str] = {}  # the figure of each
        self.seen: set[str] = set()  # the products in this build
        if snakemake.is_main_process:
            logger.info(
                f"online-perceptron: {len(self.build.config.figures)} figures in the config.", extra={"jobs": self}
            )

    # Targets and inputs.

    @stopping_on_bad_input()
    def files_of(self, groups: Iterable[str]) -> list[str]:
        """The figures of these groups, and the gallery of each that is the user's own."""
        names = self.build.figures_in(groups)
        self.build.plans(names)
        pages = [f"figures/{group}/README.md" for group in self.build.own_groups if group in groups]
        return [f"figures/{name}{suffix}" for name in names for suffix in self.build.suffixes(name)] + self._last(pages)

    def everything(self, wildcards: Any) -> list[str]:
        pages = self._last(["figures/README.md", "figures/article.pdf"])
        return [*self.files_of(self.build.config.top.figures), "figures/claims.csv", *pages]

    def _last(self, pages: list[str]) -> list[str]:
        """`--batch` divides the sorted inputs, so there a page is asked for by its log, which sorts last."""
        logs = [re.sub(r"figures/(.*)\.md", r"results/logs/galleries/\1.log", page) for page in pages]
        logs = [log.replace("figures/article.pdf", "results/logs/article.log") for log in logs]
        return logs if self.snakemake.is_batched else pages

    def papers(self, wildcards: Any) -> list[str]:
        return self.files_of(GROUPS)

    def group(self, name: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: self.files_of([name])

    def groups_without_a_rule(self) -> list[str]:
        return self.snakemake.free_names(self.build.config.top.figures)

    @property
    def figure_pattern(self) -> str:
        return "|".join(map(re.escape, self.build.config.figures)) or "no/figures"

    @property
    def page_pattern(self) -> str:
        return "|".join(
            re.escape(f"{folder}README") for folder in ("", *(f"{each}/" for each in self.build.own_groups))
        )

    @stopping_on_bad_input()
    def inputs_of(self, name: str) -> list[str]:
        """The files behind a product. One that is stale is made again, whatever the dates."""
        product, inputs = self.build.product(name), self.build.inputs(name)
        if name in self.seen:
            return inputs
        self.seen.add(name)
        self._register(name.partition(":")[0])
        self.snakemake.lift_rate_limit()
        if self.snakemake.is_main_process and self.snakemake.forces_jobs:
            os.environ[AFRESH] = "1"
        # Files that came with a clone have no results here, and the first build makes them again.
        is_made_here = all((self.snakemake.prefix / path).exists() for path in inputs)
        if not (is_made_here and product.is_fresh()):
            product.refuse_foreign_files()
            self.stale.add(name)
            self.snakemake.force(product.files)
            if self.build.figure_of(name) and self.snakemake.is_main_process:
                self._get_ready(name.partition(":")[0], is_made_here)
        return inputs

    @property
    def _may_prepare(self) -> bool:
        return self.snakemake.is_main_process and self.snakemake.cores > 1 and not self.snakemake.is_dry_run

    def _get_ready(self, figure: str, has_results: bool) -> None:
        """Check the labels, colours and styles that have not been drawn before, while workers load their libraries."""
        if self._may_prepare:
            workers.prepare("plot")
            if not has_results:
                workers.prepare("compute")
        drawn = read_receipt(self.build.product(figure).receipt).get("typed", ())
        new = {label: path for label, path in self.build.plan(figure).typed.items() if label not in drawn}
        if new:
            workers.run("plot", check_typed, new)

    def _register(self, name: str) -> None:
        if name in self.build.config.figures:
            self._tables[self.build.plan(name).table] = name
            self.known |= {job.path: job for job in self.build.plan(name).jobs}
        elif name == "claims":
            self.known |= {job.path: job for job in self.build.claim_jobs}

    @stopping_on_bad_input()
    def _find(self, path: str, among: dict[str, Any]) -> Any:
        """A result may be asked for by its own name, as on a cluster's node. Its words say where to look first."""
        if path not in among:
            names = ["claims", *self.build.config.figures]
            for name in sorted(
                names, key=lambda name: f"/{as_words([name])}." not in path.replace("claims/", "/claims.")
            ):
                self._register(name)
                if path in among:
                    break
            else:
                raise PerceptronError(
                    f"No result is named {path}. If this job was queued, the config or the code has changed "
                    "since: run again."
                )
        return among[path]

    def results_for(self, wildcards: Any) -> list[str]:
        figure = self._find(f"aggregation/{wildcards.table}.npz", self._tables)
        plan = self.build.plan(figure)
        # A module's prefix is put before any relative path, and does not belong before the user's.
        data = [
            path.absolute() if self.snakemake.is_module else path for series in plan.series for path in series.files
        ]
        return [*(f"results/{job.path}" for job in plan.jobs), *map(os.path.normpath, data)]

    def category(self, wildcards: Any) -> str:
        group = wildcards.figure.split("/")[0]
        return str(self.build.config.top.titles.get(group, group))

    def labels(self, wildcards: Any) -> dict[str, str]:
        return {"figure": wildcards.figure.split("/")[1], "title": self.build.plan(wildcards.figure).config.title or ""}

    # Resources follow from each job's size, and grow with each attempt.

    def job(self, wildcards: Any) -> Job:
        """A rule that computes results has one wildcard, named after their folder."""
        ((stage, name),) = wildcards.items()
        return self._find(f"{stage}/{name}.npz", self.known)

    def _sharing_resources(self, wildcards: Any) -> list[Job]:
        job = self.job(wildcards)
        return self._of_stage(job.path.split("/")[0], len(self.known)) if self.snakemake.submits_arrays else [job]

    @functools.cache  # noqa: B019
    def _of_stage(self, stage: str, known: int) -> list[Job]:
        jobs = [job for path, job in self.known.items() if path.startswith(stage)]
        return self._due(jobs) or jobs

    def _due(self, jobs: Iterable[Job]) -> list[Job]:
        return [job for job in jobs if not (self.build.results / job.path).exists()]

    def threads(self, wildcards: Any) -> int:
        return max(job.threads() for job in self._sharing_resources(wildcards))

    def megabytes(self, wildcards: Any, threads: int, attempt: int) -> int:
        most = max(job.megabytes(threads) for job in self._sharing_resources(wildcards))
        return math.ceil(BASE_MEGABYTES + most) * int(2 ** (attempt - 1))

    def minutes(self, wildcards: Any, threads: int, attempt: int) -> int:
        """Three times the estimate, for slower nodes, and two minutes to start and to compile."""
        seconds = max(job.seconds(min(threads, job.threads())) for job in self._sharing_resources(wildcards))
        return math.ceil(2 + 3 * seconds / 60) * int(2 ** (attempt - 1))

    # Running.

    @functools.cached_property
    def _turns(self) -> AbstractContextManager[Any]:
        """A few small jobs take turns, since a second worker would take longer to load the engines."""
        due = self._due(self.known.values())
        if len(due) <= 4 and sum(job.seconds() for job in due) < 2:
            return threading.Lock()
        return nullcontext()

    def compute(self, wildcards: Any, threads: int, log: Any) -> None:
        job = self.job(wildcards)
        with self._turns, _logged(log, "\n".join(dict.fromkeys(job.tasks.values()))):
            workers.run(
                "compute", job.run, self.build.results, threads, AFRESH in os.environ, ProgressLog(Path(log[0]))
            )

    def aggregate(self, wildcards: Any, log: Any) -> None:
        plan = self.build.plan(self._tables[f"aggregation/{wildcards.table}.npz"])
        with _logged(log, plan.name):
            aggregate(plan.rows, plan.jobs, self.build.results, plan.table)

    def write(self, name: str, log: Any) -> None:
        product = self.build.product(name)
        with _logged(log, name):
            for note in workers.run("plot", product.write) if self.build.figure_of(name) else product.write():
                logger.warning(note)
        self._mark.touch()

    def prune(self, log: Any) -> None:
        with _logged(log, "prune"):
            logger.info(self.build.prune())


@contextmanager
def _logged(log: Any, what: str) -> Iterator[None]:
    file, began = ProgressLog(Path(log[0])), time.perf_counter()
    file.add(what)
    try:
        yield
    except PerceptronError as error:
        file.fail(str(error))
        raise WorkflowError(str(error)) from None
    file.add(f"Done in {time.perf_counter() - began:.2f} s.")
