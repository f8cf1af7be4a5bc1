import json
import re

import jsonschema
import pytest
import yaml
from helpers import ROOT
from online_perceptron.build import Build

import online_perceptron as op
from online_perceptron.config import layers, reference

DEFAULTS = layers.read(ROOT / "config.yaml")
FIG01 = {"figures": {"drifting": {"fig01": DEFAULTS["figures"]["drifting"]["fig01"]}}}
CLEAN = """\
figures:
  a:
    b:
      alpha: 5
      runs: 100000
      series:
        é: {rule: hebb, drift: 0.001, queries: false}
"""


@pytest.fixture
def plan(tmp_path):
    def plan(*overlays, defaults=FIG01):
        for index, text in enumerate(overlays):
            (tmp_path / f"{index}.yaml").write_bytes(text.encode())
        return Build(defaults, [layers.read(tmp_path / f"{index}.yaml") for index in range(len(overlays))])

    return plan


def records(build, name="drifting/fig01"):
    return {each["series"]: each for each in build.figures[name].provenance["series"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.001", "1e-3"),
        ("0.001", "'.001'"),
        ("100000", "1e5"),
        ("100000", "100_000"),
        ("100000", '"1.0e5"'),
        ("false", "'false'"),
        ("false", "No"),
        ("false", "false, wedge: inf"),
        ("false", "false, wedge: .inf"),
        ("false", "false, noise: null"),
        ("hebb", "{name: hebb, rate: 1}"),
        ("\n", "\r\n"),
        ("figures", "\ufefffigures"),
        ("figures", "---\n# a comment\nfigures"),
    ],
)
def test_config_as_people_type_it(plan, old, new):
    assert plan(CLEAN.replace(old, new)).figures["a/b"].digest == plan(CLEAN).figures["a/b"].digest


def test_nested_command_line_values_are_text_and_still_mean_the_same(plan):
    typed = {
        "figures": {
            "a": {
                "b": {
                    "alpha": "5",
                    "runs": "1e5",
                    "size": "null",
                    "series": {"é": {"rule": "hebb", "drift": "1e-3", "queries": "false"}},
                }
            }
        }
    }
    assert Build({}, [layers.from_command_line(typed)]).figures["a/b"].digest == plan(CLEAN).figures["a/b"].digest


@pytest.mark.parametrize("name", ["no", "010", "1.50", "1:30", "2020-01-01", "_hidden"])
def test_names_stay_as_typed(plan, name):
    assert [*records(plan(CLEAN.replace("é", name)), "a/b")] == [name]


@pytest.mark.parametrize(("typed", "label"), [("None", "None"), ("'null'", "null"), ("null", "é")])
def test_a_label_that_only_looks_like_a_null_is_kept(plan, typed, label):
    build = plan(CLEAN.replace("false", f"false, label: {typed}"))
    assert build.figures["a/b"].panels[0].traces[0].label == label


def test_an_overlay_changes_one_value_and_keeps_the_order(plan):
    before = records(plan())
    after = records(
        plan(
            "figures: "
            "{drifting: {fig01: {series: {Optimal Hebb: {rule: {decay: 2}}, Hebb: null, "
            "bound: {rule: {name: adaline}}}}}}"
        )
    )
    assert [*after] == [name for name in before if name != "Hebb"]
    assert after["Optimal Hebb"]["experiment"]["rule"] == {"name": "hebb", "rate": 1, "decay": 2}
    assert after["bound"]["experiment"]["rule"] == {"name": "adaline", "kappa": 1}


def test_size_and_runs_replace_every_figure_s_own_but_not_the_claims(plan):
    usual, changed = (plan(defaults=DEFAULTS), plan("{size: 999, runs: 500, seed: 7}", defaults=DEFAULTS))
    papers = [name for name in changed.figures if not name.startswith("beyond")]
    found = {
        (each["size"], each["runs"]) for name in papers for each in records(changed, name).values() if "runs" in each
    }
    assert found == {(999, 500)}
    assert [check.digest for check in usual.checks] == [check.digest for check in changed.checks]


def test_a_series_without_a_theory_shows_its_simulation(plan):
    build = plan(CLEAN.replace("hebb", "{name: self_adaptive, omega: size}"))
    assert [trace.kind for trace in build.figures["a/b"].panels[0].traces] == ["simulation"]


def test_a_rule_that_lacks_the_swept_parameter_stays_out_of_the_family(plan):
    build = plan(
        "figures: {a: {b: {alpha: 5, sweep: {omega: [1, 2]}, series: {H: {rule: hebb}, S: {rule: self_adaptive}}}}}"
    )
    assert [*records(build, "a/b")] == ["H", "S, omega = 1", "S, omega = 2"]


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ("fig01: {alhpa: 3}", "fig01.alhpa: unknown key 'alhpa'. Did you mean 'alpha'?"),
        (
            "fig01: {series: {Hebb: {rule: {name: hebian}}}}",
            "series.Hebb.rule: unknown rule 'hebian'. Did you mean 'hebb'?",
        ),
        ("fig01: {experiment: {drift: -1}}", "fig01.experiment.drift: -1 is not allowed"),
        ("fig01: {series: {Hebb: {rule: perceptron, queries: yes}}}", "series.Hebb.queries: true is not allowed"),
        ("fig01: {series: {Hebb: {colour: red}}}", "Did you mean 'color'?"),
        ("fig01: {series: {Heb: {drift: 1}}}", "'Heb' is taken to be new. Did you mean 'Hebb'?"),
        ("fig01: {series: {Heb: null}}", "nothing of this name to remove. Did you mean 'Hebb'?"),
        ("fig1: {experiment: {drift: 1}}", "Did you mean 'drifting.fig01'?"),
        ("fig1: {series: {A: {rule: hebb}}}", "Did you mean 'drifting.fig01'?"),
        ("fig1: null", "Did you mean 'fig01'?"),
        ("../../x: {alpha: 1}", "cannot name a file"),
        ("'..': {alpha: 1}", "cannot name a file"),
        ("fig01: {alpha: 1, alpha: 2}", "'alpha' is given twice"),
        ("fig01: {experiment: {drift: 200}}", "drift: 200 is not allowed in a simulation"),
        ("fig01: {y: eror}", "Did you mean 'error'?"),
        ("fig01: {x: noise}", "once it is swept"),
        ("fig01: {y: excess}", "reference: an excess needs one"),
        ("fig01: {sweep: {drift: [1, 2]}}", "it is swept too"),
        ("fig01: {sweep: {nosie: [0.1]}}", "Did you mean 'noise'?"),
        ("fig01: {sweep: {synaptic_noise: [-1]}}", "fig01.sweep.synaptic_noise: -1 is not allowed"),
        ("fig01: {sweep: {wedge: [1, inf]}, x: wedge}", "'inf' has no place on an axis"),
        ("fig01: {sweep: {noise: {from: 0, to: 0.1, scale: log}}}", "Both must be above 0"),
        (
            "fig01: {sweep: {noise: {from: 0, to: 0.1, points: 9999}, wedge: {from: 0, to: 1, points: 9999}}}",
            "more than 200 series",
        ),
        ("fig01: {points: 1e9}", "points: 1e9 is not allowed"),
        ("fig01: {runs: 1e9}", "up to 1e+06"),
        ("fig01: {alpha: 1e12}", "The limit is 1e+11"),
    ],
)
def test_refusals(plan, figure, message):
    with pytest.raises(op.InputError, match=re.escape(message)):
        plan(f"figures: {{drifting: {{{figure}}}}}")


def test_a_broken_rule_file_is_shown_its_line(plan, tmp_path):
    (tmp_path / "mine.py").write_text("import math\nmath.nothing\n")
    with pytest.raises(op.RuleError, match=r"mine\.py, line 2: AttributeError"):
        plan(f"rule_files: ['{tmp_path}/mine.py']")


def test_the_reference_and_the_schema_are_in_step_with_the_code():
    page, schema = ((ROOT / "docs" / name).read_text("utf-8") for name in ("config.md", "config.schema.json"))
    advice = "run: python -m online_perceptron.config.reference"
    assert {*re.findall(r"<!-- keys: (\w+)", page)} == {*reference.TABLES, "rules"}
    assert page == reference.refreshed(page), advice
    assert schema == reference.json_schema(), advice


def test_the_schema_takes_our_config_and_overlays_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(reference.json_schema()))
    validator.validate(yaml.safe_load((ROOT / "config.yaml").read_text("utf-8")))
    validator.validate({"figures": {"a": {"b": {"series": {"gone": None}}, "c": None}}})
    for series in ({"drfit": 1}, {"noise": 0.9}, {"inputs": "other"}):
        assert not validator.is_valid({"figures": {"a": {"b": {"series": {"s": series}}}}})


def test_a_sweep_of_rules_names_each_by_what_sets_it_apart(plan):
    build = plan("figures: {a: {b: {alpha: 5, sweep: {rule: [hebb, {name: adaline, kappa: 0.5}]}}}}")
    assert [*records(build, "a/b")] == ["hebb", "adaline, kappa 0.5"]
