"""What must happen before Snakemake reads its arguments: the default profile and the command call this."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from snakemake.cli import get_profile_dir

from online_perceptron.config import reading
from online_perceptron.errors import InputError, PerceptronError

DEFAULTS = {
    "cores": "all",
    "logger": "perceptron",
    "rerun-incomplete": True,
    "scheduler": "greedy",  # the default one takes longer than most jobs
}


def options(arguments: Sequence[str]) -> argparse.Namespace:
    """Those of Snakemake's options that concern us, with every time that each was given."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="append", default=[])
    parser.add_argument("--configfile", "--configfiles", nargs="*", action="append", default=[])
    parser.add_argument("--profile", nargs="?", action="append", default=[])
    parser.add_argument("--jobs", "-j", "--executor", "-e", nargs="?", dest="limits", action="append", default=[])
    return parser.parse_known_args(arguments)[0]


def refuse_repeated_options(arguments: Sequence[str]) -> None:
    given = options(arguments)
    for option, uses in (("--config", given.config), ("--configfile", given.configfile)):
        if len(uses) > 1:
            together = " ".join(word for use in uses for word in use)
            raise InputError(f"Snakemake would keep only the last {option}. Give it once: {option} {together}")
    keys = [word.partition("=")[0] for use in given.config for word in use if "{" not in word]
    if len(keys) > len(set(keys)):
        raise InputError(f"--config gives {max(keys, key=keys.count)!r} twice.")


def defaults(arguments: Sequence[str] | None = None, more_profiles: Sequence[str] = ()) -> dict[str, Any]:
    """Our options, less those that the user's own profiles decide.

    Config files are read here first, since Snakemake's reader names no line and has no limits.
    """
    given = options(sys.argv[1:] if arguments is None else arguments)
    try:
        for files in given.configfile:
            for file in files:
                reading.read(Path(file), may_be_blank=False)
    except PerceptronError as error:
        sys.exit(f"Error: {error}")
    decided = {"cores"} if given.limits else set()
    for profile in filter(None, [*(given.profile or [os.environ.get("SNAKEMAKE_PROFILE")]), *more_profiles]):
        if found := get_profile_dir(profile):
            decided |= {*(yaml.safe_load(found[1].read_bytes()) or ())}
    decided |= {"cores"} if decided & {"jobs", "executor"} else set()
    return {option: value for option, value in DEFAULTS.items() if option not in decided}
