"""The page figures/README.md."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote

from online_perceptron.pipeline import store
from online_perceptron.pipeline.figures import FigurePlan
from online_perceptron.report import figures, verdicts
from online_perceptron.report.markup import markdown, markdown_table
from online_perceptron.report.verdicts import Checked

METHOD = """\
Each claim is measured with the engines that draw the figures, and never by evaluating the formula
under test. It is **reproduced** if the printed form passes, **corrected** if that fails and our
form passes the same check, and **refuted** otherwise. We worked from scanned texts, and say where a
fault may be the scan's and not the authors'. [claims.csv](claims.csv) has the tolerances."""

NOTATION = """\
A start is given as (overlap, length). For the second paper D is its
Δ = exp(−a²/2), A = 1 − 2D, b = √(2/π) A, s = √(1 − R²), and H is the normal distribution's upper tail."""


def page(
    plans: Mapping[str, FigurePlan], titles: Mapping[str, str], tables: store.Arrays, claims: Checked
) -> bytes:
    parts = [*_summary(claims), *_gallery(plans, titles, tables), *_claims(claims)]
    return ("\n\n".join(parts) + "\n").encode()


def _by_paper(claims: Checked) -> dict[str, Checked]:
    papers = dict.fromkeys(check.paper for check, _ in claims)
    return {paper: [each for each in claims if each[0].paper == paper] for paper in papers}


def _summary(claims: Checked) -> Iterator[str]:
    yield "# Replication report\n\n<!-- Written by the workflow. Edits are overwritten. -->"
    yield f"**{verdicts.headline(claims)}** The [figures](#figures) come first, then [every claim](#claims)."
    rows = [[paper, *map(str, verdicts.counts(own))] for paper, own in _by_paper(claims).items()]
    yield markdown_table(["Paper", *map(str.capitalize, verdicts.VERDICTS)], rows)
    yield METHOD
    yield "## Findings that change the physics"
    for check, outcome in claims:
        if (claim := check.claim).finding and outcome.verdict == "corrected":
            measured = verdicts.measured(outcome)
            printed = verdicts.stated(claim.printed, outcome.printed)
            evidence = f"As printed: {claim.says} {printed}. We measure {measured}"
            evidence += f" ({verdicts.setting(check)})."
            yield f"- **{markdown(str(check))}.** {markdown(claim.finding)}<br>{markdown(evidence)}"


def _gallery(
    plans: Mapping[str, FigurePlan], titles: Mapping[str, str], tables: store.Arrays
) -> Iterator[str]:
    yield "## Figures"
    yield (
        "Thin lines are theory at N = ∞. Markers, and lines in a band, are means over runs with one standard "
        "error. The last column of each table is in the units of the y axis."
    )
    heading = None
    for name, plan in plans.items():
        group, short = name.split("/")
        if heading != (heading := group):
            yield f"### {markdown(titles.get(group, group))}"
        yield f"#### {markdown(': '.join(filter(None, [short, plan.config.title])))}"
        yield f'<img src="{quote(name)}.png" alt="{name}" width="{440 * min(len(plan.panels), 2)}">'
        links = [
            f"[{text}]({quote(name)}.{suffix})"
            for text, suffix in (("PDF", "pdf"), ("CSV", "csv"), ("provenance", "json"))
        ]
        yield " ".join(filter(None, [markdown(plan.config.caption), " · ".join(links)]))
        shared, rows = figures.series_rows(plan, tables)
        yield from [markdown(shared)] * bool(shared)
        columns = len(figures.HEADER) if plan.simulated else 2
        yield markdown_table(figures.HEADER[:columns], [row[:columns] for row in rows])


def _claims(claims: Checked) -> Iterator[str]:
    yield "## Claims"
    yield NOTATION
    for paper, own in _by_paper(claims).items():
        yield f"### Claims of {paper}"
        yield markdown_table(verdicts.HEADER, [verdicts.row(*each) for each in own])
