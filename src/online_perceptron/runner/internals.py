"""Every use of Snakemake's inner objects. Each says what it buys; tests/workflow shows if one breaks."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# The shell command of our own rules. It is never run.
BY_A_WORKER = ": computed by a worker"


class Snakemake:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.home = Path(str(workflow.current_basedir))
        self.is_module: bool = workflow.modifier.parent_modifier is not None
        self.is_main_process: bool = workflow.is_main_process
        self.is_dry_run: bool = workflow.output_settings.dryrun
        self.cores: int = workflow.resource_settings.cores or 1
        # The files are read again, since Snakemake's merge loses their order and guesses at their types.
        given = [*map(Path, workflow.config_settings.configfiles)]
        self.config_files = [path for path in map(Path, workflow.configfiles) if path not in given] + given
        self.config_arguments: dict[str, Any] = dict(workflow.config_settings.config or {})
        self.prefix = Path(workflow.modifier.path_modifier.replace_prefix("figures/x", "output")).parents[1]

    def force(self, files: Iterable[Path]) -> None:
        """No trigger sees a changed parameter in a fresh clone, or an edited figure."""
        self._workflow.dag.forcefiles.update(map(str, files))

    @property
    def forces_jobs(self) -> bool:
        settings = self._workflow.dag_settings
        return bool(settings.forceall or settings.forcerun or settings.forcetargets)

    @property
    def is_batched(self) -> bool:
        """A gallery needs every figure, and would draw them all into the first batch."""
        return self._workflow.dag_settings.batch is not None

    @property
    def submits_arrays(self) -> bool:
        """Slurm gives every member of an array the resources of the first."""
        return bool(getattr(getattr(self._workflow, "executor_settings", None), "array_jobs", None))

    def pending_files(self) -> set[str]:
        """The outputs of the jobs that are due, for the time left. No log event has them beforehand."""
        return {str(file) for job in self._workflow.dag.needrun_jobs(exclude_finished=False) for file in job.output}

    def run_in_threads(self, owner: object) -> None:
        """Snakemake starts itself anew for a `run` job, in 1.5 s, unless the rule also has a shell command.

        `--force-use-threads` would do, but for the user's own rules too. The linter runs no job, and is
        shown the rules as they are written.
        """
        for rule in [] if "--lint" in sys.argv else self._workflow.rules:
            if rule.is_run and rule.module_globals.get("jobs") is owner and "workflow/rules" in rule.snakefile:
                rule.shellcmd = BY_A_WORKER

    def lift_rate_limit(self) -> None:
        """The default limit's timer would hold up the end of every local build for a second."""
        settings = self._workflow.scheduling_settings
        limit = settings and settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == (100, 1) and self._workflow.local_exec:
            settings.max_jobs_per_timespan = None

    def free_names(self, names: Iterable[str]) -> list[str]:
        """The names that no rule has. A rule that is defined later may still take one."""
        free, add_rule = [name for name in names if not self._workflow.is_rule(name)], self._workflow.add_rule
        self._workflow.add_rule = lambda rule, allow_overwrite=False: add_rule(
            rule, allow_overwrite or rule.name in free
        )
        return free
