"""Breaks a label into lines. Matplotlib's own wrapping would cut through its mathematics."""

import re

# By default the lines of our font stand so far apart that they look like separate labels.
LINE_SPACING = 1.1


def wrapped(label: str, share: float) -> str:
    """The label with lines of about this share of its longest."""
    if share >= 1:
        return label
    most = 0.9 * share * max(map(_length, label.split("\n")))
    lines: list[str] = []
    for line in label.split("\n"):
        lines.append("")
        for word in re.findall(r"(?:(?<!\\)\$.*?(?<!\\)\$|\S)+", line):
            if lines[-1] and _length(f"{lines[-1]} {word}") > most:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return "\n".join(lines)


def _length(text: str) -> int:
    """A command of TeX is about one letter wide."""
    return len(re.sub(r"[${}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", text)))
