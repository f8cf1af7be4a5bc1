"""A progress bar for work that is called from Python."""

import math
import sys
import time
from typing import Any


class LateBar:
    """It is made only after two seconds, so that short work does not pay for it. `options` are tqdm's.

    It shows on a terminal or in a notebook. A file would keep each of its redrawings.
    """

    def __init__(self, total: float, is_wanted: bool = True, **options: Any) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.due = time.monotonic() + (2 if is_wanted and is_watched else math.inf)
        self.options = {"total": total, "leave": False, **options}
        self.bar: Any = None

    def show(self, done: float) -> None:
        if self.bar is not None:
            self.bar.update(min(done, self.bar.total) - self.bar.n)
        elif time.monotonic() > self.due:
            from tqdm import tqdm

            self.bar = tqdm(initial=done, **self.options)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
