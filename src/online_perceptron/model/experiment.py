"""An experiment: a rule, a teacher, the inputs and the start."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, PlainValidator, ValidationError, field_validator, model_validator

import online_perceptron.model.rules  # noqa: F401 (declares the built-in rules)
from online_perceptron import limits
from online_perceptron.errors import InputError, located, unknown
from online_perceptron.model.declaration import RULES, Definition
from online_perceptron.model.values import Allowed, Strict, first_fault, refuse_unknown_keys

ALPHA = Allowed(least=0, most=limits.ALPHA)
STRENGTH = Allowed(least=0, most=1e9)
SIZE = Allowed(least=limits.SMALLEST_SIZE, most=limits.SIZE, whole=True)
RUNS = Allowed(least=1, most=limits.RUNS, whole=True)
SEED = Allowed(least=0, most=1e19, whole=True)


@dataclass(frozen=True)
class Rule:
    """A declared rule with a value for each of its parameters."""

    definition: Definition
    parameters: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def rate(self) -> Any:
        return 1.0 if self.definition.scale_free else self.parameters["rate"]

    @property
    def decay(self) -> Any:
        return 0.0 if self.definition.scale_free else self.parameters["decay"]

    def numbers(self, inputs: Mapping[str, float]) -> dict[str, float]:
        """The rule's own parameters, with each word replaced by the number that it stands for."""
        meant = {
            name: allowed.words.get(self.parameters[name], self.parameters[name])
            for name, (allowed, _) in self.definition.own_parameters.items()
        }
        return {name: inputs[to] if isinstance(to, str) else to for name, to in meant.items()}

    @classmethod
    def parse(cls, value: Any) -> "Rule":
        if isinstance(value, Rule):
            return value
        given = dict(value) if isinstance(value, Mapping) else {"name": value}
        if (name := given.pop("name", None)) is None:
            raise InputError(f"this key is required. Allowed: {', '.join(RULES)}.", "name")
        definition = name if isinstance(name, Definition) else RULES.get(str(name))
        if definition is None:
            raise InputError(unknown("rule", getattr(name, "__name__", name), RULES))
        refuse_unknown_keys(given, ["name", *definition.parameters])
        parameters = {}
        for key, (allowed, default) in definition.parameters.items():
            if (chosen := default if given.get(key) is None else given[key]) is not None:
                with located(key):
                    parameters[key] = allowed.parse(chosen)
        return cls(definition, parameters)

    def __hash__(self) -> int:
        return hash((self.definition, *self.parameters.values()))

    def __repr__(self) -> str:
        return repr({"name": self.name, **self.parameters})


class Start(Strict):
    """The student at the first example."""

    overlap: Annotated[float, Allowed(least=-1, most=1)] = Field(description="Its overlap R.")
    length: Annotated[float, Allowed(least=1e-12, most=1e12)] = Field(description="Its length l.")
    alpha: Annotated[float, ALPHA] = Field(default=0.0, description="The α at which learning begins.")


class Phase(NamedTuple):
    """A stretch of α with one drift. `switch` says that it begins with a new teacher."""

    begin: float
    end: float
    drift: float
    switch: bool


def _schedule(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        return STRENGTH.parse(value)
    if not value or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        raise InputError(f"{value!r} is not allowed. Allowed: a number, or [from α, T] pairs.")
    if len(value) > limits.CHANGES:
        raise InputError(f"{len(value)} pairs are past the limit, {limits.CHANGES}.")
    pairs = [(ALPHA.parse(begin), STRENGTH.parse(drift)) for begin, drift in value]
    if any(earlier[0] >= later[0] for earlier, later in pairwise(pairs)):
        raise InputError(f"the α of {value!r} must rise from pair to pair.")
    pairs = pairs if pairs[0][0] == 0 else [(0.0, 0.0), *pairs]
    changes = (pairs[0], *(later for earlier, later in pairwise(pairs) if later[1] != earlier[1]))
    return changes if len(changes) > 1 else changes[0][1]


def _start(value: Any) -> Any:
    if isinstance(value, str) and value != "tabula_rasa":
        raise InputError(unknown("start", value, ["tabula_rasa", "{overlap, length}"]))
    return value if isinstance(value, str) else Start.model_validate(value)


Schedule = float | tuple[tuple[float, float], ...]
AnyStart = Start | Literal["tabula_rasa"]


class Experiment(Strict):
    """One student learning from one teacher, as `integrate` and `simulate` take it.

        Experiment(rule={"name": "self_adaptive", "omega": 2}, drift=0.2, inputs="binary")

    The keys are those of a config file. A value or a combination that has no meaning raises
    `InputError`.
    """

    rule: Annotated[Rule, PlainValidator(Rule.parse, json_schema_input_type=str | dict[str, Any])] = Field(
        description="A rule's name, or a mapping with `name` and the rule's parameters."
    )
    wedge: Annotated[float, Allowed(least=0, infinite=True)] = Field(
        default=math.inf, description="The width a of the teacher's reversed wedge."
    )
    noise: Annotated[float, Allowed(least=0, most=0.5)] = Field(
        default=0.0, description="The chance λ that a label is flipped."
    )
    drift: Annotated[
        Schedule, PlainValidator(_schedule, json_schema_input_type=float | str | list[list[float | str]])
    ] = Field(default=0.0, description="The teacher's drift T, or a schedule of `[from α, T]` pairs.")
    switches: tuple[Annotated[float, ALPHA], ...] = Field(
        default=(),
        max_length=limits.CHANGES,
        description="Each α at which an independent teacher takes over.",
    )
    synaptic_noise: Annotated[float, STRENGTH] = Field(
        default=0.0, description="The strength of Gaussian noise on the student's weights."
    )
    inputs: Literal["spherical", "binary"] = Field(
        default="spherical", description="Uniform on the sphere, or with components ±1."
    )
    queries: bool = Field(default=False, description="Whether inputs lie on the student's boundary.")
    start: Annotated[AnyStart, PlainValidator(_start, json_schema_input_type=AnyStart)] = Field(
        default="tabula_rasa", description="`tabula_rasa` (J = 0), or `{overlap, length, alpha}`."
    )

    def __init__(self, **keys: Any) -> None:
        try:
            super().__init__(**keys)
        except ValidationError as error:
            raise first_fault(error) from None

    @field_validator("switches")
    @classmethod
    def _sort_switches(cls, switches: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(sorted(set(switches)))

    @model_validator(mode="after")
    def _refuse_meaningless_mixes(self) -> Self:
        rule, definition = self.rule, self.rule.definition
        overlap = self.start.overlap if isinstance(self.start, Start) else 0
        if self.queries and not definition.learns_from_queries:
            raise InputError(f"true is not allowed with {rule.name}: no query is a mistake.", "queries")
        if definition.least_overlap is not None and overlap < 0:
            raise InputError(f"{overlap:g} is not allowed: {rule.name} needs 0 or more.", "start", "overlap")
        if self.switches and self.switches[0] < self.first_alpha:
            raise InputError(f"{self.switches[0]:g} lies before the start.", "switches")
        if rule.rate == "optimal" and (overlap == 0 or self.switches):
            need = "a `start` with another overlap, and no switches"
            raise InputError(f"'optimal' is infinite at overlap 0. It needs {need}.", "rule", "rate")
        if rule.rate == "annealed" and self.first_alpha == 0:
            raise InputError(
                "'annealed' is infinite at α = 0. It needs a `start` with an `alpha`, such as 1.",
                "rule",
                "rate",
            )
        if not definition.scale_free and (rule.rate == "annealed") != ("k" in rule.parameters):
            raise InputError("`k` goes with `rate: annealed`: give both or neither.", "rule", "k")
        if rule.decay == "optimal" and isinstance(rule.rate, str):
            raise InputError(f"'optimal' needs a constant rate, not {rule.rate!r}.", "rule", "decay")
        with located("rule", "decay"):
            self.decay(0.0)
        return self

    @property
    def first_alpha(self) -> float:
        return self.start.alpha if isinstance(self.start, Start) else 0.0

    def decay(self, drift: float) -> float:
        """Λ while the teacher drifts at this speed."""
        best = self.rule.definition.optimal_decay
        return best(self, drift) if best and self.rule.decay == "optimal" else self.rule.decay

    def phases(self) -> list[Phase]:
        """The stretches between changes of drift or of teacher. The last one never ends."""
        schedule = self.drift if isinstance(self.drift, tuple) else ((0.0, self.drift),)
        changes = {begin for begin, _ in schedule if begin > self.first_alpha}
        edges = sorted({self.first_alpha, *changes, *self.switches, math.inf})
        return [
            Phase(begin, end, max(pair for pair in schedule if pair[0] <= begin)[1], begin in self.switches)
            for begin, end in pairwise(edges)
        ]

    def check_theory(self) -> None:
        """Refuse an experiment that has no limit N → ∞."""
        for name, (allowed, _) in self.rule.definition.own_parameters.items():
            if allowed.words.get(value := self.rule.parameters[name]) == "size":
                raise InputError(f"{value!r} has no theory at N = ∞. Simulate it.", "rule", name)

    def check_simulation(self, size: int, alpha: float) -> None:
        """Refuse a simulation up to `alpha` that is too large, or whose steps would overshoot."""
        if self.inputs == "binary" and size > limits.BINARY_SIZE:
            raise InputError(f"{size} is past the limit for ±1 inputs, {limits.BINARY_SIZE}.", "size")
        if (examples := (alpha - self.first_alpha) * size) > limits.EXAMPLES:
            raise InputError(
                f"{alpha:g} takes {examples:g} examples. The limit is {limits.EXAMPLES:g}.", "alpha"
            )
        drifts = [phase.drift for phase in self.phases()]
        speeds = {"drift": max(drifts), "rule.decay": max(map(self.decay, drifts))}
        for name, value in self.rule.numbers({"size": size}).items():
            if self.rule.definition.own_parameters[name][0].words.get("size") == "size":
                speeds[f"rule.{name}"] = value
        for key, speed in speeds.items():
            if speed > size:
                raise InputError(
                    f"{speed:g} is not allowed in a simulation. Allowed: up to the size, {size}.", key
                )

    def seconds_per_example(self, size: int) -> float:
        """A rough cost on one core, for sizing jobs and pacing progress."""
        per_component = (3e-9 if self.synaptic_noise else 0.3e-9) * (self.inputs == "binary")
        return 30e-9 + per_component * size

    def as_config(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as a config file would spell them."""
        keys = {name: value for name, value in self if value != Experiment.model_fields[name].default}
        keys["rule"] = {"name": self.rule.name, **self.rule.parameters}
        if isinstance(self.start, Start):
            keys["start"] = self.start.model_dump(exclude_defaults=True)
        return keys

    def replace(self, **keys: Any) -> "Experiment":
        """A copy with some keys changed."""
        return Experiment(**dict(self) | keys)

    def __str__(self) -> str:
        return json.dumps(self.as_config(), ensure_ascii=False).replace('"', "")

    def __repr__(self) -> str:
        return f"Experiment({', '.join(f'{k}={v!r}' for k, v in self.as_config().items())})"
