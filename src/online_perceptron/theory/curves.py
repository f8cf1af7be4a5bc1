"""Learning curves: the flow followed through every phase of an experiment."""

import numpy as np

from online_perceptron.model.experiment import Experiment, Start
from online_perceptron.model.quantities import observe
from online_perceptron.model.teacher import Floats
from online_perceptron.theory.flow import Flow, first_state


def trace(experiment: Experiment, alpha: Floats) -> tuple[Floats, Floats]:
    """The state and g/l at each of the rising α. At a switch they are those just before it."""
    experiment.check_theory()
    state = first_state(experiment)
    states, gains = np.tile(state, (len(alpha), 1)), np.empty(len(alpha))
    for phase in experiment.phases():
        flow = Flow(experiment, phase)
        if phase.begin == experiment.first_alpha:
            gains[:] = flow.gain_at(0.0, state)
        if phase.begin >= alpha[-1]:
            break
        inside = (phase.begin < alpha) & (alpha <= phase.end)
        times = np.append(alpha[inside], min(phase.end, alpha[-1])) - phase.begin
        *found, state = flow.follow(flow.entered(state), times)
        states[inside] = np.reshape(found, (-1, 3))
        gains[inside] = [flow.gain_at(*each) for each in zip(times, found, strict=False)]
    return states, gains


def quantities_of(experiment: Experiment, states: Floats, gains: Floats) -> dict[str, Floats]:
    angle, log_length, memory = states.T
    with np.errstate(over="ignore", invalid="ignore"):
        constant = not isinstance(experiment.rule.rate, str)
        rate = np.full(len(gains), experiment.rule.rate) if constant else gains * np.exp(log_length)
        return observe(experiment, np.tanh(angle), 1 / np.cosh(angle), log_length, rate, memory)


def learning_curve(experiment: Experiment, alpha: Floats) -> dict[str, Floats]:
    """Every quantity at each α, in any order."""
    rising, order = np.unique(alpha, return_inverse=True)
    states, gains = trace(experiment, rising)
    if rising[0] == experiment.first_alpha:  # undo the nudge away from a singular start
        if isinstance(experiment.start, Start):
            with np.errstate(divide="ignore"):
                states[0, 0] = np.arctanh(experiment.start.overlap)
        elif not experiment.rule.definition.scale_free:
            states[0, 1] = -np.inf
    return quantities_of(experiment, states[order], gains[order])


class OptimalRate:
    """The optimal rate along the theory's own curve, for a simulation to follow."""

    def __init__(self, experiment: Experiment, last_alpha: float) -> None:
        self.first_alpha = experiment.first_alpha
        # The grid does not depend on the last α, so a longer run begins like a shorter one.
        count = int(32 * np.log(max(last_alpha - self.first_alpha, 0) + 1) + 32 * 22) + 2
        self.times = np.exp(np.arange(count) / 32 - 22)
        states, self.gains = trace(experiment, self.first_alpha + self.times)
        self.log_lengths = states[:, 1]

    def __call__(self, alpha: Floats, relative: bool) -> Floats:
        """g, or g/l if `relative`."""
        times = alpha - self.first_alpha
        gains: Floats = np.interp(times, self.times, self.gains)
        return gains if relative else gains * np.exp(np.interp(times, self.times, self.log_lengths))
