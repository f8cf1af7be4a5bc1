rule integrate:
    """A figure's curves and stationary values at N = ∞."""
    output:
        "results/theory/{theory}.npz",
    log:
        "results/logs/theory/{theory}.log",
    # It may find that a simulation is too short, and had better do so first.
    priority: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    run:
        jobs.compute(wildcards, threads, log)
