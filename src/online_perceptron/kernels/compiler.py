"""Compiles plain functions, with all that they call, and caches them under a digest of it all."""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.extending import _Intrinsic

from online_perceptron import maths
from online_perceptron.kernels import algebra
from online_perceptron.kernels.intrinsics import COMPILED_FORMS, GROUP, lane_loop, table_call
from online_perceptron.kernels.processor import MACHINE
from online_perceptron.store.fingerprints import (
    PACKAGE_NAME,
    digest,
    fingerprint,
    is_library,
    module_of,
    names_in,
    plain_function,
)
from online_perceptron.store.sources import source_digest

# One vector at a time leaves the processor waiting on a long formula. A width is asked for only
# where it is known to be possible, since LLVM complains aloud when it is not.
TWO_AT_ONCE = {"interleave.count": 2}
WHOLE_GROUPS = {"interleave.count": 1, "vectorize.width": GROUP}
SINGLY = {"interleave.count": 1, "vectorize.width": 1, "unroll.count": 1}
INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

Function = Callable[..., Any]
# A formula, the fields of the lanes that it reads, and those that get its results.
Loop = tuple[Function, tuple[str, ...], tuple[str, ...]]

_FORMS = COMPILED_FORMS | {maths.sum_of_products: algebra.dot}
_OWN_CODE = source_digest(__name__)
_compiled: dict[str, Any] = {}
_lock = threading.RLock()


def block_kernel(record: Any, function: Function) -> int:
    """The address of a compiled function that takes a record of lanes and returns 1."""

    def build(name: str) -> Any:
        return _cached(_with_compiled_helpers(function, name), _as_c_function(record))

    return int(_once(function.__name__, (function, record), build).address)


def loop_kernel(record: Any, loops: Sequence[Loop], hints: Mapping[str, int]) -> int:
    """The same, for formulas that are applied to each lane in turn."""

    def build(name: str) -> Any:
        loop = lane_loop([(inlined(formula), reads, results) for formula, reads, results in loops], hints)
        return _cached(_renamed(_entry, name, {"_loop": loop}), _as_c_function(record))

    return int(_once(loops[0][0].__name__, (loops, hints, record), build).address)


def table_kernel(function: Function, arguments: Sequence[tuple[Any, int]]) -> int:
    """The same, for a function whose arguments lie in a table: each has a type, and a word at which it begins."""

    def build(name: str) -> Any:
        call = table_call(inlined(function), arguments)
        return _cached(_renamed(_quiet_entry, name, {"_loop": call}), _as_c_function(numba.int64))

    return int(_once(function.__name__, (function, arguments), build).address)


@functools.cache
def entry_point(function: Function, *arguments: Any) -> Any:
    """A compiled function that Python calls, and that runs without the GIL."""

    def build(name: str) -> Any:
        jit = numba.njit(arguments, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        return _cached(_with_compiled_helpers(function, name), jit)

    # numba's cache knows a named tuple by its class alone, and would miss a change in the order of its fields.
    fields = [list(getattr(argument, "fields", ())) for argument in arguments]
    return _once(function.__name__, (function, fields), build).get_overload(arguments)


def inlined(function: Function) -> Any:
    def build(name: str) -> Any:
        is_ours = module_of(function).startswith(f"{PACKAGE_NAME}.")  # a user's rule may index past its table
        jit = numba.njit(error_model="numpy", boundscheck=not is_ours, **INLINED)
        return jit(_with_compiled_helpers(function, name))

    return _FORMS.get(function) or _once(function.__name__, function, build)


def _once(label: str, content: object, build: Callable[[str], Any]) -> Any:
    # numba names its cache files after the function, and misses edits to other files. With the
    # digest in the name it is never stale, and unlike processors on a cluster share no file.
    name = f"{label.strip('<>')}_{digest(fingerprint(content), _OWN_CODE, MACHINE)}"
    with _lock:
        if name not in _compiled:
            _compiled[name] = build(name)
        return _compiled[name]


def _cached(function: Function, compile_or_load: Callable[[Function], Any]) -> Any:
    try:
        return compile_or_load(function)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # a damaged cache file fails in many ways, and any other fault will come again
        FunctionCache(function).flush()
        return compile_or_load(function)


_loop: Any = None


def _entry(lanes: Any) -> Any:
    return _loop(lanes)


def _quiet_entry(table: Any) -> Any:
    try:
        return _loop(table)
    except Exception:  # numba would print it, without a line, before the caller can explain it.
        return 0


def _as_c_function(record: Any) -> Any:
    return numba.cfunc(numba.int64(record), cache=True, error_model="numpy")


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
        plain = plain_function(value)
        if isinstance(plain, FunctionType) and not is_library(plain) and not isinstance(value, _Intrinsic):
            return inlined(plain)
        if not isinstance(value, ModuleType) or is_library(value) or value in modules:
            return value
        module = ModuleType(value.__name__)
        vars(module).update(within(vars(value), (*modules, value)))
        return module

    def within(scope: Mapping[str, Any], modules: tuple[ModuleType, ...] = ()) -> dict[str, Any]:
        return {each: compiled(scope[each], modules) for each in names if each in scope}

    cells = tuple(CellType(compiled(cell.cell_contents)) for cell in function.__closure__ or ())
    return _renamed(function, name, within(function.__globals__), cells)
