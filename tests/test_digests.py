import numpy as np
import pytest

from online_perceptron.digests import fingerprint

SOURCE = """
import numpy as np
TABLE, SCALE = np.arange(3.0), 2
def helper(x):
    return SCALE * x
def rule(stability, kappa=1.0):
    return helper(stability) + TABLE[1] + np.exp(kappa)
def unrelated():
    return 1
"""


def fingerprint_of(source):
    exec(source, scope := {"__name__": "mine"})
    return fingerprint(scope["rule"])


@pytest.mark.parametrize(
    ("old", "new"), [("SCALE * x", "SCALE + x"), ("), 2", "), 3"), ("(3.0)", "(4.0)"), ("=1.0", "=1.5"), ("exp", "log")]
)
def test_any_edit_that_a_function_can_see_changes_its_fingerprint(old, new):
    assert fingerprint_of(SOURCE.replace(old, new)) != fingerprint_of(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("return 1", "return 2"), ("(x):\n", '(x):\n    """Doc."""\n    # why\n'), ("import", "\n\nimport")],
)
def test_other_edits_do_not(old, new):
    assert fingerprint_of(SOURCE.replace(old, new)) == fingerprint_of(SOURCE)


def test_long_arrays_count_in_full():
    assert fingerprint(np.arange(5000)) != fingerprint(np.arange(5000) + (np.arange(5000) == 2500))
