"""Says in a few words how two records of a figure differ."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from online_perceptron.figures.records import differences
from online_perceptron.runner.build import Build
from online_perceptron.store.products import read_check
from online_perceptron.store.receipts import as_recorded, read_receipt

NOT_HERE = "not yet computed here"


def why_stale(build: Build, name: str) -> str:
    figure = build.figure_of(name)
    if not build.files_of(name)[0].exists():
        return "new"
    if figure and build.is_waiting(figure):
        old = read_receipt(build.folder / f"{figure}.json").get("series", [])
        return _listed(differences(old, as_recorded(build.plan(figure).records))) or NOT_HERE
    product = build.product(name)
    check, new = read_check(product.check), as_recorded(product.provenance)
    if not check.digest:  # The code behind a clone's files may be older, and still give the same numbers.
        return _listed(_reasons(read_receipt(product.receipt) | {"code": {}, "versions": {}}, new)) or NOT_HERE
    if check.digest != product.digest:
        return _listed(_reasons(check.provenance, new)) or ("its looks changed" if figure else "what it shows changed")
    reasons = [f"{path.name} is missing" for path in product.files if not path.exists()]
    reasons += [f"{path.name} was edited" for path in product.edited()]
    return _listed([*reasons, *(f"{path} changed" for path in product.changed_inputs())]) or "its files were replaced"


def _listed(reasons: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(reasons))
    return ", ".join(distinct[:3]) + (f", and {len(distinct) - 3} more" if len(distinct) > 3 else "")


def _reasons(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    yield from differences(old.get("series", []), new.get("series", []))
    if None not in (old.get("seed"), new.get("seed")) and old["seed"] != new["seed"]:
        yield f"seed {old['seed']} → {new['seed']}"
    upgrades = [f"{name} {was} → {now}" for name, was, now in _changed(old, new, "versions") if name != "python"]
    yield from upgrades
    edited = [name for name, _, _ in _changed(old, new, "code")]
    yield from (f"the {name} was edited" for name in edited if name.startswith("rule "))
    stages = [name for name in edited if not name.startswith("rule ")]
    if stages and not upgrades:
        yield f"the {stages[0] if len(stages) == 1 else 'package’s'} code was edited"


def _changed(old: Mapping[str, Any], new: Mapping[str, Any], key: str) -> list[tuple[str, Any, Any]]:
    before = old.get(key, {})
    return [(name, before[name], now) for name, now in new.get(key, {}).items() if before.get(name, now) != now]
