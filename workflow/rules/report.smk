rule check_claim:
    """Measure one statement of a paper."""
    output:
        "results/claims/{digest}.npz",
    log:
        "results/logs/claims/{digest}.log",
    group:
        jobs.group
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
        turns=1,
    run:
        jobs.compute(wildcards, threads, log)


rule claims:
    """The table of claims and verdicts."""
    input:
        lambda wildcards: jobs.inputs_of("claims"),
    output:
        report(
            "figures/claims.csv",
            caption="../report/claims.rst",
            category="Claims",
            labels={"table": "All claims and their verdicts"},
        ),
        "figures/claims.json",
    log:
        "results/logs/claims.log",
    localrule: True
    params:
        captions=jobs.captions,
    run:
        jobs.write("claims", log)


rule replication_report:
    """The page that shows the verdicts and the figures."""
    input:
        lambda wildcards: jobs.inputs_of("report"),
    output:
        "figures/README.md",
        "results/report.json",
    log:
        "results/logs/report.log",
    localrule: True
    run:
        jobs.write("report", log)
