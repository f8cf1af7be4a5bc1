"""Compiles plain functions, with all that they call, and caches them under a digest of it all."""

import ctypes
import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core.extending import _Intrinsic
from numba.core.registry import cpu_target

from online_perceptron.digests import digest, fingerprint, is_own, names_in, plain_function, source_digest
from online_perceptron.kernels.intrinsics import COMPILED_FORMS, RECORD, lane_loop
from online_perceptron.kernels.lanes import GROUP, Lanes
from online_perceptron.model.declaration import argument_names

# One vector at a time leaves the processor waiting on a long formula. A width is asked for only
# where it is known to be possible, since LLVM complains aloud when it is not.
TWO_AT_ONCE = {"interleave.count": 2}
WHOLE_GROUPS = {"interleave.count": 1, "vectorize.width": GROUP}
INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

Function = Callable[..., Any]
# Formulas to apply to each lane in turn, or one function that takes the whole block of lanes.
Recipe = tuple[Function, ...] | Function

_SELF = source_digest("kernels/*.py")
_compiled: dict[str, Any] = {}
_lock = threading.RLock()


def writes(*fields: str) -> Callable[[Function], Function]:
    """Name the fields of the lanes that receive a formula's results."""

    def mark(formula: Function) -> Function:
        vars(formula)["writes"] = fields
        return formula

    return mark


@functools.cache
def kernel(recipe: Recipe) -> int:
    """The address of a compiled function that takes the lanes and returns 1."""
    if isinstance(recipe, tuple):
        return loop_kernel(
            [(each, argument_names(each), vars(each)["writes"]) for each in recipe], WHOLE_GROUPS
        )

    def build(name: str) -> Any:
        return _c_function(_with_compiled_helpers(recipe, name))

    return int(_once(recipe.__name__, recipe, build).address)


def loop_kernel(
    formulas: Sequence[tuple[Function, tuple[str, ...], tuple[str, ...]]],
    hints: Mapping[str, int] = TWO_AT_ONCE,
) -> int:
    def build(name: str) -> Any:
        loop = lane_loop([(inlined(formula), reads, results) for formula, reads, results in formulas], hints)
        return _c_function(_renamed(_entry, name, {"_loop": loop}))

    return int(_once(formulas[0][0].__name__, formulas, build).address)


@functools.cache
def entry_point(function: Function, *arguments: Any) -> Any:
    """A compiled function that Python calls, and that runs without the GIL."""

    def build(name: str) -> Any:
        jit = numba.njit(arguments, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        return jit(_with_compiled_helpers(function, name))

    return _once(function.__name__, function, build).get_overload(arguments)


def inlined(function: Function) -> Any:
    def build(name: str) -> Any:
        return numba.njit(error_model="numpy", **INLINED)(_with_compiled_helpers(function, name))

    return COMPILED_FORMS.get(function) or _once(function.__name__, function, build)


def _once(label: str, content: object, build: Callable[[str], Any]) -> Any:
    # numba names its cache files after the function, and misses edits to other files. With the
    # digest in the name it is never stale, and unlike processors on a cluster share no file.
    machine = cpu_target.target_context.codegen().magic_tuple()
    name = f"{label.strip('<>')}_{digest(fingerprint(content), _SELF, machine)}"
    with _lock:
        if name not in _compiled:
            _compiled[name] = build(name)
        return _compiled[name]


_loop: Any = None


def _entry(lanes: Lanes) -> Any:
    return _loop(lanes)


def _c_function(function: Function) -> Any:
    return numba.cfunc(numba.int64(RECORD), cache=True, error_model="numpy")(function)


def _renamed(function: Any, name: str, scope: Mapping[str, Any], cells: Any = None) -> Function:
    # numba imports a cached function's module by name, which a notebook's or a rule file's lacks.
    scope = {**scope, "__name__": __name__}
    copy = FunctionType(function.__code__, function.__globals__ | scope, name, function.__defaults__, cells)
    copy.__qualname__ = name
    return copy


def _with_compiled_helpers(function: Any, name: str) -> Function:
    """A copy of the function that sees compiled forms of the plain functions that it calls."""
    names = [each for each in names_in(function.__code__) if each != function.__name__]

    def compiled(value: Any, modules: tuple[ModuleType, ...] = ()) -> Any:
        if (
            isinstance(plain := plain_function(value), FunctionType)
            and is_own(plain)
            and not isinstance(value, _Intrinsic)
        ):
            return inlined(plain)
        if not is_own(value) or value in modules:
            return value
        module = ModuleType(value.__name__)
        vars(module).update(within(vars(value), (*modules, value)))
        return module

    def within(scope: Mapping[str, Any], modules: tuple[ModuleType, ...] = ()) -> dict[str, Any]:
        return {each: compiled(scope[each], modules) for each in names if each in scope}

    cells = tuple(CellType(compiled(cell.cell_contents)) for cell in function.__closure__ or ())
    return _renamed(function, name, within(function.__globals__), cells)


def run_kernel(address: int, lanes: Lanes) -> None:
    """Run a kernel once, from Python."""
    ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)(int(lanes["address"]))
