"""Digests of Python values. That of a function covers its code and every value that the code reads.

They are blind to comments, to docstrings and to where the files lie.
"""

import dis
import functools
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, GenericAlias, ModuleType
from typing import Any

import numpy as np

from online_perceptron.store.syntax import source_of

PACKAGE_NAME = __name__.partition(".")[0]
LIBRARIES = ("llvmlite", "numba", "numpy", "pandas", "scipy")
STANDARD_LIBRARY = str(Path(os.__file__).parent)
READS_A_FILE = re.compile(r"open|load|loadtxt|loadmat|genfromtxt|fromfile|memmap|read_[a-z]+")
MOST_VALUES = 2_000_000
# Two processors may compute a number that differs beyond this many bits, which are 11 digits.
SURE_BITS = 36


class Opaque(Exception):
    """A value whose content cannot be told."""


def digest(*values: object) -> str:
    """A short name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:20]


def fingerprint(value: object) -> str:
    """A short name for any value, such as a function with all that it reads."""
    return digest(Walk(value).words)


def plain_function(value: Any) -> Any:
    """The function within a declared rule or within one of numba's wrappers, or else the value."""
    wraps = callable(value) and not isinstance(value, FunctionType | type)
    return getattr(value, "__wrapped__", value) if wraps else value


def module_of(value: object) -> str:
    return value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""


def is_library(value: object) -> bool:
    """Whether a function, class or module is a library's, and neither ours nor the user's."""
    name = module_of(value).partition(".")[0]
    if name == "__main__" or name not in sys.stdlib_module_names:
        return name in LIBRARIES
    # The user's own module may have the name of one of Python's, such as code.py.
    file = getattr(value if isinstance(value, ModuleType) else sys.modules.get(name), "__file__", None) or ""
    return file.startswith(STANDARD_LIBRARY) or not file.endswith(".py")


def names_in(code: CodeType) -> list[str]:
    """The global and attribute names that the code, or code nested in it, mentions."""
    nested = [name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)]
    return list(dict.fromkeys([*code.co_names, *nested]))


class Walk:
    """Visits all that a value leads to, through functions, classes, objects and modules.

    It stops at libraries. `words` describe what it met, `numbers` are the constants among that, and
    `libraries` name the modules of the library functions and objects. What it cannot look into gets
    a new word each time, and the reason goes to `doubts`.

    The words are exact, as compiled code needs. `portable` ones are the same for any Python and any
    processor, as the name of a result needs: they give functions by their source, and round numbers.
    """

    def __init__(self, value: object, portable: bool = False) -> None:
        self.portable = portable
        self.words: list[str] = []
        self.numbers: set[float] = set()
        self.libraries: set[str] = set()
        self.doubts: list[str] = []
        self._seen: dict[int, tuple[int, object]] = {}
        self._names: set[str] = set()
        self._modules: list[tuple[ModuleType, set[str]]] = []
        try:
            self._visit(value)
            self._visit_attributes_of_modules()
        except RecursionError:
            self._doubt("a value that is nested too deeply")
        except Opaque as reason:
            self._doubt(str(reason))

    def _doubt(self, reason: str) -> None:
        self.doubts.append(reason)
        self.words.append(os.urandom(8).hex())

    def _visit(self, value: Any) -> None:
        if len(self.words) > MOST_VALUES:
            raise Opaque(f"more than {MOST_VALUES:,} values outside NumPy arrays")
        if value is None or value is ... or type(value) in (bool, int, float, complex, str, bytes):
            self.words.append(repr(float(_rounded(value)) if self.portable and type(value) is float else value))
            if type(value) in (int, float) and abs(value) < 1e300:
                self.numbers.add(float(value))
        elif type(value) in (tuple, list, dict):
            self.words.append(f"{len(value)} items")
            self._visit_all(value.items() if isinstance(value, dict) else value)
        elif isinstance(value, set | frozenset):
            self._visit(sorted(value, key=repr))
        elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            content = _rounded(value) if self.portable and value.dtype == float else value
            self.words.append(f"{value.dtype} {value.shape} {hashlib.sha256(content.tobytes()).hexdigest()}")
            if value.dtype.kind in "if" and value.size <= 64:
                self.numbers.update(np.ravel(value).astype(float).tolist())
        elif id(value) in self._seen:
            self.words.append(f"again {self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value  # It is held, so that its id is not used again.
            self._visit_object(plain_function(value))

    def _visit_all(self, values: Iterable[object]) -> None:
        for value in values:
            self._visit(value)

    def _visit_object(self, value: Any) -> None:
        if isinstance(value, ModuleType):
            self.words.append(value.__name__)
            self._modules.append((value, set()))
        elif isinstance(value, FunctionType) and not is_library(value):
            is_ours = module_of(value).startswith(f"{PACKAGE_NAME}.") and not value.__closure__
            if is_ours:
                self.words.append(_our_function(value, self.portable))
            else:
                self._visit_function(value)
                if self.portable and not module_of(value).startswith(f"{PACKAGE_NAME}."):
                    self._doubt_what_it_fetches(value.__code__)
        elif isinstance(value, type) and not (is_library(value) or module_of(value).startswith(PACKAGE_NAME)):
            members = {name: member for name, member in vars(value).items() if _is_written(name, member, value)}
            self._visit([value.__name__, value.__bases__, members])
        elif isinstance(value, FunctionType | BuiltinFunctionType | type | np.ufunc):
            self.words.append(f"{module_of(value).lstrip('_')}.{value.__name__}")
            self.libraries.add(module_of(value))
            owner = getattr(value, "__self__", None)
            self._visit(None if isinstance(owner, ModuleType) else owner)
            if isinstance(value, FunctionType) and "<locals>" in value.__qualname__:
                self._visit(_cells(value))
        elif isinstance(value, GenericAlias):  # such as NDArray[float], in the annotations of an inner function
            self._visit([value.__origin__, value.__args__])
        elif isinstance(value, property | functools.cached_property | staticmethod | classmethod):
            self._visit([getattr(value, name, None) for name in ("fget", "func", "__func__")])
        elif any(module_of(kind).startswith(("numba.", "llvmlite.")) for kind in type(value).__mro__):
            self.words.append(str(value))  # a type of the compiler's
        else:
            self._visit([type(value), self._state(value)])

    def _state(self, value: object) -> object:
        """All that pickle would need to make the object again."""
        try:
            parts = value.__reduce_ex__(4)
        except Exception:
            self._doubt(f"a {type(value).__name__}")
            return None
        if isinstance(parts, str):
            return parts
        return [*parts[:3], *(list(items or ()) for items in parts[3:5]), getattr(value, "__dict__", None)]

    def _visit_function(self, function: FunctionType) -> None:
        steps, loaded, constants = _instructions(function.__code__)
        self._names |= {*names_in(function.__code__), *filter(_is_text, constants)}
        # A function from a prompt or a notebook has no source, and is known by its steps.
        if self.portable and (source := source_of(function.__code__)):
            self.words += source
        else:
            self.words += steps
            self._visit(constants)
        self._visit([function.__globals__[name] for name in sorted({*loaded}) if name in function.__globals__])
        self._visit([_cells(function), function.__defaults__, function.__kwdefaults__, vars(function)])

    def _doubt_what_it_fetches(self, code: CodeType) -> None:
        """What a function reads from a file or imports only when it is called is not there to be visited."""
        steps, known = _instructions(code)[0], {*sys.stdlib_module_names, *LIBRARIES, PACKAGE_NAME}
        imported = {step.split("'")[1].partition(".")[0] for step in steps if step.startswith("IMPORT_NAME")}
        if any(map(READS_A_FILE.fullmatch, names_in(code))):
            self._doubt(f"a file within its function {code.co_name}")
        elif not imported <= known:
            self._doubt(f"a module that its function {code.co_name} imports")

    def _visit_attributes_of_modules(self) -> None:
        """A module may be handed from function to function, so a name in any of them counts."""
        while due := [
            (module, name, visited)
            for module, visited in self._modules
            for name in sorted(self._names)
            if name in vars(module) and name not in visited
        ]:
            for module, name, visited in due:
                visited.add(name)
                member = vars(module)[name]
                if not is_library(module):
                    self._visit([name, member])
                elif isinstance(member, ModuleType):
                    self._visit(member)
                else:
                    self.libraries.add(module.__name__)


@functools.cache
def _our_function(function: FunctionType, portable: bool) -> str:
    """The package's own functions and constants stay as they were imported."""
    walk = Walk(None, portable)
    walk._seen[id(function)] = 0, function  # It may call itself.
    walk._visit_function(function)
    walk._visit_attributes_of_modules()
    return digest(walk.words)


def _rounded(numbers: Any) -> Any:
    mantissa, exponent = np.frexp(numbers)
    return np.ldexp(np.rint(mantissa * 2**SURE_BITS), exponent - SURE_BITS)


def _is_written(name: str, member: Any, owner: type) -> bool:
    """Whether a member is its author's. Python adds others to a class, such as a dataclass's `__init__`."""
    if not name.startswith(("__", "_abc_")):
        return True
    code = getattr(getattr(member, "__func__", member), "__code__", None)
    if code is None or code.co_name == "__annotate__":
        return False
    is_generated = code.co_filename.startswith(("<string>", "<frozen", STANDARD_LIBRARY))
    return not is_generated or code.co_qualname.startswith(f"{owner.__qualname__}.")


def _cells(function: FunctionType) -> list[object]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _is_text(value: object) -> bool:
    return isinstance(value, str)


@functools.lru_cache(maxsize=1024)
def _instructions(code: CodeType) -> tuple[list[str], list[str], list[Any]]:
    """The steps of the code and of code nested in it, the globals that they load, and their constants."""
    steps, loaded, constants = [repr(code.co_varnames)], list[str](), list[Any]()
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            for whole, part in zip((steps, loaded, constants), _instructions(step.argval), strict=True):
                whole.extend(part)
        elif step.opcode in dis.hasconst or step.opname == "LOAD_SMALL_INT":
            steps.append(step.opname)
            constants.append(code.co_consts[step.arg or 0] if step.opname == "KW_NAMES" else step.argval)
        elif step.opname != "NOP":
            steps.append(f"{step.opname} {step.argval!r}")
            loaded += [step.argval] if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") else []
    return steps, loaded, constants
