"""Worker processes that outlive their jobs, so that libraries are loaded once for each core.

Snakemake's threads only hand the work over. In threads alone, the theory, the compiler and
Matplotlib would all queue for one interpreter.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

from online_perceptron.errors import PerceptronError

SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_idle: list[Any] = []


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in an idle worker, or in a new one if all are busy."""
    from loky import BrokenProcessPool, ProcessPoolExecutor

    try:
        worker = _idle.pop()
    except IndexError:
        worker = ProcessPoolExecutor(
            1, initializer=_follow_parent, initargs=(os.getpid(),), env=SINGLE_THREADED
        )
    try:
        return worker.submit(function, *arguments).result()
    except BrokenProcessPool:
        worker = None
        raise PerceptronError("The worker process died. It may have run out of memory.") from None
    finally:
        if worker:
            _idle.append(worker)


def _follow_parent(parent: int) -> None:
    """End with Snakemake, even if it is killed, so that nothing writes behind a later build."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
