"""Templates, in which the user's text stays text."""

import functools
import re
from pathlib import Path
from typing import Any

TEMPLATES = Path(__file__).with_name("templates")


def markdown(text: object) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~#])", r"\\\1", " ".join(str(text).split()))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", escaped)  # or it would begin a list


def rst(text: object) -> str:
    words = " ".join(str(text).split())
    return "\\ " + re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", words) if words else ""


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": markdown, "rst": rst}
    return environment
