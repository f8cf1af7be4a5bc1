"""Runs the user's files for the rules that they declare."""

import functools
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from online_perceptron.errors import InputError, PerceptronError, RuleError
from online_perceptron.model.declaration import DECLARED_BY, RULES, Definition
from online_perceptron.store.sources import checksum_of


@dataclass
class RuleFiles:
    """`rules` and `file_of` go by the rules' names. `checksums` are of each file that ran, helpers included."""

    rules: dict[str, Definition] = field(default_factory=dict)
    file_of: dict[str, Path] = field(default_factory=dict)
    checksums: list[str] = field(default_factory=list)

    def activate(self) -> None:
        """Give the names back to these rules. Another config may have declared its own since."""
        RULES.update(self.rules)


def load(files: Iterable[str]) -> RuleFiles:
    loaded = RuleFiles()
    for path in map(Path, files):
        before = dict(RULES)
        ran = _checksums(_run(path))
        loaded.checksums += ran
        for name, rule in RULES.items():
            if rule is not before.get(name):
                if name in loaded.rules and not _are_alike(loaded.rules[name], rule):
                    raise RuleError(
                        f"{loaded.file_of[name]} and {path} declare different rules named {name}. Rename one."
                    )
                loaded.rules[name], loaded.file_of[name] = rule, path
                DECLARED_BY[rule] = functools.partial(_declared_again, path, name, tuple(ran))
    return loaded


def _checksums(paths: Iterable[Path]) -> list[str]:
    return [checksum_of(path) for path in paths]


@functools.cache
def _declared_again(path: Path, name: str, checksums: tuple[str, ...]) -> Definition:
    if (*_checksums(_run(path)),) != checksums:
        raise RuleError(f"{path} was edited during the build. Run again.")
    return RULES[name]


def _are_alike(first: Definition, second: Definition) -> bool:
    """Two files may import one rule from a third."""
    return first.modulation.__code__ == second.modulation.__code__ and (
        first.digest() == second.digest() or bool(first.walk().doubts)
    )


def _run(path: Path) -> list[Path]:
    """Run a file, and list it with the neighbours that it imports.

    Those are then forgotten, so that another file finds its own.
    """
    if not path.is_file():
        raise InputError(f"rule_files: there is no file {str(path)!r} in {Path.cwd()}.")
    folder, imported = path.resolve().parent, set(sys.modules)
    ran = [path]
    search_path, writes_none = list(sys.path), sys.dont_write_bytecode
    # Python judges cached bytecode by whole seconds and by size, and would miss a quick edit.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    try:
        exec(compile(path.read_bytes(), path, "exec"), {"__name__": "rule_file", "__file__": str(path)})
    except PerceptronError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = (
            "it exits, before the build can begin."
            if isinstance(error, SystemExit)
            else f"{type(error).__name__}: {error}"
        )
        raise RuleError(f"{path}, line {line}: {cause}") from None
    finally:
        # The file may itself have added a folder of helpers to the search path.
        own = [folder, *(Path(each) for each in sys.path if each not in search_path)]
        sys.path[:], sys.dont_write_bytecode = search_path, writes_none
        for name in sorted(set(sys.modules) - imported):
            root = name.partition(".")[0]
            if root not in imported and any((each / root).is_dir() or (each / f"{root}.py").exists() for each in own):
                file = getattr(sys.modules.pop(name), "__file__", None)
                ran += [Path(file)] if file else []
    return ran
