"""Captions for `snakemake --report`. Each is a function, called when the report asks for it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from online_perceptron.errors import PerceptronError
from online_perceptron.figures.plan import FigurePlan
from online_perceptron.figures.records import in_words
from online_perceptron.report import verdicts
from online_perceptron.report.entries import Entry
from online_perceptron.report.markup import render
from online_perceptron.store.products import Product


@dataclass(frozen=True)
class Caption:
    """Snakemake would call a function among a rule's params at once, so it travels in this."""

    text: Callable[[], str]


@dataclass(frozen=True)
class Captions:
    product: Callable[[str], Product]
    plan: Callable[[str], FigurePlan]

    def figure(self, name: str) -> Caption:
        return Caption(functools.partial(self._figure, name))

    def claims(self) -> Caption:
        return Caption(self._claims)

    def _figure(self, name: str) -> str:
        provenance = self._fresh(name).provenance
        rows = [*map(in_words, provenance["series"])]
        engines = ", ".join(provenance["engines"]) or None
        facts = {"seed": provenance["seed"], "engines": engines, **provenance["code"], **provenance["versions"]}
        return render("figure.rst.jinja", entry=Entry.of(self.plan(name)), rows=rows, facts=facts)

    def _claims(self) -> str:
        claims = verdicts.read(self._fresh("claims").files[0])
        return render("claims.rst.jinja", claims=claims, headline=verdicts.headline(claims))

    def _fresh(self, name: str) -> Product:
        product = self.product(name)
        if not product.is_fresh():
            raise PerceptronError(
                f"{product.files[0]} is out of date, or results/ no longer shows that it is not. "
                "Build first, with the same config as the report."
            )
        return product
