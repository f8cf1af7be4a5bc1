"""The door through which every learning rule enters: the `rule` decorator."""

import functools
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from online_perceptron.digests import digest, fingerprint, plain_function
from online_perceptron.errors import RuleError, unknown
from online_perceptron.model.values import Allowed

if TYPE_CHECKING:
    from online_perceptron.model.experiment import Experiment

Formula = Callable[..., float]

INPUTS = (
    *("stability", "memory", "length", "overlap", "spread"),
    *("alpha", "wedge", "noise", "drift", "size"),
)
MOST_PARAMETERS = 16
# What the engines apply to any rule that is not scale-free.
RATE = Allowed(above=0, words={"optimal": "", "annealed": ""})
ANNEALING = Allowed(above=0)
DECAY = Allowed(least=0)
OPTIMAL_DECAY = Allowed(least=0, words={"optimal": ""})


@dataclass(frozen=True, eq=False)
class Definition:
    """A declared rule. `rule` documents the fields."""

    modulation: Formula
    scale_free: bool = False
    kinks: Sequence[float] | Callable[..., Iterable[float]] = ()
    memory: Formula | None = None
    memory_start: float = 0.0
    learns_from_queries: bool = True
    least_overlap: float | None = None
    optimal_decay: "Callable[[Experiment, float], float] | None" = None

    @property
    def name(self) -> str:
        return self.modulation.__name__

    @property
    def inputs(self) -> set[str]:
        """The names that the rule reads."""
        return {name for each in (self.modulation, self.memory) if each for name in argument_names(each)}

    @functools.cached_property
    def own_parameters(self) -> dict[str, tuple[Allowed, Any]]:
        """The formulas' arguments that have a default: what each allows, and that default."""
        found: dict[str, tuple[Allowed, Any]] = {}
        for formula in filter(None, (self.modulation, self.memory)):
            for name, argument in inspect.signature(formula, eval_str=True).parameters.items():
                if argument.default is not argument.empty:
                    notes = getattr(argument.annotation, "__metadata__", ())
                    allowed = next((note for note in notes if isinstance(note, Allowed)), Allowed())
                    found.setdefault(name, (allowed, argument.default))
        return found

    @functools.cached_property
    def parameters(self) -> dict[str, tuple[Allowed, Any]]:
        """All that a user may set: the rule's own parameters, and perhaps a rate and a decay."""
        if self.scale_free:
            return self.own_parameters
        decay = OPTIMAL_DECAY if self.optimal_decay else DECAY
        return self.own_parameters | {"rate": (RATE, 1), "k": (ANNEALING, None), "decay": (decay, 0)}

    def digest(self) -> str:
        """Changes when the rule, or anything that its code reads, is edited."""
        words = [dict(allowed.words) for allowed, _ in self.own_parameters.values()]
        return digest(fingerprint([*self._fields(), words]))

    def _fields(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self.__dataclass_fields__)

    @property
    def __wrapped__(self) -> Formula:
        return self.modulation

    def __call__(self, *arguments: float, **named: float) -> float:
        return self.modulation(*arguments, **named)

    def __reduce__(self) -> Any:
        """Pickle a rule by its name where another process can import it, and else whole."""
        module = self.modulation.__module__
        if module != "__main__" and getattr(sys.modules.get(module), self.name, None) is self:
            return pkgutil.resolve_name, (f"{module}:{self.name}",)
        return Definition, self._fields()

    def __repr__(self) -> str:
        return f"<rule {self.name}>"


RULES: dict[str, Definition] = {}


def argument_names(formula: Callable[..., Any]) -> tuple[str, ...]:
    return formula.__code__.co_varnames[: formula.__code__.co_argcount]


@overload
def rule(modulation: Formula, /) -> Definition: ...
@overload
def rule(
    *,
    scale_free: bool = ...,
    kinks: Sequence[float] | Callable[..., Iterable[float]] = ...,
    memory: Formula | None = ...,
    memory_start: float = ...,
    learns_from_queries: bool = ...,
    least_overlap: float | None = ...,
    optimal_decay: "Callable[[Experiment, float], float] | None" = ...,
) -> Callable[[Formula], Definition]: ...
def rule(modulation: Formula | None = None, /, **traits: Any) -> Any:
    """Declare a learning rule J ← J + (F/N) σS by its modulation F, a function of one example.

        @rule(scale_free=True, kinks=lambda margin: [margin])
        def gentle(stability, margin=0.5):
            return max(margin - stability, 0.0) / 2

    The function's name is the rule's. An argument with a default is a parameter. The others are
    filled in by name: `stability` (Δ = σu), `memory`, `length`, `overlap`, `spread` (√(1 - R²)),
    `alpha`, `wedge`, `noise`, `drift`, and `size`, which is infinite in theory.

    Args:
        scale_free: The function returns F/l, and the length is held at 1. Otherwise it returns
            F/g, and the rule gains the parameters `rate` (g), `k` and `decay`.
        kinks: The stabilities other than 0 at which F or its slope jumps: a list, or a function
            with arguments like the rule's that returns one.
        memory: A function with such arguments. After each example the memory grows by its
            value over N.
        memory_start: The memory's first value.
        learns_from_queries: False refuses queries, whose stability is always 0.
        least_overlap: For a rule that is singular at R = 0. Theory leaves from this overlap,
            and a start below 0 is refused.
        optimal_decay: A function of the experiment and the drift that gives `decay: optimal`.
    """
    if modulation is None:
        return lambda formula: rule(formula, **traits)
    for trait in traits.keys() - (known := list(Definition.__dataclass_fields__)[1:]):
        raise RuleError(f"{_place(modulation)}: {unknown('trait', trait, known)}")
    definition = Definition(plain_function(modulation), **traits)
    _check_arguments(definition)
    earlier = RULES.get(definition.name)
    if earlier and earlier.modulation.__module__ == f"{__package__}.rules":
        raise RuleError(f"{_place(modulation)}: {definition.name} is a built-in rule's name.")
    RULES[definition.name] = definition
    return definition


def _place(formula: Callable[..., Any]) -> str:
    return f"{formula.__code__.co_filename}, line {formula.__code__.co_firstlineno}"


def _check_arguments(definition: Definition) -> None:
    own = definition.own_parameters
    taken = (*INPUTS, "name", *(() if definition.scale_free else ("rate", "k", "decay")))
    absent = {"length": definition.scale_free, "memory": definition.memory is None}
    known = [name for name in (*INPUTS, *own) if not absent.get(name)]
    for formula in filter(callable, (definition.modulation, definition.memory, definition.kinks)):
        for name in inspect.signature(formula).parameters:
            if name not in argument_names(formula):
                raise RuleError(f"{_place(formula)}: {name!r} must be a plain argument.")
            if name not in known:
                advice = " A parameter of your own needs a default."
                raise RuleError(f"{_place(formula)}: {unknown('argument', name, known)}{advice}")
            if name in own and name in taken:
                reason = "the engines supply it, so it takes no default"
                raise RuleError(f"{_place(formula)}: {name!r} cannot be a parameter: {reason}.")
    if len(own) > MOST_PARAMETERS:
        raise RuleError(f"{_place(definition.modulation)}: more than {MOST_PARAMETERS} parameters.")
