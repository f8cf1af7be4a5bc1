"""Files with fixed names, and the receipts that say what each was made from."""

import functools
import itertools
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from online_perceptron.errors import PerceptronError
from online_perceptron.store import files
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.sources import AT_IMPORT, checksum, refuse_edits

# The bytes of some files, and findings to add to their receipt.
Contents = tuple[list[bytes], dict[str, Any]]
# Before it had a receipt, the gallery was known by this line.
OLD_GALLERY = b"<!-- Written by the workflow. Edits are overwritten. -->"


@dataclass(frozen=True)
class Product:
    """Files that are made together. Their `provenance` holds all that they depend on.

    `agree` says whether a CSV among them, as it is and as it would be, differs by rounding alone.
    """

    files: list[Path]
    receipt: Path
    provenance: Mapping[str, Any]
    contents: Callable[[], Contents]
    agree: Callable[[bytes, bytes], bool] | None = None
    code: str = AT_IMPORT

    @functools.cached_property
    def digest(self) -> str:
        return digest(self.provenance)

    def is_fresh(self) -> bool:
        """Whether the files were made from this provenance, and have not changed since."""
        whole = all(path.is_file() for path in self.files) and not self.edited()
        return whole and read_receipt(self.receipt).get("digest") == self.digest

    def edited(self) -> list[Path]:
        """The files on disk that are not as the workflow left them."""
        written = read_receipt(self.receipt).get("sha256", {})
        return [
            path
            for path in self.files
            if path.is_file() and checksum(path.read_bytes(), path.name) != written.get(path.name)
        ]

    def refuse_foreign_files(self) -> None:
        written = read_receipt(self.receipt).get("sha256", {})
        for path in (*self.files, self.receipt):
            is_ours = path.name in written or (path == self.receipt and written)
            if path.exists() and not is_ours and not _is_old_gallery(path):
                raise PerceptronError(
                    f"{path} is in the way, and is left as it is: no receipt says that the workflow wrote it. "
                    "Move it, or give the figure another name."
                )

    def write(self) -> list[str]:
        """Write the receipt and the files. Returns what the user should be told."""
        contents, findings = self.contents()
        new = dict(zip(self.files, contents, strict=True))
        refuse_edits(self.code)
        # Another processor rounds differently. That is no reason to change files that are under version control.
        tables = [path for path in self.files if path.suffix == ".csv"]
        if self.agree and self.is_fresh() and all(self.agree(path.read_bytes(), new[path]) for path in tables):
            return []
        self.refuse_foreign_files()
        notes = [
            _set_aside(path) for path in self.edited() if path.read_bytes() != new[path] and not _is_old_gallery(path)
        ]
        seal = {
            "digest": self.digest,
            "sha256": {path.name: checksum(content, path.name) for path, content in new.items()},
        }
        lines = [
            f" {json.dumps(key)}: {_compact(value)}" for key, value in {**self.provenance, **findings, **seal}.items()
        ]
        files.write(self.receipt, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
        for path, content in new.items():
            files.write(path, content)
        return notes


def read_receipt(path: Path) -> dict[str, Any]:
    try:
        receipt = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return receipt if isinstance(receipt, dict) and isinstance(receipt.get("sha256"), dict) else {}


def as_recorded(value: Any) -> Any:
    """A value as a receipt gives it back. JSON has no infinity, so that is spelt "inf"."""
    return json.loads(json.dumps(value), parse_constant=lambda _: "inf")


def _is_old_gallery(path: Path) -> bool:
    return path.name == "README.md" and path.is_file() and OLD_GALLERY in path.read_bytes()


def _set_aside(path: Path) -> str:
    names = (path.with_name(f"{path.stem}.edited-{number}{path.suffix}") for number in itertools.count(1))
    return (
        f"{path} had been edited. That version is now {path.rename(next(name for name in names if not name.exists()))}."
    )


def _compact(value: Any) -> str:
    """JSON with a line for each item of a list."""
    if isinstance(value, list) and value:
        return "[\n  " + ",\n  ".join(map(_compact, value)) + "\n ]"
    return json.dumps(as_recorded(value), ensure_ascii=False, sort_keys=True)
