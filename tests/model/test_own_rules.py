import math
import re
from typing import Annotated

import numpy as np
import pytest
from helpers import assert_within_errors

import online_perceptron as op
from online_perceptron.maths import exp

ALPHA = [1, 4]


def theory(rule, **keys):
    return op.integrate(op.Experiment(rule=rule, drift=0.1, **keys), ALPHA).error


@pytest.mark.parametrize("inputs", ["spherical", "binary"])
def test_a_rewritten_built_in_rule_gives_the_same_numbers(inputs):
    def mistakes(stability, memory, omega=2.0):
        return omega * ((stability < 0) - memory)

    @op.rule(scale_free=True, memory=mistakes, memory_start=0.5)
    def rewritten(stability, memory):
        width = math.pi * memory + (math.pi * memory) ** 3 / 3
        x = -stability / width
        if x > 30:
            return -stability
        return width * math.sqrt(2 / math.pi) * math.exp(-x * x / 2) / math.erfc(x / math.sqrt(2))

    np.testing.assert_allclose(theory(rewritten), theory("self_adaptive"), atol=1e-9)
    ours, built_in = (
        op.simulate(op.Experiment(rule=rule, drift=0.1, inputs=inputs), ALPHA)
        for rule in ("rewritten", "self_adaptive")
    )
    np.testing.assert_allclose(ours.error, built_in.error, atol=1e-5)


def test_a_rule_that_reads_the_length_gains_a_rate_and_a_decay():
    @op.rule(kinks=lambda margin, length: [margin / length])
    def hinge(stability, length, margin=0.7):
        return 1.0 if stability * length < margin else 0.0

    experiment = op.Experiment(rule={"name": hinge, "rate": 0.5, "decay": 0.1}, drift=0.1)
    runs = op.simulate(experiment, ALPHA, size=2000, runs=200)
    assert_within_errors(runs.error, runs.error_sem, op.integrate(experiment, ALPHA).error, slack=1 / 2000)


def test_an_undeclared_kink_is_caught_and_a_declared_one_is_exact():
    def corner(stability):
        return max(0.37 - stability, 0.0)

    with pytest.raises(op.RuleError, match="declare it in `kinks`"):
        theory(op.rule(scale_free=True)(corner))
    with pytest.raises(op.RuleError, match="declare it in `kinks`"):
        op.stationary(op.Experiment(rule="corner", drift=0.1))
    declared = op.rule(scale_free=True, kinks=[0.37])(corner)
    np.testing.assert_allclose(theory(declared), theory({"name": "relaxation", "kappa": 0.37}), atol=1e-10)


def test_a_changed_constant_or_helper_is_compiled_afresh():
    scope = {"op": op, "__name__": "notebook"}
    exec(
        "KAPPA = 0.5\ndef helper(x): return KAPPA - x\n@op.rule(scale_free=True)\ndef "
        "mine(stability): return helper(stability)",
        scope,
    )
    for kappa in (0.5, 0.25):
        scope["KAPPA"] = kappa
        np.testing.assert_allclose(theory("mine"), theory({"name": "adaline", "kappa": kappa}), atol=1e-10)


def test_a_rule_may_build_on_another_and_on_our_maths():
    from online_perceptron.model.rules import adaline

    @op.rule(scale_free=True)
    def wrapped(stability):
        return adaline(stability, op.maths.log(exp(0.5)))

    np.testing.assert_allclose(theory(wrapped), theory({"name": "adaline", "kappa": 0.5}), atol=1e-10)


def test_a_rule_that_does_not_compile_is_shown_its_line():
    from scipy import special

    def helper(x):
        return special.ndtr(x)

    @op.rule
    def broken(stability):
        return helper(stability)

    with pytest.raises(op.RuleError, match=r"test_own_rules\.py, line \d+:\n +return special\.ndtr"):
        theory(broken)


def test_a_rule_that_forgets_to_return_is_refused():
    @op.rule
    def forgetful(stability):
        if stability < 0:
            return 1.0
        return None

    with pytest.raises(op.RuleError, match="must return one number on every path"):
        theory(forgetful)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@op.rule\ndef mine(stabilty): return 1.0", "Did you mean 'stability'?"),
        ("@op.rule(scale_free=True)\ndef mine(length): return 1.0", "unknown argument 'length'"),
        ("@op.rule\ndef mine(rate=1.0): return rate", "'rate' cannot be a parameter"),
        ("@op.rule(scalefree=True)\ndef mine(): return 1.0", "Did you mean 'scale_free'?"),
        ("@op.rule\ndef hebb(): return 2.0", "built-in rule's name"),
    ],
)
def test_bad_declarations(source, message):
    with pytest.raises(op.RuleError, match=re.escape(message)):
        exec(source, {"op": op, "__name__": "mine"})


@pytest.mark.parametrize("engine", [op.integrate, op.simulate])
@pytest.mark.parametrize("inputs", ["spherical", "binary"])
def test_nan_is_an_error_that_names_the_experiment(engine, inputs):
    @op.rule(scale_free=True)
    def doomed(alpha):
        return math.sqrt(2 - alpha)

    with pytest.raises(op.ComputationError, match=r"doomed.*drift: 0\.1"):
        engine(op.Experiment(rule=doomed, drift=0.1, inputs=inputs), ALPHA)


def test_a_parameter_s_words_stand_for_numbers_and_count_in_the_digest():
    def declared(wide):
        @op.rule(scale_free=True)
        def worded(stability, kappa: Annotated[float, op.Allowed(above=0, words={"wide": wide})] = "wide"):
            return kappa - stability

        return worded

    np.testing.assert_allclose(theory(declared(2)), theory({"name": "adaline", "kappa": 2}), atol=1e-10)
    assert declared(2).digest() == declared(2).digest() != declared(3).digest()
