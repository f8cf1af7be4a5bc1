import sys
import threading
import types

import numpy as np
import pytest

import online_perceptron as op
from online_perceptron.config import rule_files
from online_perceptron.model.declaration import RULES
from online_perceptron.store.fingerprints import Walk, fingerprint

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


HIDDEN = {
    "enum": "import enum\nclass Step(enum.Enum):\n GAIN = 0.5\ndef rule(): return Step.GAIN.value",
    "class": "class Step:\n GAIN = 0.5\ndef rule(): return Step.GAIN",
    "base class": "class A:\n def f(self): return 0.5\nclass B(A): pass\nb = B()\ndef rule(): return b.f()",
    "property": "class A:\n @property\n def x(self): return 0.5\na = A()\ndef rule(): return a.x",
    "slots": "class A:\n __slots__ = ('x',)\na = A()\na.x = 0.5\ndef rule(): return a.x",
    "named tuple": "import collections\nP = collections.namedtuple('P', 'x')(0.5)\ndef rule(): return P.x",
    "dataclass": "import dataclasses as d\nP = d.make_dataclass('P', ['x'])(0.5)\ndef rule(): return P.x",
    "spline": "from scipy.interpolate import CubicSpline as C\nf = C([0, 1, 2], [0, 0.5, 1])\ndef rule(): return f(1)",
    "partial": "import functools\nf = functools.partial(pow, 0.5)\ndef rule(): return f(2)",
    "cached": "import functools\n@functools.cache\ndef f(): return 0.5\ndef rule(): return f()",
    "vectorized": "import numpy as np\nf = np.vectorize(lambda x: 0.5)\ndef rule(): return f(1)",
    "bound method": "f = {1: 0.5}.get\ndef rule(): return f(1)",
    "attribute": "def f(): return f.x\nf.x = 0.5\ndef rule(): return f()",
    "set": "S = {0.5, 'a'}\ndef rule(x): return x in S",
    "handed module": "import types\nm = types.ModuleType('m')\nm.X = 0.5\ndef f(n): return n.X\ndef rule(): return f(m)",
    "getattr": "import types\nm = types.ModuleType('m')\nm.X = 0.5\ndef rule(): return getattr(m, 'X')",
    "library's name": "import types\nm = types.ModuleType('code')\nm.__file__ = '/mine/code.py'\nm.X = 0.5\ndef rule(): return m.X",
}


@pytest.mark.parametrize("source", HIDDEN.values(), ids=HIDDEN)
def test_a_value_counts_wherever_it_is_kept(source, monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", types.ModuleType("mine"))
    assert fingerprint_of(source) == fingerprint_of(source) != fingerprint_of(source.replace("0.5", "0.75"))


def test_what_cannot_be_fingerprinted_runs_and_has_a_new_digest_each_time():
    lock = threading.Lock()

    @op.rule(optimal_decay=lambda experiment, drift: 0.5 + lock.locked())
    def mine():
        return 1.0

    assert mine.digest() != mine.digest()
    assert mine.walk().doubts == ["a lock"]
    ours, hebb = (
        op.Experiment(rule=rule) for rule in ({"name": mine, "decay": "optimal"}, {"name": "hebb", "decay": 0.5})
    )
    assert op.integrate(ours, 2).error[0] == pytest.approx(op.integrate(hebb, 2).error[0])


RULE = """\
import dataclasses, typing
import numpy as np
import online_perceptron as op
class Pair(typing.NamedTuple):
    low: float
    high: float
@dataclasses.dataclass(frozen=True)
class Decay:
    speed: float = 0.5
    def __call__(self, drift: float) -> float:
        return self.speed * drift
PAIR, DECAY, TABLE = Pair(0.25, 2.0), Decay(), np.arange(1, 200) / 7
@op.rule(optimal_decay=lambda experiment, drift: DECAY(drift))
def mine(stability):
    "Doc."
    assert stability < 99, f"{stability:{PAIR.high}}!"
    return sum([PAIR.low * TABLE[k] for k in range(3)]) if stability < 0 else -0.0
"""


def digest_in_a_file(folder, text):
    (folder / "mine.py").write_bytes(text.encode())
    rule_files.load([folder / "mine.py"])
    return RULES["mine"].digest()


def test_a_rule_s_digest_is_the_same_for_every_python(tmp_path):
    """The expected name was made by Python 3.11, and holds for 3.12 to 3.14."""
    assert digest_in_a_file(tmp_path, RULE) == "1481e2d9dbe60f166c01"


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("\n", "\r\n", False),
        ("Doc.", "More.", False),
        ("np.arange(1, 200) / 7", "np.nextafter(np.arange(1, 200) / 7, 99)", False),
        ("0.25", "np.nextafter(0.25, 0).item()", False),
        ("0.25", "0.250000001", True),
        ("/ 7", "/ 7.000000001", True),
        ("< 0 else", "< 1e-300 else", True),
        ("self.speed * drift", "self.speed + drift", True),
        ("= 0.5", "= 0.6", True),
    ],
)
def test_a_rule_s_digest_follows_its_meaning_and_not_its_last_bit(tmp_path, old, new, counts):
    assert (digest_in_a_file(tmp_path, RULE) != digest_in_a_file(tmp_path, RULE.replace(old, new))) == counts


def test_a_rule_that_was_edited_after_it_was_loaded_does_not_take_the_new_text_s_name(tmp_path):
    old, new = RULE.replace("99", "98"), RULE.replace("99", "97")
    (tmp_path / "mine.py").write_text(old)
    rule_files.load([tmp_path / "mine.py"])
    loaded = RULES["mine"]
    assert digest_in_a_file(tmp_path, new) != loaded.digest()


def test_a_function_that_reads_a_file_or_imports_when_called_is_never_taken_for_unchanged():
    def from_a_file(experiment, drift):
        return float(np.loadtxt("gain.txt"))

    def from_a_module(experiment, drift):
        import gains

        return gains.BEST

    def from_a_library(experiment, drift):
        from scipy.special import erf

        return erf(drift)

    def is_stable(function):
        return Walk(function, portable=True).words == Walk(function, portable=True).words

    assert [*map(is_stable, (from_a_file, from_a_module, from_a_library))] == [False, False, True]
