"""Everything that a config asks for: the jobs, and the files that are made from their results."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from online_perceptron.claims import measurements
from online_perceptron.config.loading import Config
from online_perceptron.figures import cells
from online_perceptron.figures.plan import FigurePlan
from online_perceptron.figures.study import Study
from online_perceptron.report import article, gallery, verdicts
from online_perceptron.report.entries import Entry
from online_perceptron.store.receipts import Product, read_receipt
from online_perceptron.store.sources import files_digest, source_digest
from online_perceptron.tasks.packing import Job, packed

# These groups are the replication. Any other is the user's own.
REPLICATION = measurements.ALL_GROUPS
SUFFIXES = (".pdf", ".png", ".csv")


class Build(Study):
    """`root` is the folder of figures/ and results/. A product is named
    GROUP/NAME, GROUP/NAME:FORMAT, `claims`, `article`, or by its page.
    """

    def __init__(self, config: Config, root: Path) -> None:
        super().__init__(config, root / "results")
        self.folder = root / "figures"
        self.product = functools.cache(self._product)

    def figures_in(self, groups: Iterable[str]) -> list[str]:
        return [name for name in self.config.figures if name.split("/")[0] in groups]

    @property
    def own_groups(self) -> list[str]:
        return [group for group in self.config.top.figures if group not in REPLICATION]

    @functools.cached_property
    def claim_jobs(self) -> list[Job]:
        seed = self.config.top.claims_seed
        return [job for group in REPLICATION for job in packed(group, measurements.checks(group, seed))]

    def suffixes(self, figure: str) -> list[str]:
        formats = self.plan(figure).config.formats
        return [*SUFFIXES, *(f".{each}" for each in (self.config.top.formats if formats is None else formats))]

    def figure_of(self, product: str) -> FigurePlan | None:
        name = product.partition(":")[0]
        return self.plan(name) if name in self.config.figures else None

    def inputs(self, name: str) -> list[str]:
        """The files that a product is made from, as the Snakefile spells them."""
        if plan := self.figure_of(name):
            return [f"results/{plan.table}"]
        if name == "claims":
            return [f"results/{job.path}" for job in self.claim_jobs]
        shown = [f"figures/{figure}{'.pdf' if name == 'article' else '.json'}" for figure in self._shown_in(name)]
        return shown if "/" in name else [*shown, "figures/claims.csv", "figures/remarks.csv"]

    def _shown_in(self, page: str) -> list[str]:
        return self.figures_in([page.split("/")[0]] if "/" in page else REPLICATION)

    def _product(self, name: str) -> Product:
        receipt = self.folder / f"{name}.json"
        plan, suffix = self.figure_of(name), name.partition(":")[2]
        if plan and suffix:
            file = self.folder / f"{plan.name}.{suffix}"
            export = functools.partial(plan.drawing.export, self.results / plan.table, suffix)
            return Product([file], file.with_name(f".{file.name}.json"), plan.provenance, export)
        if plan:
            contents = functools.partial(plan.drawing.contents, self.results / plan.table)
            files = [self.folder / (name + suffix) for suffix in SUFFIXES]
            return Product(files, receipt, plan.provenance, contents, cells.agree)
        if name == "claims":
            code = {group: measurements.code_digest(group) for group in REPLICATION} | {
                "report": source_digest(verdicts.__name__)
            }
            provenance = {
                "code": code,
                "seed": self.config.top.claims_seed,
                "results": [job.path for job in self.claim_jobs],
            }
            contents = functools.partial(verdicts.contents, self.claim_jobs, self.results)
            return Product(
                [self.folder / "claims.csv", self.folder / "remarks.csv"], receipt, provenance, contents, cells.agree
            )
        entries = [Entry.of(self.plan(figure)) for figure in self._shown_in(name)]
        titles = {
            group: title
            for group, title in self.config.top.titles.items()
            if any(each.group == group for each in entries)
        }
        page = article.Article(entries) if name == "article" else gallery.Gallery(entries, titles, "/" not in name)
        sources = [*self._shown_in(name), *(["claims"] if "/" not in name else [])]
        text = files_digest("report/prose/*.typ" if name == "article" else "report/templates/*.jinja")
        provenance = {
            "page": page.digest,
            "text": text,
            "from": {source: self.product(source).digest for source in sources},
        }
        file = self.folder / (name + (".pdf" if name == "article" else ".md"))
        return Product([file], receipt, provenance, functools.partial(page.contents, self.folder))

    def prune(self) -> str:
        """Delete the cached results that neither this config nor any figure on disk uses."""
        used = {Path(path).stem for path in self._results_in_use()}
        folders = [base / stage for base in (self.results, self.results / "logs") for stage in STAGES]
        found = [path for folder in folders for path in folder.rglob("*") if re.search(OURS, path.name)]
        unused = [path for path in found if path.stem not in used]
        megabytes = sum(path.stat().st_size for path in unused) / 1e6
        for path in unused:
            path.unlink()
        return f"Removed {len(unused)} unused file(s), {megabytes:.1f} MB."

    def _results_in_use(self) -> Iterator[str]:
        records = [*map(read_receipt, self.folder.rglob("*.json")), self.product("claims").provenance]
        for record in (*records, *(plan.provenance for plan in self.plans(self.config.figures))):
            yield from (*record.get("results", ()), record.get("table", ""))
        yield from self.fetched


STAGES = ("theory", "points", "simulation", "aggregation", "claims")
OURS = r"(^|\.)[0-9a-f]{20}\.(npz|log)$|^\.[0-9a-f]{12}\.partial$"
