"""The claims and their outcomes, in words and as a CSV."""

import math
from collections import Counter
from pathlib import Path

from online_perceptron.claims.claim import Outcome, Statement
from online_perceptron.claims.task import Check
from online_perceptron.model.values import as_number
from online_perceptron.pipeline.publishing import as_csv
from online_perceptron.pipeline.symbols import parameters

Checked = list[tuple[Check, Outcome]]
VERDICTS = ("reproduced", "corrected", "refuted")
HEADER = ("Where", "Claim", "Printed", "Measured", "Verdict", "Experiment")


def checked(checks: list[Check], results: Path) -> Checked:
    return [(check, check.outcome(results)) for check in checks]


def counts(claims: Checked) -> list[int]:
    found = Counter(outcome.verdict for _, outcome in claims)
    return [found[verdict] for verdict in VERDICTS]


def headline(claims: Checked) -> str:
    return "Of {} claims, {} are reproduced, {} corrected and {} refuted.".format(
        len(claims), *counts(claims)
    )


def number(value: float, digits: int = 5) -> str:
    return f"{value:.{digits}g}".replace("-", "−")


def stated(statement: Statement, value: float) -> str:
    """The formula with its value, or with the bound that it stands for."""
    if (
        math.isnan(value)
        or as_number(statement.text) == value
        or (statement.relation != "=" and not callable(statement.value))
    ):
        return statement.text
    return (
        f"{statement.text} = {number(value)}"
        if statement.relation == "="
        else f"{statement.text} ({number(value)})"
    )


def measured(outcome: Outcome) -> str:
    return number(outcome.computed) + (f" ± {outcome.sem:.1g}" if outcome.runs else "")


def setting(check: Check) -> str:
    keys = check.claim.built().as_config()
    return (
        ", ".join(parameters({key: keys[key] for key in keys if key in check.claim.experiment})) or "any rule"
    )


def verdict(check: Check, outcome: Outcome) -> str:
    claim = check.claim
    if outcome.verdict != "corrected" or not claim.corrected:
        return outcome.verdict
    return (
        f"corrected to {stated(claim.corrected, outcome.corrected)}"
        + " (the fault may be the scan's)" * claim.scan
    )


def row(check: Check, outcome: Outcome) -> list[str]:
    claim = check.claim
    return [
        claim.location,
        claim.says,
        stated(claim.printed, outcome.printed),
        measured(outcome),
        verdict(check, outcome),
        setting(check),
    ]


def claims_csv(claims: Checked) -> bytes:
    header = ["paper", "location", "claim", "printed", "computed", "verdict", "printed_value", "relation",
              "tolerance", "corrected", "corrected_value", "sem", "runs", "may_be_scan",
              "experiment"]  # fmt: skip
    rows: list[list[object]] = []
    for check, outcome in claims:
        claim = check.claim
        passing = outcome.corrected if outcome.verdict == "corrected" else outcome.printed
        rows.append([
            check.paper, claim.location, claim.says, claim.printed.text, outcome.computed, outcome.verdict,
            outcome.printed, claim.printed.relation.replace("=", "equal"), float(claim.allowance(passing)),
            claim.corrected.text if claim.corrected else "", outcome.corrected, outcome.sem,
            outcome.runs or "", str(claim.scan).lower(), setting(check),
        ])  # fmt: skip
    return as_csv(header, rows)
