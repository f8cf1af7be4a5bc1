"""Reads a user's file of points, as NumPy, gnuplot, R or a spreadsheet saves it."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from online_perceptron import limits
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.figures.slopes import weighted_fit
from online_perceptron.model.values import as_number

COLUMNS = ("x", "y", "sem")
SEPARATORS = "\t;, "
COMMENTS = ("#", "%")
MISSING = ("", "nan", "na", "n/a", "#n/a", "#nv", "-", "?")
# The header and the first numbers must lie within this many lines.
OPENING_LINES = 1000
# A title may name x and y too, as in "y against x".
TITLE_WORDS = {"against", "vs", "vs.", "versus", "over", "of", "and"}


@dataclass(frozen=True)
class DataFile:
    """`key` is where the config names it, `logarithmic` are the axes that take no 0, and `slope` is to be fitted."""

    path: str
    key: KeyPath
    logarithmic: tuple[str, ...]
    slope: tuple[float, float] | None

    def columns(self) -> dict[str, np.ndarray]:
        try:
            points = read(Path(self.path), self.logarithmic)
        except (OSError, ValueError, csv.Error) as error:
            raise InputError(f"cannot read {self.path}: {error}", *self.key) from None
        return points | (weighted_fit(points["x"], points["y"], points["sem"], self.slope) if self.slope else {})


class Layout(NamedTuple):
    """The names of the columns, what parts them, and how many lines lie above the numbers."""

    names: list[str]
    separator: str
    skipped: int


def read(path: Path, logarithmic: tuple[str, ...]) -> dict[str, np.ndarray]:
    if path.stat().st_size > limits.DATA_BYTES:
        raise ValueError(f"it is larger than the limit, {limits.DATA_BYTES / 1e6:g} MB.")
    # Only numbers and the names x, y and sem are read, so a title or a note may be in any code page.
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    layout = _layout(lines[:OPENING_LINES])
    cells: dict[tuple[int, str], str] = {}
    reader = _reader(["" if _is_comment(line) else line for line in lines[layout.skipped :]], layout.separator)
    for row in map(_trimmed, reader):
        number = layout.skipped + reader.line_num
        if len(row) > len(layout.names):
            advice = " A decimal comma needs semicolons or tabs between the columns." if layout.separator == "," else ""
            raise ValueError(f"line {number} has {len(row)} values for {len(layout.names)} columns.{advice}")
        named = dict(zip(layout.names, row, strict=False))
        cells |= {(number, name): named.get(name, "") for name in COLUMNS if row}
    _refuse_unclear_commas(cells)
    numbers = [_number(cell, *place, place[1] in logarithmic) for place, cell in cells.items()]
    return dict(zip(COLUMNS, np.reshape(numbers, (-1, len(COLUMNS))).T, strict=True))


def _reader(lines: list[str], separator: str) -> Any:
    if separator == " ":
        lines = [line.expandtabs(1).strip() for line in lines]
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _trimmed(row: list[str]) -> list[str]:
    """Without spaces around the cells, and without the empty cells and the comment that end the row."""
    cells = [cell.strip() for cell in row]
    cells = cells[: next((index for index, cell in enumerate(cells) if cell == "#" or cell[:2] == "# "), None)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cells(line: str, separator: str) -> list[str]:
    return _trimmed(next(_reader([line], separator), []))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENTS)


def _is_number(cell: str) -> bool:
    return math.isfinite(as_number(cell.replace(",", ".")))


def _header(line: str) -> tuple[list[str], str] | None:
    """The names in a line and what parts them, if it names x and y once each."""
    for separator in SEPARATORS:
        names = [name.strip("'").lower() for name in _cells(line.lstrip("#% "), separator)]
        is_a_title = separator == " " and TITLE_WORDS & {*names}
        if names.count("x") == names.count("y") == 1 and names.count("sem") <= 1 and not is_a_title:
            return names, separator
    return None


def _layout(lines: list[str]) -> Layout:
    if any("\0" in line for line in lines):
        raise ValueError("it is not UTF-8 text. Save it as CSV in UTF-8.")
    filled = [(index, line) for index, line in enumerate(lines) if line.strip(SEPARATORS)]
    header, at = None, 0
    for index, line in filled:
        # A header that is no comment holds for good. Of those in comments, the last does.
        if (found := _header(line)) and not (header and not _is_comment(lines[at])):
            header, at = found, index
        elif header and not _is_comment(line):
            return _beneath(*header, _is_comment(lines[at]), line, index)
    if header:
        raise ValueError(f"there is no line of numbers after line {at + 1}.")
    index, line = next(((index, line) for index, line in filled if not _is_comment(line)), (0, ""))
    for separator in SEPARATORS:
        if len(cells := _cells(line, separator)) == 2 and all(map(_is_number, cells)):
            return Layout(["x", "y"], separator, index)
    raise ValueError(
        f"line {index + 1} must name the columns x and y, and perhaps sem, once each. It has {line!r:.200}."
    )


def _beneath(names: list[str], separator: str, is_comment: bool, line: str, index: int) -> Layout:
    """The layout, from the header and the first line beneath it."""
    if is_comment:  # np.savetxt writes the header as it was typed, whatever parts the numbers.
        fitting = [each for each in (separator, *SEPARATORS) if len(_cells(line, each)) == len(names)]
        if not fitting:
            raise ValueError(f"line {index + 1} does not have one value for each of the columns {', '.join(names)}.")
        return Layout(names, fitting[0], index)
    has_row_names = line.startswith('"') and len(_cells(line, separator)) == len(names) + 1  # R's write.table does.
    return Layout(["", *names] if has_row_names else names, separator, index)


def _refuse_unclear_commas(cells: dict[tuple[int, str], str]) -> None:
    """A comma is a decimal one, unless the file has decimal points too, or each could be parting thousands."""
    with_commas = {place: cell for place, cell in cells.items() if "," in cell}
    could_be_thousands = all(re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", cell) for cell in with_commas.values())
    if with_commas and (could_be_thousands or any("." in cell for cell in cells.values())):
        (line, column), cell = next(iter(with_commas.items()))
        raise ValueError(
            f"line {line}: {column} is {cell!r}, whose comma may be a decimal one or may part thousands. "
            "Write a decimal point throughout, or a decimal comma throughout, and no separator of thousands."
        )


def _number(cell: str, line: int, column: str, is_logarithmic: bool) -> float:
    if column == "sem" and cell.lower() in MISSING:
        return math.nan
    number = as_number(cell.replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(f"line {line}: {column} is {cell!r}, which is not a finite number.")
    if (column == "sem" and number < 0) or (is_logarithmic and number <= 0):
        place = "as a standard error" if column == "sem" else "on a logarithmic axis"
        raise ValueError(f"line {line}: {column} is {cell}, which has no place {place}.")
    return number
