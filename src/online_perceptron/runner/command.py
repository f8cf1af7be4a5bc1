"""The `online-perceptron` command: Snakemake, pointed at the workflow that the package carries."""

import shutil
import sys
from itertools import pairwise
from pathlib import Path

from online_perceptron.config.home import HOME, snakefile

HELP = """\
online-perceptron [TARGETS] [OPTIONS]   build in this folder; takes all that snakemake takes
online-perceptron --write-config        write the default config.yaml here, to edit
online-perceptron --profile slurm       build through Slurm, with your profile of that name or else ours
"""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--write-config"]:
        return _write_config()
    if {"-h", "--help"} & {*arguments}:
        print(HELP)

    from snakemake.cli import get_profile_dir
    from snakemake.cli import main as snakemake

    from online_perceptron.runner import launch

    arguments = [
        word for each in arguments for word in (each.split("=", 1) if each.startswith("--profile=") else [each])
    ]
    for index, (option, name) in enumerate(pairwise(arguments)):
        if option == "--profile" and name in ("slurm", "profiles/slurm") and not get_profile_dir(name):
            arguments[index + 1] = str(HOME / "profiles" / "slurm")
    sys.argv[1:] = arguments  # the default profile reads them there

    # A default profile in this folder, or another Snakefile, would keep Snakemake from reading ours.
    own_profile = ["profiles/default"] if Path.cwd() != HOME else []
    defaults = launch.defaults(arguments, own_profile).items()
    options = [f"--{option}" if value is True else f"--{option}={value}" for option, value in defaults]
    return snakemake([f"--snakefile={snakefile()}", *options, *arguments])


def _write_config() -> None:
    for name in ("config.yaml", "config.schema.json"):
        if Path(name).exists():
            sys.exit(f"{name} exists already, and is left as it is.")
    text = (HOME / "config.yaml").read_text("utf-8")
    Path("config.yaml").write_text(text.replace("$schema=docs/", "$schema="), "utf-8")
    shutil.copyfile(HOME / "docs" / "config.schema.json", "config.schema.json")
    print("Wrote config.yaml, and config.schema.json for your editor.")
