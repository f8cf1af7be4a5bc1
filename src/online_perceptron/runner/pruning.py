"""Deletes the cached results that neither a config nor any figure on disk uses."""

import re
from collections.abc import Iterator
from pathlib import Path

from online_perceptron.runner.build import Build
from online_perceptron.store.receipts import read_receipt

STAGES = ("theory", "settling", "simulation", "aggregation", "claims")
OURS = r"(^|\.)[0-9a-f]{20}\.(npz|log)$|^\.[0-9a-f]{12}\.partial$"


def prune(build: Build) -> str:
    used = {Path(path).stem for path in _results_in_use(build)}
    folders = [base / stage for base in (build.results, build.results / "logs") for stage in STAGES]
    found = [path for folder in folders for path in folder.rglob("*") if re.search(OURS, path.name)]
    unused = [path for path in found if path.stem not in used]
    megabytes = sum(path.stat().st_size for path in unused) / 1e6
    for path in unused:
        path.unlink()
    return f"Removed {len(unused)} unused file(s), {megabytes:.1f} MB."


def _results_in_use(build: Build) -> Iterator[str]:
    records = map(read_receipt, build.records.rglob("*.json"))
    on_disk = [record for record in records if any(Path(file).exists() for file in record.get("sha256", ()))]
    planned = [name for name in ("claims", *build.config.figures) if name == "claims" or not build.is_waiting(name)]
    for provenance in (*on_disk, *(build.product(name).provenance for name in planned)):
        yield from (*provenance.get("results", ()), provenance.get("table", ""))
