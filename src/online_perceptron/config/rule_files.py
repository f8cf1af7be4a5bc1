"""Runs the user's files for the rules that they declare."""

import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from online_perceptron.errors import InputError, PerceptronError, RuleError
from online_perceptron.model.declaration import RULES, Definition


def load(files: Iterable[str]) -> None:
    declared: dict[str, tuple[Path, Definition]] = {}
    for path in map(Path, files):
        before = dict(RULES)
        _run(path)
        for name, rule in RULES.items():
            if rule is not before.get(name):
                earlier, first = declared.setdefault(name, (path, rule))
                if not _are_alike(first, rule):
                    raise RuleError(f"{earlier} and {path} declare different rules named {name}. Rename one.")


def _are_alike(first: Definition, second: Definition) -> bool:
    """Two files may import one rule from a third."""
    return first.modulation.__code__ == second.modulation.__code__ and (
        first.digest() == second.digest() or bool(first.walk().doubts)
    )


def _run(path: Path) -> None:
    """The file may import its neighbours. They are then forgotten, so that another file finds its own."""
    if not path.is_file():
        raise InputError(f"rule_files: there is no file {str(path)!r} in {Path.cwd()}.")
    folder, imported = path.resolve().parent, set(sys.modules)
    search_path, writes_none = list(sys.path), sys.dont_write_bytecode
    # Python judges cached bytecode by whole seconds and by size, and would miss a quick edit.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    try:
        exec(compile(path.read_bytes(), path, "exec"), {"__name__": "rule_file", "__file__": str(path)})
    except PerceptronError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise RuleError(f"{path}, line {line}: {type(error).__name__}: {error}") from None
    finally:
        # The file may itself have added a folder of helpers to the search path.
        own = [folder, *(Path(each) for each in sys.path if each not in search_path)]
        sys.path[:], sys.dont_write_bytecode = search_path, writes_none
        for name in set(sys.modules) - imported:
            root = name.partition(".")[0]
            if root not in imported and any((each / root).is_dir() or (each / f"{root}.py").exists() for each in own):
                del sys.modules[name]
