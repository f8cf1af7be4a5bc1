"""What we find beyond the papers. The article takes its numbers from these remarks."""

from typing import Any

from online_perceptron.claims.claim import Claim
from online_perceptron.claims.claim import Statement as Is
from online_perceptron.claims.probes import averaged, limit, mean, start, value

NAME = "Beyond the papers"
CROSSED: dict[str, Any] = {"wedge": 2, "drift": 0.05}

CLAIMS: list[Claim] = []
# fmt: off
REMARKS = [
    Claim("crossed", "With a wedge and drift the bound saturates at",
          CROSSED | {"rule": "expected_stability"}, limit(), Is("under 0.25", 0.25, "<"), 0, key="crossed bound"),
    Claim("crossed", "The self-adaptive rule saturates at",
          CROSSED | {"rule": "self_adaptive"}, limit(), Is("over 0.3", 0.3, ">"), 0, key="crossed adaptive"),
    Claim("barrier", "At a = 1 Expected Stability with random examples tends to the overlap",
          {"rule": "expected_stability", "wedge": 1, "start": start(0.01)}, limit("overlap"), Is("1", 1), 1e-7,
          key="crosses"),
    Claim("finite size", "At N = 100 and α = 5 the benchmark's error less its theory is",
          {"rule": "expected_stability"}, mean(averaged(5, 100), value("error", 5)), Is("negative", 0, "<"), 0,
          key="below the bound"),
]
# fmt: on
