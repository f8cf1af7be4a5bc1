rule simulate:
    """One batch of Monte Carlo runs."""
    output:
        "results/simulation/{digest}.npz",
    log:
        "results/logs/simulation/{digest}.log",
    threads: jobs.threads
    group:
        jobs.group
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
        turns=1,
    run:
        jobs.compute(wildcards, threads, log)
