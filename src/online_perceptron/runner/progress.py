"""How far a build has come: a bar on a terminal, and elsewhere a line now and then."""

import time
from typing import TextIO

from tqdm import tqdm

# The estimate of the work counts for as much as this many seconds of watching it.
TRUSTED_SECONDS = 10


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


class BuildProgress:
    def __init__(self, stream: TextIO) -> None:
        self.began, self.next_line = time.time(), 10.0
        layout = "{percentage:3.0f}%|{bar:20}| {elapsed} gone, {desc}"
        self.bar = tqdm(total=1, bar_format=layout, file=stream, leave=False, disable=None, dynamic_ncols=True)

    def show(self, done: float, total: float, doing: str) -> str | None:
        """`done` and `total` are estimated seconds of one core. Returns a line to print, if one is due."""
        share, gone = min(done / (total or 1), 1), time.time() - self.began
        left = duration((total - done) * (gone + TRUSTED_SECONDS) / (done + TRUSTED_SECONDS))
        if not self.bar.disable:
            self.bar.n = share
            self.bar.set_description_str(f"about {left} left  {doing}")
        elif gone > self.next_line:
            self.next_line = max(gone + 10, 1.3 * gone)
            return f"{share:.0%} after {duration(gone)}, about {left} left"
        return None

    def close(self) -> None:
        self.bar.close()
