"""What the report says about a figure: its parameters, and how far simulation lies from theory."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from online_perceptron.pipeline import store
from online_perceptron.pipeline.aggregation import COLUMNS
from online_perceptron.pipeline.figures import FigurePlan, Planned
from online_perceptron.pipeline.symbols import parameters

SHOWN = {"best": "least possible error", "landscape": "E(R)", "limit": "α → ∞"}
HEADER = ("Series", "Parameters", "N", "Runs", "Simulation − theory")


def _notes(record: Mapping[str, Any]) -> list[str]:
    notes = parameters(record["experiment"])
    notes += [
        f"{key} from {values[0]:g} to {values[-1]:g}" for key, values in record.get("sweep", {}).items()
    ]
    notes += [f"to α = {record['alpha']:g}"] if "alpha" in record else []
    notes += [SHOWN[record["show"]]] if record["show"] in SHOWN else []
    if reference := record.get("reference"):
        notes.append(
            f"against {reference if isinstance(reference, str) else ', '.join(parameters(reference))}"
        )
    return notes


def series_rows(plan: FigurePlan, tables: store.Arrays | None = None) -> tuple[str, list[list[str]]]:
    """What all series share, and a row for each. With `tables`, it ends with the distance from theory."""
    records = plan.provenance["series"]
    notes = [*map(_notes, records)]
    shared = [note for note in notes[0] if len(notes) > 1 and all(note in others for others in notes)]
    rows = [
        [
            ": ".join(filter(None, [record["panel"], record["series"]])),
            ", ".join(note for note in own if note not in shared),
            str(record.get("size", "")),
            str(record.get("runs", "")),
            *([distance(planned, tables)] if tables else []),
        ]
        for planned, record, own in zip(plan.series, records, notes, strict=True)
    ]
    return f"All series: {', '.join(shared)}." if shared else "", rows


def distance(planned: Planned, tables: store.Arrays) -> str:
    """The mean and the largest difference in y, at equal α or at equal values of a swept x."""
    if "simulation" not in planned.traces:
        return ""
    simulated = dict(zip(COLUMNS, tables[planned.traces["simulation"].rows].T, strict=True))
    if planned.theory:
        theory = dict(zip(COLUMNS, tables[planned.theory.digest].T, strict=True))
        along = "x" if planned.sources.swept else "alpha"
        gaps = simulated["y"] - np.interp(simulated[along], theory[along], theory["y"])
    elif planned.sources.reference == "theory":
        gaps = simulated["y"]
    else:
        return "no theory at N = ∞"
    if not (known := np.isfinite(gaps)).any():
        return ""
    worst = np.nanargmax(np.where(known, abs(gaps), np.nan))
    sem = f" ± {simulated['sem'][worst]:.1g}" if np.isfinite(simulated["sem"][worst]) else ""
    return f"mean {gaps[known].mean():+.2g}, at most {gaps[worst]:+.2g}{sem}".replace("-", "−")
