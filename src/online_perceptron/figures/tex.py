"""Text for LaTeX, in which the user's words stay words."""

import re
import unicodedata

from online_perceptron.figures.symbols import MATHEMATICS, SIGNS

ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "`": r"\`{}", "[": "{[}", "]": "{]}",
    "ℓ": r"\ensuremath{\ell}", "√": r"\ensuremath{\surd}", "−": r"\ensuremath{-}", "′": r"\ensuremath{'}",
    **{sign: rf"\ensuremath{{\{name}}}" for name, sign in SIGNS.items()},
    **{sign: rf"\textsuperscript{{{plain}}}" for sign, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-", strict=True)},
    **{sign: rf"\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip


def as_words(text: str) -> str:
    """Every character stands for itself."""
    escaped = "".join(ESCAPES.get(letter, letter) for letter in unicodedata.normalize("NFC", text))
    return re.sub(r"-(?=-)", "-{}", escaped)


def as_label(text: str) -> str:
    """As in a figure, mathematics stands between dollar signs. Matplotlib has checked that it is nothing else."""
    parts = MATHEMATICS.split(text)
    parts[::2] = [as_words(part.replace(r"\$", "$")) for part in parts[::2]]
    parts[1::2] = [f"${_as_mathematics(part)}$" for part in parts[1::2]]
    return "".join(parts)


def _as_mathematics(text: str) -> str:
    escaped = re.sub(r"(?<!\\)([%#&])", r"\\\1", text)
    return "".join(letter if letter.isascii() else rf"\mbox{{{as_words(letter)}}}" for letter in escaped)


def figure_environment(name: str, pdf: str, title: str, caption: str, description: str) -> str:
    heading = [rf"\textbf{{{as_words(title.rstrip('.'))}.}}"] if title else []
    text = " ".join(" ".join([*heading, as_words(caption), as_label(description)]).split())
    label = re.sub(r"[^A-Za-z0-9_.+-]", ":", name)
    return (
        "% Written by the workflow. It needs the package graphicx.\n"
        "\\begin{figure}\n"
        "  \\centering\n"
        f"  \\includegraphics{{{pdf}}}\n"
        f"  \\caption{{{text}}}\n"
        f"  \\label{{fig:{label}}}\n"
        "\\end{figure}\n"
    )
