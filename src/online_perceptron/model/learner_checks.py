"""Checks of a learner's declaration: its arguments, its arrays, and that it changes them in place."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from online_perceptron.errors import RuleError, unknown
from online_perceptron.model.declaration import Formula, argument_names

if TYPE_CHECKING:
    from online_perceptron.model.learner import Learner

# What a learner may read, besides its own arrays and parameters.
INPUTS = ("weights", "example", "label", "alpha", "size", "wedge", "noise", "field_noise", "drift")


def _own_arrays(declared: "Learner") -> list[str]:
    return [name for name in argument_names(declared.learn) if name not in (*INPUTS, *declared.own_parameters)]


def check_arguments(declared: "Learner") -> None:
    where, own = declared.where, declared.own_parameters
    for function in filter(None, (declared.learn, declared.state)):
        for name in inspect.signature(function).parameters:
            if name not in argument_names(function):
                raise RuleError(f"{where}: {name!r} must be a plain argument.")
    for name in own:
        if name in (*INPUTS, "name"):
            raise RuleError(f"{where}: {name!r} cannot be a parameter: the engine supplies it, so it takes no default.")
    if "weights" not in declared.inputs:
        raise RuleError(f"{where} has no argument `weights`, so it cannot learn.")
    if declared.state is None:
        check_arrays(declared, {})
    elif strange := [name for name in argument_names(declared.state) if name not in ("size", *own)]:
        raise RuleError(f"{where}: its `state` has the {unknown('argument', strange[0], ['size', *own])}")


def check_arrays(declared: "Learner", made: Any) -> None:
    """What its `state` has `made` must be just the arrays that it takes."""
    where, taken = declared.where, _own_arrays(declared)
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


def refuse_new_arrays(declared: "Learner") -> None:
    """`weights = weights + step` makes a new array, which is lost. It would run, and silently learn nothing."""
    for name, line in _assignments(declared.learn):
        if name in ("weights", *_own_arrays(declared)):
            raise RuleError(
                f"{declared.learn.__code__.co_filename}, line {line}: the learner {declared.name} makes a new array "
                f"named `{name}`, and the old one stays as it was. "
                f"Change it in place, as in `{name} += ...` or `{name}[:] = ...`."
            )


def _assignments(function: Formula) -> Iterator[tuple[str, int | None]]:
    """Each local name that the function binds anew, with the line. `+=` and its kin do not count.

    This reads the bytecode, because a function that was typed at a prompt or unpickled may have no source to parse.
    """
    is_in_place = False
    for step in dis.get_instructions(function):
        if step.opname.startswith(("STORE_FAST", "STORE_DEREF")) and not is_in_place:
            # Newer versions of Python join a store to the step after it, which may be a second store.
            names = step.argval[: step.opname.count("STORE")] if isinstance(step.argval, tuple) else [step.argval]
            yield from ((name, step.positions.lineno if step.positions else None) for name in names)
        is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
