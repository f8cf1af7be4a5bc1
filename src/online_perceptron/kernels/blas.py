"""Holds BLAS to one thread while a learner runs, so that a result does not depend on the number of cores.

A learner's `@` calls BLAS, which divides a long sum among its threads, and so rounds it differently for each number.
"""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

# Most builds of BLAS have one limit for the whole process, and a thread that left would lift it for another.
_one_at_a_time = threading.RLock()


@contextmanager
def one_blas_thread() -> Iterator[Callable[[], object]]:
    """Limit BLAS to one thread within the block, and restore its limits afterwards.

    It yields a function for any new thread to call first, because some builds have a limit for each thread.
    """
    limit = functools.partial(_libraries().limit, limits=1)
    with _one_at_a_time, limit():
        yield limit


@functools.cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  # numba calls SciPy's BLAS, which can be limited only once it is loaded.

    return ThreadpoolController().select(user_api="blas")
