"""What a learner needs at a large N, estimated from small ones: each need is taken to grow as a whole power of N."""

import math
from collections.abc import Callable, Mapping

Needs = Mapping[str, float]

SMALLEST_TRIED, LARGEST_TRIED = 8, 512


def trial_sizes(size: int) -> list[int]:
    """Small N, rising. A learner may work only at some: one that cuts J into ten parts needs a divisor of its N."""
    small = range(SMALLEST_TRIED, min(size, LARGEST_TRIED) + 1)
    return [trial for trial in small if trial.bit_count() == 1 or size % trial == 0]


def extrapolate(
    needs_at: Callable[[int], Needs | None], size: int, is_enough: Callable[[int, Needs], bool] | None = None
) -> Needs | None:
    """The needs at `size`, from the last two trials that work, or None if the trials do not show how they grow.

    `needs_at` gives None at an N where the learner fails. `is_enough` can end the trials before they get costly.
    """
    trials: list[tuple[int, Needs]] = []
    for trial in trial_sizes(size):
        if (not trials or trial >= 2 * trials[-1][0]) and (needs := needs_at(trial)) is not None:
            trials.append((trial, needs))
            if len(trials) > 1 and is_enough and is_enough(trial, needs):
                break
    if len(trials) < 2:
        return None
    (small, before), (large, after) = trials[-2:]
    estimate = dict.fromkeys(after, 0.0)
    for name in filter(after.get, after):
        if not before.get(name):  # This need begins between the two sizes, so their ratio says nothing.
            return None
        # Terms of lower order flatten the slope at a small N, so it is rounded up unless it is nearly whole.
        power = math.ceil(math.log(after[name] / before[name], large / small) - 0.25)
        estimate[name] = after[name] * (size / large) ** max(power, 0)
    return estimate
