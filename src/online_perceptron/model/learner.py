"""The door for any other way to learn: the `learner` decorator."""

import dis
import functools
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from online_perceptron import limits
from online_perceptron.errors import InputError, PerceptronError, RuleError, unknown
from online_perceptron.model.declaration import (
    Definition,
    Formula,
    argument_names,
    check_numbers,
    failure,
    place,
    register,
)
from online_perceptron.model.teacher import Floats
from online_perceptron.store.fingerprints import plain_function

if TYPE_CHECKING:
    from online_perceptron.model.experiment import Experiment, Phase

Arrays = dict[str, NDArray[Any]]
State = Callable[..., Mapping[str, Any]]
Theory = Callable[["Experiment", Floats], ArrayLike | None]

# What a learner may read, besides its own arrays and parameters.
VECTORS = ("weights", "example")
INPUTS = (*VECTORS, "label", "alpha", "size", "wedge", "noise", "field_noise", "drift")
# Beyond this N, planning takes the size of the arrays from how they grow, and does not make them.
LARGEST_TRIED = 512


@dataclass(frozen=True, eq=False, repr=False)
class Learner(Definition):
    """A declared learner. It is named, digested and pickled as a rule is, and `learner` documents the fields."""

    state: State | None = None
    theory: Theory | None = None

    noun: ClassVar[str] = "learner"

    @property
    def learn(self) -> Formula:
        """Its function, which stands where a rule has its modulation."""
        return self.modulation

    @property
    def takes_rate(self) -> bool:
        return False

    @property
    def repeatable(self) -> list[Any]:
        return [self.learn, self.state]

    def told(self, experiment: "Experiment", size: int, phase: "Phase | None" = None) -> dict[str, Any]:
        """The numbers that stay the same during a phase, by default the first. Whole ones can serve as indices."""
        told = experiment.told(phase or experiment.phases()[0], size)
        whole = {"size", *(name for name, (allowed, _) in self.own_parameters.items() if allowed.whole)}
        return {name: int(value) if name in whole else float(value) for name, value in told.items()}

    def arrays(self, experiment: "Experiment", size: int) -> Arrays:
        """Its own arrays, as each run begins with them."""
        if self.state is None:
            return {}
        try:
            made = self.evaluate(self.state, self.told(experiment, size))
        except Exception as error:
            raise failure(error, f"the `state` of the learner {self.name} fails at size = {size}") from None
        _check_arrays(self, made)
        self._refuse_too_large(sum(array.nbytes for array in made.values()), size)
        return dict(made)

    def bytes_of_arrays(self, experiment: "Experiment", size: int) -> float:
        """For each run. At a large N this is an estimate, in which each array grows as a whole power of N."""
        if size <= LARGEST_TRIED:
            return sum(array.nbytes for array in self.arrays(experiment, size).values())
        small, large = self.arrays(experiment, LARGEST_TRIED // 2), self.arrays(experiment, LARGEST_TRIED)
        powers = {name: round(math.log2((large[name].size + 1) / (small[name].size + 1))) for name in large}
        total = sum(large[name].nbytes * (size / LARGEST_TRIED) ** power for name, power in powers.items())
        self._refuse_too_large(total, size)
        return total

    def _refuse_too_large(self, total: float, size: int) -> None:
        if total > limits.LEARNER_BYTES:
            raise InputError(
                f"at {size} the arrays of the learner {self.name} take {total / 1e6:,.0f} MB for each run. "
                f"The limit is {limits.LEARNER_BYTES / 1e6:,.0f} MB.",
                "size",
            )

    def overlaps(self, experiment: "Experiment", alpha: Floats) -> Floats:
        """What its theory gives at these α, which rise. An InputError says that it has none for them."""
        if self.theory is None:
            raise InputError(f"the learner {self.name} has no theory. Simulate it, or give it a `theory`.", "rule")
        try:
            found = self.theory(experiment, alpha.copy())
            overlaps = None if found is None else np.asarray(found, float)
        except PerceptronError:
            raise
        except Exception as error:
            raise failure(error, f"the theory of the learner {self.name} fails for {experiment}") from None
        if overlaps is None:
            what = f"the limit of {experiment}" if np.isinf(alpha[-1]) else experiment
            raise InputError(f"the theory of the learner {self.name} does not apply to {what}. Simulate it.", "rule")
        where = f"{place(self.learn)}: the theory of the learner {self.name}"
        if overlaps.shape != alpha.shape:
            raise RuleError(f"{where} must return one overlap for each α: {alpha.shape}, not {overlaps.shape}.")
        if (wrong := ~(abs(overlaps) <= 1 + 1e-9)).any():
            raise RuleError(
                f"{where} gives the overlap {overlaps[wrong][0]:g} at α = {alpha[wrong][0]:g}, for {experiment}. "
                "An overlap lies from -1 to 1."
            )
        return overlaps.clip(-1, 1)

    def check_theory(self, experiment: "Experiment", quantities: Iterable[str]) -> None:
        """The theory is asked for the start alone, which takes no computing."""
        try:
            with np.errstate(all="ignore"):
                self.overlaps(experiment, np.array([experiment.first_alpha]))
        except RuleError:  # It may be singular there. Any other fault will show when it is asked for a curve.
            pass
        if {"length", "log_length"} & {*quantities}:
            raise InputError(f"the theory of the learner {self.name} gives no length. Simulate it.", "rule")


@overload
def learner(function: Formula, /) -> Learner: ...
@overload
def learner(*, state: State | None = ..., theory: Theory | None = ...) -> Callable[[Formula], Learner]: ...
def learner(function: Formula | None = None, /, **traits: Any) -> Any:
    """Declare a learner: a function of one example that changes the weights itself, and may keep arrays of its own.

        @learner(state=lambda size: {"velocity": np.zeros(size)})
        def momentum(weights, velocity, example, label, size, rate=1.0, friction=5.0):
            velocity *= 1 - friction / size
            if label * (weights @ example) <= 0:
                velocity += friction / size * label * example
            weights += rate / size * velocity

    It is named wherever a rule is. An argument with a default is a parameter. The others are filled in by name:
    `weights` (J, which it changes in place, and which is 0 at tabula rasa), `example` (S), `label` (σ), its own
    arrays, `alpha`, `size`, `wedge`, `noise`, `field_noise` and `drift`.

    Args:
        state: A function that returns the learner's arrays by name, as each run begins with them. It may take
            `size` and the learner's parameters.
        theory: A function of the experiment and an array of rising α, which may hold `inf` for the limit. It returns
            the overlap at each, or None where it does not apply.
    """
    if function is None:
        return functools.partial(learner, **traits)
    function = plain_function(function)
    if not isinstance(function, FunctionType):
        raise RuleError(f"{function!r} is not a function, so it cannot be a learner.")
    for trait, value in traits.items():
        if trait not in ("state", "theory"):
            raise RuleError(f"{place(function)}: {unknown('trait', trait, ['state', 'theory'])}")
        if not (value is None or (isinstance(value, FunctionType) if trait == "state" else callable(value))):
            raise RuleError(f"{place(function)}: the `{trait}` of the learner {function.__name__} must be a function.")
    declared = Learner(function, **traits)
    check_numbers(declared)
    _check_arguments(declared)
    _refuse_new_arrays(declared)
    return register(declared)


def _own_arrays(declared: Learner) -> list[str]:
    return [name for name in argument_names(declared.learn) if name not in (*INPUTS, *declared.own_parameters)]


def _check_arguments(declared: Learner) -> None:
    where, own = f"{place(declared.learn)}: the learner {declared.name}", declared.own_parameters
    for function in filter(None, (declared.learn, declared.state)):
        for name in inspect.signature(function).parameters.keys() - {*argument_names(function)}:
            raise RuleError(f"{where}: {name!r} must be a plain argument.")
    for name in own.keys() & {*INPUTS, "name"}:
        raise RuleError(f"{where}: {name!r} cannot be a parameter: the engine supplies it, so it takes no default.")
    if "weights" not in declared.inputs:
        raise RuleError(f"{where} has no argument `weights`, so it cannot learn.")
    if declared.state is None:
        return _check_arrays(declared, {})
    for name in {*argument_names(declared.state)} - {"size", *own}:
        raise RuleError(f"{where}: its `state` has the {unknown('argument', name, ['size', *own])}")
    return None


def _check_arrays(declared: Learner, made: Any) -> None:
    where, taken = f"{place(declared.learn)}: the learner {declared.name}", _own_arrays(declared)
    if not isinstance(made, Mapping):
        raise RuleError(f"{where}: its `state` must return a dict of arrays by name, not a {type(made).__name__}.")
    for name in taken:
        if name not in made:
            advice = "A parameter needs a default, and an array must come from `state`."
            known = [*INPUTS, *made, *declared.own_parameters]
            raise RuleError(f"{where} has the {unknown('argument', name, known)} {advice}")
    for name, array in made.items():
        if name not in taken:
            raise RuleError(f"{where}: its `state` gives {name!r}, which is none of the arrays that it takes.")
        if not (isinstance(array, np.ndarray) and array.ndim and array.dtype.kind in "biufc"):
            raise RuleError(f"{where}: {name!r} must be a NumPy array of numbers. For one number write np.zeros(1).")


def _refuse_new_arrays(declared: Learner) -> None:
    """`weights = weights + step` makes a new array, which is lost. It would run, and silently learn nothing."""
    kept, before = {"weights", *_own_arrays(declared)}, ""
    for step in dis.get_instructions(declared.learn):
        if step.opname.startswith(("STORE_FAST", "STORE_DEREF")) and not before.endswith("="):
            # Newer versions of Python join a store to the step after it.
            names = step.argval[: step.opname.count("STORE")] if isinstance(step.argval, tuple) else [step.argval]
            for name in kept.intersection(names):
                raise RuleError(
                    f"{declared.learn.__code__.co_filename}, line {step.positions and step.positions.lineno}: the "
                    f"learner {declared.name} makes a new array named `{name}`, and the old one stays as it was. "
                    f"Change it in place, as in `{name} += ...` or `{name}[:] = ...`."
                )
        before = step.argrepr if step.opname == "BINARY_OP" else ""
