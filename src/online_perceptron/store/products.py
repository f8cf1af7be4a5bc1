"""Files with fixed names, which are often under version control.

The *receipt* beside them says what they were made from, and changes only when they do. The *check*
in results/ says what they were last found to agree with on this machine.
"""

import functools
import itertools
import json
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from online_perceptron.errors import PerceptronError
from online_perceptron.store import files
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.receipts import Receipt, as_recorded, checksums, is_edited, read_receipt, write_receipt
from online_perceptron.store.sources import AT_IMPORT, checksum_of, refuse_edits

# These are the bytes of some files, whole or in pieces, and findings to add to their receipt.
Contents = tuple[Sequence[bytes | Iterable[bytes]], dict[str, Any]]
# What the user decides. If one of these changes in a receipt, the files are written whatever they hold.
CHOSEN = ("series", "seed", "typed", "files read")


class Version(NamedTuple):
    """Some files as they are, or as they would be."""

    receipt: Receipt
    files: list[Path]

    def shares(self, other: "Version", *keys: str) -> bool:
        return all(self.receipt.get(key) == other.receipt.get(key) for key in keys)


class Check(NamedTuple):
    """On this machine, a provenance and some inputs gave an `outcome`, and the files on disk agreed with it.

    `digest` is the provenance's. `inputs` and `files` hold checksums by path.
    """

    digest: str = ""
    provenance: Mapping[str, Any] = {}
    inputs: Mapping[str, str] = {}
    outcome: str = ""
    files: Mapping[str, str] = {}


def read_check(path: Path) -> Check:
    try:
        return Check(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return Check()


def are_identical(old: Version, new: Version) -> bool:
    return old.shares(new, "sha256")


@dataclass(frozen=True)
class Product:
    """Files that are made together. They depend on their `provenance`, and on the content of their `inputs`.

    `agree` says whether the files on disk are as good as the new ones, and may stay.
    """

    files: list[Path]
    receipt: Path
    check: Path
    provenance: Mapping[str, Any]
    inputs: Sequence[Path]
    contents: Callable[[], Contents]
    agree: Callable[[Version, Version], bool] = are_identical
    code: str = AT_IMPORT

    @functools.cached_property
    def digest(self) -> str:
        """The libraries' versions count within the code's digests, and Python's does not count."""
        return digest({key: value for key, value in self.provenance.items() if key != "versions"})

    def is_fresh(self) -> bool:
        """An input that is missing does not count against them, as in Snakemake."""
        check = read_check(self.check)
        return check.digest == self.digest and check.files == self._on_disk() and not self.changed_inputs()

    def changed_inputs(self) -> list[str]:
        read = read_check(self.check).inputs
        return [name for name, now in checksums(self.inputs).items() if read.get(name) != now]

    def edited(self) -> list[Path]:
        """The files on disk that are not as the workflow left them."""
        receipt = read_receipt(self.receipt)
        return [path for path in self.files if is_edited(path, receipt)]

    def refuse_foreign_files(self) -> None:
        written = read_receipt(self.receipt).get("sha256", {})
        for path in (*self.files, self.receipt):
            is_ours = path.name in written or (path == self.receipt and written)
            if path.exists() and not is_ours:
                raise PerceptronError(
                    f"{path} is in the way, and is left as it is: no receipt says that the workflow wrote it. "
                    "Move it, or give the figure another name."
                )

    def update(self) -> list[str]:
        """Make the files, and write them unless those on disk agree. Returns what the user should be told."""
        inputs = checksums(self.inputs)
        contents, findings = self.contents()
        self.check.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.check.parent) as folder:
            drafts = [Path(folder) / path.name for path in self.files]
            for draft, content in zip(drafts, contents, strict=True):
                files.write(draft, content)
            refuse_edits(self.code)
            sums = {draft.name: checksum_of(draft) for draft in drafts}
            # The receipt's digest covers the findings too. A further format brings that of its figure among them.
            receipt = {**self.provenance, "digest": digest(self.digest, findings), **findings, "sha256": sums}
            new, outcome = Version(as_recorded(receipt), drafts), digest(sums, findings)
            notes = [] if self._may_stay(new, outcome) else self._write(new)
        check = Check(self.digest, as_recorded(self.provenance), inputs, outcome, self._on_disk())
        files.write(self.check, json.dumps(check._asdict()).encode())
        return notes

    def _on_disk(self) -> dict[str, str]:
        return checksums([*self.files, self.receipt])

    def _may_stay(self, new: Version, outcome: str) -> bool:
        if self.edited() or not all(path.is_file() for path in self.files):
            return False
        old, check = Version(read_receipt(self.receipt), self.files), read_check(self.check)
        # Where the files came from another processor, this shows that an edit to the code has moved no number.
        agreed_before = check.outcome == outcome and check.files == self._on_disk()
        return old.shares(new, *CHOSEN) and (agreed_before or self.agree(old, new))

    def _write(self, new: Version) -> list[str]:
        self.refuse_foreign_files()
        notes = [set_aside(path) for path in self.edited() if is_edited(path, new.receipt)]
        write_receipt(self.receipt, new.receipt)
        for path, draft in zip(self.files, new.files, strict=True):
            with draft.open("rb") as file:  # It is copied, since results/ may lie on another disk.
                files.write(path, iter(functools.partial(file.read, 1 << 20), b""))
        return notes


def set_aside(path: Path) -> str:
    names = (path.with_name(f"{path.stem}.edited-{number}{path.suffix}") for number in itertools.count(1))
    free = next(name for name in names if not name.exists())
    return f"{path} had been edited. That version is now {path.rename(free)}."
