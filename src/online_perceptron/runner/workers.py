"""Worker processes that outlive their jobs, so that libraries are loaded once for each core.

Snakemake's threads only hand the work over. In threads alone, the theory, the compiler and
Matplotlib would all queue for one interpreter.
"""

import atexit
import functools
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from online_perceptron.errors import PerceptronError

# With SOURCE_DATE_EPOCH an EPS file has the same bytes each time.
# A notebook hands on a backend that Matplotlib would refuse to import outside it.
# loky takes growing memory for a leak, and would restart a worker that has compiled some kernels.
ENVIRONMENT = {"MPLBACKEND": "agg", "SOURCE_DATE_EPOCH": "0", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"} | dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"
)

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


@functools.cache
def prepare(kind: str) -> None:
    """Start a worker, which loads the libraries for a kind of work while the caller goes on."""
    worker = _new_worker()
    worker.submit({"compute": _load_engines, "plot": _load_plotting}[kind])
    with _lock:
        _idle.append((worker, {kind}))


def ahead(kind: str, function: Callable[[], None]) -> None:
    """Have an idle worker of this kind call a function. Any fault is left for a job to meet."""
    with _lock:
        for worker, kinds in _idle:
            if kind in kinds:
                worker.submit(function)
                return


def _load_engines() -> None:
    from online_perceptron.model.experiment import Experiment
    from online_perceptron.tasks import coupling  # noqa: F401
    from online_perceptron.theory.stationary import stationary_values

    stationary_values(Experiment(rule="perceptron", drift=1), [])  # which loads or compiles the equations


def _load_plotting() -> None:
    import matplotlib.backends.backend_pdf  # noqa: F401

    import online_perceptron.figures.draw.page  # noqa: F401


def _new_worker() -> Any:
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, initializer=_follow_parent, initargs=(os.getpid(),), env=ENVIRONMENT)


def _follow_parent(parent: int) -> None:
    """End with Snakemake, even if it is killed, so that nothing writes behind a later build."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    atexit.register(os._exit, 0)  # taking the libraries apart would hold up the end of the build
