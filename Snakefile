# Rebuilds the figures of two papers on on-line perceptron learning, and checks their claims.

from online_perceptron.jobs import PAPER_GROUPS, Jobs

jobs = Jobs(workflow, config)


report: "workflow/report/workflow.rst"


wildcard_constraints:
    digest="[0-9a-f]{20}",
    figure=jobs.figure_pattern,


rule all:
    """Every figure, the claims and the report."""
    default_target: True
    input:
        jobs.figure_files(),
        "figures/claims.csv",
        "figures/README.md",


rule papers:
    """The figures of the two papers alone."""
    input:
        jobs.figure_files(*PAPER_GROUPS),


include: "workflow/rules/theory.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/aggregation.smk"
include: "workflow/rules/plotting.smk"
include: "workflow/rules/report.smk"


jobs.cut_overhead()
