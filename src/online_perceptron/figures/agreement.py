"""Whether a figure's files, or the table of claims, may stay as they are when they have been made again."""

import contextlib
import csv
import io
import math
import re
import zlib
from pathlib import Path

from online_perceptron.store.products import Version

ROUNDING = 1e-8
INVISIBLE_POINTS = 1e-3
# Rounding can move a line by a pixel, which changes less than this share of them.
MOVED_PIXELS = 0.005


def figures_agree(old: Version, new: Version) -> bool:
    """The files stay if their numbers agree, and if the same code drew them or they look the same.

    They are the PDF, the PNG and the CSV. A receipt's `table` is named by a digest of all the numerical work.
    """
    (old_pdf, old_png, old_csv), (new_pdf, new_png, new_csv) = (map(Path.read_bytes, each.files) for each in (old, new))
    is_same_work = old.shares(new, "table")
    if not tables_agree(old_csv, new_csv, by_chance=is_same_work):
        return False
    if not (is_same_work or old.shares(new, "simulation minus theory")):
        return False
    return drawn_alike(old, new) or (_look_alike(old_pdf, new_pdf) and _pixels_agree(old_png, new_png))


def exports_agree(old: Version, new: Version) -> bool:
    return old.shares(new, "digest") and (
        old.shares(new, "sha256") or (drawn_alike(old, new) and old.shares(new, "text"))
    )


def claims_agree(old: Version, new: Version) -> bool:
    pairs = zip(map(Path.read_bytes, old.files), map(Path.read_bytes, new.files), strict=True)
    return all(tables_agree(*pair, by_chance=old.shares(new, "code")) for pair in pairs)


def drawn_alike(old: Version, new: Version) -> bool:
    """Whether the same code made both from the same config, so that only the machine can differ."""
    return old.shares(new, "table", "drawing", "code")


def tables_agree(first: bytes, second: bytes, by_chance: bool) -> bool:
    """Whether two tables differ by rounding alone, or `by_chance` too: rounding can send a run another way."""
    old, new = (list(csv.DictReader(io.StringIO(each.decode(), newline=None))) for each in (first, second))
    return len(old) == len(new) and all(_rows_agree(*pair, by_chance) for pair in zip(old, new, strict=True))


def _rows_agree(first: dict[str, str], second: dict[str, str], by_chance: bool) -> bool:
    chance = max(float(first.get(name) or 0) for name in ("sem", "x_sem", "slope_sem", "tolerance")) if by_chance else 0
    try:
        return [*first] == [*second] and all(
            old == new or math.isclose(float(old), float(new), rel_tol=ROUNDING, abs_tol=ROUNDING + chance)
            for old, new in zip(first.values(), second.values(), strict=True)
        )
    except ValueError:  # They differ in a word.
        return False


def _pixels_agree(first: bytes, second: bytes) -> bool:
    from matplotlib.image import imread

    if first == second:
        return True
    old, new = (imread(io.BytesIO(png)) for png in (first, second))
    return old.shape == new.shape and (old != new).any(2).mean() < MOVED_PIXELS


def _look_alike(first: bytes, second: bytes) -> bool:
    """Whether two PDF files have the same fonts and drawing commands, with nearly the same coordinates."""
    old, new = (re.split(rb"(?<=\s)(-?\d+(?:\.\d+)?)(?=\s)", _unpacked(pdf)) for pdf in (first, second))
    if old[::2] != new[::2]:
        return False
    return all(abs(float(a) - float(b)) < INVISIBLE_POINTS for a, b in zip(old[1::2], new[1::2], strict=True))


def _unpacked(pdf: bytes) -> bytes:
    """A PDF file without what depends on how its streams were packed, or on Matplotlib's version."""
    parts = re.split(rb"(?<=\nstream\n)(.*?)(?=\nendstream)", pdf.rpartition(b"\nxref\n")[0], flags=re.S)
    with contextlib.suppress(zlib.error):  # A style may turn the packing off.
        parts[1::2] = [*map(zlib.decompress, parts[1::2])]
    parts[::2] = [re.sub(rb"/Length \d+|obj\n\d+\nendobj|\(Matplotlib.*?\)", b"", part) for part in parts[::2]]
    return b"".join(parts)
