rule simulate:
    """One costly batch of Monte Carlo runs, or a figure's small ones."""
    input:
        _perceptron.rule_files,
    output:
        "results/simulation/{simulation}.npz",
    log:
        "results/logs/simulation/{simulation}.log",
    wildcard_constraints:
        simulation=_perceptron.RESULT_NAME,
    threads: _perceptron.resources.threads
    resources:
        mem_mb=_perceptron.resources.megabytes,
        runtime=_perceptron.resources.minutes,
    params:
        tasks=_perceptron.tasks,
    run:
        _perceptron.compute(wildcards, threads, log)
