"""Fits a power law y = A x^b, and measures the standard error of its exponent b."""

import math

import numpy as np

from online_perceptron.model.teacher import Floats

# A fit needs two points that lie this many standard errors from 0, as must all together. Else they are noise.
SIGNIFICANT = 3
ROUNDING = 1e-12


def exact_fit(x: Floats, y: Floats, span: tuple[float, float]) -> dict[str, Floats]:
    """For a theory, which has no error."""
    return plain_fit(x, y, span) | {"slope_sem": np.full(len(x), np.nan)}


def plain_fit(x: Floats, y: Floats, span: tuple[float, float]) -> dict[str, Floats]:
    """For points without standard errors. That of the exponent then comes from their scatter about the line."""
    inside = _inside(x, span) & (y != 0) & np.isfinite(y)
    if not _could_be_a_power(x[inside], y[inside]):
        return no_fit(x)
    logs = np.log(x[inside]), np.log(abs(y[inside]))
    slope, height = np.polyfit(*logs, 1)
    misfit, freedom = logs[1] - height - slope * logs[0], inside.sum() - 2
    sem = math.sqrt(misfit @ misfit / freedom / (len(misfit) * logs[0].var())) if freedom else math.nan
    return _columns(inside, slope, sem, np.sign(y[inside].sum()) * np.exp(height + slope * logs[0]))


def weighted_fit(
    x: Floats, y: Floats, sem: Floats, span: tuple[float, float], shifts: tuple[Floats, Floats] | None = None
) -> dict[str, Floats]:
    """Least squares in y itself, since the logarithm of a point near 0 would pull the line its way.

    The points are independent, unless they share their runs. `shifts` then say how they go together:
    they are what each of some runs adds to x and to y, indexed [point, run], with the variance of the means.
    """
    from scipy.optimize import least_squares

    inside = _inside(x, span)
    if shifts is None and np.isfinite(sem[inside]).sum() > 1:  # A point of data without an error has no weight.
        inside &= np.isfinite(sem)
    x_in, y_in, sem_in = x[inside], y[inside], sem[inside]
    scatters = sem_in > ROUNDING * abs(y_in)
    if shifts is None and not scatters.all():
        return plain_fit(x, y, span)
    if not scatters.any():
        return exact_fit(x, y, span) if np.isfinite(sem_in).all() else no_fit(x)
    # A point at which all runs agree, such as their start, must not have all the weight.
    sem_in = np.where(scatters, sem_in, sem_in[scatters].min())
    is_clear = abs(y_in) > SIGNIFICANT * sem_in
    if not _could_be_a_power(x_in[is_clear], y_in[is_clear]):
        return no_fit(x)
    sign = np.sign(y_in[is_clear][0])
    logs = np.log(x_in) - np.log(x_in[is_clear]).mean()

    def law(guess: Floats) -> Floats:
        return sign * np.exp(guess[1] + guess[0] * logs)

    def misfit(guess: Floats) -> Floats:
        return (law(guess) - y_in) / sem_in

    def derivatives(guess: Floats) -> Floats:
        return np.column_stack([logs, np.ones_like(logs)]) * (law(guess) / sem_in)[:, None]

    first = np.polyfit(logs[is_clear], np.log(sign * y_in[is_clear]), 1, w=abs(y_in / sem_in)[is_clear])
    best = least_squares(misfit, first, derivatives, xtol=1e-12, ftol=1e-14).x

    def error_of_sum(weights: Floats) -> float:
        """The standard error of a weighted sum of the points' heights above the law."""
        if shifts is None:
            return float(np.linalg.norm(weights * sem_in))
        along_x, along_y = (each[inside] for each in shifts)
        return float((weights @ (along_y - (best[0] * law(best) / x_in)[:, None] * along_x)).std(ddof=1))

    weights = law(best) / sem_in**2
    if weights @ y_in <= SIGNIFICANT * error_of_sum(weights):  # Among many points, two lie far from 0 by chance.
        return no_fit(x)
    by_point = np.linalg.pinv(derivatives(best))[0] / sem_in  # This is how the exponent moves with each y.
    return _columns(inside, best[0], error_of_sum(by_point), law(best))


def no_fit(x: Floats) -> dict[str, Floats]:
    return _columns(np.zeros(len(x), bool), math.nan, math.nan, np.empty(0))


def _could_be_a_power(x: Floats, y: Floats) -> bool:
    """That takes two places, and a y that keeps its sign."""
    return len({*x}) > 1 and len({*np.sign(y)}) == 1


def _inside(x: Floats, span: tuple[float, float]) -> np.ndarray:
    return (span[0] <= x) & (x <= span[1]) & (x > 0)


def _columns(inside: np.ndarray, slope: float, sem: float, fitted: Floats) -> dict[str, Floats]:
    """`fit` is the law's y at each point that was fitted."""
    fit = np.full(len(inside), np.nan)
    fit[inside] = fitted
    return {"slope": np.full(len(fit), slope), "slope_sem": np.full(len(fit), sem), "fit": fit}
