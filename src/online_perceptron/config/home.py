"""Where the workflow's own files lie."""

from pathlib import Path

from online_perceptron.store.sources import PACKAGE

# An installed package carries them, and a checkout has them at its top.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").exists() else PACKAGE.parents[1]


def snakefile() -> Path:
    """The workflow's Snakefile, for Snakemake's `include` and `module` statements."""
    return HOME / "Snakefile"


def config_file(home: Path = HOME) -> Path:
    """The working directory's config.yaml, or else the workflow's."""
    return Path("config.yaml") if Path("config.yaml").exists() else home / "config.yaml"
