"""A series: one line of a legend, with its experiments and its settings.

Each value that a series reads is ticked off, and a figure refuses any that nothing has read.
"""

import functools
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from online_perceptron import limits
from online_perceptron.config import schema
from online_perceptron.config.layers import Tree, Written, leaves, looked_up, merged, plain
from online_perceptron.errors import InputError, KeyPath, located, unknown
from online_perceptron.figures.draw.picture import Axis, Trace
from online_perceptron.figures.table import Part, Rows
from online_perceptron.model.bounds import Bounds, checked_bounds
from online_perceptron.model.declaration import RULES, Definition
from online_perceptron.model.experiment import DEFAULTS, GENERAL_PARAMETERS, SIZE, Experiment, place_of
from online_perceptron.model.quantities import measurable
from online_perceptron.model.state import EXCESSES
from online_perceptron.model.values import as_number, is_list
from online_perceptron.simulation import costs
from online_perceptron.store.files import Result
from online_perceptron.tasks.task import Task


@dataclass
class Context:
    """What all the figures of one build share.

    `overrides` replace every figure's own settings. `settled` has the results from
    which the lengths of runs follow, by the digests of their tasks.
    """

    seed: int
    overrides: Mapping[str, int]
    style: Any = None
    settled: Mapping[str, Result] = field(default_factory=dict)
    counted: int = 0
    seconds: float = 0.0

    def count(self, results: int, *path: str | int) -> None:
        self.counted += results
        if self.counted > limits.RESULTS:
            reason = f"this brings the build to {self.counted:,} curves, values and batches of runs"
            raise InputError(f"{reason}. The limit is {limits.RESULTS:,}.", *path)

    def spend(self, seconds: float, *path: str | int) -> None:
        self.seconds += seconds
        costs.refuse_too_long(self.seconds, *path)


class Sweep(NamedTuple):
    """`items` are values and grids, as they were `written`."""

    written: Any
    items: list[Any]

    @property
    def path(self) -> KeyPath:
        first = next(leaves(self.written)).path
        return first if isinstance(self.written, Written) else first[:-1]


class Case(NamedTuple):
    """One experiment at one size, and the values of the parameters on the axes."""

    experiment: Experiment
    size: int
    place: dict[str, float]
    bounds: Bounds  # of the parameters that are to be optimized


@dataclass(eq=False)
class Series:
    """A series of the config at one `chosen` value of each swept parameter that is on no axis."""

    name: str
    path: KeyPath
    context: Context
    axes: dict[str, Axis]
    experiment: Tree
    keys: Tree  # its settings and looks, as they were written
    values: Mapping[str, Any]  # the same, checked
    sweeps: dict[str, Sweep]
    chosen: dict[str, Any]
    used: set[Written]
    read: dict[str, Any] = field(default_factory=dict)
    rows: dict[str, Rows] = field(default_factory=dict)
    traces: list[Trace] = field(default_factory=list)
    settling: list[Task] = field(default_factory=list)  # These find out how long its runs must be.
    comparison: Rows | None = None  # the theory that its simulation is held against
    first_case: Case | None = None

    def __getitem__(self, key: str) -> Any:
        self.excuse(key)
        self.read[key] = self.values[key]
        return self.values[key]

    def excuse(self, *keys: str) -> None:
        """Accept these keys, though they are not read."""
        for key in keys:
            self.used.update(leaves(self.keys.get(key)))

    def key_of(self, key: str) -> KeyPath:
        """Where one of its keys was written, or else where it could be."""
        written = next(leaves(self.keys.get(key)), None)
        if written is None:
            return *self.path, key
        return written.path[: len(written.path) - written.path[::-1].index(key)]

    def refuse(self, key: str, reason: str) -> InputError:
        return InputError(reason, *self.key_of(key))

    @property
    def quantities(self) -> dict[str, str]:
        return {column: axis.quantity for column, axis in self.axes.items()}

    @property
    def learns(self) -> bool:
        """False if it shows data, or only what the teacher decides."""
        return self.values["show"] not in ("best", "landscape") and not self.values["data"]

    @property
    def along(self) -> list[str]:
        """The swept parameters on the axes."""
        return [axis.quantity for axis in self.axes.values() if axis.is_swept]

    @functools.cached_property
    def reference(self) -> Any:
        if not set(EXCESSES) & {*self.quantities.values()}:
            return None
        if self["reference"] is None:
            raise self.refuse("reference", "an excess needs one: theory, best, or changes to the experiment.")
        return self["reference"]

    def add(
        self, kind: Any, shape: Any, parts: list[Part] | Rows, axes: dict[str, str] | None = None, **traits: Any
    ) -> Rows:
        """Show these rows as theory, as simulation or as data."""
        rows = parts if isinstance(parts, Rows) else self.rows_of(parts, axes)
        self.rows[rows.digest] = rows
        self.traces.append(Trace(rows.digest, kind, shape, **traits))
        return rows

    def rows_of(self, parts: list[Part], axes: dict[str, str] | None = None, **spread: Any) -> Rows:
        optimized = [*self.first_case.bounds] if self.first_case else []
        return Rows(axes or self.quantities, parts, (*optimized, "on_bound") if optimized else (), **spread)

    def places(self, simulated: bool = False) -> list[dict[str, float]]:
        """Each combination of the values on the axes, in rising order."""
        places: list[dict[str, float]] = [{}]
        for axis in self.axes.values():
            if axis.is_swept:
                values = self._values_along(axis, simulated and axis is self.axes["x"])
                places = [place | {axis.quantity: value} for place in places for value in values]
        return places

    def _values_along(self, axis: Axis, simulated: bool) -> list[float]:
        if axis.quantity not in self.sweeps:
            raise InputError(f"it needs a sweep of {axis.quantity}, which is on an axis.", *self.path)
        sweep = self.sweeps[axis.quantity]
        if simulated and self["simulate_at"]:
            sweep = Sweep(self.keys["simulate_at"], self["simulate_at"])
        self.used.update(leaves(sweep.written))
        numbers = set()
        for value in schema.expanded(sweep.items):
            number = as_number(value)
            if not (math.isfinite(number) and (number > 0 or not axis.log)):
                raise InputError(
                    f"{value!r} has no place on {'a logarithmic' if axis.log else 'an'} axis.", *sweep.path
                )
            numbers.add(number + 0.0)
        return sorted(numbers)

    def case(self, place: dict[str, float], only: Collection[str] = DEFAULTS, reference: bool = False) -> Case:
        """The experiment, or its reference, at a place on the axes. `only` says which of its keys count."""
        tree, size = self.experiment, self.values["size"]
        for key, value in (self.chosen | place).items():
            sweep = self.sweeps[key]
            if key == "size":
                with located(*sweep.path):
                    size = SIZE.parse(value)
            elif key in GENERAL_PARAMETERS or key in rule_parameters(tree):
                tree = merged(tree, as_swept(key, value, sweep.path))
        searched = self._searched(tree) if "rule" in only else {}
        for key, written in searched.items():  # a stand-in, until the best value is known
            tree = merged(tree, {"rule": {key: written}})
        if reference:
            tree = merged(tree, self.keys["reference"])
        tree = {key: tree[key] for key in tree if key in only}
        self.used.update(leaves(tree))
        experiment = self._built(tree if "rule" in only else tree | {"rule": Written("hebb", (), -1)})
        left = {
            key: self.values["optimize"][key] for key in searched if looked_up(tree, ["rule", key]) is searched[key]
        }
        with located(*next(iter(searched.values())).path[:-1] if left else ()):
            case = Case(experiment, size, place, checked_bounds(experiment, left) if left else {})
        if self.first_case is None and not reference:
            self.read |= {"optimize": case.bounds}
            self.first_case = case
        return case

    def _searched(self, experiment: Tree) -> dict[str, Written]:
        """The parameters to optimize, each at its lower bound. A series that sets one itself keeps its value."""
        searched = {}
        for key, ends in self.values["optimize"].items():
            written = next(leaves(self.keys["optimize"][key]))
            own = looked_up(experiment, ["rule", key])
            if key in self.sweeps:
                raise InputError("it cannot be both swept and optimized.", *written.path)
            is_fixed = isinstance(own, Written) and "series" in own.path and "series" not in written.path
            if key in rule_parameters(experiment) and not is_fixed:
                self.used.add(written)
                searched[key] = Written(ends[0] if is_list(ends) and len(ends) else ends, written.path, -1)
        return searched

    def _built(self, tree: Tree) -> Experiment:
        try:
            return Experiment(**plain(tree))
        except InputError as error:
            for depth in range(len(error.path), 0, -1):  # blame the place where the key was written
                written = list(leaves(looked_up(tree, error.path[:depth])))
                if written and (len(written) == 1 or depth == 1) and written[-1].path:
                    path, key = written[-1].path, error.path[0]
                    if "sweep" in path or key not in path:
                        raise InputError(error.reason, *path) from None
                    raise InputError(
                        error.reason, *path[: len(path) - path[::-1].index(key) - 1], *error.path
                    ) from None
            raise InputError(error.reason, *self.path, *error.path) from None

    def refuse_unknown_quantities(self, case: Case) -> None:
        known = ["alpha", *measurable(case.experiment), *EXCESSES, *case.bounds]
        for axis in self.axes.values():
            if not axis.is_swept and (
                axis.quantity not in known or (axis.quantity == "alpha" and axis is not self.axes["x"])
            ):
                advice = " A parameter goes on the x axis once it is swept."
                raise InputError(
                    unknown("quantity", axis.quantity, known[axis is not self.axes["x"] :]) + advice, *axis.path
                )


def as_swept(key: str, value: Any, path: KeyPath) -> Tree:
    """One value of a sweep, as a layer over the experiment."""

    def marked(value: Any) -> Any:
        return (
            {key: marked(item) for key, item in value.items()}
            if isinstance(value, Mapping)
            else Written(value, path, -1)
        )

    outer, *inner = place_of(key)
    value = {"name": value} if key == "rule" and not isinstance(value, Mapping) else value
    return {outer: marked({inner[0]: value} if inner else value)}


def rule_parameters(experiment: Tree) -> list[str]:
    rule = experiment.get("rule")
    name = getattr(rule.get("name") if isinstance(rule, dict) else rule, "value", None)
    definition = name if isinstance(name, Definition) else RULES.get(str(name))
    return list(definition.parameters) if definition else []
