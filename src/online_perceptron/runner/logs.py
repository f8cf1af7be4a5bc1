"""A job's log. It is also how the console learns of progress and of faults, even on a cluster."""

import re
import time
from dataclasses import dataclass, field
from pathlib import Path

FAILED = "Failed: "


@dataclass
class ProgressLog:
    path: Path
    written: float = field(default_factory=time.time)
    share: float = 0.0

    def add(self, text: str) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(text + "\n")

    def fail(self, cause: str) -> None:
        self.add(FAILED + cause)

    def __call__(self, share: float, where: str) -> None:
        if time.time() > self.written + 1 and share > self.share + 0.001:
            self.written, self.share = time.time(), share
            self.add(f"{share:.1%} {where}")

    def share_done(self) -> float:
        return float(("0", *re.findall(r"^([\d.]+)% ", self._text(), re.M))[-1]) / 100

    def cause(self) -> str:
        return self._text().partition(f"\n{FAILED}")[2].strip()

    def _text(self) -> str:
        return self.path.read_text("utf-8", "replace") if self.path.is_file() else ""
