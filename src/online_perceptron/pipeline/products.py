"""Files with fixed names, and the receipts that say what each was made from."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from online_perceptron.pipeline import store
from online_perceptron.pipeline.tasks import Task


@dataclass(frozen=True)
class Product:
    """`contents` gives the bytes of the `files`, from the results of the `inputs`.

    The `witness` lies among the results. Without it the files were not made here, but came with a
    clone, and the first build makes them again.
    """

    files: list[Path]
    receipt: Path
    digest: str
    provenance: Mapping[str, Any]
    witness: Path
    inputs: Callable[[], Sequence[Task]]
    contents: Callable[[], list[bytes]]

    def write(self) -> None:
        """Write the files, and last of all their receipt."""
        contents = self.contents()
        for path, content in zip(self.files, contents, strict=True):
            store.write(path, content)
        record = {**self.provenance, **self._seal(contents)}
        lines = [f" {json.dumps(key)}: {_compact(value)}" for key, value in record.items()]
        store.write(self.receipt, ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    def is_fresh(self) -> bool:
        """Whether the files were made here, from this digest, and have not changed since."""
        if not all(path.is_file() for path in self.files) or not self.witness.exists():
            return False
        seal, receipt = self._seal([path.read_bytes() for path in self.files]), self.last_receipt()
        return all(receipt.get(key) == seal[key] for key in seal)

    def last_receipt(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.receipt.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _seal(self, contents: list[bytes]) -> dict[str, Any]:
        checksums = [hashlib.sha256(content).hexdigest() for content in contents]
        return {
            "digest": self.digest,
            "sha256": dict(zip((path.name for path in self.files), checksums, strict=True)),
        }


def _compact(value: Any) -> str:
    """JSON with a line for each item of a list. JSON has no infinity, so that is spelt "inf"."""
    if isinstance(value, list) and value:
        return "[\n  " + ",\n  ".join(map(_compact, value)) + "\n ]"
    return json.dumps(
        json.loads(json.dumps(value), parse_constant=lambda _: "inf"), ensure_ascii=False, sort_keys=True
    )
