"""How many numbers a learner handles for each example. They are counted and not timed, so all machines agree."""

import contextlib
import functools
import math
from collections import Counter
from typing import Any

import numpy as np

from online_perceptron.model.experiment import Experiment, Rule
from online_perceptron.model.learner import Learner
from online_perceptron.model.rehearsal import rehearsal

# The count is taken in plain Python, at this N and at half of it.
SIZE, EXAMPLES = 16, 6
# A number is read by its index, in arithmetic on whole arrays, in a product with a vector, or in a product or a
# solution of matrices.
INDEXED, IN_ARRAYS, IN_PRODUCTS, IN_MATRICES = WAYS = "indexed", "in arrays", "in products", "in matrices"


def operations(learner: Learner, rule: Rule, size: int) -> dict[str, float]:
    """The count for each way of reading. It is taken to grow as a whole power of N."""
    small, large = _counts(learner, rule, SIZE // 2), _counts(learner, rule, SIZE)
    powers = {way: math.ceil(math.log2((large[way] + 1) / (small[way] + 1)) - 0.25) for way in WAYS}
    return {way: large[way] / EXAMPLES * (size / SIZE) ** max(powers[way], 0) for way in WAYS}


@functools.lru_cache(maxsize=1024)
def _counts(learner: Learner, rule: Rule, size: int) -> Counter[str]:
    counts = Counter[str]()

    class Counting(np.ndarray[Any, Any]):
        """An array that counts the numbers that are read from it."""

        def __getitem__(self, index: Any) -> Any:
            counts[INDEXED] += 1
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
        counts[IN_PRODUCTS if is_product else IN_ARRAYS] += largest
        if np.ndim(result) > 1 if is_product else name.startswith("numpy.linalg"):
            counts[IN_MATRICES] += largest * min(np.shape(inputs[0]))
        return result.view(Counting) if isinstance(result, np.ndarray) else result

    with contextlib.suppress(Exception), np.errstate(all="ignore"):  # Simulating it will name any fault.
        for known in rehearsal(learner, Experiment(rule=rule), size, EXAMPLES):
            views = {name: each.view(Counting) for name, each in known.items() if isinstance(each, np.ndarray)}
            learner.evaluate(learner.learn, known | views)
    return counts


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, np.ndarray) else value
