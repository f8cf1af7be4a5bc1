"""Captions for `snakemake --report`, written when the report asks for them."""

from typing import TYPE_CHECKING

from online_perceptron.errors import PerceptronError
from online_perceptron.report import figures, verdicts
from online_perceptron.report.markup import rst, rst_table

if TYPE_CHECKING:
    from online_perceptron.build import Build
    from online_perceptron.pipeline.products import Product


class Captions:
    def __init__(self, build: "Build") -> None:
        self.build = build

    def figure(self, name: str) -> str:
        plan, product = self.build.figures[name], self._fresh(name)
        facts = [
            [key, value] for group in ("code", "versions") for key, value in product.provenance[group].items()
        ]
        facts = [["seed", str(plan.seed)]] * plan.simulated + facts
        shared, rows = figures.series_rows(plan)
        tables = rst_table(figures.HEADER[:-1], rows), rst_table(["Provenance", ""], facts)
        return "\n\n".join([rst(plan.config.caption), rst(shared), *tables])

    def claims(self) -> str:
        self._fresh("claims")
        claims = verdicts.checked(self.build.checks, self.build.results)
        parts = [verdicts.headline(claims)]
        for check, outcome in claims:  # in paragraphs, since the report's side panel is narrow
            _, says, printed, measured, verdict, setting = verdicts.row(check, outcome)
            text = f"{says} {printed}. Measured: {measured} ({setting})."
            parts.append(f"**{check}.** {rst(text)} *{rst('Verdict: ' + verdict)}*")
        return "\n\n".join(parts)

    def _fresh(self, name: str) -> "Product":
        if not (product := self.build.product(name)).is_fresh():
            raise PerceptronError(
                f"{product.files[0]} is out of date. Build first, with the same config as the report."
            )
        return product

    def __repr__(self) -> str:
        return "captions"  # constant, so that Snakemake never sees a changed parameter
