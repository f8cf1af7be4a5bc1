rule aggregate:
    """The means and standard errors that one figure plots."""
    input:
        _perceptron.results,
    output:
        "results/aggregation/{table}.npz",
    log:
        "results/logs/aggregation/{table}.log",
    wildcard_constraints:
        table=_perceptron.RESULT_NAME,
    priority: 2
    localrule: True
    params:
        quantities=_perceptron.quantities,
    run:
        _perceptron.aggregate(wildcards, log)


rule prune:
    """Delete the cached results that neither the config nor any figure on disk uses."""
    log:
        "results/logs/prune.log",
    localrule: True
    run:
        _perceptron.prune(log)
