"""The model with explicit float64 vectors, written as plainly as possible and sharing no code."""

import numpy as np
from scipy.special import erfcx, ndtr

import online_perceptron as op


def dot(x, y):
    return (x * y).sum(-1, keepdims=True)


def unit(x):
    return x / np.sqrt(dot(x, x))


def across(x, direction):
    return x - dot(x, direction) * direction


def expected_stability(stability, overlap, wedge, noise, field_noise):
    true = np.maximum(overlap, 1e-3)
    overlap = true / np.hypot(1, field_noise)
    spread = np.sqrt(1 - overlap**2)
    low, middle, high = ((edge - overlap * stability) / spread for edge in (-wedge, 0, wedge))
    factor = (1 - true**2) / true**2 * overlap / spread
    if wedge == np.inf and noise == 0:
        return factor * np.sqrt(2 / np.pi) / erfcx(middle / np.sqrt(2))
    chance = noise + (1 - 2 * noise) * (ndtr(low) + ndtr(high) - ndtr(middle))
    pull = (np.exp(-(middle**2) / 2) - np.exp(-(low**2) / 2) - np.exp(-(high**2) / 2)) / np.sqrt(2 * np.pi)
    return factor * (1 - 2 * noise) * pull / chance


def modulation(experiment, stability, overlap, length, estimate, alpha):
    name, p = experiment.rule.name, experiment.rule.parameters
    if name in ("hebb", "perceptron"):
        rate = p["k"] * length / alpha if p["rate"] == "annealed" else p["rate"]
        return rate * ((stability < 0) | (name == "hebb"))
    if name in ("adaline", "relaxation"):
        return length * np.maximum(p["kappa"] - stability, 0 if name == "relaxation" else -np.inf)
    if name == "expected_stability":
        return length * expected_stability(
            stability, overlap, experiment.wedge, experiment.noise_at(alpha + 1e-9), experiment.field_noise
        )
    width = np.pi * estimate + (np.pi * estimate) ** 3 / 3
    return length * width * np.sqrt(2 / np.pi) / erfcx(-stability / width / np.sqrt(2))


def simulate(experiment, alpha, size, runs, seed=0):
    """Each run's overlap, log length and error after the last example."""
    rng = np.random.default_rng(seed)

    def normal():
        return rng.standard_normal((runs, size))

    def draw():
        return np.sign(normal()) if experiment.inputs == "binary" else np.sqrt(size) * unit(normal())

    teacher, student, estimate = unit(normal()), np.zeros((runs, size)), 0.5
    if (start := experiment.start) != "tabula_rasa":
        sideways = np.sqrt(1 - start.overlap**2) * unit(across(normal(), teacher))
        student = (start.overlap * teacher + sideways) * (1 if experiment.rule.definition.scale_free else start.length)
    for example in range(round((alpha - experiment.first_alpha) * size)):
        now = experiment.first_alpha + example / size
        drift = [phase.drift for phase in experiment.phases() if phase.begin <= now + 1e-9][-1]
        for switch in experiment.switches:
            if abs(now - switch.alpha) < 1e-9 and switch.overlap is None:
                teacher = unit(normal())
            elif abs(now - switch.alpha) < 1e-9:
                teacher = switch.overlap * teacher + np.sqrt(1 - switch.overlap**2) * unit(across(normal(), teacher))
        inputs, length, first = draw(), np.sqrt(dot(student, student)), not student.any()
        if experiment.queries and not first:
            inputs = across(inputs, unit(student))
            inputs = inputs if experiment.inputs == "binary" else np.sqrt(size) * unit(inputs)
        field = dot(teacher, inputs)
        if experiment.field_noise:
            field = (field + experiment.field_noise * normal()[:, :1]) / np.hypot(1, experiment.field_noise)
        label = np.sign(field) * np.where(abs(field) < experiment.wedge, 1, -1)
        label *= np.where(rng.random((runs, 1)) < experiment.noise_at(now + 1e-9), -1, 1)
        if first:
            student = experiment.rule.rate * label * inputs / size
        else:
            stability = label * dot(student, inputs) / length * (not experiment.queries)
            stability *= abs(stability) > 1e-12  # a tie, whatever the rounding
            step = modulation(experiment, stability, dot(teacher, student) / length, length, estimate, now)
            student = (1 - experiment.decay(drift) / size) * student + step * label * inputs / size
            if experiment.synaptic_noise:
                student += np.sqrt(2 * experiment.synaptic_noise) * length / size * normal()
            estimate += experiment.rule.parameters.get("omega", 0) / size * ((stability < 0) - estimate)
        if drift:
            cosine = 1 - drift / size
            teacher = unit(cosine * teacher + np.sqrt(1 - cosine**2) * unit(across(draw(), teacher)))
        if experiment.evasion:
            direction = unit(student)
            angle = np.minimum(np.arccos(dot(teacher, direction).clip(-1, 1)) + experiment.evasion / size, np.pi)
            sideways = unit(across(teacher + 1e-12 * normal(), direction))
            teacher = np.cos(angle) * direction + np.sin(angle) * sideways
    overlap = dot(teacher, unit(student)).ravel().clip(-1, 1)
    return {
        "overlap": overlap,
        "log_length": np.log(dot(student, student)).ravel() / 2,
        "error": op.generalization_error(overlap, experiment.wedge),
    }
