"""The `online-perceptron` command: Snakemake, pointed at the workflow that the package carries."""

import shutil
import sys
from pathlib import Path

HELP = """\
online-perceptron [TARGETS] [OPTIONS]   build in this folder; takes all that snakemake takes
online-perceptron --write-config        write the default config.yaml here, to edit
online-perceptron --profile slurm       build through Slurm, with the profile that is included
"""


def snakefile() -> Path:
    """The workflow's Snakefile, for Snakemake's `module` statement."""
    package = Path(__file__).parent
    installed = package / "bundled" / "Snakefile"
    return installed if installed.exists() else package.parents[1] / "Snakefile"


def main() -> None:
    arguments, home = sys.argv[1:], snakefile().parent
    if arguments == ["--write-config"]:
        if Path("config.yaml").exists():
            sys.exit("config.yaml exists already, and is left as it is.")
        text = (home / "config.yaml").read_text("utf-8")
        Path("config.yaml").write_text(text.replace("$schema=docs/", "$schema="), "utf-8")
        shutil.copyfile(home / "docs" / "config.schema.json", "config.schema.json")
        print("Wrote config.yaml, and config.schema.json for your editor.")
        return
    if {"-h", "--help"} & {*arguments}:
        print(HELP)

    from snakemake.cli import main as snakemake

    for index, argument in enumerate(arguments):
        if (
            argument in ("slurm", "profiles/slurm")
            and arguments[index - 1] == "--profile"
            and not Path(argument).exists()
        ):
            arguments[index] = str(home / "profiles" / "slurm")
    snakemake([f"--snakefile={snakefile()}", *arguments])
