rule integrate:
    """A figure's curves and stationary values at N = ∞."""
    input:
        _perceptron.rule_files,
    output:
        "results/theory/{theory}.npz",
    log:
        "results/logs/theory/{theory}.log",
    wildcard_constraints:
        theory=_perceptron.RESULT_NAME,
    # It may find that a simulation is too short, and had better do so first.
    priority: 1
    resources:
        mem_mb=_perceptron.resources.megabytes,
        runtime=_perceptron.resources.minutes,
    params:
        tasks=_perceptron.tasks,
    run:
        _perceptron.compute(wildcards, threads, log)


checkpoint settle:
    """How long a figure's runs must be to settle, where the config does not say. Its simulations follow from that."""
    input:
        _perceptron.rule_files,
    output:
        "results/settling/{settling}.npz",
    log:
        "results/logs/settling/{settling}.log",
    wildcard_constraints:
        settling=_perceptron.RESULT_NAME,
    priority: 1
    resources:
        mem_mb=_perceptron.resources.megabytes,
        runtime=_perceptron.resources.minutes,
    params:
        tasks=_perceptron.tasks,
    run:
        _perceptron.compute(wildcards, threads, log)


_perceptron.settle = checkpoints.settle
