rule aggregate:
    """The means and standard errors that one figure plots."""
    input:
        jobs.results_for,
    output:
        "results/aggregation/{digest}.npz",
    log:
        "results/logs/aggregation/{digest}.log",
    localrule: True
    run:
        jobs.compute(wildcards, threads, log)


rule prune:
    """Delete the cached results that nothing in the config uses."""
    log:
        "results/logs/prune.log",
    localrule: True
    run:
        jobs.prune(log)
