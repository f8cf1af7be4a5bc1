"""Deletes the cached results that neither a config nor any figure on disk uses."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

from online_perceptron.runner.build import Build
from online_perceptron.store.products import read_check

STAGES = ("theory", "settling", "simulation", "aggregation", "claims")
OURS = r"(^|\.)[0-9a-f]{20}\.(npz|log)$|^\.[0-9a-f]{12}\.partial$"
# A younger partial file may be one that a running job is writing.
ABANDONED_SECONDS = 3600


def prune(build: Build) -> str:
    used = {Path(path).stem for path in _results_in_use(build)}
    folders = [base / stage for base in (build.results, build.results / "logs") for stage in STAGES]
    found = [path for folder in folders for path in folder.rglob("*") if re.search(OURS, path.name)]
    unused = [path for path in found if path.stem not in used and not _is_being_written(path)]
    megabytes = sum(path.stat().st_size for path in unused) / 1e6
    for path in unused:
        path.unlink()
    return f"Removed {len(unused)} unused file(s), {megabytes:.1f} MB."


def _is_being_written(path: Path) -> bool:
    return path.suffix == ".partial" and time.time() < path.stat().st_mtime + ABANDONED_SECONDS


def _results_in_use(build: Build) -> Iterator[str]:
    checks = map(read_check, build.checks.rglob("*.json"))
    on_disk = [check.provenance for check in checks if any(Path(file).exists() for file in check.files)]
    planned = [name for name in ("claims", *build.config.figures) if name == "claims" or not build.is_waiting(name)]
    for provenance in (*on_disk, *(build.product(name).provenance for name in planned)):
        yield from (*provenance.get("results", ()), provenance.get("table", ""))
