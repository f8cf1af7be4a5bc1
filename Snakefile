# Rebuilds the figures of two papers on on-line perceptron learning, and checks their claims.

from online_perceptron.runner.jobs import Jobs

jobs = Jobs(workflow, config)


report: "workflow/report/workflow.rst"


rule all:
    """Every figure, the claims and the report."""
    default_target: True
    input:
        jobs.everything,


rule papers:
    """The figures of the papers alone."""
    input:
        jobs.papers,


include: "workflow/rules/theory.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/aggregation.smk"
include: "workflow/rules/plotting.smk"
include: "workflow/rules/report.smk"


for group in jobs.groups_without_a_rule():

    rule:
        """The figures of one group."""
        name:
            group
        input:
            jobs.group(group),


jobs.snakemake.run_in_threads(jobs)
