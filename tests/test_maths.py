import numpy as np
import pytest
from scipy import special

from online_perceptron import maths
from online_perceptron.kernels.compiler import TWO_AT_ONCE, loop_kernel
from online_perceptron.kernels.lanes import LANES, RECORD, new_lanes, run_kernel

RNG = np.random.default_rng(1)
CASES = {
    "exp": (np.exp, np.append(RNG.uniform(-700, 700, 2000), RNG.normal(size=2000))),
    "log": (np.log, np.append(10 ** RNG.uniform(-300, 300, 2000), RNG.uniform(0.5, 2, 2000))),
    "tan": (np.tan, np.append(RNG.uniform(-1.55, 1.55, 2000), 3 * np.pi + RNG.uniform(0.1, 1.5, 99))),
    "erfcx": (special.erfcx, np.append(RNG.uniform(-25, 10, 2000), 10 ** RNG.uniform(-9, 12, 2000))),
}


def compiled(function, values):
    kernel, lanes = (
        loop_kernel(RECORD, [(function, ("stability",), ("modulation",))], TWO_AT_ONCE),
        new_lanes(count=LANES),
    )
    found = []
    for row in np.resize(values, (len(values) // LANES + 1, LANES)):
        lanes["stability"] = row
        run_kernel(kernel, lanes)
        found += list(lanes["modulation"])
    return np.array(found[: len(values)])


@pytest.mark.parametrize("name", CASES)
def test_functions_match_scipy_compiled_and_in_python(name):
    ours, (theirs, values) = getattr(maths, name), CASES[name]
    np.testing.assert_allclose(compiled(ours, values), theirs(values), rtol=2e-12)
    np.testing.assert_allclose([*map(ours, values.tolist())], theirs(values), rtol=2e-12)


def test_extremes():
    edges = np.array([-np.inf, -1e4, 1e4, np.inf, np.nan])
    np.testing.assert_array_equal(compiled(maths.exp, edges), [0, 0, np.inf, np.inf, np.nan])
    np.testing.assert_allclose(compiled(maths.erfcx, edges), special.erfcx(edges), rtol=2e-12)
    assert np.isnan(compiled(maths.log, np.array([-1, np.nan]))).all()
