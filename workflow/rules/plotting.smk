# `update` keeps the last good files if a job fails.
rule plot:
    """One figure as PDF, PNG and CSV, with its provenance."""
    input:
        lambda wildcards: jobs.inputs_of(wildcards.figure),
    output:
        update("figures/{figure}.pdf"),
        update(
            report(
                "figures/{figure}.png",
                caption="../report/figure.rst",
                category=jobs.category,
                labels=jobs.labels,
            )
        ),
        update("figures/{figure}.csv"),
        update("figures/{figure}.json"),
    log:
        "results/logs/plots/{figure}.log",
    wildcard_constraints:
        figure=jobs.figure_pattern,
    priority: 2
    localrule: True
    params:
        caption=lambda wildcards, output: jobs.captions.figure(wildcards.figure),
    run:
        jobs.write(wildcards.figure, log)


rule export:
    """One figure in a further format."""
    input:
        lambda wildcards: jobs.inputs_of(f"{wildcards.figure}:{wildcards.format}"),
    output:
        update("figures/{figure}.{format}"),
    log:
        "results/logs/plots/{figure}.{format}.export.log",
    wildcard_constraints:
        figure=jobs.figure_pattern,
        format="svg|eps",
    localrule: True
    run:
        jobs.write(f"{wildcards.figure}:{wildcards.format}", log)
