"""A figure in one call, made by the same planner and style as the workflow's."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from online_perceptron.api import available_cores
from online_perceptron.errors import InputError, located
from online_perceptron.model.experiment import SEED, Experiment

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    experiments: Experiment | Mapping[str, Experiment], alpha: Any, *, seed: int = 1, **keys: Any
) -> "Axes":
    """Draw theory and simulation in a new pyplot figure, and return its axes.

        plot({"Hebb": hebb, "best": best}, alpha=20, y="overlap").figure.savefig("mine.pdf")

    Args:
        experiments: One experiment, or several by their labels.
        alpha: The last α, or the first and the last.
        seed: The seed of the simulations.
        **keys: Any other key of a figure in a config file, such as `size`, `runs`, `show`, `x`,
            `y` or `sweep`.
    """
    from matplotlib import pyplot

    from online_perceptron.pipeline.figures import FigurePlan
    from online_perceptron.pipeline.publishing import page_of
    from online_perceptron.plotting.labels import check_labels
    from online_perceptron.plotting.page import draw, journal_style

    named = {experiments.rule.name: experiments} if isinstance(experiments, Experiment) else experiments
    if not isinstance(named, Mapping) or not all(isinstance(each, Experiment) for each in named.values()):
        raise InputError("plot takes an experiment, or a mapping from labels to experiments.")
    with located("seed"):
        seed = SEED.parse(seed)
    series = {label: _unswept(each, keys.get("sweep", {})) for label, each in named.items()}
    plan = FigurePlan({"alpha": alpha, "series": series, **keys}, (), seed, {})
    check_labels(plan.mathematics)
    page = page_of("plot", plan.panels, plan.table.compute(available_cores(), None))
    with journal_style():
        draw(figure := pyplot.figure(dpi=200), page)
    return figure.axes[0]


def _unswept(experiment: Experiment, sweep: Mapping[str, Any]) -> dict[str, Any]:
    """An experiment's keys, less those that the sweep supplies."""
    keys = {key: value for key, value in experiment.as_config().items() if key not in sweep}
    parameters = {key: value for key, value in experiment.rule.parameters.items() if key not in sweep}
    if isinstance(start := keys.get("start"), dict):
        keys["start"] = {key: value for key, value in start.items() if f"start.{key}" not in sweep}
    return keys if "rule" in sweep else keys | {"rule": {"name": experiment.rule.definition, **parameters}}
