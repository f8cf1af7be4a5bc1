"""Refuses a value that asks for something which no series of its figure does."""

from online_perceptron.config.layers import Tree, Written, is_null, leaves
from online_perceptron.errors import InputError, unknown
from online_perceptron.figures.kinds import KINDS
from online_perceptron.figures.series import Series, rule_parameters
from online_perceptron.model.experiment import place_of

# These only say how much to compute, or of what. Where no series takes one, nothing misleads.
HARMLESS = ("alpha", "size", "runs", "points", "experiment")


def refuse_idle_values(figure: Tree, everyone: list[Series]) -> None:
    """Those of earlier layers are let be, since the last one may well override them."""
    in_force = {leaf for series in everyone for leaf in series.kind.in_force(series)}
    last = max((leaf.layer for leaf in leaves(figure)), default=0)
    panels = [panel for panel in _mapping(figure.get("panels")).values() if isinstance(panel, dict)]
    for key, value in (pair for panel in (figure, *panels) for pair in panel.items()):
        is_ours = key in ("experiment", "series") or any(key in kind.model_fields for kind in KINDS)
        if is_ours and not (key in HARMLESS and not any(_takes(series, key) for series in everyone)):
            for leaf in leaves(value):
                if leaf.layer == last and leaf not in in_force and not is_null(leaf):
                    raise InputError(f"this value would have no effect: {_why(leaf, key, everyone)}", *leaf.path)


def _mapping(value: object) -> Tree:
    return value if isinstance(value, dict) else {}


def _takes(series: Series, key: str) -> bool:
    return series.kind.LEARNS if key == "experiment" else key in type(series.kind).model_fields


def _why(leaf: Written, key: str, everyone: list[Series]) -> str:
    ending = leaf.path[-2:]
    if ending[0] == "optimize":
        known = [name for series in everyone for name in rule_parameters(series.experiment)]
        if ending[1] not in known:
            return unknown("parameter", ending[1], dict.fromkeys(known))
    if ending[0] == "rule" and any(ending[1] in getattr(series.kind, "optimize", ()) for series in everyone):
        return "it is optimized too. Remove one of the two."
    for parameter in {parameter for series in everyone for parameter in series.sweeps}:
        steps = ["size"] if parameter == "size" else place_of(parameter)
        if "sweep" not in leaf.path and all(step in leaf.path[-3:] for step in steps):
            return "it is swept too. Change the sweep, or remove one of the two."
    if "reference" in leaf.path[-3:]:
        return "it is for a series with an excess on an axis."
    if key not in ("experiment", "series") and not any(_takes(series, key) for series in everyone):
        return f"it is for {takers_of(key)}, and no series here is one."
    return "each series or panel that it could apply to sets its own, or does not depend on it."


def takers_of(key: str) -> str:
    return " or ".join(kind.NAME for kind in KINDS if key in kind.model_fields)
