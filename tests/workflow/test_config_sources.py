"""Snakemake's `config` decides, however it was set."""

from types import SimpleNamespace

import pytest
from helpers import ROOT
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from online_perceptron.config.loading import Config
from online_perceptron.figures.study import Study
from online_perceptron.runner.configuration import layers_of

FIRST = "figures: {a: {b: {alpha: 1, runs: 9, series: {010: {rule: {name: hebb, rate: 2, decay: 3}}}}}}"


@pytest.fixture
def series(tmp_path, monkeypatch):
    def series(*texts, edit=lambda config: None):
        config, paths = {}, [tmp_path / f"{number}.yaml" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
            update_config(config, load_configfile(path))
        edit(config)
        snakemake = SimpleNamespace(home=ROOT, is_module=False, config_files=paths, config_arguments={})
        return Study(Config(layers_of(config, snakemake)), tmp_path).plan("a/b").records[0]

    monkeypatch.chdir(tmp_path)
    return series


def figure(config):
    return config["figures"]["a"]["b"]


def test_files_keep_their_spelling_and_their_layers(series):
    found = series(FIRST, "figures: {a: {b: {series: {010: {rule: {name: perceptron}}}}}}")
    assert (found["series"], found["experiment"]["rule"]) == ("010", {"name": "perceptron", "rate": 1, "decay": 0})


def test_the_snakefile_may_set_and_delete_keys(series):
    assert series(FIRST, edit=lambda config: figure(config).update(runs=7))["runs"] == 7
    assert series(FIRST, edit=lambda config: figure(config).pop("runs"))["runs"] == 50
    assert series(FIRST + "\nruns: 5", edit=lambda config: config.pop("runs"))["runs"] == 9


def test_a_renamed_rule_has_the_parameters_that_the_config_shows(series):
    found = series(
        FIRST.replace("010", "s"), edit=lambda config: figure(config)["series"]["s"]["rule"].update(name="perceptron")
    )
    assert found["experiment"]["rule"] == {"name": "perceptron", "rate": 2, "decay": 3}


def test_a_template_is_filled_in_by_snakemake(series):
    assert series(FIRST, "__use_yte__: true\nruns: ?2 * 4")["runs"] == 8


def test_a_local_config_without_figures_lies_over_ours(series, tmp_path):
    (tmp_path / "config.yaml").write_text("runs: 4")
    assert series("figures: {a: {b: {like: nonmonotonic/fig04}}}")["runs"] == 4
