"""Plans one figure: its axes, its traces and their looks, and the table behind them."""

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, get_args

import numpy as np

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.config.layers import merged, validated
from online_perceptron.digests import digest
from online_perceptron.errors import InputError, KeyPath, unknown
from online_perceptron.model.teacher import critical_wedges
from online_perceptron.pipeline import symbols
from online_perceptron.pipeline.aggregation import Source, Table
from online_perceptron.pipeline.code import origins
from online_perceptron.pipeline.members import Member, members
from online_perceptron.pipeline.sources import Role, Sources
from online_perceptron.plotting.labels import math_fault
from online_perceptron.plotting.picture import Axis, Panel, Trace

COLOURS = get_args(schema.Colour)[:-1]
LINES = get_args(schema.Line)
MARKERS = get_args(schema.Marker)[:-1]


class FigurePlan:
    """`raw` is the figure's part of the config, which lies at `path`."""

    def __init__(
        self, raw: Mapping[str, Any], path: KeyPath, seed: int, overrides: Mapping[str, int]
    ) -> None:
        self.path, self.seed = path, seed
        self.config = validated(schema.Figure, raw, path)
        self.series: list[Planned] = []
        self.typed: dict[str, KeyPath] = {}
        self._turns: dict[object, int] = {}
        self._sources: list[Source] = []
        shared = {key: value for key, value in raw.items() if key in schema.Panel.model_fields}
        self.panels = [
            self._panel(
                title,
                validated(schema.Panel, merged(shared, raw["panels"][title]), where),
                where,
                overrides,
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
        tasks = self.table.inputs
        stages = {task.stage for task in tasks} | {"aggregation", "plotting"}
        rules = {
            each.sources.first_case().experiment.rule.definition
            for each in self.series
            if "rule" in each.record()["experiment"]
        }
        return {
            "series": [each.record() for each in self.series],
            "seed": self.seed if self.simulated else None,
            **origins(stages, rules),
            "table": self.table.path,
        }

    @property
    def simulated(self) -> bool:
        return any("simulation" in each.traces for each in self.series)

    def check_labels(self) -> None:
        for label, path in self.typed.items():
            if fault := math_fault(label):
                raise InputError(f"the mathematics in {label!r} is broken: {fault}.", *path)

    def _panel(
        self, title: str, config: schema.Panel, path: KeyPath, overrides: Mapping[str, int]
    ) -> Panel:
        everyone = list(itertools.islice(members(config, path, overrides), limits.SERIES + 1))
        if len(self.series) + len(everyone) > limits.SERIES:
            raise InputError(
                f"this makes more than {limits.SERIES} series, which is the limit.", *path, "series"
            )
        swept = {key: sweep.values for member in everyone for key, sweep in member.sweeps.items()}
        x, y = config.x.quantity or "alpha", config.y.quantity or "error"
        for name, quantity, known in (
            ("x", x, [*symbols.AXES, *swept]),
            ("y", y, [*symbols.AXES][1:]),
        ):
            if quantity not in known:
                raise InputError(
                    unknown("quantity", quantity, known)
                    + " A parameter goes on the x axis once it is swept.",
                    *path,
                    name,
                )
        across, up = _axis(config.x, x, swept.get(x)), _axis(config.y, y, None)
        self.typed |= {
            title: path,
            config.x.label or "": (*path, "x", "label"),
            config.y.label or "": (*path, "y", "label"),
        }

        traces: list[Trace] = []
        for member in everyone:
            if (
                x in swept
                and x not in member.sweeps
                and member.settings.show not in ("limit", "best")
            ):
                raise InputError(f"it needs a sweep of {x}, which is on the x axis.", *member.path)
            sources = Sources(member, x, y, across.log, self.seed)
            found = dict(sources)
            self._sources += found.values()
            self.typed[member.series.label or member.name] = member.path
            family = (
                len(config.series) > 1
                and bool(member.chosen)
                and member.chosen.keys() <= config.sweep.keys()
            )
            looks = dict(
                self._traces(
                    sources,
                    found,
                    family and len(config.series) <= 3,
                    x not in ("alpha", *swept),
                    traces,
                )
            )
            self.series.append(Planned(title, sources, looks))
            traces += looks.values()
        return Panel(
            title,
            across,
            up,
            x not in ("alpha", *swept)
            and all(each.settings.show != "landscape" for each in everyone),
            traces,
        )

    def _turn(self, kind: str, key: object) -> int:
        """How many others of this kind came before this key was first seen."""
        return self._turns.setdefault((kind, key), sum(each[0] == kind for each in self._turns))  # type: ignore[index]

    def _traces(
        self,
        sources: Sources,
        found: dict[Role, Source],
        family: bool,
        flow: bool,
        earlier: list[Trace],
    ) -> Iterator[tuple[Role, Trace]]:
        """In a `family` colour tells the swept value, which the margin names, and shape the series."""
        member, case = sources.member, sources.first_case()
        looks, values = member.series, {key: case.values[key] for key in member.chosen}
        digits = max((symbols.digits_for(member.sweeps[key].values) for key in values), default=0)
        setting = ", ".join(
            symbols.setting_label(key, value, digits) for key, value in values.items()
        )
        name = ", ".join(
            filter(
                None,
                [
                    member.name,
                    *(f"{key} = {symbols.plain(value)}" for key, value in values.items()),
                ],
            )
        )
        name = name or case.experiment.rule.name
        label = looks.label or member.name
        label = label if family else ", ".join(filter(None, [label, setting])) or name
        for role, source in found.items():
            shape: Any = {"theory": "line", "limit": "point" if flow else "guide"}.get(
                role, "band" if looks.marker == "band" else "markers"
            )
            guide = role == "limit"
            turn = 0 if guide else self._turn("series", label)
            colour = (
                "grey"
                if guide
                else COLOURS[(self._turn("value", setting) if family else turn) % len(COLOURS)]
            )
            first_of_value = (
                family
                and setting not in [trace.tag for trace in earlier]
                and role == next(iter(found))
            )
            yield (
                role,
                Trace(
                    rows=source.digest,
                    name=name,
                    kind="simulation" if role == "simulation" else "theory",
                    shape=shape,
                    label="" if shape == "guide" else label,
                    colour=looks.color or colour,
                    line=looks.line or LINES[turn % len(LINES)],
                    marker=MARKERS[turn % len(MARKERS)]
                    if looks.marker in (None, "band")
                    else str(looks.marker),
                    filled=looks.filled,
                    tag=label if shape == "guide" else setting if first_of_value else "",
                    slope=member.settings.slope
                    if role == next(iter(found)) and not guide
                    else None,
                    gap=critical_wedges()[1]
                    if (member.settings.show, sources.x, sources.y) == ("best", "wedge", "overlap")
                    else None,
                ),
            )


@dataclass(frozen=True)
class Planned:
    """A member of a figure, and the traces that show it."""

    panel: str
    sources: Sources
    traces: dict[Role, Trace]

    @functools.cached_property
    def theory(self) -> Source | None:
        """The theory to hold its simulation against, whether or not the figure shows it."""
        return (
            self.sources.theory()
            if "simulation" in self.traces and self.sources.has_theory()
            else None
        )

    def record(self) -> dict[str, Any]:
        """Its parameters, for the provenance and the report."""
        member, case = self.sources.member, self.sources.first_case()
        settings, x = member.settings, self.sources.x
        keys = case.experiment.as_config()
        if settings.show in ("best", "landscape"):
            keys = {key: keys[key] for key in ("wedge", "noise") if key in keys}
        record = {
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
    marks = dict(zip(("a_c1", "a_c2"), critical_wedges(), strict=True)) if config.marks else {}
    label = config.label or symbols.axis_label(quantity, swept is not None)
    return Axis(
        label, log, config.range, {f"$a_{{{mark[2:]}}}$": marks[mark] for mark in config.marks}
    )


def _in_equal_ratios(values: list[Any]) -> bool:
    try:
        numbers = np.sort(np.array(values, float))
    except (TypeError, ValueError):
        return False
    return bool(
        len(numbers) > 2
        and 0 < 100 * numbers[0] <= numbers[-1]
        and np.median(numbers) < numbers[-1] / 5
    )
