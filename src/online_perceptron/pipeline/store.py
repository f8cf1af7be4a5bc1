"""Files that are whole or absent."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from online_perceptron.errors import PerceptronError

Arrays = Mapping[str, Any]


class DamagedResult(PerceptronError):
    pass


def write(path: Path, content: bytes, shared: bool = False) -> None:
    """Write atomically. A `shared` file is one that two jobs may write at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex() if shared else 'partial'}")
    partial.write_bytes(content)
    partial.replace(path)


def save(path: Path, arrays: Arrays, shared: bool = False) -> None:
    np.savez(buffer := io.BytesIO(), **arrays)
    write(path, buffer.getvalue(), shared)


def load(path: Path) -> Arrays:
    """Read a result. The archive's checksums catch any damage."""
    try:
        with np.load(io.BytesIO(path.read_bytes())) as archive:
            return dict(archive)
    except (zipfile.BadZipFile, EOFError, ValueError, NotImplementedError, SyntaxError):
        path.unlink(missing_ok=True)
        raise DamagedResult(
            f"The cached result {path} was damaged, and has been removed. Run again to rebuild it."
        ) from None
