"""The legend of a panel."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from online_perceptron.figures.draw.panels import Stroke
from online_perceptron.figures.draw.style import colour_of, typeset
from online_perceptron.figures.draw.wrapping import LINE_SPACING, wrapped
from online_perceptron.figures.shapes.shape import Key

MOST_COLUMNS = 5


def entries_of(strokes: list[Stroke]) -> dict[str, Line2D]:
    """An entry for each label, and then those that explain what is drawn beside the series."""
    entries = {}
    for label in dict.fromkeys(stroke.trace.label for stroke in strokes):
        own = [stroke for stroke in strokes if stroke.trace.label == label]
        if label and (keys := [key for trace, _, pen in own if (key := trace.shape.key(pen))]):
            entries[_with_notes(label, own)] = _handle(keys)
    further: dict[str, list[Key]] = {}
    for trace, columns, pen in strokes:
        for text, key in filter(None, (shape.own_entry(columns, pen) for shape in (trace.shape, *trace.companions))):
            further.setdefault(text, []).append(key)
    return entries | {text: _handle(keys) for text, keys in further.items()}


def _with_notes(label: str, strokes: list[Stroke]) -> str:
    """Where traces share a label, each note says whose it is."""
    noted = [stroke.trace for stroke in strokes if stroke.trace.note]
    has_both = len({stroke.trace.source for stroke in strokes}) > 1
    notes = []
    for trace in noted:
        is_a_measurement = has_both and trace.source == "simulation"
        whose = ", ".join(filter(None, [trace.setting, "simulated" if is_a_measurement else ""]))
        notes.append(f"{whose}: {trace.note}" if whose else trace.note)
    return f"{label} ({'; '.join(notes)})" if notes else label


def _handle(keys: list[Key]) -> Line2D:
    """The keys laid over one another, in the style's ink if their colours differ."""
    look: Key = {"linestyle": "none"}
    for key in keys:
        look |= key
    if len({str(key["color"]) for key in keys}) > 1:
        look |= {name: colour_of("black") for name in look if name.endswith("color") and look[name] != "none"}
    return Line2D([], [], **look)


def add_legend(axes: Axes, entries: dict[str, Line2D], width: float, most_columns: int, **options: Any) -> Legend:
    """In as many columns as fit within a width in pixels. If one is too wide, its texts are broken into lines."""
    handles, texts = [*entries.values()], [*map(typeset, entries)]
    counts = {math.ceil(len(entries) / math.ceil(len(entries) / most)) for most in range(1, most_columns + 1)}
    for columns in sorted(counts, reverse=True):
        legend = axes.legend(handles, texts, ncols=columns, **options)
        if (excess := legend.get_window_extent().width - width) <= 0:
            break
    else:
        widths = [text.get_window_extent().width for text in legend.get_texts()]
        shares = [(max(widths) - excess) / each for each in widths]
        legend = axes.legend(handles, [*map(typeset, map(wrapped, entries, shares))], **options)
        for text in legend.get_texts():
            text.set_linespacing(LINE_SPACING)
    legend.set_in_layout(False)
    return legend
