"""What the process that plans a build tells those on a cluster's nodes, which inherit its environment."""

import json
import os
from typing import Any

from online_perceptron.config.rule_files import RuleFiles
from online_perceptron.errors import PerceptronError
from online_perceptron.model.declaration import RULES
from online_perceptron.tasks.task import RULE_DIGESTS, rule_digest

VARIABLE = "ONLINE_PERCEPTRON_BUILD"


def tell_nodes(rule_files: RuleFiles, is_forced: bool) -> None:
    """A node takes over the digests of the user's rules, since it may round the values that they read otherwise."""
    digests = {name: rule_digest(rule) for name, rule in RULES.items() if not rule.is_built_in}
    os.environ[VARIABLE] = json.dumps({"rules": digests, "code": rule_files.code, "is_forced": is_forced})


def take_over(rule_files: RuleFiles) -> None:
    told = _told()
    if told and told["code"] != rule_files.code:
        raise PerceptronError("A rule file was edited after this job was queued. Run again.")
    RULE_DIGESTS.update({RULES[name]: digest for name, digest in told.get("rules", {}).items() if name in RULES})


def is_forced() -> bool:
    """Whether the user has forced jobs. They then compute even the results that earlier files hold."""
    return bool(_told().get("is_forced"))


def _told() -> dict[str, Any]:
    return json.loads(os.environ.get(VARIABLE, "{}"))
