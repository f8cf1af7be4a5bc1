"""The on-line Bayesian learner of Opper and Winther.

It keeps a normal belief about the teacher, with the mean J and the covariance C/N. "A student that keeps a covariance"
in docs/model.md has its equations.
"""

import math

import numpy as np

from online_perceptron.maths import dot, erfcx
from online_perceptron.model.bayesian_theory import calibrated_overlaps
from online_perceptron.model.learner import learner
from online_perceptron.model.surprise import surprise_with
from online_perceptron.model.teacher import Floats

# Below this, the variance V of the teacher's field is lost in the rounding of C.
LEAST_V = 1e-14
# The places in `waiting` of the two numbers of the change C ← keep C - cut (CS)(CS)ᵀ + (1 - keep) I.
KEEP, CUT = 0, 1

surprise = surprise_with(erfcx)


def first_belief(size: int) -> dict[str, Floats]:
    """C = I, with no change `waiting`. The arrays are padded, since C is taken four rows at a time.

    Between examples `covariance` is one example behind: the last change of C is still `waiting`, with its CS in
    `gain`. And since C is symmetric, only the 4 × 4 blocks on and below the diagonal are kept up to date.
    """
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
    update_and_multiply(covariance, waiting[KEEP], waiting[CUT], last_gain, padded_example, gain)  # gain = CS = Nk
    V = dot(gain, padded_example) / size
    step = cut = 0.0
    if V > LEAST_V:
        z = label * dot(weights, example) / math.sqrt(V)
        r = surprise(z, noise)
        # The example leaves the share 1 - w of V, so w < 1. Far on the wrong side r + z cancels, and rounding could
        # take w past 1 and make V negative.
        w = min(r * (r + z), 1.0)
        step, cut = label * r / (size * math.sqrt(V)), w / (size * V)
    c = 1 - drift / size
    for i in range(size):
        weights[i] = c * (weights[i] + step * gain[i])
    waiting[KEEP], waiting[CUT] = c * c, c * c * cut


def update_and_multiply(C: Floats, keep: float, cut: float, gain: Floats, S: Floats, product: Floats) -> None:
    """C ← keep C - cut gain gainᵀ + (1 - keep) I, and then product ← CS.

    C is symmetric, so each row is kept only as far as the end of its 4 × 4 block on the diagonal.
    """
    for i in range(0, len(S), 4):
        row_0, row_1, row_2, row_3 = C[i], C[i + 1], C[i + 2], C[i + 3]
        cut_0, cut_1, cut_2, cut_3 = cut * gain[i], cut * gain[i + 1], cut * gain[i + 2], cut * gain[i + 3]
        S_0, S_1, S_2, S_3 = S[i], S[i + 1], S[i + 2], S[i + 3]
        for row in range(i, i + 4):
            product[row] = (1 - keep) * S[row]
        for j in range(i + 4):  # These rows are columns too, and as such they add to the product's earlier components.
            C_0, C_1 = keep * row_0[j] - cut_0 * gain[j], keep * row_1[j] - cut_1 * gain[j]
            C_2, C_3 = keep * row_2[j] - cut_2 * gain[j], keep * row_3[j] - cut_3 * gain[j]
            row_0[j], row_1[j], row_2[j], row_3[j] = C_0, C_1, C_2, C_3
            product[j] += (C_0 * S_0 + C_1 * S_1) + (C_2 * S_2 + C_3 * S_3)
        for row in range(i, i + 4):
            C[row, row] += 1 - keep
            product[row] += dot(C[row, :i], S[:i])
