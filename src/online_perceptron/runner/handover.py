"""What the process that plans a build tells those on a cluster's nodes, which inherit its environment."""

import json
import os
from collections.abc import Iterable
from typing import Any

from online_perceptron.config.rule_files import RuleFiles
from online_perceptron.errors import PerceptronError
from online_perceptron.model.declaration import RULES
from online_perceptron.store.fingerprints import digest
from online_perceptron.tasks.task import RULE_DIGESTS, rule_digest

VARIABLE = "ONLINE_PERCEPTRON_BUILD"


def tell_nodes(rule_files: RuleFiles, forced_stages: Iterable[str]) -> None:
    """A node takes over the digests of the user's rules, since it may round the values that they read otherwise.

    Each module of a workflow has its own rule files, and tells its digests under their checksums.
    """
    digests = {name: rule_digest(rule) for name, rule in RULES.items() if not rule.is_built_in}
    told = _told() | {digest(rule_files.checksums): digests, "forced": sorted(forced_stages)}
    os.environ[VARIABLE] = json.dumps(told)


def take_over(rule_files: RuleFiles) -> None:
    told, key = _told(), digest(rule_files.checksums)
    if told and key not in told:
        raise PerceptronError("A rule file was edited after this job was queued. Run again.")
    RULE_DIGESTS.update({RULES[name]: each for name, each in told.get(key, {}).items() if name in RULES})


def is_forced(stage: str) -> bool:
    """A job that the user has forced computes even the results that earlier files hold."""
    return stage in _told().get("forced", ())


def _told() -> dict[str, Any]:
    return json.loads(os.environ.get(VARIABLE, "{}"))
