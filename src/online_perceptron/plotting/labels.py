"""Checks the mathematics in a label before anything is computed."""

import functools
import re


@functools.cache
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
