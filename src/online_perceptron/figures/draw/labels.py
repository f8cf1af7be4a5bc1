"""Checks the mathematics in a label before anything is computed."""

import re
from collections.abc import Mapping

from online_perceptron.errors import InputError, KeyPath


def check_labels(labels: Mapping[str, KeyPath]) -> None:
    """Refuse the first broken label, by the key at which it was written."""
    for label, path in labels.items():
        if fault := math_fault(label):
            raise InputError(f"the mathematics in {label!r} is broken: {fault}.", *path)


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
