"""Which variables act on others, and which only keep count.

A variable is *acting* if the rule reads it, or if it enters the equation of the overlap, of the length, of a wanted
variable or of another acting one. The acting variables must all come to rest at a fixed point. Any other variable only
*keeps count*, as ln l does for a scale-free rule: it sums up what the acting ones do, and may grow for ever. Such a
count is *counted* if its limit is asked for.
"""

import ast
import functools
import inspect
from collections.abc import Callable, Collection

from online_perceptron.model.experiment import Experiment
from online_perceptron.model.state import State
from online_perceptron.theory.equations import change


def acting_variables(experiment: Experiment, wanted: Collection[str]) -> set[str]:
    definition, reads = experiment.rule.definition, fields_read(change)
    acting = {"overlap", *(definition.inputs & {*definition.memories})}
    if "length" in definition.inputs or not (isinstance(experiment.rule.rate, str) or definition.scale_free):
        acting.add("log_length")
    while more := {field for name in reads.keys() & {"log_length", *acting, *wanted} for field in reads[name]} - acting:
        acting |= more
    return acting


@functools.cache
def fields_read(equations: Callable[..., State]) -> dict[str, set[str]]:
    """For each field of the state, the fields that its equation may read.

    They are taken from the source, since trial values would miss a branch that they do not take. Whatever is read
    outside the arguments of `return State(...)` counts for every equation.
    """
    now = next(iter(inspect.signature(equations).parameters))
    (function,) = ast.parse(inspect.getsource(equations)).body
    match function:
        case ast.FunctionDef(body=[*shared, ast.Return(ast.Call(ast.Name("State"), [], keywords))]):
            own = {keyword.arg: keyword.value for keyword in keywords}
            return {name: _fields_in([*shared, own.get(name, function)], now) for name in State._fields}
    return dict.fromkeys(State._fields, _fields_in([function], now))


def _fields_in(code: list[ast.AST], now: str) -> set[str]:
    """The fields that this code names, as in `now.overlap`, or all of them if it uses the state in another way."""
    nodes = [node for part in code for node in ast.walk(part)]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == now]
    named = [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.value in uses]
    return {*named} if len(named) == len(uses) and {*named} <= {*State._fields} else {*State._fields}
