"""What the Snakefile's rules call. All that leans on Snakemake's own objects is here."""

import functools
import gc
import math
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from snakemake.io import ancient
from snakemake.logging import logger
from snakemake_interface_common.exceptions import WorkflowError

from online_perceptron.build import SUFFIXES, Build
from online_perceptron.config import layers
from online_perceptron.errors import PerceptronError
from online_perceptron.pipeline import workers
from online_perceptron.pipeline.aggregation import Table
from online_perceptron.pipeline.code import Snapshot
from online_perceptron.pipeline.execution import compute, load_engines, load_plotting, write
from online_perceptron.pipeline.tasks import Task
from online_perceptron.plotting.labels import check_labels
from online_perceptron.report.captions import Captions

PAPER_GROUPS = ("drifting", "nonmonotonic")
SECONDS_PER_THREAD = 10  # a shorter job is not worth a place of its own in a cluster's queue
MOST_THREADS = 8
BASE_MEGABYTES = 1000


class Jobs:
    """The plan of a build, in the terms that Snakemake's rules ask for."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        gc.freeze()  # or each collection walks all of Snakemake's imports, for a fifth of the time
        self.workflow = workflow
        self.is_module = workflow.modifier.parent_modifier is not None
        with self._stopping_on_bad_input():
            self.build = self._plan(config)
            self.code = Snapshot()
            self.product = functools.cache(self.build.product)
            self.is_fresh = functools.cache(lambda name: self.product(name).is_fresh())
            if workflow.is_main_process:
                self._get_ready()
        self.captions = Captions(self.build)
        self._tasks: dict[str, Task] = {}
        self._unseen = self.build.tasks()
        self._lock = threading.Lock()
        # The members of a group share the one core that their cluster job was given.
        self._turn = threading.Lock() if workflow.remote_exec else nullcontext()

    def _plan(self, config: dict[str, Any]) -> Build:
        shipped, own = Path(str(self.workflow.current_basedir), "config.yaml"), Path("config.yaml")
        if self.is_module:  # the folder's own config.yaml is the host's
            root = Path(self.workflow.modifier.path_modifier.replace_prefix("figures/x", "output")).parents[1]
            return Build(layers.read(shipped), [config], root)
        # The files are read again: Snakemake's merge loses their order and guesses at their types.
        settings = self.workflow.config_settings
        overlays = [*map(layers.read, settings.configfiles), layers.from_command_line(settings.config or {})]
        return Build(layers.read(own if own.exists() else shipped), overlays)

    def _get_ready(self) -> None:
        """Check the labels that have not been drawn before, while workers load their libraries."""
        stale = {name: self.product(name) for name in self.build.figures if not self.is_fresh(name)}
        if (
            stale
            and (self.workflow.resource_settings.cores or 1) > 1
            and not self.workflow.output_settings.dryrun
        ):
            if not all(product.witness.exists() for product in stale.values()):
                workers.prepare("compute", load_engines)
            workers.prepare("plot", load_plotting)
        for name, product in stale.items():
            drawn = product.last_receipt().get("mathematics", ())
            if new := {
                label: path
                for label, path in self.build.figures[name].mathematics.items()
                if label not in drawn
            }:
                workers.run("plot", check_labels, new)

    # Targets and inputs. Digests decide what is stale, and `ancient` keeps dates out of it.

    def figure_files(self, *groups: str) -> list[str]:
        names = [name for name in self.build.figures if not groups or name.split("/")[0] in groups]
        return [f"figures/{name}{suffix}" for name in names for suffix in SUFFIXES]

    @property
    def figure_pattern(self) -> str:
        return "|".join(map(re.escape, self.build.figures)) or "no/figures"

    def inputs_of(self, name: str) -> list[str]:
        """The files behind a product. One that is not fresh is made again, whatever the dates."""
        product = self.product(name)
        shown = [*self.figure_files(), "figures/claims.csv"] if name == "report" else []
        if self.is_fresh(name):
            return ancient(shown + ([] if self._is_plain_build else self._paths(product.inputs())))
        self.workflow.dag.forcefiles.update(map(str, product.files))
        # Not ancient: Snakemake overlooks a forced job whose ancient input is being made again.
        return shown + self._paths(product.inputs())

    def _paths(self, tasks: Iterable[Task]) -> list[str]:
        """A plain build leaves out the results that exist, sparing Snakemake hundreds of jobs."""
        plain, paths = self._is_plain_build, [task.path for task in tasks]
        return [f"results/{path}" for path in paths if not (plain and (self.build.results / path).exists())]

    @property
    def _is_plain_build(self) -> bool:
        """False when jobs are forced, listed, drawn or reported, or when changed inputs count."""
        settings, running = self.workflow.dag_settings, self.workflow.execution_settings is not None
        triggers = {trigger.name for trigger in self.workflow.rerun_triggers}
        return (
            running
            and triggers == {"MTIME"}
            and not (settings.forceall or settings.forcerun or settings.forcetargets)
        )

    def results_for(self, wildcards: Any) -> list[str]:
        table = self.task(wildcards)
        assert isinstance(table, Table)
        return ancient(self._paths(table.inputs))

    def task(self, wildcards: Any) -> Task:
        with self._lock:
            while wildcards.digest not in self._tasks:
                if (task := next(self._unseen, None)) is None:
                    raise WorkflowError(
                        f"No result is named {wildcards.digest}. If this job was queued, the "
                        "config or the code has changed since: run again."
                    )
                self._tasks[task.digest] = task
        return self._tasks[wildcards.digest]

    def category(self, wildcards: Any) -> str:
        group = wildcards.figure.split("/")[0]
        return str(self.build.config.titles.get(group, group))

    def labels(self, wildcards: Any) -> dict[str, str]:
        return {
            "figure": wildcards.figure.split("/")[1],
            "title": self.build.figures[wildcards.figure].config.title or "",
        }

    # Resources follow from each task's size, and grow with each attempt.

    def group(self, wildcards: Any) -> str | None:
        return "small" if self.task(wildcards).seconds() < SECONDS_PER_THREAD else None

    def threads(self, wildcards: Any) -> int:
        return max(1, min(MOST_THREADS, math.ceil(self.task(wildcards).seconds() / SECONDS_PER_THREAD)))

    def megabytes(self, wildcards: Any, threads: int, attempt: int) -> int:
        return math.ceil(BASE_MEGABYTES + self.task(wildcards).megabytes(threads)) * int(2 ** (attempt - 1))

    def minutes(self, wildcards: Any, threads: int, attempt: int) -> int:
        """Three times the estimate, for slower nodes, and a minute to start and to compile."""
        return math.ceil(1 + 3 * self.task(wildcards).seconds() / threads / 60) * int(2 ** (attempt - 1))

    # Running.

    def compute(self, wildcards: Any, threads: int, log: Any) -> None:
        task = self.task(wildcards)
        with self._turn, self._logged(log, str(task)):
            workers.run("compute", compute, task, threads, self.build.results, self.code)

    def write(self, name: str, log: Any) -> None:
        with self._logged(log, name):
            if name in self.build.figures:
                workers.run("plot", write, self.product(name), self.code)
            else:
                self.product(name).write()

    def prune(self, log: Any) -> None:
        with self._logged(log, "prune"):
            logger.info(self.build.prune())

    def cut_overhead(self) -> None:
        """Call this after the rules. It does what no profile can, and changes no result."""
        workflow = self.workflow
        if not (self.is_module or workflow.remote_exec):
            workflow.onstart(self._lift_rate_limit)
            return
        # Out of the default profile's reach Snakemake starts itself anew for each job, at a
        # hundred times the cost of a typical task. It does not if the rule has a shell command
        # and, once on a cluster's node, is local to that node.
        for rule in workflow.rules:
            if rule.is_run and rule.module_globals.get("jobs") is self:
                rule.shellcmd = ": computed by a worker"
                if workflow.remote_exec:
                    rule.group = None
                    workflow.localrules(rule.name)

    def _lift_rate_limit(self, log: object) -> None:
        """Its timer would hold up the end of every local build for a second."""
        if self.workflow.local_exec:
            self.workflow.scheduler.job_rate_limiter = None

    @contextmanager
    def _logged(self, log: Any, what: str) -> Iterator[None]:
        began, outcome = time.perf_counter(), "failed"
        try:
            yield
            outcome = f"done in {time.perf_counter() - began:.2f} s"
        except PerceptronError as error:
            outcome = str(error)
            raise WorkflowError(outcome) from None
        finally:
            Path(log[0]).write_text(f"{what}\n{outcome}\n", encoding="utf-8")

    @contextmanager
    def _stopping_on_bad_input(self) -> Iterator[None]:
        try:
            yield
        except PerceptronError as error:
            sys.exit(f"Error: {error}")
