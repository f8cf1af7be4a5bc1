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
