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

# Each idle worker, with the kinds of work whose libraries it has loaded.
_idle: list[tuple[Any, set[str]]] = []
_lock = threading.Lock()


def run(kind: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in an idle worker, if possible one that has done this kind of work."""
    from loky import BrokenProcessPool

    with _lock:
        _idle.sort(key=lambda idle: kind in idle[1])
        worker, kinds = _idle.pop() if _idle else (_new_worker(), set())
    try:
        return worker.submit(function, *arguments).result()
    except BrokenProcessPool:
        worker = None
        raise PerceptronError("The worker process died. It may have run out of memory.") from None
    finally:
        with _lock:
            _idle.extend([(worker, kinds | {kind})] if worker else [])


def prepare(kind: str, function: Callable[[], None]) -> None:
    """Start a worker, which gets ready for a kind of work while the caller goes on."""
    worker = _new_worker()
    worker.submit(function)
    _idle.append((worker, {kind}))


def _new_worker() -> Any:
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, initializer=_follow_parent, initargs=(os.getpid(),), env=SINGLE_THREADED)


def _follow_parent(parent: int) -> None:
    """End with Snakemake, even if it is killed, so that nothing writes behind a later build."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
