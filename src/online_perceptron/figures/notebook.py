"""A figure in one call, made by the same planner and style as the workflow's."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from online_perceptron.api import available_cores
from online_perceptron.errors import InputError, located
from online_perceptron.model.experiment import SEED, Experiment

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    experiments: Experiment | Mapping[str, Experiment], alpha: Any = None, *, seed: int = 1, **keys: Any
) -> "Axes":
    """Draw theory and simulation in a new pyplot figure, and return its axes.

        plot({"Hebb": hebb, "best": best}, alpha=20, y="overlap").figure.savefig("mine.pdf")

    Args:
        experiments: One experiment, or several by their labels.
        alpha: The last α, or the first and the last.
        seed: The seed of the simulations.
        **keys: Any other key of a figure in a config file, such as `size`, `runs`, `show`, `x`,
            `y` or `sweep`. `experiment` and `series` are merged over the experiments.
    """
    from online_perceptron.figures.aggregation import table_of
    from online_perceptron.figures.draw.labels import check_labels
    from online_perceptron.figures.draw.page import draw_with_pyplot

    plan = plan_of(experiments, alpha, seed, keys)
    check_labels(plan.mathematics)
    results = {task.digest: _computed(task) for task in plan.tasks}
    return draw_with_pyplot(plan.drawing.page(table_of(plan.rows, lambda task: results[task.digest])))


def plan_of(experiments: Any, alpha: Any, seed: int, keys: Mapping[str, Any]) -> Any:
    from online_perceptron.cache.task import rule_digest
    from online_perceptron.config import layers
    from online_perceptron.figures.plan import FigurePlan
    from online_perceptron.figures.series import Context

    named = {experiments.rule.name: experiments} if isinstance(experiments, Experiment) else experiments
    if not isinstance(named, Mapping) or not all(isinstance(each, Experiment) for each in named.values()):
        raise InputError("plot takes an experiment, or a mapping from labels to experiments.")
    for key in keys.keys() & {"title", "caption", "like"}:
        raise InputError("this key is for a config file, and would have no effect here.", key)
    with located("seed"):
        context = Context(SEED.parse(seed), {}, lambda tasks: [*map(_computed, tasks)])
    rule_digest.cache_clear()
    starts = {str(label): experiment for label, experiment in named.items()}
    tree = layers.stacked([{"series": {label: {} for label in starts}}, {"alpha": alpha, **keys}])
    return FigurePlan("plot", tree, (), context, starts)


def _computed(task: Any) -> Any:
    return task.compute(available_cores(), lambda share: None)
