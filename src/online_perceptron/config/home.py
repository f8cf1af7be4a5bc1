"""Where the workflow's own files lie."""

from pathlib import Path
from typing import Any

from online_perceptron.config import reading
from online_perceptron.store.sources import PACKAGE

# An installed package carries them, and a checkout has them at its top.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").exists() else PACKAGE.parents[1]


def snakefile() -> Path:
    """The workflow's Snakefile, for Snakemake's `include` and `module` statements."""
    return HOME / "Snakefile"


def default_layers(home: Path = HOME, with_working_directory: bool = True) -> dict[Path, dict[str, Any]]:
    """What lies beneath all overlays, by file. The working directory's config.yaml replaces ours if it has figures."""
    local = Path("config.yaml")
    layers = {local: reading.read(local)} if with_working_directory and local.exists() else {}
    if "figures" in layers.get(local, ()):
        return layers
    return {home / "config.yaml": reading.read(home / "config.yaml")} | layers
