rule simulate:
    """One costly batch of Monte Carlo runs, or a figure's small ones."""
    output:
        "results/simulation/{simulation}.npz",
    log:
        "results/logs/simulation/{simulation}.log",
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    run:
        jobs.compute(wildcards, threads, log)
