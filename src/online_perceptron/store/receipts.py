"""Receipts: JSON files that say what some files were made from, and hold their checksums."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from online_perceptron.store import files
from online_perceptron.store.sources import checksum_of

Receipt = dict[str, Any]


def read_receipt(path: Path) -> Receipt:
    """It is empty if the file is missing, or is no receipt."""
    try:
        receipt = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return receipt if isinstance(receipt, dict) and isinstance(receipt.get("sha256"), dict) else {}


def write_receipt(path: Path, receipt: Mapping[str, Any]) -> None:
    lines = [f" {json.dumps(key)}: {_compact(value)}" for key, value in receipt.items()]
    files.write(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def as_recorded(value: Any) -> Any:
    """A value as a receipt gives it back. JSON has no infinity, so that is spelt "inf"."""
    return json.loads(json.dumps(value), parse_constant=lambda _: "inf")


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """Of those files that exist, by their paths."""
    return {path.as_posix(): checksum_of(path) for path in paths if path.is_file()}


def is_edited(path: Path, receipt: Receipt) -> bool:
    return path.is_file() and checksum_of(path) != receipt.get("sha256", {}).get(path.name)


def _compact(value: Any) -> str:
    """JSON with a line for each item of a list."""
    if isinstance(value, list) and value:
        return "[\n  " + ",\n  ".join(map(_compact, value)) + "\n ]"
    return json.dumps(as_recorded(value), ensure_ascii=False, sort_keys=True)
