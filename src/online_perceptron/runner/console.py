"""What a user sees of a build, made from Snakemake's log events."""

import logging
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from online_perceptron.runner.changes import why_stale
from online_perceptron.runner.internals import BY_A_WORKER
from online_perceptron.runner.jobs import Jobs
from online_perceptron.runner.logs import ProgressLog
from online_perceptron.tasks.packing import Job

# Rough seconds for a job that computes no result, by the end of its first output.
SECONDS = {".pdf": 0.35, ".npz": 0.01}
# Once a build has begun, these are the messages of Snakemake's own that matter.
WORTH_SHOWING = ("Nothing to be done", "Considering only batch", "Terminating", "Will exit after")
SAID_BETTER_BY_US = (
    "Exiting because a job",
    "At least one job did not",
    "Error in group",
    "Cannot restore",
    "Restored previous",
)
SCREENFUL = 14


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


class Console:
    """`as_snakemake` formats a record as Snakemake would."""

    def __init__(
        self, jobs: Jobs, stream: TextIO, as_snakemake: Callable[[logging.LogRecord], str], quiet: bool
    ) -> None:
        self.jobs, self.stream, self.as_snakemake, self.quiet = jobs, stream, as_snakemake, quiet
        self.seconds: dict[str, float] = {}  # the estimate for each pending output of ours
        self.started: dict[int, Any] = {}
        self.running: dict[int, Any] = {}
        self.made: list[str] = []
        self.said: set[str] = set()
        self.failed: set[int] = set()
        self.done, self.began, self.has_begun, self.log_file = 0.0, time.time(), False, ""
        self.bar: Any = None
        self.lock, self.closed = threading.RLock(), threading.Event()

    def handle(self, record: Any) -> None:
        event = str(getattr(record, "event", ""))
        with self.lock:
            if event in ("workflow_started", "run_info", "job_info", "job_finished", "job_error"):
                getattr(self, f"_on_{event}")(record)
            elif event == "shellcmd":
                if record.shellcmd and record.shellcmd != BY_A_WORKER:
                    self.say(record.shellcmd)
            else:
                self._on_message(record)

    def say(self, text: str) -> None:
        tqdm.write(re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "?", text), self.stream)
        self.stream.flush()

    def _say_once(self, text: str) -> None:
        if text not in self.said:
            self.said.add(text)
            self.say(text)

    def _on_message(self, record: Any) -> None:
        text = record.getMessage().strip()
        is_snakemakes = "snakemake" in Path(record.pathname).parent.as_posix().rpartition("-packages/")[2]
        if text.startswith("Complete log"):
            self.log_file = text.partition(": ")[2]
        elif text.startswith("Assuming unrestricted"):
            return
        elif record.levelno >= logging.WARNING:
            # A fault of ours is in its job's log, and is told when that job is.
            is_ours = self.started and "WorkflowError" in text and "workflow/rules/" in text
            if not (is_ours or any(words in text for words in SAID_BETTER_BY_US)):
                self._say_once(self.as_snakemake(record))
        elif not (self.has_begun and is_snakemakes) or text.startswith(WORTH_SHOWING):
            self.say(self.as_snakemake(record))

    def _on_workflow_started(self, record: Any) -> None:
        self.has_begun = True

    def _on_run_info(self, record: Any) -> None:
        if self.seconds or self.started:  # a dry run gives its totals twice
            return
        self.seconds = {file: self._seconds_for(file) for file in self.jobs.snakemake.pending_files()}
        self.seconds[""] = 0
        work = f"{record.stats['total']} jobs, about {duration(sum(self.seconds.values()))} on one core"
        if self.jobs.snakemake.is_dry_run:
            self._explain(record.stats, work)
        elif not self.quiet:
            self.say(f"Building: {work}.")
            layout = "{percentage:3.0f}%|{bar:20}| {elapsed} gone, {remaining} left  {desc}"
            total = sum(self.seconds.values()) or 1
            self.bar = tqdm(
                total=total,
                bar_format=layout,
                file=self.stream,
                leave=False,
                disable=None,
                smoothing=0,
                dynamic_ncols=True,
            )
            threading.Thread(target=self._watch, args=(total,), daemon=True).start()

    def _job_of(self, file: str) -> Job | None:
        return self.jobs.known.get("/".join(Path(file).parts[-2:]))

    def _seconds_for(self, file: str) -> float:
        job = self._job_of(file)
        return job.seconds_left(self.jobs.build.results) if job else SECONDS.get(Path(file).suffix, 0)

    def _explain(self, counts: dict[str, int], work: str) -> None:
        by_reason = defaultdict(list)
        for name in self.jobs.seen:
            product = self.jobs.build.product(name)
            if str(product.files[0]) in self.seconds:
                reason = why_stale(product) if name in self.jobs.stale else "forced, or an input is newer"
                by_reason[reason].append(name if name in self.jobs.build.config.figures else str(product.files[0]))
        lines = []
        for reason, names in by_reason.items():
            names = sorted(names)
            lines += [f"{name}: {reason}" for name in names] if len(names) < 3 else [f"{_abridged(names)}: {reason}"]
        lines.sort(key=lambda line: (line.startswith("figures/"), line))
        for line in lines[:SCREENFUL] + [f"and {len(lines) - SCREENFUL} more"] * (len(lines) > SCREENFUL):
            self.say(line)
        rules = ", ".join(f"{count} {rule}" for rule, count in counts.items() if rule != "total")
        self.say(f"Would run {work}: {rules}.")

    def _on_job_info(self, record: Any) -> None:
        self.started[record.jobid] = self.running[record.jobid] = record
        if record.rule_msg and not self.quiet:
            self.say(record.rule_msg)
        elif self.jobs.snakemake.is_dry_run and record.output and not _is_ours(record):
            self.say(f"{_first_output(record)}: {record.reason.partition(':')[0].lower()} (rule {record.rule_name})")

    def _on_job_finished(self, record: Any) -> None:
        job = self.running.pop(record.job_id, None)
        self.failed.discard(record.job_id)
        if job and job.output:
            file = _first_output(job)
            self.done += self.seconds.get(file, 0)
            if not (file.endswith(".npz") and _is_ours(job)):
                self.made.append(file)
                if not self.quiet:
                    self.say(f"Made {file}")

    def _on_job_error(self, record: Any) -> None:
        self.running.pop(record.jobid, None)
        self.failed.add(record.jobid)
        log = ProgressLog(Path(record.log[0])) if _is_ours(record) else None
        if log and log.cause():
            self._say_once(f"Error: {log.cause()}")
        elif log:  # it was killed, or never began
            job = self._job_of(_first_output(record))
            where = next(iter(job.tasks.values())) if job else log.subject()
            self._say_once(f"Error: {where}: {record.rule_msg or 'the job stopped.'} See {', '.join(record.log)}.")
        else:
            self.say(self.as_snakemake(record))

    def _watch(self, total: float) -> None:
        """Move the bar twice a second. In a pipe, write a line now and then: ever less often."""
        next_line = 10.0
        while not self.closed.wait(0.5):
            with self.lock:
                ours = [job for job in self.running.values() if _is_ours(job)]
                partly = sum(
                    ProgressLog(Path(job.log[0])).share_done() * self.seconds.get(_first_output(job), 0) for job in ours
                )
                share, gone = min((self.done + partly) / total, 1), time.time() - self.began
                doing = [Path(_first_output(job)).name.split(".set.")[0][:60] for job in ours[:1]]
                self.bar.n, self.bar.desc = share * total, "".join(doing)
                self.bar.refresh()
                if self.bar.disable and gone > next_line:
                    left = f", about {duration(gone / share - gone)} left" if share else ""
                    self.say(f"{share:.0%} after {duration(gone)}{left}")
                    next_line = max(gone + 10, 1.3 * gone)

    def close(self) -> None:
        with self.lock:
            if self.closed.is_set():
                return
            self.closed.set()
            if self.bar is not None:
                self.bar.close()
            if self.jobs.snakemake.is_dry_run:
                return
            if self.failed:
                self.say(f"{len(self.failed)} job(s) failed; finished work is kept. Full log: {self.log_file}")
            elif self.made and self.log_file and not self.quiet:
                pages = [file for file in self.made if file.endswith(("README.md", "article.pdf"))]
                where = ", ".join(sorted(pages)) or _abridged(self.made)
                self.say(f"Done in {duration(time.time() - self.began)}. See {where}.")


def _is_ours(job: Any) -> bool:
    return bool(job.log) and "results/logs/" in job.log[0] and job.shellcmd == BY_A_WORKER


def _first_output(job: Any) -> str:
    return str(job.output[0]).removesuffix(" (update)")


def _abridged(names: list[str]) -> str:
    """Such as "7 in drifting, 2 in mine"."""
    if len(names) < 4:
        return ", ".join(names)
    folders = Counter(str(Path(name).parent) for name in names)
    return ", ".join(f"{count} in {folder}/" for folder, count in folders.most_common(6))
