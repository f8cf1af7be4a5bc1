"""Reads config files, and what `--config` gave, as mappings of text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from online_perceptron import limits
from online_perceptron.errors import InputError

NULLS = ("null", "Null", "NULL", "None", "~")
NO_VALUE = "has no value. To remove a key, write null."


class TextLoader(yaml.CSafeLoader):
    """Leaves every scalar as text, so that YAML's guesses (`no`, `010`, `1:30`) change nothing."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Check a mapping as it was typed, before `<<` adds other keys to it."""
        if not hasattr(node, "checked"):
            vars(node)["checked"] = True
            _refuse_lost_keys(node)
        super().flatten_mapping(node)


def _refuse_lost_keys(node: yaml.MappingNode) -> None:
    seen: set[str] = set()
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise yaml.MarkedYAMLError("a key must be a name. Put text with brackets in quotes", key.start_mark)
        if key.value in seen:
            raise yaml.MarkedYAMLError(f"the key {key.value!r} is given twice", key.start_mark)
        if value.tag.endswith("null") and not value.value:
            comma = " Within braces a comma begins a new key: write 0.3 for 0,3, and put text with commas in quotes."
            advice = comma if node.flow_style and seen else ""
            raise yaml.MarkedYAMLError(f"the key {key.value!r} {NO_VALUE}{advice}", key.start_mark)
        seen.add(key.value)


def read(path: Path, may_be_blank: bool = True) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            _refuse_too_large(file)
            file.seek(0)
            layer = yaml.load(file, TextLoader)
    except (OSError, yaml.YAMLError) as error:
        advice = ""
        if "escape" in str(error) or "hexadecimal" in str(error):
            advice = "\nPut TeX in single quotes: '$\\omega$'."
        elif "cannot start any token" in str(error) or "tab character" in str(error):
            advice = "\nIndent with spaces, not tabs, and put text that begins with @, % or ` in quotes."
        raise InputError(f"Cannot read {path.name}: {error}{advice}") from None
    if layer is None and may_be_blank:
        return {}
    if not isinstance(layer, dict):
        raise InputError(f"{path.name} must hold keys with values. For none, write {{}}.")
    return layer


def _refuse_too_large(file: Any) -> None:
    """Count the values as they will be once each alias is expanded, without expanding any."""
    total, deepest = 0, [0]
    opened: list[tuple[str | None, int]] = []
    anchors: dict[str | None, tuple[int, int]] = {}  # the values and the levels within each
    event: Any
    for event in yaml.parse(file, TextLoader):
        values = levels = 0
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            deepest.append(0)
            values = 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), levels = opened.pop(), deepest.pop() + 1
            anchors[anchor] = total - before, levels
        elif isinstance(event, yaml.ScalarEvent):
            values = 1 + len(event.value) // 100
            anchors[event.anchor] = values, 0
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise yaml.MarkedYAMLError(f"*{event.anchor} lies within what it stands for", event.start_mark)  # type: ignore[arg-type]
            values, levels = anchors.get(event.anchor, (0, 0))
        total, deepest[-1] = total + values, max(deepest[-1], levels)
        if total > limits.CONFIG_VALUES or len(opened) + levels > limits.CONFIG_DEPTH:
            most = f"{limits.CONFIG_VALUES} values in {limits.CONFIG_DEPTH} levels"
            raise yaml.MarkedYAMLError(f"with aliases expanded it is past the limit, {most}", event.start_mark)


def from_command_line(given: Mapping[str, Any], *path: str) -> dict[str, Any]:
    """What `--config` gave. Snakemake hands on nested values as text, even a null."""
    layer: dict[str, Any] = {}
    for key, value in given.items():
        if value is None or value == "":
            raise InputError(f"this key {NO_VALUE} Within braces a comma begins a new key.", *path, key)
        if isinstance(value, Mapping):
            layer[key] = from_command_line(value, *path, key)
        else:
            layer[key] = None if value in NULLS else value
    return layer
