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

from online_perceptron.runner.adapter import Adapter, JobFailed
from online_perceptron.runner.changes import why_stale
from online_perceptron.runner.internals import BY_A_WORKER
from online_perceptron.runner.logs import ProgressLog
from online_perceptron.runner.progress import BuildProgress, duration
from online_perceptron.tasks.packing import Job

# These are the rough seconds for a job that computes no result, by the suffix of its first output.
SECONDS = {".pdf": 0.35, ".npz": 0.01}
# Once a build has begun, these are the messages of Snakemake's own that matter.
WORTH_SHOWING = ("Nothing to be done", "Considering only batch", "Terminating", "Will exit after")
SAID_BETTER_BY_US = re.compile(
    f"{JobFailed.__name__}|Exiting because a job|At least one job did not"
    r"|(Cannot restore|Restored previous|Output files not touched).*(figures/|results/\w+/\S+\.\w{20}\.npz)"
)
SCREENFUL = 14


class Console:
    """`as_snakemake` formats a record as Snakemake would. A host may use the workflow as several modules."""

    def __init__(self, stream: TextIO, as_snakemake: Callable[[logging.LogRecord], str], quiet: bool) -> None:
        self.stream, self.as_snakemake, self.quiet = stream, as_snakemake, quiet
        self.adapters: list[Adapter] = []
        self.seconds: dict[str, float] = {}  # This holds the estimate for each pending output.
        self.running: dict[int, Any] = {}
        self.finished: list[str] = []
        self.made: list[str] = []
        self.said: set[str] = set()
        self.failed: set[int] = set()
        self.began, self.has_begun, self.log_file = time.time(), False, ""
        self.has_counted = False
        self.progress: BuildProgress | None = None
        self.lock, self.closed = threading.RLock(), threading.Event()

    @property
    def snakemake(self) -> Any:
        return self.adapters[0].snakemake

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
        is_snakemakes = "snakemake" in Path(record.pathname).parent.parts[-2:]
        if text.startswith("Complete log"):
            self.log_file = text.partition(": ")[2]
        elif text.startswith("Assuming unrestricted"):
            return
        elif record.levelno >= logging.WARNING:
            if not SAID_BETTER_BY_US.search(text):
                self._say_once(self.as_snakemake(record))
        elif not (self.has_begun and is_snakemakes) or text.startswith(WORTH_SHOWING):
            self.say(self.as_snakemake(record))

    def _on_workflow_started(self, record: Any) -> None:
        self.has_begun = True

    def _on_run_info(self, record: Any) -> None:
        if self.has_counted:  # A dry run gives its totals twice.
            return
        self.has_counted = True
        self._estimate()
        work = f"{record.stats['total']} jobs, about {duration(sum(self.seconds.values()))} on one core"
        if any(Path(file).parent.name == "settling" for file in self.seconds):
            work += ", and then the runs whose length the theory has yet to find"
        if self.snakemake.is_dry_run:
            self._explain(record.stats, work)
        elif not (self.quiet or self.snakemake.only_touches):
            self.say(f"Building: {work}.")
            self.progress = BuildProgress(self.stream)
            threading.Thread(target=self._watch, args=(self.progress,), daemon=True).start()

    def _estimate(self) -> None:
        for file in self.snakemake.pending_files() - self.seconds.keys():
            job = self._job_of(file)
            self.seconds[file] = job.seconds_left(Path(file).parents[1]) if job else SECONDS.get(Path(file).suffix, 0)

    def _job_of(self, file: str) -> Job | None:
        path = "/".join(Path(file).parts[-2:])
        return next((each.index.jobs[path] for each in self.adapters if each.planned and path in each.index.jobs), None)

    def _owner(self, job: Any) -> Adapter | None:
        return next((each for each in self.adapters if any(rule.name == job.rule_name for rule in each.rules)), None)

    def _explain(self, counts: dict[str, int], work: str) -> None:
        by_reason = defaultdict(list)
        for adapter in self.adapters:
            for name, is_fresh in adapter.planned.items():
                file = adapter.build.files_of(name)[0].as_posix()
                if file in self.seconds:
                    reason = "forced, or an input is newer" if is_fresh else why_stale(adapter.build, name)
                    by_reason[reason].append(name if name in adapter.build.config.figures else file)
        lines = []
        for reason, names in by_reason.items():
            names = sorted(names)
            lines += [f"{name}: {reason}" for name in names] if len(names) < 3 else [f"{_abridged(names)}: {reason}"]
        lines.sort(key=lambda line: (line.startswith("figures/"), line))
        for line in lines[:SCREENFUL]:
            self.say(line)
        if len(lines) > SCREENFUL:
            self.say(f"and {len(lines) - SCREENFUL} more")
        rules = ", ".join(f"{count} {rule}" for rule, count in counts.items() if rule != "total")
        self.say(f"Would run {work}: {rules}.")

    def _on_job_info(self, record: Any) -> None:
        self.running[record.jobid] = record
        if record.output and _first_output(record) not in self.seconds:  # A checkpoint has added jobs.
            self._estimate()
        if record.rule_msg and not self.quiet:
            self.say(record.rule_msg)
        elif self.snakemake.is_dry_run and record.output and not self._owner(record):
            self.say(f"{_first_output(record)}: {record.reason.partition(':')[0].lower()} (rule {record.rule_name})")

    def _on_job_finished(self, record: Any) -> None:
        job = self.running.pop(record.job_id, None)
        self.failed.discard(record.job_id)
        if not (job and job.output):
            return
        file, is_ours = _first_output(job), bool(self._owner(job))
        self.finished.append(file)
        if self.quiet or (is_ours and file.endswith(".npz")):
            return
        if not self.snakemake.only_touches:
            self.made.append(file)
            self.say(f"Made {file}")
        elif Path(file).exists():
            self.say(f"Touched {file}. If it is stale, the next build remakes it." if is_ours else f"Touched {file}")

    def _on_job_error(self, record: Any) -> None:
        self.running.pop(record.jobid, None)
        self.failed.add(record.jobid)
        if not (adapter := self._owner(record)):
            self.say(self.as_snakemake(record))
        elif cause := adapter.causes.get(record.log[0]) or ProgressLog(Path(record.log[0])).cause():
            self._say_once(f"Error: {cause}")
        else:  # It was killed, or never began.
            job = self._job_of(file := _first_output(record))
            where = next(iter(job.tasks.values())) if job else file
            self._say_once(f"Error: {where}: {record.rule_msg or 'the job stopped.'} See {', '.join(record.log)}.")

    def _watch(self, progress: BuildProgress) -> None:
        while not self.closed.wait(0.5):
            with self.lock:
                logs = {_first_output(job): Path(job.log[0]) for job in self.running.values() if self._owner(job)}
                shares = dict.fromkeys(self.finished, 1.0) | {
                    file: ProgressLog(logs[file]).share_done() for file in logs
                }
                done = sum(share * self.seconds.get(file, 0) for file, share in shares.items())
                doing = Path(next(iter(logs), "")).name.split(".set.")[0][:60]
                if line := progress.show(done, sum(self.seconds.values()), doing):
                    self.say(line)

    def close(self) -> None:
        with self.lock:
            if self.closed.is_set():
                return
            self.closed.set()
            if self.progress:
                self.progress.close()
            if self.snakemake.is_dry_run:
                return
            if self.failed:
                self.say(f"{len(self.failed)} job(s) failed; finished work is kept. Full log: {self.log_file}")
            elif self.made and self.log_file and not self.running:
                pages = [file for file in self.made if file.endswith(("README.md", "article.pdf"))]
                where = ", ".join(sorted(pages)) or _abridged(self.made)
                self.say(f"Done in {duration(time.time() - self.began)}. See {where}.")


def _first_output(job: Any) -> str:
    return str(job.output[0]).removesuffix(" (update)")


def _abridged(names: list[str]) -> str:
    """Such as "7 in drifting, 2 in mine"."""
    if len(names) < 4:
        return ", ".join(names)
    folders = Counter(str(Path(name).parent) for name in names)
    return ", ".join(f"{count} in {folder}/" for folder, count in folders.most_common(6))
