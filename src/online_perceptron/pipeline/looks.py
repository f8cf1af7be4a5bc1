"""Gives each series of a panel a name, a label and a look, where the config gives none."""

from typing import Any, get_args

from online_perceptron.config import schema
from online_perceptron.pipeline import symbols
from online_perceptron.pipeline.aggregation import Source
from online_perceptron.pipeline.sources import Role, Sources
from online_perceptron.plotting.picture import Trace

COLOURS = get_args(schema.Colour)[:-1]
LINES = get_args(schema.Line)
MARKERS = get_args(schema.Marker)[:-1]


class Wardrobe:
    """Hands out colours, lines and markers in turn.

    Where two or three series share the panel's sweep they form a family: colour then tells the
    swept value, which the margin names, and the line or marker tells the series.
    """

    def __init__(self, panel: schema.Panel, flow: bool) -> None:
        self.panel, self.flow = panel, flow
        self.curves = sum(series.show not in ("limit", "best") for series in panel.series.values())
        self.labels: dict[str, int] = {}
        self.values: dict[str, int] = {}

    def traces(self, sources: Sources, found: dict[Role, Source]) -> dict[Role, Trace]:
        member, looks = sources.member, sources.member.series
        name, setting = _names(sources)
        own, tag = looks.label or member.name, ""
        if "limit" in found:
            label = _joined(own, setting) or name
            label, tag, turn, colour = (label, "", 0, "black") if self.flow else ("", label, 0, "grey")
        elif 1 < self.curves <= 3 and setting and member.chosen.keys() <= self.panel.sweep.keys():
            label, tag = own, "" if setting in self.values else setting
            turn, colour = (_turn(self.labels, label), COLOURS[_turn(self.values, setting) % len(COLOURS)])
        else:
            alone = self.curves == 1 and setting and not looks.label and "show" not in looks.model_fields_set
            label = setting if alone else _joined(own, setting) or name
            turn = _turn(self.labels, label)
            colour = COLOURS[turn % len(COLOURS)]

        shapes: dict[Role, Any] = {
            "theory": "line",
            "simulation": "band" if looks.marker == "band" else "markers",
            "limit": "point" if self.flow else "guide",
        }
        jumps = (member.settings.show, sources.x, sources.y) == ("best", "wedge", "overlap")
        return {
            role: Trace(
                rows=source.digest,
                name=name,
                kind="simulation" if role == "simulation" else "theory",
                shape=shapes[role],
                label=label,
                colour=looks.color or colour,
                line=looks.line or LINES[turn % len(LINES)],
                marker=str(looks.marker) if looks.marker in MARKERS else MARKERS[turn % len(MARKERS)],
                filled=looks.filled or role == "limit",
                joined=len(found) == 1 and bool(sources.reference or sources.swept),
                tag="" if index else tag,
                slope=None if index or role == "limit" else member.settings.slope,
                jumps=jumps,
                from_start=role != "limit" and not (sources.swept or member.settings.binned),
            )
            for index, (role, source) in enumerate(found.items())
        }


def _names(sources: Sources) -> tuple[str, str]:
    """A member's name in the CSV, and its swept values as a legend shows them."""
    member, case = sources.member, sources.first_case()
    values = {key: case.values[key] for key in member.chosen}
    name = _joined(member.name, *(symbols.setting_name(key, value) for key, value in values.items()))
    settings = [
        symbols.setting_label(key, value, symbols.digits_for(member.sweeps[key].values))
        for key, value in values.items()
    ]
    return name or case.experiment.rule.name, _joined(*settings)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _turn(seen: dict[str, int], key: str) -> int:
    return seen.setdefault(key, len(seen))
