"""Reads config files, and merges each overlay over what came before it."""

import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from online_perceptron.errors import InputError, KeyPath, PerceptronError, RuleError, located, nearest
from online_perceptron.model.values import first_fault

Model = TypeVar("Model", bound=BaseModel)
NULLS = ("null", "Null", "NULL", "None", "~")


class TextLoader(yaml.CSafeLoader):
    """Leaves every scalar as text, so that YAML's guesses (`no`, `010`, `1:30`) change nothing."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(f"the key {key.value!r} is given twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            layer = yaml.load(file, TextLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None
    if not isinstance(layer, dict):
        raise InputError(f"{path.name} must hold keys with values.")
    return layer


def from_command_line(value: Any) -> Any:
    """What `--config` gave. Snakemake hands on nested values as text, even a null."""
    if isinstance(value, Mapping):
        return {key: from_command_line(item) for key, item in value.items()}
    return None if value in NULLS else value


def merged(base: Mapping[str, Any], overlay: Mapping[Any, Any]) -> dict[str, Any]:
    """Mappings merge and keep their order; anything else replaces. A null stays, as None."""
    result = dict(base)
    for key, value in overlay.items():
        key, old = str(key), base.get(str(key))
        if isinstance(value, Mapping):
            if key in ("rule", "x", "y") and isinstance(old, str):
                old = {"name" if key == "rule" else "quantity": old}
            # Another rule's parameters do not carry over.
            if not isinstance(old, Mapping) or (key == "rule" and _renames(old, value)):
                old = {}
            result[key] = merged(old, value)
        else:
            result[key] = value
    return result


def _renames(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    return "name" in old and "name" in new and old["name"] != new["name"]


def without_nulls(mapping: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: without_nulls(value) if isinstance(value, Mapping) else value
        for key, value in mapping.items()
        if value is not None
    }


def stacked(defaults: Mapping[str, Any], overlays: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """All the layers as one. Nulls stay in it, since a panel's have yet to act on its figure's keys."""
    result = merged({}, defaults)
    for overlay in overlays:
        _refuse_idle_removals(result, merged({}, overlay), ())
        result = merged(result, overlay)
    return result


def _refuse_idle_removals(base: Any, overlay: Mapping[str, Any], path: KeyPath) -> None:
    base = base if isinstance(base, Mapping) else {}
    holds_names = path[:1] == ("figures",) and (len(path) < 3 or path[3:] in (("series",), ("panels",)))
    for key, value in overlay.items():
        if value is None and holds_names and key not in base:
            advice = nearest(key, base) or " For one with no keys of its own, write {}."
            raise InputError(f"there is nothing of this name to remove.{advice}", *path, key)
        if isinstance(value, Mapping):
            _refuse_idle_removals(base.get(key), value, (*path, key))


def validated(model: type[Model], raw: Mapping[str, Any], path: KeyPath = ()) -> Model:
    try:
        return model.model_validate(without_nulls(raw))
    except ValidationError as error:
        with located(*path):
            raise first_fault(error) from None


def load_rule_file(path: Path) -> None:
    """Run a user's file for the rules that it declares. It may import its neighbours."""
    if not path.is_file():
        raise InputError(f"rule_files: there is no file {str(path)!r} in {Path.cwd()}.")
    sys.path.append(str(path.resolve().parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), {"__name__": "rule_file", "__file__": str(path)})
    except PerceptronError:
        raise
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise RuleError(f"{path}, line {line}: {type(error).__name__}: {error}") from None
