"""Compiles a declared learner, checks it against plain Python, and lets compiled code call it.

Each run has a *desk*: a row of words that holds the learner's arguments for that run. Compiled code knows the learner
by the desks' address alone, and so need not be compiled for each learner.
"""

import ctypes
import math
from collections.abc import Mapping
from typing import Any

import numba
import numpy as np
from numba import types

from online_perceptron.errors import ComputationError, RuleError
from online_perceptron.kernels.algebra import aligned_zeros, norm
from online_perceptron.kernels.blas import one_blas_thread
from online_perceptron.kernels.compiler import inlined, table_kernel
from online_perceptron.kernels.intrinsics import call, reals_at, words_at
from online_perceptron.kernels.rule import compiler_fault, refusal_to_compile
from online_perceptron.model.declaration import argument_names, failure
from online_perceptron.model.experiment import Experiment, Phase
from online_perceptron.model.growth import trial_sizes
from online_perceptron.model.learner import Learner
from online_perceptron.model.rehearsal import rehearsal
from online_perceptron.model.teacher import Floats
from online_perceptron.store.fingerprints import fingerprint

# The places of a desk's first words, of which the very first is its length in words. The other arguments follow: a
# number in one word, an array as its address and its shape.
AT_LENGTH, AT_KERNEL, AT_FAULT, AT_LABEL, AT_ALPHA, AT_HALT, FIRST_FREE = range(7)
RAISED, NOT_FINITE, HALTED, VANISHED = 1, 2, 3, 4
# The square of a shorter length would soon underflow, and J would be measured as 0.
SHORTEST = 1e-120
# The check against Python takes this many examples at a small N.
TRIALS = 30

_kernels: dict[object, int] = {}
_tested: set[object] = set()


class LearnerRaised(Exception):
    """Compiled code names no line, and leaves the arrays half changed. So the run is to be repeated up to this α."""

    def __init__(self, run: int, alpha: float) -> None:
        self.run, self.alpha = run, alpha


def let_learn(desks: int, run: int, weights: Floats, label: float, alpha: float) -> float:
    """Show a run's learner the present example, and return the new length of J.

    A length that is not finite means a fault. The caller must then leave the vectors as they are, for `Desks.check`.
    """
    desk = desks + 8 * run * words_at(desks)[AT_LENGTH]
    as_whole, as_real = words_at(desk), reals_at(desk)
    as_real[AT_LABEL], as_real[AT_ALPHA] = label, alpha
    if alpha >= as_real[AT_HALT]:
        as_whole[AT_FAULT] = HALTED
        return math.nan
    if not call(as_whole[AT_KERNEL], desk):
        as_whole[AT_FAULT] = RAISED
        return math.nan
    length = norm(weights)
    if length < SHORTEST and weights.any():
        as_whole[AT_FAULT] = VANISHED
        return math.nan
    as_whole[AT_FAULT] = 0 if length < math.inf else NOT_FINITE
    return length


class CompiledLearner:
    """An experiment's learner at one size. `arrays` are those with which each run begins.

    It is held against its plain Python at a small N, and on `full_trials` examples at the real one.
    """

    def __init__(self, learner: Learner, experiment: Experiment, size: int, full_trials: int) -> None:
        self.learner, self.experiment, self.size = learner, experiment, size
        learner.refuse_chance()
        with one_blas_thread():
            self.arrays = learner.arrays(experiment, size)
        example = np.empty(0)
        example.flags.writeable = False
        known = learner.told(experiment, size) | self.arrays | {"weights": np.empty(0), "label": 1.0, "alpha": 0.0}
        self.kinds = {name: _kind(known[name]) for name in argument_names(learner.learn) if name != "example"}
        self.kinds["example"] = numba.typeof(example)
        self.places, self.desk_length = {"label": AT_LABEL, "alpha": AT_ALPHA}, FIRST_FREE
        for name in sorted(self.kinds.keys() - self.places.keys()):
            self.places[name] = self.desk_length
            self.desk_length += 1 + getattr(self.kinds[name], "ndim", 0)

        # What a user's learner reads may change between two calls, so it is looked at each time.
        key = fingerprint([learner.learn, self.kinds])
        if key not in _kernels:
            _kernels[key] = self._compile()
        self.address = _kernels[key]
        if (key, experiment.rule, size) not in _tested:
            self._hold_against_python(full_trials)
            _tested.add((key, experiment.rule, size))

    def fill(self, desk: Any, arguments: Mapping[str, Any]) -> None:
        """Put on a desk those of the arguments that the learner reads."""
        desk[AT_LENGTH], desk[AT_KERNEL] = self.desk_length, self.address
        for name in arguments.keys() & self.places.keys():
            value, at = arguments[name], self.places[name]
            if isinstance(value, np.ndarray):
                desk[at : at + 1 + value.ndim] = value.ctypes.data, *value.shape
            else:  # The view stores a float by its bits, where the desk's own type would cut it to a whole number.
                desk.view(type(value))[at] = value

    def _compile(self) -> int:
        learn, names = self.learner.learn, argument_names(self.learner.learn)
        try:
            return table_kernel(learn, [(self.kinds[name], self.places[name]) for name in names])
        except Exception:  # With arrays, numba fails in many more ways than by its own errors.
            self._explain()
            raise

    def _explain(self) -> None:
        """Compile the function alone, and raise an error that points at its fault, if it has one."""
        learner, names = self.learner, argument_names(self.learner.learn)
        compiled, kinds = inlined(learner.learn), tuple(self.kinds[name] for name in names)
        try:
            compiled.compile(kinds)
        except Exception as error:
            if "example" in names and _compiles(compiled, self.kinds | {"example": types.float64[::1]}, names):
                raise self._altered_example() from None
            advice = (
                "A learner may use NumPy's arithmetic and `@`, loops, `if`, `math`, `op.maths` and its own helpers."
            )
            raise refusal_to_compile(learner, *compiler_fault(learner.learn, error), advice) from None
        if compiled.overloads[kinds].signature.return_type != types.none:
            raise RuleError(
                f"{learner.where} returns a value, which nothing would read. "
                "It must change `weights` in place, as in `weights += ...`, and return nothing."
            ) from None

    def _altered_example(self) -> RuleError:
        return RuleError(
            f"{self.learner.where} alters `example`, which it may only read. Work on a copy, or on an array of its own."
        )

    def _hold_against_python(self, full_trials: int) -> None:
        """numba is not quite Python: it takes 10**-2 as 0, and at a large N its whole numbers may overflow."""
        for size in trial_sizes(self.size) or [self.size]:
            if self._rehearse(size, TRIALS):
                break
        if full_trials:
            self._rehearse(self.size, full_trials)

    def _rehearse(self, size: int, examples: int) -> bool:
        """Compare both forms on some examples. Returns whether the learner works at this N, for one at least."""
        desk, works = np.zeros(self.desk_length, np.int64), False
        try:
            trials = list(rehearsal(self.learner, self.experiment, size, examples))
        except RuleError:  # Its `state` needs another N.
            return False
        for known in trials:
            copies = {name: value.copy() for name, value in known.items() if isinstance(value, np.ndarray)}
            self.fill(desk, known | copies)
            try:
                with np.errstate(all="ignore"):
                    self.learner.evaluate(self.learner.learn, known)
            except Exception:  # A run will report this, if it ever meets the like.
                break
            works = True
            if not np.array_equal(known["example"], copies["example"]):
                raise self._altered_example()
            # The kernel returns 0 if it raised. Its arrays are then half done, and a run will report the fault.
            if _C_FUNCTION(self.address)(desk.ctypes.data):
                self._compare(known, copies, size)
        return works

    def _compare(self, plain: Mapping[str, Any], compiled: Mapping[str, Any], size: int) -> None:
        # The two forms may add in different orders, and in single precision a sum of N terms shows that.
        rounding = max(float(np.finfo(each.dtype).eps) for each in compiled.values() if each.dtype.kind in "fc")
        for name, found in compiled.items():
            found, expected = found.astype(complex), plain[name].astype(complex)
            tolerance = max(1e-5, size * rounding) * abs(expected).max(initial=0)
            if np.isfinite(expected).all() and not np.allclose(found, expected, 0, tolerance):
                raise RuleError(
                    f"Compiled, the learner {self.learner.name} leaves other numbers in `{name}` than Python does. "
                    "Compiled whole numbers overflow, and their negative powers are 0: write 10.0 for 10, and "
                    "float(size) for size."
                )


class Desks:
    """The learner at work on some runs. Each has its row of `students`, and all read the one `example`.

    At the α of `halt` the example goes to the learner's plain Python, which is to name the line of a fault.
    """

    def __init__(self, compiled: CompiledLearner, runs: range, students: Floats, example: Floats, halt: float) -> None:
        self.compiled, self.runs, self.learner = compiled, runs, compiled.learner
        self.desks = np.zeros((len(runs), compiled.desk_length), np.int64)
        self.desks.view(float)[:, AT_HALT] = halt
        self.handle = self.desks.ctypes.data
        self.arrays = [
            {"weights": weights, "example": example} | {name: _aligned(each) for name, each in compiled.arrays.items()}
            for weights in students
        ]
        for desk, arrays in zip(self.desks, self.arrays, strict=True):
            compiled.fill(desk, arrays)

    def enter(self, phase: Phase) -> None:
        self.told = self.learner.told(self.compiled.experiment, self.compiled.size, phase)
        for desk in self.desks:
            self.compiled.fill(desk, self.told)

    def check(self) -> None:
        for row in np.flatnonzero(self.desks[:, AT_FAULT]):
            label, alpha = self.desks[row].view(float)[[AT_LABEL, AT_ALPHA]].tolist()
            name, arrays = self.learner.name, self.arrays[row]
            when = (
                f"at α = {alpha:g} of run {self.runs[row]}, at size {self.compiled.size}, in {self.compiled.experiment}"
            )
            if self.desks[row, AT_FAULT] == NOT_FINITE:
                what = "gives NaN in `weights`" if np.isnan(arrays["weights"]).any() else "lets `weights` overflow"
                raise ComputationError(f"The learner {name} {what} {when}.")
            if self.desks[row, AT_FAULT] == VANISHED:
                raise ComputationError(
                    f"The learner {name} lets `weights` shrink below {SHORTEST:g} {when}. Let it rescale them."
                )
            if self.desks[row, AT_FAULT] == RAISED:
                raise LearnerRaised(self.runs[row], alpha)
            try:
                with np.errstate(all="ignore"):
                    self.learner.evaluate(self.learner.learn, self.told | arrays | {"label": label, "alpha": alpha})
            except Exception as error:
                raise failure(error, f"the learner {name} fails {when}") from None
            raise RuleError(f"{self.learner.where} raised an exception {when}.")


_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)


def _kind(value: Any) -> Any:
    is_array = isinstance(value, np.ndarray)
    return types.Array(numba.from_dtype(value.dtype), value.ndim, "C") if is_array else numba.typeof(value)


def _aligned(array: Any) -> Any:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy


def _compiles(function: Any, kinds: Mapping[str, Any], names: tuple[str, ...]) -> bool:
    try:
        function.compile(tuple(kinds[name] for name in names))
    except Exception:
        return False
    return True
