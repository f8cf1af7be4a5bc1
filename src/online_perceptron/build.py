"""Everything that a config asks for: the tasks, and the files that are made from their results."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from online_perceptron.claims import PAPERS
from online_perceptron.claims.task import Check
from online_perceptron.config import layers
from online_perceptron.config.schema import Config
from online_perceptron.digests import digest
from online_perceptron.errors import InputError, nearest
from online_perceptron.model.rules import BUILT_IN
from online_perceptron.pipeline import store
from online_perceptron.pipeline.aggregation import Table
from online_perceptron.pipeline.code import origins
from online_perceptron.pipeline.figures import FigurePlan
from online_perceptron.pipeline.products import Product
from online_perceptron.pipeline.publishing import figure_files
from online_perceptron.pipeline.tasks import Task
from online_perceptron.report import page, verdicts

SUFFIXES = (".pdf", ".png", ".csv")


class Build:
    """Checks the whole config, and plans it. `root` is the folder of figures/ and results/."""

    def __init__(
        self, defaults: Mapping[str, Any], overlays: Sequence[Mapping[str, Any]] = (), root: Path = Path()
    ) -> None:
        self.folder, self.results = root / "figures", root / "results"
        raw = layers.stacked(defaults, overlays)
        self.config = config = layers.validated(Config, raw)
        for file in config.rule_files:
            layers.load_rule_file(Path(file))
        overrides = config.model_dump(include={"size", "runs"}, exclude_none=True)
        self.figures: dict[str, FigurePlan] = {}
        for group, figures in config.figures.items():
            for name in figures:
                try:
                    self.figures[f"{group}/{name}"] = FigurePlan(
                        raw["figures"][group][name], ("figures", group, name), config.seed, overrides
                    )
                except InputError as error:
                    raise _with_hint(error, f"{group}.{name}", defaults) from None

    @functools.cached_property
    def checks(self) -> list[Check]:
        return [
            Check(paper, claim, self.config.claims_seed)
            for paper, claims in PAPERS.items()
            for claim in claims
        ]

    @functools.cached_property
    def comparison(self) -> Table:
        """The theory that the report holds simulations against, where their figures show none."""
        unshown = [
            each for plan in self.figures.values() for each in plan.series if "theory" not in each.traces
        ]
        return Table([each.theory for each in unshown if each.theory])

    def product(self, name: str) -> Product:
        """A figure as GROUP/NAME, `claims` or `report`."""
        if name in self.figures:
            return self._figure(name)
        return self._claims() if name == "claims" else self._report()

    def _figure(self, name: str) -> Product:
        plan = self.figures[name]
        table = self.results / plan.table.path
        return Product(
            files=[self.folder / (name + suffix) for suffix in SUFFIXES],
            receipt=self.folder / f"{name}.json",
            digest=plan.digest,
            provenance=plan.provenance,
            witness=table,
            inputs=functools.partial(list, [plan.table]),
            contents=functools.partial(figure_files, name, plan.panels, table),
        )

    def _claims(self) -> Product:
        record = origins(["claims", "report", "simulation", "theory"], BUILT_IN) | {
            "seed": self.config.claims_seed
        }
        return Product(
            files=[self.folder / "claims.csv"],
            receipt=self.folder / "claims.json",
            digest=digest(record),
            provenance=record,
            witness=self.results / "claims",
            inputs=lambda: self.checks,
            contents=lambda: [verdicts.claims_csv(verdicts.checked(self.checks, self.results))],
        )

    def _report(self) -> Product:
        words = [
            (name, plan.digest, plan.config.title, plan.config.caption) for name, plan in self.figures.items()
        ]

        def contents() -> list[bytes]:
            tables = {
                key: rows
                for table in self._tables()
                for key, rows in store.load(self.results / table.path).items()
            }
            return [
                page.page(
                    self.figures, self.config.titles, tables, verdicts.checked(self.checks, self.results)
                )
            ]

        return Product(
            files=[self.folder / "README.md"],
            receipt=self.results / "report.json",
            digest=digest(words, self.config.titles, self._claims().digest),
            provenance={},
            witness=self.results,
            inputs=lambda: [*self._tables(), *self.checks],
            contents=contents,
        )

    def _tables(self) -> Iterator[Table]:
        yield from (plan.table for plan in self.figures.values())
        yield self.comparison

    def tasks(self) -> Iterator[Task]:
        """Every task. The claims come last, since finding their digests takes longest."""
        for table in self._tables():
            yield table
            yield from table.inputs
        yield from self.checks

    def prune(self) -> str:
        """Delete the cached results that nothing in this config uses, and their logs."""
        used = {Path(file).stem for task in self.tasks() for file in task.files()}
        folders = ("theory", "points", "simulation", "aggregation", "claims")
        found = [
            path
            for base in (self.results, self.results / "logs")
            for folder in folders
            for path in (base / folder).glob("*")
        ]
        unused = [
            path
            for path in found
            if path.stem not in used and re.fullmatch(r"\.?[0-9a-f]{20}\..+", path.name)
        ]
        megabytes = sum(path.stat().st_size for path in unused) / 1e6
        for path in unused:
            path.unlink()
        return f"Removed {len(unused)} unused file(s), {megabytes:.1f} MB."


def _with_hint(error: InputError, figure: str, defaults: Mapping[str, Any]) -> InputError:
    """A figure or a series that lacks what every new one needs is often a misspelt old one."""
    known = {
        f"{group}.{name}": keys or {}
        for group, figures in (defaults.get("figures") or {}).items()
        for name, keys in (figures or {}).items()
    }
    name, names = figure, list(known)
    if figure in known and len(error.path) > 4 and error.path[3] == "series":
        name, names = (str(error.path[4]), list(known[figure].get("series") or {}))
    if "required" in error.reason and name not in names and (hint := nearest(name, names)):
        return InputError(f"{error.reason} {name!r} is taken to be new.{hint}", *error.path)
    return error
