"""A claim as a unit of the workflow."""

from dataclasses import dataclass
from pathlib import Path

from online_perceptron.claims.claim import Claim, Outcome, Sampled
from online_perceptron.digests import fingerprint
from online_perceptron.model.rules import BUILT_IN
from online_perceptron.pipeline import store
from online_perceptron.pipeline.code import code_digest, rule_digest
from online_perceptron.pipeline.tasks import Task


@dataclass(eq=False)
class Check(Task):
    stage = "claims"
    paper: str
    claim: Claim
    seed: int

    def parameters(self) -> list[object]:
        claim = self.claim
        stated = [each and each[1:] for each in (claim.printed, claim.corrected)]
        code = fingerprint([dict(claim.experiment), claim.measure, stated, claim.tolerance, claim.absolute])
        # The claim depends on every rule that its experiment or its code names.
        rules = [rule_digest(rule) for rule in BUILT_IN if repr(rule.name) in " ".join(code)]
        sampled = [code_digest("simulation"), self.seed] if isinstance(claim.measure, Sampled) else []
        return [code, rules, code_digest("theory"), sampled]

    def compute(self, threads: int, results: Path | None) -> store.Arrays:
        return self.claim.check(self.seed)._asdict()

    def outcome(self, results: Path) -> Outcome:
        return Outcome(**{name: value.item() for name, value in store.load(results / self.path).items()})

    def __str__(self) -> str:
        return f"{self.paper}, {self.claim.location}"
