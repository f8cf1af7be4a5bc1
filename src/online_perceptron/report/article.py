"""Typesets figures/article.pdf. Its prose is in prose/, and each of its results is read from the build."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from online_perceptron.errors import PerceptronError
from online_perceptron.report import verdicts
from online_perceptron.report.entries import Entry
from online_perceptron.store.products import Contents
from online_perceptron.tasks.task import Digested

SOURCE = Path(__file__).with_name("prose")


@dataclass(frozen=True, eq=False)
class Article(Digested):
    entries: list[Entry]

    def contents(self, folder: Path) -> Contents:
        import typst

        claims = verdicts.read(folder / "claims.csv")
        build = {
            "claims": claims,
            "remarks": verdicts.read(folder / "remarks.csv"),
            "headline": verdicts.headline(claims),
            "figures": {entry.name: asdict(entry) for entry in self.entries},
        }
        # The parts are joined here, since Typst reads files only below one folder: that of the figures.
        text: Any = "\n".join(path.read_text("utf-8") for path in sorted(SOURCE.glob("*.typ"))).encode()
        try:
            pdf = typst.compile(text, root=folder, sys_inputs={"build": json.dumps(build)}, ignore_system_fonts=True)
        except typst.TypstError as error:
            raise PerceptronError(f"The article cannot be typeset: {error}") from None
        return [pdf], {}
