"""Files that are whole or absent, and results within them."""

import errno
import io
import json
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from online_perceptron.errors import PerceptronError

Result = dict[str, NDArray[np.float64]]


class Damaged(PerceptronError):
    pass


def write(path: Path, content: bytes | Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, results: Mapping[str, Result]) -> None:
    """One array holds all the numbers, and an index their names and shapes: a map has thousands of results."""
    index = {name: {key: np.shape(array) for key, array in result.items()} for name, result in results.items()}
    numbers = [np.ravel(array) for result in results.values() for array in result.values()]
    buffer = io.BytesIO()
    np.savez(buffer, index=json.dumps(index).encode(), numbers=np.concatenate([[], *numbers]))
    write(path, buffer.getvalue())


def load(path: Path) -> dict[str, Result]:
    """The results in a file, by name. The archive's checksums catch any damage."""
    try:
        index, numbers = _read(path, "index", "numbers")
    except Damaged:
        path.unlink(missing_ok=True)
        raise
    results: dict[str, Result] = {}
    begin = 0
    for name, shapes in json.loads(index.item()).items():
        results[name] = {}
        for key, shape in shapes.items():
            results[name][key] = numbers[begin : begin + math.prod(shape)].reshape(shape)
            begin += math.prod(shape)
    return results


def names_in(path: Path) -> set[str]:
    return set(json.loads(_read(path, "index")[0].item()))


def _read(path: Path, *members: str) -> list[np.ndarray]:
    with path.open("rb") as file:
        try:
            with np.load(file) as archive:
                return [archive[member] for member in members]
        except Exception as error:  # Damage shows in many ways. A fault of the memory or of the disk is none.
            if isinstance(error, MemoryError) or getattr(error, "errno", None) not in (None, errno.EINVAL):
                raise
    raise Damaged(f"The cached result {path} was damaged, and has been removed. Run again to rebuild it.")
