"""A progress bar for work that is called from Python."""

import sys
from typing import Any


def progress_bar(total: float, is_wanted: bool = True, **options: Any) -> Any:
    """It appears after two seconds, on a terminal or in a notebook. A file would keep each of its redrawings."""
    from tqdm import tqdm

    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(total=total, delay=2, leave=False, disable=not (is_wanted and is_watched), **options)
