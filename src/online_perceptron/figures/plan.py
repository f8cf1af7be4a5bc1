"""Plans one figure: its series, their tasks, and what is drawn from the results."""

import functools
import itertools
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.config.layers import Tree, is_null, mapping_at, merged, refuse_idle_removal, validated
from online_perceptron.errors import InputError, KeyPath
from online_perceptron.figures import aggregation, looks, sweeps
from online_perceptron.figures.axes import axes_of, refuse_empty_slope
from online_perceptron.figures.description import describe
from online_perceptron.figures.draw.picture import Axis, Panel, StyleFile
from online_perceptron.figures.draw.typed import as_typed
from online_perceptron.figures.drawing import Comparison, Drawing
from online_perceptron.figures.idle import refuse_idle_values
from online_perceptron.figures.keys import FigureKeys, PanelKeys
from online_perceptron.figures.kinds.kind import Shown
from online_perceptron.figures.records import Record, record_of
from online_perceptron.figures.series import Context, Series
from online_perceptron.figures.table import Rows
from online_perceptron.model.experiment import Experiment
from online_perceptron.simulation.choice import engine_of
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.sources import files_digest, source_digest, versions
from online_perceptron.tasks.batch import Batch
from online_perceptron.tasks.packing import SET, Job, as_words, packed
from online_perceptron.tasks.task import Task, described, experiments_in, rule_digest
from online_perceptron.tasks.theory import Curve

MODULES = {"theory": Curve.__module__, "simulation": Batch.__module__}


class PanelPlan(NamedTuple):
    title: str
    path: KeyPath
    keys: PanelKeys
    axes: dict[str, Axis]
    series: list[Series]


class Planned(NamedTuple):
    """A series with its panel, and all that it shows."""

    panel: PanelPlan
    series: Series
    shown: list[Shown]
    checks: list[Task]

    @property
    def name(self) -> str:
        return self.shown[0].trace.name


class FigurePlan:
    """`tree` is the figure's part of the config, which lies at `path`.

    Making a plan only counts its results, which is quick. `planned` then says what they are.
    """

    def __init__(
        self, name: str, tree: Tree, path: KeyPath, context: Context, starts: Mapping[str, Experiment] | None = None
    ) -> None:
        self.name, self.tree, self.path, self.starts = name, tree, path, starts or {}
        self.keys = validated(FigureKeys, tree, path)
        self.context = context if self.keys.formats is None else replace(context, formats=self.keys.formats)
        given = ((context.style, ("style",)), (self.keys.style, (*path, "style")))
        self.styles = {key: _file_or_settings(style) for style, key in given if style}
        self.panels: list[PanelPlan] = []
        for panel in self._panels():
            self.panels.append(panel)
            sweeps.refuse_too_many(len(self.series), *panel.path, "series")
        sweeps.refuse_unknown_parameters(self.series)
        context.count(sum(series.kind.count_results(series) for series in self.series), *path)
        self._planned: list[Planned] = []

    def _panels(self) -> Iterator[PanelPlan]:
        shared = {key: value for key, value in self.tree.items() if key in PanelKeys.model_fields}
        written = mapping_at(self.tree, "panels")
        for null in filter(is_null, written.values()):
            refuse_idle_removal(null, self.keys.panels)
        for title in self.keys.panels or [""]:
            path, tree = (
                ((*self.path, "panels", title), merged(shared, written[title])) if title else (self.path, shared)
            )
            keys = validated(PanelKeys, tree, path) if title else self.keys
            axes = axes_of(keys, path, self.context.symbols)
            expanded = sweeps.expand(tree, keys, path, axes, self.context, self.starts)
            everyone = list(itertools.islice(expanded, limits.SERIES + 1))
            if "z" in axes and sum(series.kind.LEARNS for series in everyone) != 1:
                raise InputError("a heat map shows one series, with no other sweep. Give each a panel.", *path, "z")
            yield PanelPlan(title, path, keys, axes, everyone)

    @property
    def series(self) -> list[Series]:
        return [series for panel in self.panels for series in panel.series]

    def planned(self) -> list[Planned]:
        if not self._planned:
            found: list[Planned] = []
            hues, labels = looks.Places(), looks.Places()
            for panel in self.panels:
                undressed = {series: series.kind.shown(series) for series in panel.series}
                shown = looks.dressed(undressed, {*panel.keys.sweep}, hues, labels)
                found += [Planned(panel, series, shown[series], []) for series in panel.series]
            is_simulated = any(trace.source == "simulation" for each in found for _, trace in each.shown)
            for each in found:
                refuse_empty_slope(each.series, each.shown)
                each.checks.extend([] if is_simulated else each.series.kind.checks_without_runs(each.series))
            refuse_idle_values(self.tree, self.series)
            self._planned = found
        return self._planned

    @functools.cached_property
    def files(self) -> dict[str, KeyPath]:
        """The user's style and data files, and where each was named."""
        styles = {style.path: key for key, style in self.styles.items() if isinstance(style, StyleFile)}
        data = [trace.file for each in self.planned() for _, trace in each.shown if trace.file]
        return styles | {file.path: file.key for file in data}

    @functools.cached_property
    def typed(self) -> dict[str, KeyPath]:
        """What only Matplotlib can check, and where it was written."""
        labels: dict[str, KeyPath] = {symbol: ("symbols", name) for name, symbol in self.context.symbols.own.items()}
        for panel in self.panels:
            labels[panel.title] = panel.path
            labels |= {axis.label: (*axis.path, "label") for axis in panel.axes.values() if axis.is_typed}
            labels |= {series.kind.label or series.name: series.path for series in panel.series}
        colours = {getattr(series.kind, "color", None): (*series.path, "color") for series in self.series}
        return (
            {as_typed("style", style): key for key, style in self.styles.items() if not isinstance(style, StyleFile)}
            | {as_typed("label", label): key for label, key in labels.items() if "$" in label}
            | {as_typed("color", each): key for each, key in colours.items() if each not in (None, *schema.COLOURS)}
        )

    @functools.cached_property
    def rows(self) -> list[Rows]:
        return list({rows.digest: rows for each in self.planned() for rows, _ in each.shown}.values())

    @functools.cached_property
    def tasks(self) -> dict[Task, str]:
        """Each task, with the figure and the series that it serves."""
        return {
            task: f"{self.name}, series {each.name!r}"
            for each in self.planned()
            for task in (*each.checks, *(task for rows, _ in each.shown for task in rows.tasks))
        }

    @functools.cached_property
    def settling_job(self) -> Job | None:
        """It finds out how long the runs must be, where the config does not say. Only then is the plan final."""
        parts = [part for each in self.planned() for rows, _ in each.shown for part in rows.parts]
        tasks = {part.settling: self.tasks[part.settling] for part in parts if part.settling and part.chosen_alpha}
        return Job(as_words([self.name]) + SET, tasks, stage="settling") if tasks else None

    @functools.cached_property
    def jobs(self) -> list[Job]:
        first = self.settling_job
        rest = {task: where for task, where in self.tasks.items() if not (first and task in first.tasks)}
        return [*filter(None, [first]), *packed(self.name, rest)]

    @functools.cached_property
    def table(self) -> str:
        """Where its aggregated numbers lie, within the folder of results."""
        content = sorted(rows.digest for rows in self.rows), [job.path for job in self.jobs]
        return f"aggregation/{as_words([self.name])}.{digest(content, source_digest(aggregation.__name__))}.npz"

    @functools.cached_property
    def drawing(self) -> Drawing:
        panels = []
        for panel in self.panels:
            traces = [trace for each in self.planned() if each.panel is panel for _, trace in each.shown]
            axes = {column: axis.without_origin() for column, axis in panel.axes.items()}
            panels.append(Panel(panel.title, axes, tuple(sorted({*panel.keys.contours})), traces))
        comparisons = [Comparison.of(each.shown, each.series) for each in self.planned()]
        return Drawing(self.name, panels, comparisons, [*self.styles.values()], self.context.symbols)

    @functools.cached_property
    def records(self) -> list[Record]:
        return [record_of(each.panel.title, each.name, each.series) for each in self.planned()]

    @functools.cached_property
    def description(self) -> str:
        """What the figure shows, in a sentence. As in a label, mathematics stands between dollar signs."""
        return describe(self.series, self.records, self.context.symbols)

    @functools.cached_property
    def provenance(self) -> dict[str, Any]:
        """All that the figure's files depend on."""
        modules = {stage: MODULES[stage] for stage in sorted({task.stage for task in self.tasks})}
        modules |= {"aggregation": aggregation.__name__, "plotting": Drawing.__module__}
        learning = [
            task for each in self.planned() if each.series.kind.LEARNS for task in each.shown[0].rows.parts[0].tasks
        ]
        rules = {experiment.rule.definition for task in learning for experiment in experiments_in(task)}
        libraries = {name: version for module in modules.values() for name, version in versions(module).items()}
        simulated = {each for task in self.tasks if (runs := task.runs()) for each in runs.experiments}
        return {
            "series": self.records,
            "engines": sorted({*map(engine_of, simulated)}),
            "seed": self.context.seed if "simulation" in modules else None,
            "code": {stage: source_digest(module) for stage, module in modules.items()}
            | {"style": files_digest("figures/draw/*.mplstyle")}
            | {f"rule {rule.name}": rule_digest(rule) for rule in rules},
            "versions": {"python": "{}.{}".format(*sys.version_info), **libraries},
            "typed": sorted(self.typed),
            "drawing": digest(described(self.drawing)),
            "table": self.table,
            "results": [job.path for job in self.jobs],
        }


def _file_or_settings(style: Any) -> Any:
    """Matplotlib's named styles have no dot or slash. A file is read when the figure is drawn."""
    is_file = isinstance(style, str) and ({*style} & {*"./\\"} or Path(style).is_file())
    return StyleFile(style) if is_file else style
