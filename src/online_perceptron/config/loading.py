"""A whole config: its layers merged, its keys checked and its rules declared."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from online_perceptron.config import layers, rule_files, schema
from online_perceptron.config.layers import Tree
from online_perceptron.errors import InputError, nearest, unknown
from online_perceptron.model.values import refuse_unknown_keys

TOP_KEYS = [*schema.TopLevel.model_fields]


class Config:
    """`top` has the checked keys, and `figures` each figure's own as GROUP/NAME.

    With `allow_other_keys`, top-level keys that are not ours are set aside in `other_keys`, for the user's own rules.
    """

    def __init__(self, stack: Sequence[Mapping[str, Any]], allow_other_keys: bool = False) -> None:
        self.as_given = repr(stack)
        self.other_keys = [key for layer in stack for key in layer if key not in TOP_KEYS and allow_other_keys]
        self.stack = stack = [{key: layer[key] for key in layer if key not in self.other_keys} for layer in stack]
        trees = layers.stacked(stack)
        self.top = layers.validated(schema.TopLevel, trees[-1])
        # A figure may be `like` one that a later layer removes. It is then like that figure as it last was.
        written: dict[str, Tree] = {}
        for tree in trees:
            written |= _figures_in(tree)
        names = [f"{group}/{name}" for group, figures in self.top.figures.items() for name in figures]
        self.figures = {name: _inherited(name, written, ()) for name in names}
        groups = {group for layer in stack for group in layer.get("figures") or ()}
        for group in self.top.titles:
            if group not in groups:
                raise InputError(unknown("group", group, self.top.figures), "titles", group)
        self.rule_files = rule_files.load(self.top.rule_files)

    def hint(self, figure: str, error: InputError) -> InputError:
        """A figure or a series that lacks what every new one needs is often a misspelt old one."""
        first = self.stack[0].get("figures") or {}
        known = {f"{group}.{name}": keys for group in first for name, keys in (first[group] or {}).items()}
        name, names = figure.replace("/", "."), list(known)
        if name in known and len(error.path) > 4 and error.path[3] == "series":
            name, names = str(error.path[4]), list(known[name].get("series") or {})
        if "required" in error.reason and name not in names and nearest(name, names):
            return InputError(f"{error.reason} {name!r} is taken to be new.{nearest(name, names)}", *error.path)
        return error


def refuse_other_keys(config: Config) -> None:
    refuse_unknown_keys(config.other_keys, TOP_KEYS)


def similar_keys(config: Config) -> Iterator[str]:
    """A note on each of the user's own keys that could be one of ours, misspelt."""
    for key in dict.fromkeys(config.other_keys):
        for ours in difflib.get_close_matches(str(key).lower(), TOP_KEYS, n=1, cutoff=0.75):
            yield f"The config's key {key!r} is left to your own rules. If it is for the figures, write {ours!r}."


def _figures_in(tree: Tree) -> dict[str, Tree]:
    def mappings(within: Any) -> dict[str, Tree]:
        return {key: item for key, item in within.items() if isinstance(item, dict)} if isinstance(within, dict) else {}

    groups = mappings(tree.get("figures"))
    return {f"{group}/{name}": keys for group in groups for name, keys in mappings(groups[group]).items()}


def _inherited(name: str, written: dict[str, Tree], heirs: tuple[str, ...]) -> Tree:
    """A figure's keys, over those of the figure that it is `like`."""
    own = dict(written[name])
    like = own.pop("like", None)
    if like is None or like.value is None:
        return own
    if like.value not in written:
        raise InputError(unknown("figure", like.value, written), *like.path)
    if like.value in (*heirs, name) or len(heirs) > 20:
        raise InputError(f"{' is like '.join([*heirs, name, like.value])}, which does not end.", *like.path)
    model = _inherited(like.value, written, (*heirs, name))
    # The model's title and caption describe the model. Its other keys count as an earlier layer.
    return layers.merged(_earlier({key: model[key] for key in model if key not in ("title", "caption")}), own)


def _earlier(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _earlier(item) for key, item in tree.items()}
    return layers.Written(tree.value, tree.path, layers.IMPLIED)
