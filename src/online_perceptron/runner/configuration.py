"""Snakemake's `config`, as the layers that the package merges.

`config` decides every value, however it was set. Where a value came from a file, the file lends
it two things that Snakemake's reader drops: its spelling, so that a series named `no` or `1.50`
keeps that name, and its layer, so that a later rule replaces an earlier one.

So each file is read twice: as it was `typed`, and as Snakemake `loaded` it. Where `config` differs
from what was loaded, the user's Snakefile has changed it, and that change is the last layer.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from online_perceptron.config import reading
from online_perceptron.config.home import default_layers
from online_perceptron.runner.internals import Snakemake

Layer = dict[str, Any]


def layers_of(config: Mapping[str, Any], snakemake: Snakemake) -> list[Layer]:
    """config.yaml, each file that Snakemake read, `--config`, and last what the Snakefile did to all that."""
    # A module has nothing to do with its host's config.yaml.
    defaults = default_layers(snakemake.home, with_working_directory=not snakemake.is_module)
    typed: list[Layer] = []
    loaded: Layer = {}
    for path in snakemake.config_files:
        layer = reading.read(path)
        if "__use_yte__" not in layer:  # Only Snakemake can fill in a template.
            typed.append(layer)
            update_config(loaded, load_configfile(path))
    typed.append(reading.from_command_line(snakemake.config_arguments))
    update_config(loaded, snakemake.config_arguments)

    has_loaded = {path.resolve() for path in snakemake.config_files}
    beneath = [
        _without_deleted(layer, loaded, config) if Path(path).resolve() in has_loaded else layer
        for path, layer in defaults.items()
    ]
    return [*beneath, *(_without_deleted(layer, loaded, config) for layer in typed), _changes(loaded, config)]


def _without_deleted(layer: Any, loaded: Any, config: Any) -> Any:
    if not all(isinstance(each, Mapping) for each in (layer, loaded, config)):
        return layer
    return {
        key: _without_deleted(value, loaded.get(key), config.get(key))
        for key, value in layer.items()
        if key in config or key not in loaded
    }


def _changes(loaded: Mapping[Any, Any], config: Mapping[Any, Any]) -> Layer:
    changes: Layer = {}
    for key, new in config.items():
        old = loaded.get(key)
        # A rule of another name replaces the old one, so it must bring all its parameters.
        if isinstance(old, Mapping) and isinstance(new, Mapping) and old.get("name") == new.get("name"):
            changes |= {key: within} if (within := _changes(old, new)) else {}
        elif key not in loaded or repr(new) != repr(old):
            changes[key] = new
    return changes
