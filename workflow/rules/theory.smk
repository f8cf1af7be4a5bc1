rule integrate:
    """A curve, or a sweep of stationary values, at N = ∞."""
    output:
        "results/theory/{digest}.npz",
    log:
        "results/logs/theory/{digest}.log",
    group:
        jobs.group
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
        turns=1,
    run:
        jobs.compute(wildcards, threads, log)
