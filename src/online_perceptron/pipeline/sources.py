"""Decides which tasks give a series its theory and its simulation."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from online_perceptron import limits
from online_perceptron.errors import InputError, located
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats
from online_perceptron.pipeline import grids
from online_perceptron.pipeline.aggregation import EXCESSES, Piece, Source
from online_perceptron.pipeline.members import Case, Member
from online_perceptron.pipeline.tasks import Batch, Curve, Landscape, Task, Values
from online_perceptron.statistics import BATCH, batches

Role = Literal["theory", "simulation", "limit"]
TEACHER_ONLY = ("overlap", "error", "prediction_error", "ability")


@dataclass(frozen=True)
class Sources:
    """The sources of one member's traces, in a panel with these axes."""

    member: Member
    x: str
    y: str
    log: bool
    seed: int

    @property
    def swept(self) -> bool:
        return self.x in self.member.sweeps

    @property
    def reference(self) -> object:
        return self.member.settings.reference if {self.x, self.y} & set(EXCESSES) else None

    def __iter__(self) -> Iterator[tuple[Role, Source]]:
        show, path = self.member.settings.show, self.member.path
        if {self.x, self.y} & set(EXCESSES) and self.reference is None:
            raise InputError(
                "an excess needs one: theory, best, or changes to the experiment.", *path, "reference"
            )
        if show in ("best", "landscape"):
            yield "theory" if self.swept or show == "landscape" else "limit", self._teacher()
            return
        if show == "limit":
            yield "limit", self._values(None)
        elif show == "theory" or (show == "both" and self.has_theory()):
            yield "theory", self.theory()
        if show in ("both", "simulation"):
            yield "simulation", self._ensembles()

    def theory(self) -> Source:
        return self._values(self._x_values) if self.swept else self._curve()

    def first_case(self) -> Case:
        return self._cases(self._first_value)[0]

    def values_along_x(self) -> list[float] | None:
        return self._along(self._cases(self._x_values))

    @property
    def _x_values(self) -> list[object] | None:
        return self.member.sweeps[self.x].values if self.swept else None

    @property
    def _first_value(self) -> list[object] | None:
        return self._x_values and self._x_values[:1]

    def has_theory(self) -> bool:
        cases = [
            self.first_case(),
            *(self._references(self._first_value) if isinstance(self.reference, dict) else []),
        ]
        with contextlib.suppress(InputError):
            for case in cases:
                case.experiment.check_theory()
            return self.reference != "theory"
        return False

    def _cases(self, values: list[object] | None, reference: bool = False) -> list[Case]:
        """A case for each value along x, in rising order, or else the only one."""
        if values is None:
            return [self.member.case({}, reference)]
        cases = {}
        for value in values:
            at = (case := self.member.case({self.x: value}, reference)).values[self.x]
            if not (isinstance(at, int | float) and math.isfinite(at) and (at > 0 or not self.log)):
                raise InputError(
                    f"{value!r} has no place on {'a logarithmic' if self.log else 'an'} axis.",
                    *self.member.sweeps[self.x].path,
                )
            cases[at] = case
        return [cases[at] for at in sorted(cases)]

    def _along(self, cases: list[Case]) -> list[float] | None:
        return [float(case.values[self.x]) for case in cases] if self.x in cases[0].values else None

    def _theories(self, cases: list[Case]) -> list[Experiment]:
        with located(*self.member.path):
            if self.reference == "theory":
                raise InputError("'theory' is a reference for simulations alone.", "reference")
            for case in cases:
                case.experiment.check_theory()
        return [case.experiment for case in cases]

    def _teacher(self) -> Source:
        landscape = self.member.settings.show == "landscape"
        if self.y not in TEACHER_ONLY or (landscape and self.x != "overlap"):
            needs = "`x: overlap` and " * landscape + f"a y of {', '.join(TEACHER_ONLY)}"
            raise InputError(f"{self.member.settings.show!r} needs {needs}.", *self.member.path, "show")
        cases = self._cases(self._x_values)
        overlaps = np.sin(np.linspace(-1, 1, 201) * np.pi / 2).round(12) if landscape else None
        task = Landscape([case.experiment for case in cases], overlaps, self.x == "wedge")
        return Source(self.x, self.y, [Piece([task], [], None if task.along_wedge else self._along(cases))])

    def _values(self, values: list[object] | None) -> Source:
        cases = self._cases(values)
        experiments = self._theories(cases)
        alpha = (
            None if self.member.settings.stationary or not values else self._window(experiments[0], math.inf)
        )
        references: list[Task] = [Landscape(experiments)] if self.reference == "best" else []
        if isinstance(self.reference, dict):
            references = [Values(self._theories(self._references(values)), alpha)]
        return Source(self.x, self.y, [Piece([Values(experiments, alpha)], references, self._along(cases))])

    def _curve(self) -> Source:
        (experiment,) = self._theories(self._cases(None))
        alpha = grids.theory_grid(experiment, *self._span(experiment), self._log_alpha)
        references: list[Task] = [Landscape([experiment])] if self.reference == "best" else []
        if isinstance(self.reference, dict):
            references = [Curve(self._theories(self._references(None))[0], alpha)]
        return Source(self.x, self.y, [Piece([Curve(experiment, alpha)], references)])

    def _references(self, values: list[object] | None) -> list[Case]:
        others = self._cases(values, True)
        if others[0].experiment.first_alpha != self.first_case().experiment.first_alpha:
            raise InputError("it must start at the same α as its series.", *self.member.path, "reference")
        return others

    def _ensembles(self) -> Source:
        settings = self.member.settings
        values = (settings.simulate_at or self._x_values) if self.swept else None
        if len(values or [0]) * math.ceil(settings.runs / BATCH) > limits.BATCHES:
            raise InputError(
                f"this makes more than {limits.BATCHES} batches, which is the limit.",
                *self.member.path,
                "runs",
            )
        others = self._references(values) if isinstance(self.reference, dict) else None
        pieces = []
        for index, case in enumerate(self._cases(values)):
            alpha = self._simulated_alpha(case)
            references: list[Task] = self._batches(others[index], alpha) if others else []
            if self.reference == "best":
                references = [Landscape([case.experiment])]
            elif self.reference == "theory":
                with located(*self.member.path):
                    case.experiment.check_theory()
                references = [Curve(case.experiment, alpha)]
            pieces.append(Piece(self._batches(case, alpha), references, self._along([case])))
        return Source(self.x, self.y, pieces)

    def _batches(self, case: Case, alpha: Floats) -> list[Task]:
        with located(*self.member.path):
            case.experiment.check_simulation(case.size, alpha.max())
        return [
            Batch(case.experiment, alpha, case.size, self.seed, runs)
            for runs in batches(self.member.settings.runs)
        ]

    def _simulated_alpha(self, case: Case) -> Floats:
        experiment, settings = case.experiment, self.member.settings
        first, last = self._span(experiment)
        if self.swept:
            return self._window(experiment, case.size)
        points = settings.points or (200 if self.member.series.marker == "band" else 20)
        grid = grids.binned_grid if settings.binned else grids.simulation_grid
        alpha = grid(experiment, first, last, points, self._log_alpha, case.size)
        return alpha[alpha.mean(1) >= min(first - 1e-9, alpha[-1].mean())]

    def _window(self, experiment: Experiment, size: float) -> Floats:
        """The α at the end of a run over which it is averaged."""
        first, last = self._span(experiment)
        window = self.member.settings.average_over or (last - first) / 2
        if window > last - first:
            raise InputError(
                f"{window:g} is longer than the run, {last - first:g}.", *self.member.path, "average_over"
            )
        return grids.binned_grid(experiment, last - window, last, 1, False, size, 50)

    @property
    def _log_alpha(self) -> bool:
        """Whether α is spaced in equal ratios, as on a log axis and along a flow."""
        return self.log or self.x != "alpha"

    def _span(self, experiment: Experiment) -> tuple[float, float]:
        if self.member.settings.alpha is None:
            raise InputError(
                "this key is required: it says how long to learn.", *self.member.path[:3], "alpha"
            )
        asked, last = self.member.settings.alpha
        first = max(asked or 0, experiment.first_alpha)
        if last <= first:
            raise InputError(f"{last:g} is not after the start, {first:g}.", *self.member.path, "alpha")
        return first or (last / 1000 if self.log and self.x == "alpha" else 0), last
