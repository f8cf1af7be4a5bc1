rule aggregate:
    """The means and standard errors that one figure plots."""
    input:
        jobs.results_for,
    output:
        "results/aggregation/{table}.npz",
    log:
        "results/logs/aggregation/{table}.log",
    priority: 2
    localrule: True
    run:
        jobs.aggregate(wildcards, log)


rule prune:
    """Delete the cached results that neither the config nor any figure on disk uses."""
    log:
        "results/logs/prune.log",
    localrule: True
    run:
        jobs.prune(log)
