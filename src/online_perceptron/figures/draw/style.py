"""Our colours, and the Matplotlib settings that a figure is drawn with."""

import logging
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib import colors, font_manager, rcParams

from online_perceptron.errors import InputError, nearest
from online_perceptron.figures import tex
from online_perceptron.figures.draw.picture import StyleFile, Turn

COLOURS = {
    "blue": "#0072B2", "red": "#D55E00", "green": "#009E73",
    "purple": "#CC79A7", "orange": "#E69F00", "sky": "#56B4E9", "grey": "#6E6E6E",
}  # fmt: skip
STYLE_FILE = Path(__file__).with_name("journal.mplstyle")
# A style file may hold these, but they do not concern a picture. Matplotlib's own styles skip them too.
NO_STYLE = re.compile(
    r"backend|interactive|toolbar|timezone|webagg|savefig\.directory|date\.epoch|docstring|tk\.|figure\.(max_open|raise)"
)
# We lay the page out ourselves, at exactly its size.
OUR_LAYOUT = {"savefig.bbox": "standard", "figure.autolayout": False, "figure.constrained_layout.use": False}


def colour_of(colour: Any, after: int = 0) -> Any:
    """`after` colours of the cycle are taken already. Our black is the style's ink, which is white on a dark ground."""
    if not isinstance(colour, Turn):
        return rcParams["text.color"] if colour == "black" else COLOURS.get(colour, colour)
    cycle = rcParams["axes.prop_cycle"].by_key().get("color", [rcParams["text.color"]])
    is_ours = [*map(colors.to_hex, cycle[1:3])] == [COLOURS["blue"].lower(), COLOURS["red"].lower()]
    if colour.count <= len(cycle) or len(cycle) == 1:
        place = (after + colour.place) % len(cycle)
        return rcParams["text.color"] if is_ours and place == 0 else cycle[place]
    # More series than colours get a ramp. That of a user's cycle runs through its colours, so greys stay grey.
    share = colour.place / (colour.count - 1)
    ramp = matplotlib.colormaps["viridis"] if is_ours else colors.LinearSegmentedColormap.from_list("cycle", cycle)
    return ramp(0.9 * share if is_ours else share)


def typeset(text: str) -> str:
    """A label as the style's typesetter needs it."""
    return "\n".join(map(tex.as_label, text.split("\n"))) if rcParams["text.usetex"] else text


def journal_style(settings: Mapping[Any, Any]) -> Any:
    """A context with these settings over ours, in which the user's matplotlibrc does not count."""
    return matplotlib.style.context(["default", STYLE_FILE, _completed(settings), OUR_LAYOUT])


def _completed(settings: Mapping[Any, Any]) -> dict[Any, Any]:
    """The settings, with those of ours given up that would spoil them."""
    found = dict(settings)
    for axis, side in (("xtick", "top"), ("ytick", "right")):
        if found.get(f"{axis}.direction", "in") != "in":  # Ticks outside the frame would run into the legend.
            found.setdefault(f"{axis}.{side}", False)
    if found.get("lines.linewidth", 0) > 1.5:  # A thick line would hide our small markers.
        found.setdefault("lines.markersize", 2.5 * found["lines.linewidth"])
    if found.get("lines.markeredgewidth") == 0:  # An open marker is nothing but its edge.
        del found["lines.markeredgewidth"]
    return found


def settings_of(styles: Sequence[Any]) -> dict[Any, Any]:
    """Each style is a mapping, a style file, or the name of one of Matplotlib's."""
    settings = matplotlib.RcParams()
    for style in styles:
        for key, value in _read(style).items():
            if key not in rcParams:
                raise InputError(f"Matplotlib has no such setting of style.{nearest(key, rcParams.keys())}", key)
            try:
                settings.update({} if NO_STYLE.match(key) else {key: value})
            except (ValueError, TypeError) as error:
                raise InputError(str(error).removeprefix(f"Key {key}: "), key) from None
    found: dict[Any, Any] = dict(settings)
    _refuse_what_is_missing(found)
    return found | ({"font.family": _installed(found["font.family"], found)} if "font.family" in found else {})


def _read(style: Any) -> Mapping[Any, Any]:
    if isinstance(style, StyleFile):
        return _from_file(style.path)
    named: dict[str, Any] = {"default": matplotlib.rcParamsDefault, **matplotlib.style.library}
    if isinstance(style, str) and style not in named:
        raise InputError(f"there is no file or style of Matplotlib's named {style!r}.{nearest(style, named)}")
    return _of_style(named[style]) if isinstance(style, str) else style


def _of_style(settings: Any) -> dict[str, Any]:
    """Reading `backend` would make Matplotlib choose one."""
    return {key: settings[key] for key in settings if not NO_STYLE.match(key)}


def _from_file(path: str) -> Mapping[Any, Any]:
    """Matplotlib's reader skips a faulty line with a warning, which we make an error. It takes no byte-order mark."""
    log, warnings = logging.getLogger("matplotlib"), BufferingHandler(capacity=1000)
    level = log.level
    log.setLevel(logging.WARNING)
    log.addHandler(warnings)
    try:
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder) / "style").write_text(Path(path).read_text("utf-8-sig"), "utf-8")
            settings = matplotlib.rc_params_from_file(copy, use_default_template=False)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    finally:
        log.removeHandler(warnings)
        log.setLevel(level)
    faults = [each.getMessage().strip() for each in warnings.buffer if each.levelno >= logging.WARNING]
    if faults := [fault for fault in faults if not fault.startswith("Duplicate key")]:
        raise InputError(re.sub(r"in file .*?style['\")]*,", f"in {path},", faults[0].splitlines()[0]))
    return _of_style(settings)


def _refuse_what_is_missing(settings: Mapping[str, Any]) -> None:
    name = settings.get("image.cmap")
    if isinstance(name, str) and name not in matplotlib.colormaps:
        raise InputError(f"Matplotlib has no colour map {name!r}.{nearest(name, matplotlib.colormaps)}", "image.cmap")
    missing = [program for program in ("latex", "dvipng") if settings.get("text.usetex") and not shutil.which(program)]
    if missing:
        raise InputError(f"it needs the program {missing[0]}, which is not installed here.", "text.usetex")


def _installed(families: list[str], settings: Mapping[str, Any]) -> list[str]:
    """Matplotlib would warn of each missing font, for each text. One that is installed is enough."""
    if settings.get("text.usetex"):
        return families
    known = {font.name.lower() for font in font_manager.fontManager.ttflist}

    def fonts_of(family: str) -> list[str]:
        key: Any = f"font.{'sans-serif' if family in ('sans', 'sans serif') else family}"
        return settings.get(key, matplotlib.rcParamsDefault[key]) if key in rcParams else [family]

    found = [family for family in families if any(font.lower() in known for font in fonts_of(family))]
    if not found:
        wanted = ", ".join(font for family in families for font in fonts_of(family))
        raise InputError(
            f"no font of these is installed: {wanted}.{nearest(fonts_of(families[0])[0], known)}", "font.family"
        )
    return found
