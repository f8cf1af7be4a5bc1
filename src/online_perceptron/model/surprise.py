"""The Bayesian learner's r, written once for the learner and for its theory."""

from __future__ import annotations  # The inner function's annotations would otherwise count in the learner's digest.

import math
from collections.abc import Callable
from typing import Any


def surprise_with(erfcx: Callable[[Any], Any]) -> Callable[[Any, float], Any]:
    """The learner brings an `erfcx` that compiles, and the theory one that takes arrays."""

    def surprise(z: Any, noise: float) -> Any:
        """r = (1 - 2λ) φ(z) / (λ + (1 - 2λ) Φ(z)), in a form that holds far on the wrong side too."""
        flipped = noise * erfcx(z * math.sqrt(0.5)) if noise else 0.0
        return (1 - 2 * noise) * math.sqrt(2 / math.pi) / (flipped + (1 - noise) * erfcx(-z * math.sqrt(0.5)))

    return surprise
