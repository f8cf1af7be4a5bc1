"""Says in a few words how two records of a figure differ."""

from collections.abc import Iterator, Mapping
from typing import Any

from online_perceptron.figures.records import differences
from online_perceptron.store.receipts import Product, as_recorded, read_receipt


def why_stale(product: Product) -> str:
    old, new = read_receipt(product.receipt), as_recorded(product.provenance)
    if not old:
        return "new"
    if old.get("digest") == product.digest:
        missing = [path.name for path in product.files if not path.exists()]
        edited = [path.name for path in product.edited()]
        return (
            f"{missing[0]} is missing" if missing else f"{edited[0]} was edited" if edited else "not yet computed here"
        )
    reasons = list(dict.fromkeys(_reasons(old, new)))
    more = f", and {len(reasons) - 3} more" if len(reasons) > 3 else ""
    return ", ".join(reasons[:3]) + more or ("its looks changed" if "series" in new else "what it shows changed")


def _reasons(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    yield from differences(old.get("series", []), new.get("series", []))
    if None not in (old.get("seed"), new.get("seed")) and old["seed"] != new["seed"]:
        yield f"seed {old['seed']} → {new['seed']}"
    upgrades = [f"{name} {was} → {now}" for name, was, now in _changed(old, new, "versions")]
    yield from upgrades
    edited = [name for name, _, _ in _changed(old, new, "code")]
    yield from (f"the {name} was edited" for name in edited if name.startswith("rule "))
    stages = [name for name in edited if not name.startswith("rule ")]
    if stages and not upgrades:
        yield f"the {stages[0] if len(stages) == 1 else 'package’s'} code was edited"


def _changed(old: Mapping[str, Any], new: Mapping[str, Any], key: str) -> list[tuple[str, Any, Any]]:
    before = old.get(key, {})
    return [(name, before[name], now) for name, now in new.get(key, {}).items() if before.get(name, now) != now]
