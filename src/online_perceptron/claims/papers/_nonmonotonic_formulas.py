"""The second paper's longer formulas. They serve a claim's printed side, never its measured one."""

from math import exp, log, pi, sqrt

import numpy as np

from online_perceptron.claims.claim import H, Symbols

ROOT = sqrt(2 * pi)


def E(p: Symbols, R: float | None = None) -> float:
    """(2.6)."""
    from scipy.integrate import quad

    R = p.R if R is None else R

    def part(sign: int, low: float, high: float) -> float:
        return quad(lambda v: exp(-v * v / 2) / ROOT * H(sign * R * v / sqrt(1 - R * R)), low, high)[0]

    return 2 * (part(-1, p.a, np.inf) + part(1, 0, p.a))


def noisy_E(p: Symbols) -> float:
    """(4.1) and (4.3)."""
    return p.noise + (1 - 2 * p.noise) * E(p)


def F(p: Symbols) -> float:
    """(3.4) and (4.1)."""
    return (1 - p.R * p.A * (1 - 2 * p.noise)) / ROOT


def G(p: Symbols) -> float:
    """(3.5) and (4.1)."""
    return (p.R - p.A * (1 - 2 * p.noise)) / ROOT


def perceptron_length(p: Symbols) -> float:
    return float((p.g**2 * noisy_E(p) / 2 - p.g * F(p) * p.l) / p.l)


def perceptron_overlap(p: Symbols) -> float:
    return float((-p.R * noisy_E(p) * p.g**2 / 2 + p.g * (F(p) * p.R - G(p)) * p.l) / p.l**2)


def hebb_length(p: Symbols) -> float:
    return (1 / 2 + p.R * p.b * (1 - 2 * p.noise) * p.l) / p.l


def hebb_overlap(p: Symbols) -> float:
    return (-p.R / 2 + p.b * (1 - 2 * p.noise) * p.s**2 * p.l) / p.l**2


def hebb_tail(p: Symbols) -> float:
    return 1 / (ROOT * p.A * (1 - 2 * p.noise))


def R_star(p: Symbols) -> float:
    return -sqrt(1 - p.a**2 / (2 * log(2)))


def phi(p: Symbols, halved: bool = True) -> float:
    return sqrt(2 / pi) * p.s * (1 - 2 * exp(-(p.a**2) / p.s**2 / (2 if halved else 1)))


def t_minus(p: Symbols) -> float:
    slow, fast = 8 * p.noise**1.5, 2 * p.noise**0.5
    return (-slow - fast - sqrt((fast - slow) ** 2 - 8 * p.D - 4 * p.D**2 / p.noise)) / 2


def disorder(p: Symbols) -> float:
    """d, through which the wedge and the noise act together."""
    return p.noise + p.D - 2 * p.noise * p.D


def best_decay(p: Symbols) -> float:
    """(8.3)."""
    return 4 * p.a**2 * p.A**2 / (pi * (2 * log(2) - p.a**2))


def length_on_5_7(p: Symbols, R: float) -> float:
    def shape(R: float) -> float:
        return float((1 + R) ** (-(1 + p.A) / p.A) * (1 - R) ** ((1 - p.A) / p.A) * R)

    return p.l * shape(R) / shape(p.R)
