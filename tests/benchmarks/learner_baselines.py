"""Two learners as a researcher would write them, with ±1 inputs and a teacher that drifts at T = 0.2.

Each function returns the final errors of its runs.
"""

import numpy as np
from baseline import dot, unit
from scipy.linalg.blas import dsymv, dsyr
from scipy.special import erfcx

DRIFT = 0.2


def drifted(teacher, kick):
    cosine = 1 - DRIFT / teacher.shape[1]
    return cosine * teacher + np.sqrt(1 - cosine**2) * unit(kick - dot(kick, teacher) * teacher)


def momentum(size, runs, examples, rate=1.0, friction=5.0):
    """In NumPy, with the runs side by side."""
    rng = np.random.default_rng(1)
    teacher, (weights, velocity) = unit(rng.standard_normal((runs, size))), np.zeros((2, runs, size))
    for _ in range(examples):
        inputs, kick = 2.0 * rng.integers(0, 2, (2, runs, size), dtype=np.int8) - 1
        label = np.sign(dot(teacher, inputs))
        velocity *= 1 - friction / size
        velocity += friction / size * label * (label * dot(weights, inputs) <= 0) * inputs
        weights += rate / size * velocity
        teacher = drifted(teacher, kick)
    return np.arccos(dot(teacher, unit(weights))) / np.pi


def bayesian(size, examples):
    """One run. C is `scale` times the matrix, so that the drift needs no pass of its own over that."""
    rng, c = np.random.default_rng(1), 1 - DRIFT / size
    teacher, weights = unit(rng.standard_normal((1, size))), np.zeros(size)
    matrix, scale = np.eye(size, order="F"), 1.0
    diagonal = matrix.ravel("F")[:: size + 1]
    for example, kick in 2.0 * rng.integers(0, 2, (examples, 2, size), dtype=np.int8) - 1:
        label, k = np.sign(teacher[0] @ example), dsymv(scale / size, matrix, example)
        variance = example @ k
        z = label * (weights @ example) / variance**0.5
        r = (2 / np.pi) ** 0.5 / erfcx(-z / 2**0.5)
        weights = c * (weights + label * r / variance**0.5 * k)
        dsyr(-size * r * (r + z) / (variance * scale), k, a=matrix, overwrite_a=True)
        scale *= c * c
        diagonal += (1 - c * c) / scale
        teacher = drifted(teacher, kick[None])
    return np.arccos(dot(teacher, unit(weights[None]))) / np.pi


def bare_blas(size, examples):
    """The two calls for each example and nothing else, which no program that makes them can beat."""
    matrix, vector = np.eye(size, order="F"), np.ones(size)
    for _ in range(examples):
        dsymv(1.0, matrix, vector)
        dsyr(1e-9, vector, a=matrix, overwrite_a=True)
