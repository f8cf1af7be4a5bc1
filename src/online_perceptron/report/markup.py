"""Text that stays text, in Markdown and in reStructuredText."""

import re
from collections.abc import Sequence

Rows = Sequence[Sequence[str]]


def markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~#])", r"\\\1", " ".join(text.split()))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(
        r"^([-+=])|^(\d+)([.)] )", lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", escaped
    )


def markdown_table(header: Sequence[str], rows: Rows) -> str:
    lines = [header, ["---"] * len(header), *([*map(markdown, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def rst(text: str) -> str:
    return "\\ " + re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split())) if text.strip() else ""


def rst_table(header: Sequence[str], rows: Rows) -> str:
    items = ("   * - " + "\n     - ".join(map(rst, row)) for row in (header, *rows))
    return ".. list-table::\n   :header-rows: 1\n\n" + "\n".join(items)
