"""Reads a user's file of points."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from online_perceptron import limits
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.model.values import as_number

COLUMNS = ("x", "y", "sem")


@dataclass(frozen=True)
class DataFile:
    """`key` is where the config names it, and `logarithmic` are the axes that take no 0."""

    path: str
    key: KeyPath
    logarithmic: tuple[str, ...]

    def columns(self) -> dict[str, np.ndarray]:
        try:
            return read(Path(self.path), self.logarithmic)
        except (OSError, ValueError, csv.Error) as error:
            raise InputError(f"cannot read {self.path}: {error}", *self.key) from None


def read(path: Path, logarithmic: tuple[str, ...]) -> dict[str, np.ndarray]:
    import pandas

    if path.stat().st_size > limits.DATA_BYTES:
        raise ValueError(f"it is larger than the limit, {limits.DATA_BYTES / 1e6:g} MB.")
    try:
        table = pandas.read_csv(
            path, sep=None, engine="python", header=None, dtype=str, keep_default_na=False, skip_blank_lines=False,
            skipinitialspace=True, encoding="utf-8-sig",
        )  # fmt: skip
    except UnicodeError as error:
        raise ValueError(f"it is not UTF-8 text ({error}). Save it as CSV in UTF-8.") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{error}. Line 1 must name the columns, and a number has a point and no comma.") from None
    header, *rows = table.fillna("").to_numpy().tolist()
    names = [name.strip().strip("\"'#").strip().lower() for name in header]
    if names.count("x") != 1 or names.count("y") != 1 or names.count("sem") > 1:
        raise ValueError(f"line 1 must name the columns x and y, and perhaps sem, once each. It has {header!r:.200}.")
    lines = [(line, dict(zip(names, row, strict=True))) for line, row in enumerate(rows, 2) if "".join(row).strip()]
    if not lines:
        raise ValueError("there is no line of numbers after line 1.")
    return {
        name: np.array([_number(row.get(name, "").strip(), name, line, name in logarithmic) for line, row in lines])
        for name in COLUMNS
    }


def _number(cell: str, column: str, line: int, is_logarithmic: bool) -> float:
    number = as_number(cell)
    if column == "sem" and cell.lower() in ("", "nan"):
        return math.nan
    if not math.isfinite(number):
        advice = " Write a decimal point, and no separator of thousands." if "," in cell else ""
        raise ValueError(f"line {line}: {column} is {cell!r}, which is not a finite number.{advice}")
    if (column == "sem" and number < 0) or (is_logarithmic and number <= 0):
        place = "as a standard error" if column == "sem" else "on a logarithmic axis"
        raise ValueError(f"line {line}: {column} is {cell}, which has no place {place}.")
    return number
