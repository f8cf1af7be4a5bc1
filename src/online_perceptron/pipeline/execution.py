"""What a worker does with a task or a product."""

from pathlib import Path

from online_perceptron.errors import PerceptronError
from online_perceptron.pipeline import store
from online_perceptron.pipeline.code import snapshot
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


def compute(task: Task, threads: int, results: Path, source: str) -> None:
    """`source` is the snapshot of the code from which the task's digest was made."""
    _refuse_edited(source)
    arrays = task.compute(threads, results)
    _refuse_edited(source)
    store.save(results / task.path, arrays)


def write(product: Product, source: str) -> None:
    product.write()
    _refuse_edited(source)


def _refuse_edited(source: str) -> None:
    if snapshot() != source:
        raise PerceptronError("The package's source was edited during this build. Run it again.")
