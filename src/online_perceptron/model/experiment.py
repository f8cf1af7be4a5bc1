"""An experiment: a rule, a teacher, the inputs and the start."""

import functools
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, PlainValidator, ValidationError, model_validator

from online_perceptron import limits
from online_perceptron.errors import InputError, located, unknown
from online_perceptron.model.declaration import RULES, Definition
from online_perceptron.model.learner import Learner
from online_perceptron.model.state import FURTHER_INPUTS
from online_perceptron.model.values import Allowed, Strict, first_fault, is_list, refuse_unknown_keys

ALPHA = Allowed(least=0, most=limits.ALPHA)
OVERLAP = Allowed(least=-1, most=1)
CHANCE = Allowed(least=0, most=0.5)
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
        """g. A learner has none, unless it has given that name to a number of its own."""
        if self.definition.takes_rate:
            return self.parameters["rate"]
        own = self.parameters.get("rate")
        return 1.0 if self.definition.scale_free else own if isinstance(own, int | float) else math.nan

    @property
    def decay(self) -> Any:
        return self.parameters["decay"] if self.definition.takes_rate else 0.0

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
            chosen = given.get(key)
            if chosen is None:
                chosen = float(default) if isinstance(default, bool) else default
            if chosen is not None:
                with located(key):
                    parameters[key] = allowed.parse(chosen)
        return cls(definition, parameters)

    def __hash__(self) -> int:
        return hash((self.definition, *self.parameters.values()))

    def __repr__(self) -> str:
        return repr({"name": self.name, **self.parameters})


class Start(Strict):
    """The student at the first example."""

    overlap: Annotated[float, OVERLAP] = Field(description="Its overlap R.")
    length: Annotated[float, Allowed(least=1e-12, most=1e12)] = Field(description="Its length l.")
    alpha: Annotated[float, ALPHA] = Field(default=0.0, description="The α at which learning begins.")


class Switch(Strict):
    """A change of teacher."""

    alpha: Annotated[float, ALPHA] = Field(description="When the new teacher takes over.")
    overlap: Annotated[float, OVERLAP] | None = Field(
        default=None, description="Its overlap with the old one. By default it is independent."
    )


class Phase(NamedTuple):
    """A stretch of α in which nothing is changed. It may begin with a `switch`."""

    begin: float
    end: float
    drift: float
    noise: float
    decay: float
    switch: Switch | None


Schedule = float | tuple[tuple[float, float], ...]


def _schedule(allowed: Allowed, value: Any) -> Any:
    if not is_list(value):
        return allowed.parse(value)
    if len(value) > limits.CHANGES:
        raise InputError(f"{len(value)} pairs are past the limit, {limits.CHANGES}.")
    if not len(value) or not all(is_list(pair) and len(pair) == 2 for pair in value):
        raise InputError(f"{value!r} is not allowed. Allowed: a number, or [from α, value] pairs.")
    pairs = [(ALPHA.parse(begin), allowed.parse(level)) for begin, level in value]
    if any(earlier[0] >= later[0] for earlier, later in pairwise(pairs)):
        raise InputError(f"the α of {value!r} must rise from pair to pair.")
    pairs = pairs if pairs[0][0] == 0 else [(0.0, 0.0), *pairs]
    changes = (pairs[0], *(later for earlier, later in pairwise(pairs) if later[1] != earlier[1]))
    return changes if len(changes) > 1 else changes[0][1]


def _scheduled(allowed: Allowed) -> PlainValidator:
    typed = Annotated[float, allowed] | list[list[float | str]]
    return PlainValidator(functools.partial(_schedule, allowed), json_schema_input_type=typed)


def _value_at(schedule: Schedule, alpha: Any) -> Any:
    if not isinstance(schedule, tuple):
        return schedule
    begins, levels = np.transpose(schedule)
    return levels[begins.searchsorted(alpha, side="right") - 1]


def _switches(value: Any) -> tuple[Switch, ...]:
    if not is_list(value) or len(value) > limits.CHANGES:
        raise InputError(f"{value!r:.80} is not allowed. Allowed: a list of up to {limits.CHANGES} switches.")
    found = {
        Switch.model_validate(each) if isinstance(each, Mapping | Switch) else Switch(alpha=ALPHA.parse(each))
        for each in value
    }
    if len({switch.alpha for switch in found}) < len(found):
        raise InputError("two different switches have the same α.")
    return tuple(sorted(found, key=lambda switch: switch.alpha))


def _start(value: Any) -> Any:
    if isinstance(value, str) and value != "tabula_rasa":
        raise InputError(unknown("start", value, ["tabula_rasa", "{overlap, length}"]))
    return value if isinstance(value, str) else Start.model_validate(value)


AnyStart = Start | Literal["tabula_rasa"]


class Experiment(Strict):
    """One student learning from one teacher, as `integrate` and `simulate` take it.

        Experiment(rule={"name": "self_adaptive", "omega": 2}, drift=0.2, inputs="binary")

    The keys are those of a config file. A value or a combination that has no meaning raises
    `InputError`.
    """

    rule: Annotated[Rule, PlainValidator(Rule.parse, json_schema_input_type=str | dict[str, Any])] = Field(
        description="The name of a rule or a learner, or a mapping with `name` and its parameters."
    )
    wedge: Annotated[float, Allowed(least=0, infinite=True)] = Field(
        default=math.inf, description="The width a of the teacher's reversed wedge."
    )
    noise: Annotated[Schedule, _scheduled(CHANCE)] = Field(
        default=0.0, description="The chance λ that a label is flipped, or a schedule of `[from α, λ]` pairs."
    )
    field_noise: Annotated[float, STRENGTH] = Field(
        default=0.0, description="The strength γ of Gaussian noise on the teacher's field."
    )
    drift: Annotated[Schedule, _scheduled(STRENGTH)] = Field(
        default=0.0, description="The teacher's drift T, or a schedule of `[from α, T]` pairs."
    )
    evasion: Annotated[float, STRENGTH] = Field(
        default=0.0, description="The speed η at which the teacher turns away from the student."
    )
    switches: Annotated[
        tuple[Any, ...], PlainValidator(_switches, json_schema_input_type=list[float | str | Switch])
    ] = Field(default=(), description="A list of changes of teacher: each an α, or `{alpha, overlap}`.")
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

    @model_validator(mode="after")
    def _refuse_meaningless_mixes(self) -> Self:
        rule, definition = self.rule, self.rule.definition
        overlap = self.start.overlap if isinstance(self.start, Start) else 0
        if self.queries and not definition.learns_from_queries:
            raise InputError(
                f"true is not allowed with {rule.name}: no query is a mistake, so it learns nothing.", "queries"
            )
        if definition.least_overlap is not None and overlap < 0:
            raise InputError(f"{overlap:g} is not allowed: {rule.name} needs 0 or more.", "start", "overlap")
        if self.switches and self.switches[0].alpha < self.first_alpha:
            raise InputError(f"{self.switches[0].alpha:g} lies before the start.", "switches")
        related = [switch.overlap or 0 for switch in self.switches]
        if definition.least_overlap is not None and min(related, default=0) < 0:
            raise InputError(f"{min(related):g} is not allowed: {rule.name} needs 0 or more.", "switches")
        if rule.rate == "optimal" and (overlap == 0 or 0 in related):
            need = "a `start` with another overlap, and no switches to an unrelated teacher"
            raise InputError(f"'optimal' is infinite at overlap 0. It needs {need}.", "rule", "rate")
        if rule.rate == "annealed" and self.first_alpha == 0:
            raise InputError(
                "'annealed' is infinite at α = 0. It needs a `start` with an `alpha`, such as 1.", "rule", "rate"
            )
        if definition.takes_rate and (rule.rate == "annealed") != ("k" in rule.parameters):
            raise InputError("`k` goes with `rate: annealed`: give both or neither.", "rule", "k")
        if rule.decay == "optimal" and isinstance(rule.rate, str):
            raise InputError(f"'optimal' needs a constant rate, not {rule.rate!r}.", "rule", "decay")
        if rule.decay == "optimal":
            self.phases()
        return self

    @property
    def first_alpha(self) -> float:
        return self.start.alpha if isinstance(self.start, Start) else 0.0

    def noise_at(self, alpha: Any) -> Any:
        return _value_at(self.noise, alpha)

    def decay(self, drift: float, noise: float | None = None) -> float:
        """Λ while the teacher has this drift, and this noise if that follows a schedule."""
        best = self.rule.definition.optimal_decay
        if not (best and self.rule.decay == "optimal"):
            return float(self.rule.decay)
        with located("rule", "decay"):
            present = self if noise is None else self.model_copy(update={"noise": noise})
            return Allowed(least=0).parse(best(present, drift))

    def phases(self) -> list[Phase]:
        """The stretches between changes of drift, noise or teacher. The last one never ends."""
        schedules = [each for each in (self.drift, self.noise) if isinstance(each, tuple)]
        changes = {begin for schedule in schedules for begin, _ in schedule if begin > self.first_alpha}
        switches = {switch.alpha: switch for switch in self.switches}
        phases = []
        for begin, end in pairwise(sorted({self.first_alpha, *changes, *switches, math.inf})):
            drift, noise = float(_value_at(self.drift, begin)), float(self.noise_at(begin))
            phases.append(Phase(begin, end, drift, noise, self.decay(drift, noise), switches.get(begin)))
        return phases

    def told(self, phase: Phase, size: float) -> dict[str, float]:
        """What the rule may read and that stays the same during a phase, its own parameters included."""
        inputs = {"size": size, "wedge": self.wedge, "noise": phase.noise, "drift": phase.drift}
        inputs |= {name: getattr(self, name) for name in FURTHER_INPUTS}
        return inputs | self.rule.numbers(inputs)

    def first_modulation(self, size: float) -> float:
        """F for the first example of a tabula rasa, which counts as the barest mistake."""
        definition = self.rule.definition
        blank = {"stability": -1e-300, "overlap": 0.0, "spread": 1.0, "length": 0.0, "alpha": 0.0}
        known = self.told(self.phases()[0], size) | blank | definition.memories
        try:
            own = 0.0 if definition.scale_free else float(definition.evaluate(definition.modulation, known))
        except (ArithmeticError, ValueError):  # such as a division by the length
            own = 0.0
        return float(self.rule.rate) * own if own and math.isfinite(own) else 1.0

    def check_theory(self, quantities: Iterable[str] = ()) -> None:
        """Refuse an experiment that has no theory, or none for these quantities. Planning asks, so this is quick."""
        self.rule.definition.check_theory(self, quantities)

    def check_simulation(self, size: int, alpha: float) -> None:
        """Refuse a simulation up to `alpha` that is too large, or whose steps would overshoot."""
        if self.inputs == "binary":
            check_vector_size(size, "±1 inputs")
        if isinstance(learner := self.rule.definition, Learner):
            check_vector_size(size, f"the learner {learner.name}")
            learner.bytes_of_arrays(self, size)
        if (examples := (alpha - self.first_alpha) * size) > limits.EXAMPLES:
            raise InputError(f"{alpha:g} takes {examples:g} examples. The limit is {limits.EXAMPLES:g}.", "alpha")
        phases = self.phases()
        speeds = {"drift": max(phase.drift for phase in phases), "evasion": self.evasion}
        speeds["rule.decay"] = max(phase.decay for phase in phases)
        for name, value in self.rule.numbers({"size": size}).items():
            if self.rule.definition.own_parameters[name][0].words.get("size") == "size":
                speeds[f"rule.{name}"] = value
        for key, speed in speeds.items():
            if speed > size:
                raise InputError(f"{speed:g} is not allowed in a simulation. Allowed: up to the size, {size}.", key)

    def as_config(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as a config file would spell them."""
        keys = {name: value for name, value in self if value != DEFAULTS[name]}
        keys["rule"] = {"name": self.rule.name, **self.rule.parameters}
        if isinstance(self.start, Start):
            keys["start"] = self.start.model_dump(exclude_defaults=True)
        if self.switches:
            keys["switches"] = [each.alpha if each.overlap is None else dict(each) for each in self.switches]
        return keys

    def replace(self, **keys: Any) -> "Experiment":
        """A copy with some keys changed. As in a sweep, a key may be `omega` or `start.overlap` too."""
        changed = dict(self) | {key: value for key, value in keys.items() if key in DEFAULTS}
        rule = changed["rule"]
        if isinstance(rule, Rule):
            rule = {"name": rule.definition, **rule.parameters}
        changed["rule"] = dict(rule) if isinstance(rule, Mapping) else {"name": rule}
        definition = changed["rule"].get("name")
        definition = RULES.get(definition) if isinstance(definition, str) else definition
        known = [*GENERAL_PARAMETERS, *getattr(definition, "parameters", keys)]
        refuse_unknown_keys(keys, known)
        for key, value in keys.items():
            outer, *inner = place_of(key)
            if inner:
                before = {} if changed[outer] == "tabula_rasa" else dict(changed[outer])
                changed[outer] = before | {inner[0]: value}
        return Experiment(**changed)

    def __str__(self) -> str:
        return json.dumps(self.as_config(), ensure_ascii=False).replace('"', "")

    def __repr__(self) -> str:
        return f"Experiment({', '.join(f'{k}={v!r}' for k, v in self.as_config().items())})"


DEFAULTS = {name: field.default for name, field in Experiment.model_fields.items()}
GENERAL_PARAMETERS = (*DEFAULTS, *(f"start.{key}" for key in Start.model_fields))


def place_of(parameter: str) -> list[str]:
    """The keys that lead to a parameter within an experiment."""
    return parameter.split(".") if parameter in GENERAL_PARAMETERS else ["rule", parameter]


def check_vector_size(size: int, need: str) -> None:
    """Refuse an N that is too large for explicit vectors. `need` is what calls for them."""
    if size > limits.VECTOR_SIZE:
        raise InputError(f"{size} is past the limit for {need}, {limits.VECTOR_SIZE}.", "size")
