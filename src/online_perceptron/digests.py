"""Digests of values and of code, blind to comments, docstrings and where the files lie."""

import ast
import dis
import functools
import hashlib
import json
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parent
LIBRARIES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy", "pandas", "scipy"}


def digest(*values: object) -> str:
    """A short name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:20]


def source_digest(*patterns: str) -> str:
    """The digest of this package's files that match the glob patterns, as they are on disk now."""
    paths = sorted(path for pattern in patterns for path in PACKAGE.glob(pattern))
    return digest([_syntax_digest(path.read_bytes()) for path in paths])


@functools.cache
def _syntax_digest(source: bytes) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return digest(ast.dump(tree))


def is_own(value: object) -> bool:
    """Whether this is a function or a module of ours or of the user's, and not a library's."""
    if isinstance(value, FunctionType):
        return (value.__module__ or "").partition(".")[0] not in LIBRARIES - {"__main__"}
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in LIBRARIES


def plain_function(value: Any) -> Any:
    """The function within a declared rule or within one of numba's wrappers, or else the value."""
    wraps = callable(value) and not isinstance(value, FunctionType | type)
    return getattr(value, "__wrapped__", value) if wraps else value


def names_in(code: CodeType) -> list[str]:
    """The global and attribute names that the code, or code nested in it, mentions."""
    nested = [name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)]
    return list(dict.fromkeys([*code.co_names, *nested]))


def fingerprint(value: object) -> list[str]:
    """All that decides what a value does: for a function, its code and all that the code reads.

    The walk goes through helpers, constants and the user's modules, and stops at libraries.
    """
    return list(_describe(value, [], []))


def _describe(value: Any, names: list[str], trail: list[object]) -> Iterator[str]:
    value = plain_function(value)
    if isinstance(value, FunctionType) and is_own(value):
        if value not in trail:
            names = names_in(value.__code__)
            loaded = {step.removeprefix("LOAD_GLOBAL ") for step in _instructions(value.__code__)}
            read = [
                value.__globals__[name]
                for name in names
                if repr(name) in loaded and name in value.__globals__
            ]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _instructions(value.__code__)
            used = [*read, *cells, value.__defaults__, value.__kwdefaults__]
            yield from _describe(used, names, [*trail, value])
    elif isinstance(value, ModuleType):
        yield value.__name__
        if is_own(value) and not any(value is seen for seen in trail):
            read = [vars(value)[name] for name in names if name in vars(value)]
            yield from _describe(read, names, [*trail, value])
    elif isinstance(value, tuple | list | dict):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value.items() if isinstance(value, dict) else value:
            yield from _describe(item, names, trail)
    elif callable(value):
        yield f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', type(value))}"
    elif value is None or isinstance(value, int | float | str):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    else:
        yield hashlib.sha256(pickle.dumps(value)).hexdigest()


@functools.lru_cache(maxsize=1024)
def _instructions(code: CodeType) -> tuple[str, ...]:
    steps = [repr(code.co_varnames)]
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            steps += _instructions(step.argval)
        elif isinstance(step.argval, frozenset):
            steps += sorted(map(repr, step.argval))
        else:
            steps.append(f"{step.opname} {step.argval!r}")
    return tuple(steps)
