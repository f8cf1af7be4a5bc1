"""Plans one figure: its series, their tasks, and what is drawn from the results."""

import functools
import itertools
import math
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.config.layers import Tree, Written, is_null, leaves, merged, refuse_idle_removal, validated
from online_perceptron.errors import InputError, KeyPath, unknown
from online_perceptron.figures import aggregation, kinds, looks, sweeps
from online_perceptron.figures.axes import axes_of, refuse_empty_slope
from online_perceptron.figures.draw.picture import Axis, Panel, StyleFile
from online_perceptron.figures.draw.typed import as_typed
from online_perceptron.figures.drawing import Comparison, Drawing
from online_perceptron.figures.records import Record, record_of
from online_perceptron.figures.series import Context, Series, rule_parameters
from online_perceptron.figures.table import Rows
from online_perceptron.model.experiment import Experiment, place_of
from online_perceptron.simulation.statistics import BATCH
from online_perceptron.store.fingerprints import digest
from online_perceptron.store.sources import files_digest, source_digest, versions
from online_perceptron.tasks.batch import Batch
from online_perceptron.tasks.packing import SET, Job, as_words, packed
from online_perceptron.tasks.task import Task, described, rule_digest
from online_perceptron.tasks.theory import Curve

MODULES = {"theory": Curve.__module__, "simulation": Batch.__module__}


class FigurePlan:
    """`tree` is the figure's part of the config, which lies at `path`.

    Making a plan only counts its results, which is quick. `add_traces` then says what they are.
    """

    def __init__(
        self, name: str, tree: Tree, path: KeyPath, context: Context, starts: Mapping[str, Experiment] | None = None
    ) -> None:
        self.name, self.tree, self.path, self.context, self.starts = name, tree, path, context, starts
        self.config = validated(schema.Figure, tree, path)
        self.typed: dict[str, KeyPath] = {}  # what only Matplotlib can check, and where it was written
        self.files: dict[str, KeyPath] = {}  # the user's data and style files, and where each was named
        self.styles = [
            self._style(style, where) for style, where in ((context.style, ()), (self.config.style, path)) if style
        ]
        self._used: set[Written] = set()
        self._has_traces = False
        self._panels: dict[str, tuple[dict[str, Axis], list[Series], schema.Panel]] = {}
        shared = {key: value for key, value in tree.items() if key in schema.Panel.model_fields}
        for null in filter(is_null, tree["panels"].values()) if isinstance(tree.get("panels"), dict) else ():
            refuse_idle_removal(null, self.config.panels)
        for title in self.config.panels or [""]:
            where, own = ((*path, "panels", title), merged(shared, tree["panels"][title])) if title else (path, shared)
            panel = validated(schema.Panel, own, where) if title else self.config
            axes = axes_of(own, panel, where, self._used)
            expanded = sweeps.expand(own, panel, where, axes, context, self._used, starts or {})
            everyone = list(itertools.islice(expanded, limits.SERIES + 1))
            self._panels[title] = axes, everyone, panel
            sweeps.refuse_too_many(len(self.series), *where, "series")
            typed = {title: where} | {axis.label: (*axis.path, "label") for axis in axes.values() if axis.is_typed}
            typed |= {series.values["label"] or series.name: series.path for series in everyone}
            self.typed |= {as_typed("label", label): place for label, place in typed.items() if "$" in label}
            colours = {series.values["color"]: (*series.path, "color") for series in everyone}
            self.typed |= {
                as_typed("color", colour): colours[colour]
                for colour in colours
                if colour not in (None, *schema.COLOURS)
            }
            if "z" in axes and sum(series.learns for series in everyone) != 1:
                raise InputError("a heat map shows one series, with no other sweep. Give each a panel.", *where, "z")
        sweeps.refuse_unknown_parameters(self.series)
        context.count(sum(map(_count_results, self.series)), *path)

    def _style(self, style: Any, path: KeyPath) -> Any:
        """Matplotlib's named styles have no dot or slash. A file is read when the figure is drawn."""
        if isinstance(style, str) and ({*style} & {*"./\\"} or Path(style).is_file()):
            self.files[style] = (*path, "style")
            return StyleFile(style)
        self.typed[as_typed("style", style)] = (*path, "style")
        return style

    @property
    def series(self) -> list[Series]:
        return [series for _, everyone, _ in self._panels.values() for series in everyone]

    def add_traces(self) -> None:
        if self._has_traces:
            return
        for axes, everyone, panel in self._panels.values():
            for series in everyone:
                series.excuse("show")
                kinds.of(series.values, axes).add_traces(series)
                refuse_empty_slope(series)
                self.files |= {trace.file.path: trace.file.key for trace in series.traces if trace.file}
            looks.dress(everyone, {*panel.sweep})
        self._refuse_unread_values()
        self._has_traces = True

    def _refuse_unread_values(self) -> None:
        """Those of earlier layers are let be: the last one may well override them."""
        keys = {key: value for key, value in self.tree.items() if key in (*schema.Panel.model_fields, "panels")}
        last = max((leaf.layer for leaf in leaves(self.tree)), default=0)
        for leaf in leaves(keys):
            if leaf.layer == last and leaf not in self._used and not is_null(leaf):
                raise InputError(f"this value would have no effect: {self._why_unread(leaf)}", *leaf.path)

    def _why_unread(self, leaf: Written) -> str:
        if leaf.path[-2:-1] == ("optimize",):
            known = [name for series in self.series for name in rule_parameters(series.experiment)]
            if leaf.path[-1] not in known:
                return unknown("parameter", leaf.path[-1], dict.fromkeys(known))
        if any(leaf.path[-2:] == ("rule", key) for series in self.series for key in series.values["optimize"]):
            return "it is optimized too. Remove one of the two."
        for key in {key for series in self.series for key in series.sweeps}:
            place = ["size"] if key == "size" else place_of(key)
            if "sweep" not in leaf.path and all(step in leaf.path[-3:] for step in place):
                return "it is swept too. Change the sweep, or remove one of the two."
        for key, use in schema.USES.items():
            if key in leaf.path[-3:] and "sweep" not in leaf.path[-3:]:
                return f"it is for {use}, and no series that gets it is one."
        return "each series or panel that it could apply to sets its own, or does not depend on it."

    @functools.cached_property
    def rows(self) -> list[Rows]:
        found = [rows for series in self.series for rows in (*series.rows.values(), series.comparison) if rows]
        return list({rows.digest: rows for rows in found}.values())

    @functools.cached_property
    def tasks(self) -> dict[Task, str]:
        """Each task, with the figure and the series that it serves."""
        return {
            task: f"{self.name}, series {series.traces[0].name!r}"
            for series in self.series
            for rows in (*series.rows.values(), series.comparison)
            for task in (rows.tasks if rows else ())
        }

    @functools.cached_property
    def jobs(self) -> list[Job]:
        first = self.settling_job
        rest = {task: where for task, where in self.tasks.items() if not (first and task in first.tasks)}
        return [*filter(None, [first]), *packed(self.name, rest)]

    @functools.cached_property
    def settling_job(self) -> Job | None:
        """It finds out how long the runs must be, where the config does not say. Only then is the plan final."""
        tasks = {
            task: f"{self.name}, series {series.traces[0].name!r}" for series in self.series for task in series.settling
        }
        return Job(as_words([self.name]) + SET, tasks, stage="settling") if tasks else None

    @functools.cached_property
    def table(self) -> str:
        """Where its aggregated numbers lie, within the folder of results."""
        content = sorted(rows.digest for rows in self.rows), [job.path for job in self.jobs]
        return f"aggregation/{as_words([self.name])}.{digest(content, source_digest(aggregation.__name__))}.npz"

    @functools.cached_property
    def drawing(self) -> Drawing:
        held = [Comparison.of(series.traces, series.comparison, series.reference) for series in self.series]
        panels = []
        for title, (axes, everyone, panel) in self._panels.items():
            is_flow = axes["x"].is_measured and all(series.values["show"] != "landscape" for series in everyone)
            drawn = {column: axis.without_origin() for column, axis in axes.items()}
            panels.append(
                Panel(
                    title,
                    drawn,
                    is_flow,
                    tuple(sorted({*panel.contours})),
                    [trace for series in everyone for trace in series.traces],
                )
            )
        return Drawing(self.name, panels, held, self.styles)

    @functools.cached_property
    def records(self) -> list[Record]:
        return [record_of(title, series) for title, (_, everyone, _) in self._panels.items() for series in everyone]

    @functools.cached_property
    def provenance(self) -> dict[str, Any]:
        """All that the figure's files depend on."""
        modules = {stage: MODULES[stage] for stage in sorted({task.stage for task in self.tasks})}
        modules |= {"aggregation": aggregation.__name__, "plotting": Drawing.__module__}
        cases = [series.first_case for series in self.series if series.first_case and series.learns]
        rules = {case.experiment.rule.definition for case in cases}
        libraries = {name: version for module in modules.values() for name, version in versions(module).items()}
        return {
            "series": self.records,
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


def _count_results(series: Series) -> int:
    """At least how many there will be, without expanding a sweep."""
    values, along = series.values, [key for key in series.along if key in series.sweeps]
    counts = [schema.count(series.sweeps[key].items) for key in along]
    if values["show"] not in ("both", "simulation") or (values["show"] == "both" and "z" in series.axes):
        return 1 if values["show"] == "limit" else math.prod(counts)
    simulated = math.prod([schema.count(values["simulate_at"]), *counts[1:]] if values["simulate_at"] else counts)
    return math.prod(counts) + simulated * math.ceil(values["runs"] / BATCH)
