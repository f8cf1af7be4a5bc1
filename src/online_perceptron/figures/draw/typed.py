"""Checks what the user typed for Matplotlib, before anything is computed."""

import json
import re
from collections.abc import Mapping
from typing import Any

from online_perceptron.errors import InputError, KeyPath


def as_typed(what: str, value: Any) -> str:
    """A `label`, a `color` or a `style`, as one piece of text."""
    return f"{what} {json.dumps(value, ensure_ascii=False)}"


def check_typed(typed: Mapping[str, KeyPath]) -> None:
    """Refuse the first faulty one, by the key at which it was written."""
    from matplotlib.colors import is_color_like

    from online_perceptron.figures.draw.style import settings_of

    for text, path in typed.items():
        what, value = text.split(" ")[0], json.loads(text.partition(" ")[2])
        if what == "label" and (fault := math_fault(value)):
            raise InputError(f"the mathematics in {value!r} is broken: {fault}.", *path)
        if what == "color" and not is_color_like(value):
            raise InputError(
                f"{value!r} is not a colour. Allowed: any of Matplotlib's, such as teal or '#aa3377'.", *path
            )
        if what == "style":
            try:
                settings_of([value])
            except InputError as error:
                raise InputError(error.reason, *path, *error.path) from None


def math_fault(label: str) -> str | None:
    """What is wrong with the text between dollar signs, if anything is."""
    for line in label.split("\n"):
        dollars = line.count("$") - line.count(r"\$")
        if dollars and dollars % 2 == 0:  # Matplotlib's own test: a lone sign is just a sign
            from matplotlib.mathtext import MathTextParser

            try:
                MathTextParser("path").parse(line)
            except ValueError as error:
                return re.sub(r"^\w+Exception: | +\(at char.*", "", str(error).splitlines()[-1])
    return None
