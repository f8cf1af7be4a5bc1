"""The checks can fail: a wrong formula or a broken engine changes the verdict."""

from dataclasses import replace

import numpy as np
import pytest
from online_perceptron.claims.task import Check
from online_perceptron.pipeline import code

from online_perceptron.claims import PAPERS
from online_perceptron.claims.claim import DECISIVE, FIRST_RUNS, Claim, Sampled, Statement
from online_perceptron.engines.simulation import engine
from online_perceptron.engines.theory import flow
from online_perceptron.model import declaration

CLAIMS = [claim for claims in PAPERS.values() for claim in claims]


def verdicts(*locations):
    return [claim.check(1).verdict for claim in CLAIMS if claim.location in locations]


def test_a_broken_flow_refutes_what_held_and_what_was_corrected(monkeypatch):
    locations = ("(25)", "(28)", "(3.11)", "(3.13)", "(7.4)", "(8.1), (8.2)")
    assert {*verdicts(*locations)} == {"reproduced", "corrected"}
    right = flow.Averages.__call__
    monkeypatch.setattr(flow.Averages, "__call__", lambda *given: tuple(np.multiply(right(*given), [1.05, 1, 1, 1])))
    assert verdicts(*locations).count("refuted") == 6  # the limit in (3.13) does not depend on the gain


def test_a_simulation_that_drifts_too_fast_refutes_the_sampled_claims(monkeypatch):
    assert verdicts("(6)", "(14)") == ["reproduced"] * 2
    right = engine.assign
    monkeypatch.setattr(
        engine,
        "assign",
        lambda lanes, **shared: right(
            lanes, **shared | {"cosine": 2 * shared["cosine"] - 1, "sine": shared["sine"] * 2**0.5}
        ),
    )
    assert verdicts("(6)", "(14)") == ["refuted"] * 2


def test_a_broken_rule_refutes_its_claims(monkeypatch):
    def hebb():
        return 1.1

    monkeypatch.setitem(declaration.RULES, "hebb", declaration.Definition(hebb))
    assert verdicts("(3.8)", "(3.9)", "(3.2)") == ["reproduced", "refuted", "refuted"]


@pytest.mark.parametrize(
    ("printed", "corrected", "verdict"),
    [
        (Statement("", 2.01), None, "reproduced"),
        (Statement("", 2.01), Statement("", 2), "reproduced"),
        (Statement("", 2.1), Statement("", 2), "corrected"),
        (Statement("", 2.1), Statement("", 1.9), "refuted"),
        (Statement("", 2, ">"), Statement("", 2, "≥"), "corrected"),
        (Statement("", np.nan), None, "refuted"),
    ],
)
def test_the_verdict_follows_from_the_measurement(printed, corrected, verdict):
    assert Claim("", "", {"rule": "hebb"}, lambda _: 2.0, printed, 0.01, corrected).check(1).verdict == verdict


def test_runs_are_added_until_chance_cannot_turn_the_verdict():
    noisy = Sampled(lambda experiment, seed, runs: (0.1, runs**-0.5))
    outcome = Claim("", "", {"rule": "hebb"}, noisy, Statement("", 0, ">"), 0).check(1)
    assert outcome.runs == 4 * FIRST_RUNS
    assert outcome.computed > DECISIVE * outcome.sem


def test_a_claim_reruns_for_its_own_rules_and_engines_alone(monkeypatch):
    def digests():
        return [Check("", claim, 1).digest for claim in CLAIMS]

    def touched():
        return {claim.location for claim, old, new in zip(CLAIMS, before, digests(), strict=True) if old != new}

    before = digests()
    assert Check("", replace(CLAIMS[0], says="reworded"), 2).digest == before[0]
    assert Check("", replace(CLAIMS[0], tolerance=1), 1).digest != before[0]
    monkeypatch.setattr(
        "online_perceptron.claims.task.rule_digest",
        lambda rule: code.rule_digest(rule) + "!" * (rule.name == "adaline"),
    )
    assert touched() == {"(14)", "(16)"}
