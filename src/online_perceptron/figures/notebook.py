"""Figures from Python, made by the same planner as the workflow's."""

import functools
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from online_perceptron.api import available_cores
from online_perceptron.errors import InputError, located, unknown
from online_perceptron.model.experiment import SEED, Experiment

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from online_perceptron.figures.plan import FigurePlan

File = str | os.PathLike[str]


class Figure:
    """A figure with its numbers, as `figure` returns it. A notebook shows its picture.

    `table` holds the rows of its CSV, as a DataFrame, and `description` says in a sentence what it shows.
    """

    def __init__(self, plan: "FigurePlan", results: Path) -> None:
        from online_perceptron.figures.aggregation import compute, table_of
        from online_perceptron.figures.draw.style import settings_of
        from online_perceptron.figures.draw.typed import check_typed
        from online_perceptron.figures.study import settled
        from online_perceptron.figures.symbols import without_mathematics

        check_typed(plan.typed)
        with located("style"):
            self._styles = [settings_of([*plan.styles.values()])]
        if plan.settling_job:
            compute([plan.settling_job], results, available_cores())
        plan = settled(plan, results)
        self.description = without_mathematics(plan.description)
        self._page = plan.drawing.page(table_of(plan.rows, compute(plan.jobs, results, available_cores())))

    @functools.cached_property
    def table(self) -> "DataFrame":
        from pandas import DataFrame

        from online_perceptron.figures.columns import rows_of

        header, rows = rows_of(self._page)
        return DataFrame(rows, columns=header)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """The picture, and a width at which it is sharp on any screen."""
        from online_perceptron.figures.draw.page import render

        (png,) = render(self._page, self._styles, ["png"])
        return png, {"width": int.from_bytes(png[16:20]) // 2}

    def plot(self, ax: "Axes | Sequence[Axes] | None" = None) -> "Axes":
        """Draw the figure, and return its axes: the first, if there are several panels.

        Args:
            ax: Axes of your own, one for each panel. They get ordinary labelled artists in your own
                style. Your labels and legend stay, and so does autoscaling.
                By default a new pyplot figure is made, in our style.
        """
        from online_perceptron.figures.draw.page import draw_into, draw_with_pyplot

        return draw_with_pyplot(self._page, self._styles) if ax is None else draw_into(ax, self._page, self._styles)


def figure(name: str, *, configfile: File | Sequence[File] = (), seed: int | None = None, **changes: Any) -> Figure:
    """Any figure of the config, computed here and now.

        figure("drifting/fig05", sweep={"drift": [0.1]}).table

    The config is the working directory's config.yaml, or else the workflow's. Where the working
    directory has a folder results/, its results are used and the new ones are added.

    Args:
        name: GROUP/NAME.
        configfile: One overlay or several, as for `snakemake --configfile`.
        seed: Replaces the config's seed.
        **changes: Keys of a figure, merged over its own, and `symbols`.
    """
    from online_perceptron.config import reading
    from online_perceptron.config.home import default_layers
    from online_perceptron.config.loading import Config
    from online_perceptron.figures.study import Study

    _begin(changes)
    overlays = [configfile] if isinstance(configfile, str | os.PathLike) else configfile
    layers = [*default_layers().values(), *(reading.read(Path(file)) for file in overlays)]
    config = Config(layers)
    if name not in config.figures:
        raise InputError(unknown("figure", name, config.figures))
    group, short = name.split("/")
    # The top level's size and runs would replace those that are given here.
    last = {key: None for key in ("size", "runs") if key in changes} | ({} if seed is None else {"seed": seed})
    last |= {"symbols": changes.pop("symbols")} if "symbols" in changes else {}
    config = Config([*layers, last | {"figures": {group: {short: changes}}}])
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(config, Path("results") if Path("results").is_dir() else Path(scratch))
        return Figure(study.plan(name), study.results)


def plot(
    experiments: Experiment | Mapping[str, Experiment],
    alpha: Any = None,
    *,
    seed: int = 1,
    ax: "Axes | Sequence[Axes] | None" = None,
    **keys: Any,
) -> "Axes":
    """Draw theory and simulation, and return the axes.

        plot({"Hebb": hebb, "best": best}, alpha=20, y="overlap").figure.savefig("mine.pdf")

    Args:
        experiments: One experiment, or several by their labels.
        alpha: The last α, or the first and the last.
        seed: The seed of the simulations.
        ax: Axes of your own, as for `Figure.plot`.
        **keys: Any other key of a figure in a config file, such as `size`, `runs`, `show`, `x`,
            `y` or `sweep`, and `symbols`. `experiment` and `series` are merged over the experiments.
    """
    with tempfile.TemporaryDirectory() as scratch:
        return Figure(plan_of(experiments, seed, {"alpha": alpha, **keys}, Path(scratch)), Path(scratch)).plot(ax)


def plan_of(experiments: Any, seed: int, keys: Mapping[str, Any], results: Path) -> "FigurePlan":
    from online_perceptron.config import layers
    from online_perceptron.config.loading import Config
    from online_perceptron.figures.plan import FigurePlan
    from online_perceptron.figures.study import Study

    named = {experiments.rule.name: experiments} if isinstance(experiments, Experiment) else experiments
    if not isinstance(named, Mapping) or not all(isinstance(each, Experiment) for each in named.values()):
        raise InputError("plot takes an experiment, or a mapping from labels to experiments.")
    _begin(keys)
    with located("seed"):
        seed = SEED.parse(seed)
    starts = {str(label): experiment for label, experiment in named.items()}
    top = {"seed": seed, "symbols": keys.get("symbols", {})}
    tree = layers.stacked(
        [{"series": {label: {} for label in starts}}, {key: keys[key] for key in keys if key != "symbols"}]
    )
    plan = FigurePlan("plot", tree[-1], (), Study(Config([top]), results).context, starts)
    plan.planned()
    return plan


def _begin(keys: Mapping[str, Any]) -> None:
    """Check the keys, and forget the rules' digests: in a notebook a constant may have changed since."""
    from online_perceptron.tasks.task import RULE_DIGESTS

    RULE_DIGESTS.clear()
    for key in ("title", "caption", "like", "formats"):
        if key in keys:
            raise InputError("this key is for a config file, and would have no effect here.", key)
