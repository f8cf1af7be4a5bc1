"""The on-line Bayesian learner of Opper and Winther.

It keeps a normal belief about the teacher, with the mean J and the covariance C/N. "A student that keeps a covariance"
in docs/model.md has its equations.
"""

import math

import numpy as np

from online_perceptron.maths import dot, erfcx
from online_perceptron.model.bayesian_theory import calibrated_overlaps
from online_perceptron.model.learner import learner
from online_perceptron.model.teacher import Floats

# Below this, the variance of the teacher's field is lost in the rounding of C.
LEAST_VARIANCE = 1e-14


def first_belief(size: int) -> dict[str, Floats]:
    """C = I, with no change `waiting`. The arrays are padded, since C is taken four rows at a time."""
    padded = 4 * math.ceil(size / 4)
    vectors = {name: np.zeros(padded) for name in ("padded_example", "gain", "last_gain")}
    return {"covariance": np.eye(padded), **vectors, "waiting": np.array([1.0, 0.0])}


@learner(state=first_belief, theory=calibrated_overlaps)
def bayesian(
    weights: Floats, covariance: Floats, padded_example: Floats, gain: Floats, last_gain: Floats, waiting: Floats,
    example: Floats, label: float, size: int, noise: float, drift: float,
) -> None:  # fmt: skip
    """Match a normal belief to the posterior after each example. It is told the drift and the noise."""
    for i in range(size):
        padded_example[i], last_gain[i] = example[i], gain[i]
    # The last example's change of C has waited until now, so that one pass over C serves for both.
    update_and_multiply(covariance, waiting[0], waiting[1], last_gain, padded_example, gain)  # gain = CS = Nk
    variance = dot(gain, padded_example) / size  # V
    step = shrinkage = 0.0
    if variance > LEAST_VARIANCE:
        z = label * dot(weights, example) / math.sqrt(variance)
        r = surprise(z, noise)
        step, shrinkage = label * r / (size * math.sqrt(variance)), min(r * (r + z), 1.0) / (size * variance)
    c = 1 - drift / size
    for i in range(size):
        weights[i] = c * (weights[i] + step * gain[i])
    waiting[0], waiting[1] = c * c, c * c * shrinkage


def surprise(z: float, noise: float) -> float:
    """r = (1 - 2λ) φ(z) / (λ + (1 - 2λ) Φ(z)), in a form that holds far on the wrong side too."""
    flipped = noise * erfcx(z * math.sqrt(0.5)) if noise else 0.0
    return (1 - 2 * noise) * math.sqrt(2 / math.pi) / (flipped + (1 - noise) * erfcx(-z * math.sqrt(0.5)))


def update_and_multiply(C: Floats, keep: float, shrinkage: float, g: Floats, S: Floats, product: Floats) -> None:
    """C ← keep C - shrinkage g gᵀ + (1 - keep) I, and then product ← CS.

    C is symmetric, so each row is kept only as far as the end of its 4 × 4 block on the diagonal.
    """
    for i in range(0, len(S), 4):
        row_0, row_1, row_2, row_3 = C[i], C[i + 1], C[i + 2], C[i + 3]
        g_0, g_1, g_2, g_3 = shrinkage * g[i], shrinkage * g[i + 1], shrinkage * g[i + 2], shrinkage * g[i + 3]
        S_0, S_1, S_2, S_3 = S[i], S[i + 1], S[i + 2], S[i + 3]
        for row in range(i, i + 4):
            product[row] = (1 - keep) * S[row]
        for j in range(i + 4):  # These rows are columns too, and as such they add to the product's earlier components.
            c_0, c_1 = keep * row_0[j] - g_0 * g[j], keep * row_1[j] - g_1 * g[j]
            c_2, c_3 = keep * row_2[j] - g_2 * g[j], keep * row_3[j] - g_3 * g[j]
            row_0[j], row_1[j], row_2[j], row_3[j] = c_0, c_1, c_2, c_3
            product[j] += (c_0 * S_0 + c_1 * S_1) + (c_2 * S_2 + c_3 * S_3)
        for row in range(i, i + 4):
            C[row, row] += 1 - keep
            product[row] += dot(C[row, :i], S[:i])
