"""How many numbers a learner handles for each example. They are counted and not timed, so all machines agree."""

import contextlib
import functools
from collections import Counter
from typing import Any

import numpy as np

from online_perceptron.model.experiment import Experiment, Rule
from online_perceptron.model.growth import Needs, extrapolate
from online_perceptron.model.learner import Learner
from online_perceptron.model.rehearsal import rehearsal

# The count is taken in plain Python, and is that of the costliest of this many examples.
EXAMPLES = 6
# The trials end at this N, or once an example reads this many numbers by their index, which Python does slowly.
ENOUGH_SIZE, ENOUGH_INDEXED = 128, 1000
# A count is given up after this many such reads, and is then too low.
MOST_INDEXED = 10**6
# A number is read by its index, in arithmetic on whole arrays, in a product with a vector, or in a product or a
# solution of matrices.
INDEXED, IN_ARRAYS, IN_PRODUCTS, IN_MATRICES = WAYS = "indexed", "in arrays", "in products", "in matrices"


def operations(learner: Learner, rule: Rule, size: int) -> Needs:
    """The count for each way of reading. It is taken at `size` itself only where smaller N tell nothing."""

    def tried(size: int) -> Needs | None:
        counts, is_complete = _counts(learner, rule, size)
        return counts if is_complete else None

    def is_enough(size: int, counts: Needs) -> bool:
        return size >= ENOUGH_SIZE or counts[INDEXED] >= ENOUGH_INDEXED

    return extrapolate(tried, size, is_enough) or _counts(learner, rule, size)[0]


def affordable_examples(learner: Learner, experiment: Experiment, size: int) -> int:
    """How many examples plain Python can follow at this N, to check the compiled learner. It may take two seconds."""
    if learner.is_built_in:  # The tests hold these to their equations.
        return 0
    counts = operations(learner, experiment.rule, size)
    # The unit is one read by index. The check itself copies and compares every array.
    work = counts[INDEXED] + sum(counts.values()) / 100 + size / 2 + learner.bytes_of_arrays(experiment, size) / 16
    return 0 if work > 4e6 else min(max(int(1e5 / work), 3), 30)


@functools.lru_cache(maxsize=4096)
def _counts(learner: Learner, rule: Rule, size: int) -> tuple[Needs, bool]:
    """The counts at this N, and whether the learner got through all the examples."""
    each_example: list[Counter[str]] = []

    class Counting(np.ndarray[Any, Any]):
        """An array that counts the numbers that are read from it."""

        def __getitem__(self, index: Any) -> Any:
            each_example[-1][INDEXED] += 1
            if each_example[-1][INDEXED] > MOST_INDEXED:
                raise TimeoutError
            return super().__getitem__(index)

        def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **named: Any) -> Any:
            named |= {"out": tuple(map(np.asarray, named["out"]))} if "out" in named else {}
            return counted(ufunc.__name__, getattr(ufunc, method)(*map(_plain, inputs), **named), inputs)

        def __array_function__(self, function: Any, types: Any, inputs: Any, named: Any) -> Any:
            result = super().__array_function__(function, types, tuple(map(_plain, inputs)), named)
            return counted(f"{function.__module__}.{function.__name__}", result, inputs)

    def counted(name: str, result: Any, inputs: Any) -> Any:
        largest = max((each.size for each in (*inputs, result) if isinstance(each, np.ndarray)), default=0)
        is_product = name in ("matmul", "numpy.dot", "numpy.linalg.norm")
        counts = each_example[-1]
        counts[IN_PRODUCTS if is_product else IN_ARRAYS] += largest
        is_matrix_algebra = np.ndim(result) > 1 if is_product else name.startswith("numpy.linalg")
        if is_matrix_algebra:  # Multiplying or solving matrices takes a pass over them for each row.
            counts[IN_MATRICES] += largest * min(np.shape(inputs[0]))
        return result.view(Counting) if isinstance(result, np.ndarray) else result

    is_complete = False
    with contextlib.suppress(Exception), np.errstate(all="ignore"):  # Simulating it will name any fault.
        for known in rehearsal(learner, Experiment(rule=rule), size, EXAMPLES):
            views = {name: each.view(Counting) for name, each in known.items() if isinstance(each, np.ndarray)}
            each_example.append(Counter())
            learner.evaluate(learner.learn, known | views)
        is_complete = True
    return {way: max((counts[way] for counts in each_example), default=0) for way in WAYS}, is_complete


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, np.ndarray) else value
