# `update` keeps the last good files if a job fails. Snakemake does not compare a param that takes `output`,
# which suits the caption: it is only for --report.
rule plot:
    """One figure as PDF, PNG and CSV, from its table and your data and style files."""
    input:
        lambda wildcards: _perceptron.inputs(wildcards.figure),
    output:
        update("figures/{figure}.pdf"),
        update(
            report(
                "figures/{figure}.png",
                caption="../report/figure.rst",
                category=_perceptron.category,
                labels=_perceptron.labels,
            )
        ),
        update("figures/{figure}.csv"),
        update("figures/{figure}.json"),
    log:
        "results/logs/plots/{figure}.log",
    wildcard_constraints:
        figure=_perceptron.figure_pattern,
    priority: 2
    localrule: True
    params:
        series=lambda wildcards: _perceptron.series(wildcards.figure),
        digest=lambda wildcards: _perceptron.digest(wildcards.figure),
        caption=lambda wildcards, output: _perceptron.captions.figure(wildcards.figure),
    run:
        _perceptron.update(wildcards.figure, log)


rule export:
    """One figure in a further format."""
    input:
        lambda wildcards: _perceptron.inputs(f"{wildcards.figure}:{wildcards.format}"),
    output:
        update("figures/{figure}.{format}"),
    log:
        "results/logs/plots/{figure}.{format}.export.log",
    wildcard_constraints:
        figure=_perceptron.figure_pattern,
        format=r"svg|eps|tex|runs\.csv",
    localrule: True
    params:
        digest=lambda wildcards: _perceptron.digest(f"{wildcards.figure}:{wildcards.format}"),
    run:
        _perceptron.update(f"{wildcards.figure}:{wildcards.format}", log)
