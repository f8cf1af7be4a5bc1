"""CSV files in which text stays text."""

import csv
import io
import math
import re


def as_cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    return f"'{value}" if re.match(r"\s*([=@]|[-+](?![\w .,]*$))", str(value)) else str(value)


def as_csv(header: list[str], rows: list[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *([*map(as_cell, row)] for row in rows)])
    return text.getvalue().encode()


def agree(first: bytes, second: bytes) -> bool:
    """Whether two tables differ only as two processors' may: by rounding, or by a simulation's chance."""
    tables = [list(csv.DictReader(io.StringIO(each.decode()))) for each in (first, second)]
    return len(tables[0]) == len(tables[1]) and all(_rows_agree(*pair) for pair in zip(*tables, strict=True))


def _rows_agree(first: dict[str, str], second: dict[str, str]) -> bool:
    chance = max(float(first.get(name) or 0) for name in ("sem", "x_sem", "tolerance"))
    for name, cell in first.items():
        try:
            if cell != second[name] and not math.isclose(
                float(cell), float(second[name]), rel_tol=1e-8, abs_tol=1e-8 + chance
            ):
                return False
        except ValueError:
            return False
    return True
