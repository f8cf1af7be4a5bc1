"""Compiles a declared rule into the one kernel that both engines call."""

import linecache
import re
from pathlib import Path

from numba import float64
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from online_perceptron.errors import RuleError
from online_perceptron.kernels.compiler import inlined, loop_kernel
from online_perceptron.kernels.intrinsics import NUMBERS
from online_perceptron.model.declaration import Definition, Formula, argument_names
from online_perceptron.model.experiment import Experiment


def rule_kernel(definition: Definition) -> int:
    """The address of a kernel that fills `modulation` and `memory_change`."""
    slots = {name: f"parameter_{index}" for index, name in enumerate(definition.own_parameters)}
    formulas = [
        (formula, tuple(slots.get(name, name) for name in argument_names(formula)), (field,))
        for formula, field in ((definition.modulation, "modulation"), (definition.memory, "memory_change"))
        if formula
    ]
    try:
        return loop_kernel(formulas)
    except (NumbaError, UnsupportedBytecodeError, TypeError):
        for formula, _, _ in formulas:
            _explain(definition, formula)
        raise


def rule_inputs(experiment: Experiment, size: float) -> dict[str, float]:
    """The shared values of the lanes that stay the same for the whole experiment."""
    inputs = {"size": size, "wedge": experiment.wedge, "noise": experiment.noise}
    numbers = experiment.rule.numbers(inputs).values()
    return inputs | {f"parameter_{index}": number for index, number in enumerate(numbers)}


def _explain(definition: Definition, formula: Formula) -> None:
    """Compile a formula alone, and raise an error that points at its fault, if it has one."""
    file, line = formula.__code__.co_filename, formula.__code__.co_firstlineno
    arguments = (float64,) * len(argument_names(formula))
    try:
        compiled = inlined(formula)
        compiled.compile(arguments)
        result = compiled.overloads[arguments].signature.return_type
        if isinstance(result, NUMBERS):
            return
        cause = f"it must return one number on every path, and returns {result}."
    except (NumbaError, UnsupportedBytecodeError) as error:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        file, line = next(iter(re.findall(r'File "(.+?)", line (\d+)', text)), (file, line))
        cause = next(row for row in text.splitlines() if row.strip() and "Failed in" not in row)
    file = str(Path(file).resolve()) if file.startswith("..") else file  # numba shortens paths
    raise RuleError(
        f"numba cannot compile the rule {definition.name}: {cause}\n"
        f"{file}, line {line}:\n    {linecache.getline(file, int(line)).strip()}\n"
        "A rule may use arithmetic, `if`, `math`, `online_perceptron.maths` and its own helpers."
    ) from None
