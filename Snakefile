# Rebuilds the figures of two papers on on-line perceptron learning, and checks their claims.
# A Snakefile that includes this one shares its names, so ours begin with an underscore.

from online_perceptron.runner.adapter import Adapter as _Adapter

_perceptron = _Adapter(workflow, lambda: config)

if not _perceptron.is_included:

    report: "workflow/report/workflow.rst"


rule:
    """Every figure, the claims and the report."""
    name:
        "all_figures" if _perceptron.is_included else "all"
    input:
        _perceptron.everything,


rule papers:
    """The figures of the papers alone."""
    input:
        _perceptron.papers,


include: "workflow/rules/theory.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/aggregation.smk"
include: "workflow/rules/plotting.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/groups.smk"


_perceptron.run_in_threads(rules.integrate, rules.settle, rules.simulate, rules.aggregate, rules.plot, rules.export)
_perceptron.run_in_threads(rules.check_claims, rules.claims, rules.gallery, rules.article)
