"""Every use of Snakemake's inner objects. Each says what it is for, and tests/workflow shows if one breaks."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from snakemake.io import IOFile
from snakemake.persistence import RECORD_FORMAT_VERSION
from snakemake.settings.types import RerunTrigger

# The shell command that our own rules are given. It is never run.
BY_A_WORKER = ": computed by a worker"


class Snakemake:
    """The running workflow, as our Snakefile sees it."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.home = Path(str(workflow.current_basedir))
        self.is_module: bool = workflow.modifier.parent_modifier is not None
        self.is_included: bool = not self.is_module and len(workflow.included_stack) > 1
        self.is_main_process: bool = workflow.is_main_process
        self.is_dry_run: bool = workflow.output_settings.dryrun
        self.prefix = Path(workflow.modifier.path_modifier.replace_prefix("figures/x", "output")).parents[1]

    @property
    def config_files(self) -> list[Path]:
        """Those that Snakemake has read into our `config`. Each overrides those before it."""
        given = [*map(Path, self._workflow.config_settings.configfiles)]
        files = [path for path in map(Path, self._workflow.configfiles) if path not in given] + given
        return [] if self.is_module else files

    @property
    def config_arguments(self) -> dict[str, Any]:
        return {} if self.is_module else dict(self._workflow.config_settings.config or {})

    @property
    def rule_names(self) -> set[str]:
        return {rule.name for rule in self._workflow.rules}

    def has_rule_for(self, file: str) -> bool:
        return any(rule.is_producer(file) for rule in self._workflow.rules)

    @property
    def only_touches(self) -> bool:
        return bool(self._workflow.touch)

    @property
    def forced_folders(self) -> set[str]:
        """The names of the folders in which the user has forced a rule's output, or a file."""
        dag = self._workflow.dag
        outputs = [*dag.forcefiles, *(output for rule in dag.forcerules for output in rule.output)]
        # The pattern of a wildcard may hold a slash.
        return {Path(output.partition("{")[0] + "_").parent.name for output in outputs}

    @property
    def submits_arrays(self) -> bool:
        """Slurm gives every member of an array the resources of the first."""
        return bool(getattr(getattr(self._workflow, "executor_settings", None), "array_jobs", None))

    def pending_files(self) -> set[str]:
        """The outputs of the jobs that are due, for the time left. No log event has them beforehand."""
        return {str(file) for job in self._workflow.dag.needrun_jobs(exclude_finished=False) for file in job.output}

    def sees_a_new_digest(self, outputs: Sequence[Path], digest: str) -> bool:
        """Whether Snakemake remembers other `params` for these files, and so reruns their job by itself."""
        records = [self._workflow.persistence.metadata(IOFile(path.as_posix())) for path in outputs]
        return RerunTrigger.PARAMS in self._workflow.rerun_triggers and all(
            record and record.record_format_version == RECORD_FORMAT_VERSION and repr(digest) not in record.params
            for record in records
        )

    def force(self, outputs: Iterable[Path]) -> None:
        """Snakemake has no trigger for a changed parameter in a fresh clone, nor for an edited figure."""
        self._workflow.dag.forcefiles.update(path.as_posix() for path in outputs)

    def run_in_threads(self, rules: Iterable[Any]) -> None:
        """Snakemake starts itself anew for a `run` job, in 1.5 s, unless the rule has a shell command too.

        `--force-use-threads` would do the same, but for the user's own rules as well.
        """
        for rule in rules:
            rule.shellcmd = BY_A_WORKER
