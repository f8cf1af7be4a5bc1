rule simulate:
    """One batch of Monte Carlo runs."""
    output:
        "results/simulation/{digest}.npz",
    log:
        "results/logs/simulation/{digest}.log",
    group:
        jobs.group
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
        turns=1,
    run:
        jobs.compute(wildcards, threads, log)
