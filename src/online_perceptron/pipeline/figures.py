"""Plans one figure: its axes, its traces and their looks, and the table behind them."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.config.layers import merged, validated
from online_perceptron.digests import digest
from online_perceptron.errors import InputError, KeyPath, unknown
from online_perceptron.pipeline import symbols
from online_perceptron.pipeline.aggregation import Source, Table
from online_perceptron.pipeline.code import origins
from online_perceptron.pipeline.looks import Wardrobe
from online_perceptron.pipeline.members import members, refuse_too_many
from online_perceptron.pipeline.sources import Role, Sources
from online_perceptron.plotting.picture import Axis, Panel, Trace


class FigurePlan:
    """`raw` is the figure's part of the config, which lies at `path`."""

    def __init__(
        self, raw: Mapping[str, Any], path: KeyPath, seed: int, overrides: Mapping[str, int]
    ) -> None:
        self.seed = seed
        self.config = validated(schema.Figure, raw, path)
        self.series: list[Planned] = []
        self._typed: dict[str, KeyPath] = {}
        self._sources: list[Source] = []
        shared = {key: value for key, value in raw.items() if key in schema.Panel.model_fields}
        self.panels = [
            self._panel(
                title, validated(schema.Panel, merged(shared, raw["panels"][title]), where), where, overrides
            )
            for title in self.config.panels
            for where in [(*path, "panels", title)]
        ] or [self._panel("", self.config, path, overrides)]
        self.table = Table(self._sources)

    @functools.cached_property
    def digest(self) -> str:
        """Changes with anything that shows in the figure's files."""
        return digest([*map(asdict, self.panels)], self.provenance)

    @functools.cached_property
    def provenance(self) -> dict[str, Any]:
        stages = {task.stage for task in self.table.inputs} | {"aggregation", "plotting"}
        records = [each.record() for each in self.series]
        rules = {
            each.sources.first_case().experiment.rule.definition
            for each, record in zip(self.series, records, strict=True)
            if "rule" in record["experiment"]
        }
        return {
            "series": records,
            "seed": self.seed if self.simulated else None,
            **origins(stages, rules),
            "mathematics": sorted(self.mathematics),
            "table": self.table.path,
        }

    @property
    def mathematics(self) -> dict[str, KeyPath]:
        """The labels in which the user typed mathematics, and where."""
        return {label: path for label, path in self._typed.items() if "$" in label}

    @property
    def simulated(self) -> bool:
        return any("simulation" in each.traces for each in self.series)

    def _panel(self, title: str, config: schema.Panel, path: KeyPath, overrides: Mapping[str, int]) -> Panel:
        everyone = list(itertools.islice(members(config, path, overrides), limits.SERIES + 1))
        refuse_too_many(len(self.series) + len(everyone), *path, "series")
        swept = {key: sweep.values for member in everyone for key, sweep in member.sweeps.items()}
        x, y = config.x.quantity or "alpha", config.y.quantity or "error"
        for name, quantity, known in (("x", x, [*symbols.AXES, *swept]), ("y", y, [*symbols.AXES][1:])):
            if quantity not in known:
                raise InputError(
                    unknown("quantity", quantity, known)
                    + " A parameter goes on the x axis once it is swept.",
                    *path,
                    name,
                )
        across, up = _axis(config.x, x, swept.get(x)), _axis(config.y, y, None)
        self._typed |= {
            title: path,
            config.x.label or "": (*path, "x", "label"),
            config.y.label or "": (*path, "y", "label"),
        }

        flow = x not in ("alpha", *swept) and all(each.settings.show != "landscape" for each in everyone)
        wardrobe, traces = Wardrobe(config, flow), list[Trace]()
        for member in everyone:
            if x in swept and x not in member.sweeps and member.settings.show not in ("limit", "best"):
                raise InputError(f"it needs a sweep of {x}, which is on the x axis.", *member.path)
            sources = Sources(member, x, y, across.log, self.seed)
            found = dict(sources)
            self._sources += found.values()
            self._typed[member.series.label or member.name] = member.path
            self.series.append(Planned(title, sources, wardrobe.traces(sources, found)))
            traces += self.series[-1].traces.values()
        return Panel(title, across, up, flow, traces)


@dataclass(frozen=True)
class Planned:
    """A member of a figure, and the traces that show it."""

    panel: str
    sources: Sources
    traces: dict[Role, Trace]

    @functools.cached_property
    def theory(self) -> Source | None:
        """The theory to hold its simulation against, whether or not the figure shows it."""
        return self.sources.theory() if "simulation" in self.traces and self.sources.has_theory() else None

    def record(self) -> dict[str, Any]:
        """Its parameters, for the provenance and the report."""
        member, case = self.sources.member, self.sources.first_case()
        settings, x = member.settings, self.sources.x
        keys = case.experiment.as_config()
        if settings.show in ("best", "landscape"):
            keys = {key: keys[key] for key in ("wedge", "noise") if key in keys}
        record: dict[str, Any] = {
            "series": next(iter(self.traces.values())).name,
            "panel": self.panel,
            "show": settings.show,
            "experiment": keys,
        }
        if self.sources.swept and settings.show != "limit":
            record["sweep"] = {x: self.sources.values_along_x()}
            keys.pop(x, None)
            keys.get("rule", {}).pop(x, None)
        if "simulation" in self.traces:
            record |= {"runs": settings.runs} | ({} if x == "size" else {"size": case.size})
        if settings.alpha and (
            "simulation" in self.traces or (settings.show == "theory" and not self.sources.swept)
        ):
            record["alpha"] = settings.alpha[1]
        return record | ({"reference": self.sources.reference} if self.sources.reference else {})


def _axis(config: schema.Axis, quantity: str, swept: list[Any] | None) -> Axis:
    log = config.scale == "log" or (config.scale is None and _in_equal_ratios(swept or []))
    label = config.label or symbols.axis_label(quantity, swept is not None)
    marks = [(f"$a_{{{mark[2:]}}}$", mark) for mark in config.marks]
    return Axis(label, log, config.range, quantity == "excess" and not log, marks)


def _in_equal_ratios(values: list[Any]) -> bool:
    try:
        numbers = np.sort(np.array(values, float))
    except (TypeError, ValueError):
        return False
    return bool(
        len(numbers) > 2 and 0 < 100 * numbers[0] <= numbers[-1] and np.median(numbers) < numbers[-1] / 5
    )
