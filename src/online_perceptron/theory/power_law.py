"""The limit of a quantity that follows a power of α, from its values at times that double."""

import numpy as np

from online_perceptron.model.teacher import Floats

# Two extrapolations must agree this well, and a limit below this is 0.
SETTLED = 1e-9


def power_law_limit(rows: Floats) -> Floats:
    """The limit of each column from its last four rows, or NaN unless two extrapolations agree on it."""
    early, late = _extrapolated(rows[-4:-1]), _extrapolated(rows[-3:])
    agree = np.isclose(early, late, rtol=SETTLED, atol=SETTLED)
    late[abs(late) < SETTLED] = 0
    return np.where(agree, late, np.nan)


def _extrapolated(rows: Floats) -> Floats:
    """Aitken's limit of three marks: ±inf where the steps do not shrink, and NaN where they show no law."""
    first, second = np.diff(rows, axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratio = second / first
        remainder = np.where(abs(ratio) < 0.99, second * ratio / (1 - ratio), np.nan)
        goes_on = (abs(ratio - 1) < 1e-3) | ((ratio > 1) & (abs(second) > 1e3 * SETTLED))
        remainder = np.where(goes_on, second * np.inf, remainder)
    is_rounding = abs(second) < np.where(np.isfinite(remainder), 1e-14, SETTLED / 10) * np.maximum(abs(rows[2]), 1)
    return np.asarray(rows[2] + np.where(is_rounding, 0, remainder))
