"""The config reference's tables and the JSON Schema, both made from the models.

python -m online_perceptron.config.reference    brings docs/ up to date
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from online_perceptron.config import schema
from online_perceptron.model.experiment import Experiment, Start
from online_perceptron.model.rules import BUILT_IN
from online_perceptron.model.values import Allowed

TABLES: dict[str, tuple[type[BaseModel], type[BaseModel]]] = {
    "top": (schema.Config, BaseModel),
    "figure": (schema.Figure, schema.Settings),
    "settings": (schema.Settings, BaseModel),
    "looks": (schema.Looks, BaseModel),
    "axis": (schema.Axis, BaseModel),
    "grid": (schema.Grid, BaseModel),
    "experiment": (Experiment, BaseModel),
    "start": (Start, BaseModel),
}


def json_schema() -> str:
    """A schema that fits overlays too: no key is required, and any may be null."""
    whole, experiment = schema.Config.model_json_schema(), Experiment.model_json_schema()
    whole["$defs"] |= experiment["$defs"]
    for name in ("Changes", "Series"):
        whole["$defs"][name]["properties"] |= experiment["properties"]
    return json.dumps(_for_overlays(whole), indent=1, ensure_ascii=False) + "\n"


def _for_overlays(node: Any) -> Any:
    if isinstance(node, list):
        return [*map(_for_overlays, node)]
    if not isinstance(node, dict):
        return node

    def nullable(value: Any) -> Any:
        described = {key: value[key] for key in ("description",) if key in value}
        rest = _for_overlays({key: item for key, item in value.items() if key not in described})
        return described | {"anyOf": [rest, {"type": "null"}]}

    result = {}
    for key, value in node.items():
        if key == "properties":
            result[key] = {name: nullable(item) for name, item in value.items()}
        elif key == "additionalProperties" and isinstance(value, dict):
            result[key] = nullable(value)
        elif key not in ("required", "default", "title"):
            result[key] = _for_overlays(value)
    return result


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [[*header], ["---"] * 4, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _allowed(annotation: Any) -> list[str]:
    if isinstance(annotation, Allowed):
        return [str(annotation)]
    if get_origin(annotation) is Literal:
        return [", ".join(f"`{word}`" for word in get_args(annotation))]
    if get_origin(annotation) is tuple:
        return ["a list of numbers" if ... in get_args(annotation) else "`[from, to]`"]
    return [text for part in get_args(annotation) for text in _allowed(part)]


def _default(value: Any) -> str:
    if isinstance(value, bool | str) and value != "":
        return f"`{str(value).lower()}`"
    return f"`{value:g}`" if isinstance(value, int | float) else ""


def keys_table(name: str) -> str:
    if name == "rules":
        rows = [
            (f"`{rule.name}`", f"`{key}`", _default(default), str(allowed))
            for rule in BUILT_IN
            for key, (allowed, default) in rule.parameters.items()
        ]
        return _table(("Rule", "Parameter", "Default", "Allowed"), rows)
    model, inherited = TABLES[name]
    rows = [
        (
            f"`{spec.alias or key}`",
            "required" if spec.is_required() else _default(spec.default),
            spec.description or "",
            next((text for part in (*spec.metadata, spec.annotation) for text in _allowed(part)), "")
            if key != "start"
            else "",
        )
        for key, spec in model.model_fields.items()
        if inherited is BaseModel or key not in inherited.model_fields
    ]
    return _table(("Key", "Default", "Meaning", "Allowed"), rows)


def refreshed(page: str) -> str:
    """The page with a current table after each `<!-- keys: NAME -->`."""
    return re.sub(r"(<!-- keys: (\w+) -->\n)(?:\|.*\n)*", lambda found: found[1] + keys_table(found[2]), page)


if __name__ == "__main__":
    reference = Path("docs/config.md")
    reference.write_text(refreshed(reference.read_text("utf-8")), "utf-8")
    Path("docs/config.schema.json").write_text(json_schema(), "utf-8")
