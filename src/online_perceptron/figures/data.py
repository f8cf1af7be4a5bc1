"""Reads a user's file of points, as NumPy, gnuplot, R or a spreadsheet saves it."""

import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from online_perceptron import limits
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.figures.slopes import weighted_fit
from online_perceptron.model.values import as_number

COLUMNS = ("x", "y", "sem")
SEPARATORS = "\t;,| "
COMMENTS = ("#", "%")
MISSING = ("", "nan", "na", "n/a", "-", "?")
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

    def holds_a_point(self, line: str) -> bool:
        named = dict(zip(self.names, _cells([line], self.separator), strict=False))
        return all(_is_number(named.get(name, "")) for name in "xy")

    def begins_with_a_cell(self, line: str) -> bool:
        """A spreadsheet's row may look like a comment. It begins with an error such as #N/A, or a name such as #3."""
        if self.separator == " ":
            return False
        if self.names[0] not in COLUMNS:
            return self.holds_a_point(line)
        first, *others = line.split(self.separator)
        return bool(re.fullmatch(r"#[^a-z\d\s.+-][^a-z\s]*", first)) and any(map(_is_number, others))


def read(path: Path, logarithmic: tuple[str, ...]) -> dict[str, np.ndarray]:
    if path.stat().st_size > limits.DATA_BYTES:
        raise ValueError(f"it is larger than the limit, {limits.DATA_BYTES / 1e6:g} MB.")
    # Only numbers and the names x, y and sem are read, so a title or a note may be in any code page.
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    layout = _layout(lines[:OPENING_LINES])
    rows = dict(_rows(lines, layout))
    if not rows:
        raise ValueError(f"there is no line of numbers after line {layout.skipped}.")
    _refuse_uneven_rows(rows, layout)
    cells: dict[tuple[int, str], str] = {}
    for number, row in rows.items():
        named = dict(zip(layout.names, row, strict=False))
        is_undefined = layout.separator == " " and named.get("type") == "u"  # gnuplot writes a false y there.
        cells |= {} if is_undefined else {(number, name): named.get(name, "") for name in COLUMNS}
    _refuse_unclear_commas(cells)
    numbers = [_number(cell, *place, place[1] in logarithmic) for place, cell in cells.items()]
    return dict(zip(COLUMNS, np.reshape(numbers, (-1, len(COLUMNS))).T, strict=True))


def _rows(lines: list[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The number of each line that is no comment, and its cells."""
    numbered = enumerate(lines[layout.skipped :], layout.skipped + 1)
    for number, line in numbered:
        if _is_comment(line) and not layout.begins_with_a_cell(line):
            if (other := _header([line], number)) and {*other.names[:2]} <= {*layout.names}:
                raise ValueError(f"line {number} begins a second table. Give each series a file of its own.")
            continue
        try:
            row = _cells(itertools.chain([line], (more for _, more in numbered)), layout.separator, strict=True)
        except csv.Error:
            raise ValueError(f"line {number} has a quotation mark that is not closed at the end of a cell.") from None
        while row and (not row[-1] or (len(row) > len(layout.names) and row[-1].startswith("#"))):
            row.pop()
        if row:
            yield number, row


def _cells(lines: Iterable[str], separator: str, strict: bool = False) -> list[str]:
    """The first row. It goes on in the next line only within quotation marks."""
    if separator == " ":
        lines = (re.sub(r'\s#[^"]*$', "", line).expandtabs(1).strip() for line in lines)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=strict)
    return [cell.strip() for cell in next(reader, [])]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENTS)


def _is_number(cell: str) -> bool:
    return math.isfinite(as_number(cell.replace(",", ".")))


def _header(lines: list[str], index: int) -> Layout | None:
    """The layout that the first of these lines gives, if it names x and y once each."""
    is_comment = _is_comment(lines[0])
    for separator in SEPARATORS:
        cells = _cells([lines[0].lstrip("#% "), *([] if is_comment else lines[1:])], separator)
        names = [name.strip("'# ").lower() for name in cells]
        # "y against x" has this form in most languages.
        is_a_title = separator == " " and (TITLE_WORDS & {*names} or (is_comment and names[::2] == ["y", "x"]))
        if names.count("x") == names.count("y") == 1 and names.count("sem") <= 1 and not is_a_title:
            return Layout(names, separator, index + 1 + sum(cell.count("\n") for cell in cells))
    return None


def _layout(lines: list[str]) -> Layout:
    """The header is the last line above the numbers that names x and y. One in a comment yields to any other."""
    header, is_comment = None, True
    for index, line in enumerate(lines):
        if header and index < header.skipped:  # A heading in quotation marks has several lines.
            continue
        if header and not _is_comment(line) and (fitting := _fitted(header, is_comment, line)):
            return fitting
        if (is_comment or not _is_comment(line)) and (found := _header(lines[index:], index)):
            header, is_comment = found, _is_comment(line)
    return header or _without_a_header(lines)


def _fitted(header: Layout, is_comment: bool, line: str) -> Layout | None:
    """The layout by which the line holds a point, if there is any."""
    if line.startswith('"') and len(_cells([line], header.separator)) == len(header.names) + 1:
        header = header._replace(names=["", *header.names])  # R's write.table has no heading for the rows' names.
    # np.savetxt writes the header as it was typed, whatever parts the numbers.
    layouts = (header._replace(separator=each) for each in (SEPARATORS if is_comment else header.separator))
    return next((layout for layout in layouts if layout.holds_a_point(line)), None)


def _without_a_header(lines: list[str]) -> Layout:
    """Two columns are x and y. A third could be anything."""
    if number := next((number for number, line in enumerate(lines, 1) if "\0" in line), None):
        raise ValueError(
            f"line {number} is not UTF-8 text. Save it as CSV in UTF-8, not as Unicode text or a workbook."
        )
    filled = ((index, line) for index, line in enumerate(lines) if line.strip(SEPARATORS) and not _is_comment(line))
    index, line = next(filled, (0, ""))
    for separator in SEPARATORS:
        if len(cells := _cells([line.strip()], separator)) == 2 and all(map(_is_number, cells)):
            return Layout(["x", "y"], separator, index)
    raise ValueError(
        f"line {index + 1} must name the columns x and y, and perhaps sem, once each. It has {line!r:.200}."
    )


def _refuse_uneven_rows(rows: dict[int, list[str]], layout: Layout) -> None:
    """Between spaces an empty cell cannot be seen, so only a last sem may be left out, and not in every row."""
    most, least = len(layout.names), 0
    if layout.separator == " ":
        least = most - (layout.names[-1] == "sem" and most in map(len, rows.values()))
    for number, row in rows.items():
        if not least <= len(row) <= most:
            advice = " A decimal comma needs semicolons or tabs between the columns." if layout.separator == "," else ""
            names = ", ".join(name or "(no name)" for name in layout.names)
            raise ValueError(f"line {number} has {len(row)} values for the {most} columns {names:.200}.{advice}")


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
    if column == "sem" and (cell.lower() in MISSING or cell.startswith("#")):  # Each language has its own #N/A.
        return math.nan
    number = as_number(cell.replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(f"line {line}: {column} is {cell!r}, which is not a finite number.")
    if (column == "sem" and number < 0) or (is_logarithmic and number <= 0):
        place = "as a standard error" if column == "sem" else "on a logarithmic axis"
        raise ValueError(f"line {line}: {column} is {cell}, which has no place {place}.")
    return number
