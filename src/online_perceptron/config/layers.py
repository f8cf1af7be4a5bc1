"""Merges each layer of a config over those before it, and remembers where every value was written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from online_perceptron import limits
from online_perceptron.errors import InputError, KeyPath, located, nearest
from online_perceptron.model.values import first_fault

Model = TypeVar("Model", bound=BaseModel)
# Nested mappings whose leaves are `Written`.
Tree = dict[str, Any]
# For these keys a bare name is short for a mapping with this one key.
SHORT_FOR = {"rule": "name", "x": "quantity", "y": "quantity", "z": "quantity"}
# The layer of a value that is inherited or implied. The user did not write it here, so it is never refused as idle.
IMPLIED = -1


@dataclass(frozen=True, eq=False)
class Written:
    """A value, the keys that lead to it, and the number of its layer. None removes what it is merged over."""

    value: Any
    path: KeyPath
    layer: int


def as_tree(mapping: Mapping[Any, Any], layer: int, path: KeyPath = ()) -> Tree:
    if len(path) > limits.CONFIG_DEPTH:
        raise InputError(f"it has more than {limits.CONFIG_DEPTH} levels, which is the limit.", *path[:4])
    return {
        str(key): as_tree(value, layer, (*path, str(key)))
        if isinstance(value, Mapping)
        else Written(value, (*path, str(key)), layer)
        for key, value in mapping.items()
    }


def plain(tree: Any) -> Any:
    return {key: plain(item) for key, item in tree.items()} if isinstance(tree, dict) else tree.value


def leaves(tree: Any) -> Iterator[Written]:
    if isinstance(tree, dict):
        for item in tree.values():
            yield from leaves(item)
    elif tree is not None:
        yield tree


def looked_up(tree: Any, keys: Iterable[str | int]) -> Any:
    """What lies at these keys, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def mapping_at(tree: Tree, key: str) -> Tree:
    return tree[key] if isinstance(tree.get(key), dict) else {}


def last_layer(tree: Any) -> int:
    return max((leaf.layer for leaf in leaves(tree)), default=0)


def is_null(item: object) -> bool:
    return isinstance(item, Written) and item.value is None


def merged(base: Tree, overlay: Tree) -> Tree:
    """Mappings merge and keep their order; anything else replaces.

    A null with nothing to remove stays, since a panel's or a series' has yet to meet its figure's keys.
    """
    result = dict(base)
    for key, new in overlay.items():
        old = base.get(key)
        if is_null(new) and old is not None and not is_null(old):
            del result[key]
            continue
        if key in SHORT_FOR and old is not None and not is_null(old) and not is_null(new):
            old, new = _spelt_out(SHORT_FOR[key], old, new)
        result[key] = merged(old, new) if isinstance(old, dict) and isinstance(new, dict) else new
    return result


def _spelt_out(main: str, old: Any, new: Any) -> tuple[Any, Any]:
    """A bare name replaces a mapping that has one, and completes a mapping that has none."""
    old = old if isinstance(old, dict) else {main: old}
    if not isinstance(new, dict):
        return (old, {main: new}) if main == "name" and main not in old else (None, new)
    names = [plain(each[main]) for each in (old, new) if main in each]
    names = [getattr(name, "name", name) for name in names]
    is_another_rule = main == "name" and len(names) == 2 and names[0] != names[1]
    return {} if is_another_rule else old, new


def stacked(layers: Sequence[Mapping[str, Any]]) -> list[Tree]:
    """The config as it stands before any layer, and after each. The last is the whole."""
    trees: list[Tree] = [{}]
    for number, layer in enumerate(layers):
        tree = as_tree(layer, number)
        for written in filter(is_null, leaves(tree)):
            parents = list(written.path[:-1])
            if parents == ["titles"] or (parents[:1] == ["figures"] and len(parents) < 3):
                refuse_idle_removal(written, looked_up(trees[-1], parents) or {})
        trees.append(merged(trees[-1], tree))
    return trees


def refuse_idle_removal(null: Written, names: Any) -> None:
    if not isinstance(names, dict) or null.path[-1] not in names:
        hint = nearest(null.path[-1], names) if isinstance(names, dict) else ""
        advice = hint or " For one with no keys of its own, write {}."
        raise InputError(f"there is nothing of this name to remove.{advice}", *null.path)


def validated(model: type[Model], tree: Tree, path: KeyPath = ()) -> Model:
    try:
        return model.model_validate(plain(tree))
    except ValidationError as error:
        with located(*path):
            raise first_fault(error) from None
