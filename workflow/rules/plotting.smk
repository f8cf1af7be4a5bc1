rule plot:
    """One figure as PDF, PNG and CSV, with its provenance."""
    input:
        lambda wildcards: jobs.inputs_of(wildcards.figure),
    output:
        "figures/{figure}.pdf",
        report(
            "figures/{figure}.png",
            caption="../report/figure.rst",
            category=jobs.category,
            labels=jobs.labels,
        ),
        "figures/{figure}.csv",
        "figures/{figure}.json",
    log:
        "results/logs/plots/{figure}.log",
    localrule: True
    params:
        captions=jobs.captions,
    run:
        jobs.write(wildcards.figure, log)
