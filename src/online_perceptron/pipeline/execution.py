"""What a worker does with a task or a product."""

from pathlib import Path

from online_perceptron.pipeline import store
from online_perceptron.pipeline.code import Snapshot
from online_perceptron.pipeline.products import Product
from online_perceptron.pipeline.tasks import Task


def load_engines() -> None:
    from numba.core.registry import cpu_target

    import online_perceptron.coupling
    import online_perceptron.theory.stationary  # noqa: F401

    cpu_target.target_context.refresh()


def load_plotting() -> None:
    import matplotlib.backends.backend_pdf  # noqa: F401

    import online_perceptron.plotting.page  # noqa: F401


def compute(task: Task, threads: int, results: Path, code: Snapshot) -> None:
    code.refuse_edits()
    arrays = task.compute(threads, results)
    code.refuse_edits()
    store.save(results / task.path, arrays)


def write(product: Product, code: Snapshot) -> None:
    product.write()
    code.refuse_edits()
