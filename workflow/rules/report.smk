rule check_claims:
    """Measure some statements of a paper."""
    output:
        "results/claims/{claims}.npz",
    log:
        "results/logs/claims/{claims}.log",
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    run:
        jobs.compute(wildcards, threads, log)


rule claims:
    """The table of claims and verdicts."""
    input:
        lambda wildcards: jobs.inputs_of("claims"),
    output:
        update(
            report(
                "figures/claims.csv",
                caption="../report/claims.rst",
                category="Claims",
                labels={"table": "All claims and their verdicts"},
            )
        ),
        update("figures/remarks.csv"),
        update("figures/claims.json"),
    log:
        "results/logs/claims.log",
    localrule: True
    params:
        caption=lambda wildcards, output: jobs.captions.claims(),
    run:
        jobs.write("claims", log)


rule gallery:
    """The page that shows the replication's figures, or those of a group of your own."""
    input:
        lambda wildcards: jobs.inputs_of(wildcards.page),
    output:
        update("figures/{page}.md"),
        update("figures/{page}.json"),
    log:
        "results/logs/galleries/{page}.log",
    wildcard_constraints:
        page=jobs.page_pattern,
    localrule: True
    run:
        jobs.write(wildcards.page, log)


rule article:
    """The replication as an article."""
    input:
        lambda wildcards: jobs.inputs_of("article"),
    output:
        update("figures/article.pdf"),
        update("figures/article.json"),
    log:
        "results/logs/article.log",
    localrule: True
    run:
        jobs.write("article", log)
