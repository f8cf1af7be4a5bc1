"""A pool of worker processes that outlive their jobs, so that libraries are loaded once for each core.

Snakemake's threads only hand the work over. In threads alone, the theory, the compiler and
Matplotlib would all queue for one interpreter. The pool grows when no worker is idle.
"""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from online_perceptron.errors import PerceptronError
from online_perceptron.store.fingerprints import STANDARD_LIBRARY

ENVIRONMENT = {
    "MPLBACKEND": "agg",  # A notebook hands on a backend that Matplotlib would refuse outside it.
    "SOURCE_DATE_EPOCH": "0",  # This gives an EPS file the same bytes each time.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # loky would take compiled kernels for a leak, and restart the worker.
    "PYTHONSAFEPATH": "1",  # Python would look for its own modules in the working directory first.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}

_idle: list[ProcessPoolExecutor] = []
_lock = threading.Lock()


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    with _lock:
        worker = _idle.pop() if _idle else _new_worker()
    try:
        return worker.submit(function, *arguments).result()
    except BrokenProcessPool as error:
        worker = None
        cause = "was interrupted." if "SIGINT" in str(error) else "died. It may have run out of memory."
        raise PerceptronError(f"The worker process {cause}") from None
    finally:
        if worker:
            _idle.append(worker)


def _new_worker() -> ProcessPoolExecutor:
    """A new process copies `sys.path`. Snakemake has put the user's folder first, which may hold a random.py."""
    search_path = sys.path
    sys.path = [STANDARD_LIBRARY, *search_path]
    try:
        worker = ProcessPoolExecutor(1, env=ENVIRONMENT, initializer=_follow_parent, initargs=(os.getpid(),))
        worker.submit(int)  # The first task starts the process.
        return worker
    finally:
        sys.path = search_path


def _follow_parent(parent: int) -> None:
    """End with Snakemake, even if it is killed, so that nothing writes behind a later build."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C must end compiled code too, which Python's handler waits for.
    sys.unraisablehook = lambda _: None  # numba would print a traceback for a fault in a rule, which we name better.
    atexit.register(os._exit, 0)  # Taking the libraries apart would hold up the end of the build.
