"""What a job asks of a cluster. It follows from the job's size, and grows with each attempt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from online_perceptron.tasks.packing import Job

BASE_MEGABYTES = 1000


@dataclass(frozen=True)
class Resources:
    """`jobs_for` gives a rule's job by its wildcards, with any others that must fit into the same resources."""

    jobs_for: Callable[[Any], list[Job]]

    def threads(self, wildcards: Any) -> int:
        return max(job.threads() for job in self.jobs_for(wildcards))

    def megabytes(self, wildcards: Any, threads: int, attempt: int) -> int:
        most = max(job.megabytes(threads) for job in self.jobs_for(wildcards))
        return math.ceil(BASE_MEGABYTES + most) * int(2 ** (attempt - 1))

    def minutes(self, wildcards: Any, threads: int, attempt: int) -> int:
        """Three times the estimate, for slower nodes, and two minutes to start and to compile."""
        seconds = max(job.seconds(min(threads, job.threads())) for job in self.jobs_for(wildcards))
        return math.ceil(2 + 3 * seconds / 60) * int(2 ** (attempt - 1))
