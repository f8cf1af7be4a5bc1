"""Which code, and which versions of which libraries, each stage's results depend on."""

import functools
import hashlib
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from online_perceptron.digests import PACKAGE, digest, source_digest
from online_perceptron.errors import PerceptronError
from online_perceptron.model.declaration import RULES, Definition
from online_perceptron.model.rules import BUILT_IN

# The built-in rules are left out: each has a digest of its own.
_MODEL = (
    "maths.py",
    "model/declaration.py",
    "model/experiment.py",
    "model/quantities.py",
    "model/teacher.py",
    "kernels/*.py",
)
_RESULTS = ("pipeline/tasks.py", "pipeline/store.py")
SOURCES = {
    "theory": (*_MODEL, *_RESULTS, "theory/*.py"),
    "simulation": (*_MODEL, *_RESULTS, "simulation/*.py", "coupling.py", "statistics.py"),
    "aggregation": ("pipeline/aggregation.py", "statistics.py"),
    "plotting": ("plotting/*.py", "pipeline/publishing.py", "model/teacher.py"),
    "claims": ("api.py", "claims/claim.py", "claims/task.py"),
    "report": ("report/*.py", "claims/*.py", "pipeline/publishing.py", "pipeline/symbols.py"),
}
_NUMERICS = ("numpy", "scipy", "numba", "llvmlite")
LIBRARIES = {"theory": _NUMERICS, "simulation": _NUMERICS, "plotting": ("matplotlib", "pillow")}

installed = functools.cache(version)
rule_digest = functools.cache(Definition.digest)


@functools.cache
def code_digest(stage: str) -> str:
    return digest(source_digest(*SOURCES[stage]), [*map(installed, LIBRARIES.get(stage, ()))])


def origins(stages: Iterable[str], rules: Iterable[Definition] = ()) -> dict[str, dict[str, str]]:
    """The code's digests and the versions behind these stages, for a provenance record."""
    code = {stage: code_digest(stage) for stage in sorted(stages)}
    libraries = sorted({library for stage in code for library in LIBRARIES.get(stage, ())})
    return {
        "code": code | dict(sorted((f"rule {rule.name}", rule_digest(rule)) for rule in rules)),
        "versions": {"python": "{}.{}".format(*sys.version_info)}
        | {name: installed(name) for name in libraries},
    }


class Snapshot:
    """The package and the user's rules as they were when the digests were made."""

    def __init__(self) -> None:
        self.package = _package_checksum()
        self.rules = [(rule, rule_digest(rule)) for rule in RULES.values() if rule not in BUILT_IN]

    def refuse_edits(self) -> None:
        """A worker imports code later. If that differs, its result would bear the wrong name."""
        if self.package != _package_checksum() or any(rule.digest() != old for rule, old in self.rules):
            raise PerceptronError("The code was edited during this build. Run it again.")


def _package_checksum() -> str:
    # Not rglob, which would list the ever-growing kernel caches for every task.
    paths = sorted([*PACKAGE.glob("*.py"), *PACKAGE.glob("[!_]*/*.py")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
