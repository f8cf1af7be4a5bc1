"""What the kinds of series that show a learning student have in common."""

from collections.abc import Callable
from typing import Any

from online_perceptron import limits
from online_perceptron.errors import InputError, located
from online_perceptron.figures.series import Case, Series
from online_perceptron.figures.table import Part
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.quantities import measurable
from online_perceptron.model.teacher import Floats
from online_perceptron.tasks.batch import REFERENCE, Batch, divided
from online_perceptron.tasks.guided import GuidedBatch
from online_perceptron.tasks.landscape import Landscape, teacher_of
from online_perceptron.tasks.optimum import Optimized
from online_perceptron.tasks.packing import seconds_per_run
from online_perceptron.tasks.task import Task
from online_perceptron.tasks.theory import Curve, IfPossible, Limit


def show(
    series: Series,
    theory: Callable[[], list[Part]],
    simulation: Callable[[], list[Part]],
    shape: str = "",
    **traits: Any,
) -> None:
    """Add the theory, the simulation or both, as `show` asks."""
    asked, first = series["show"], series.case(series.places()[0])
    series.refuse_unknown_quantities(first)
    if asked == "both" and [*series.quantities.values()][-1] in first.bounds:
        asked = "theory"  # a simulation would only repeat the best parameter
    if asked == "theory" or (asked == "both" and has_theory(series, first)):
        series.comparison = series.add("theory", shape or "line", theory(), **traits)
    elif has_theory(series, first):
        hidden = [
            Part([*map(IfPossible, part.tasks)], [*map(IfPossible, part.references)], part.given) for part in theory()
        ]
        series.comparison = series.rows_of(hidden)
    if asked != "theory":
        _show_runs(series, simulation(), shape, traits)
    # `show` is a switch: the keys of what it turns off may stay.
    if asked == "theory":
        series.excuse("size", "runs", *(() if shape else ("marker", "filled", "quantiles", "trajectories")))
        series.excuse(*(("alpha", "average_over", "simulate_at") if series.along else ("points", "binned")))
    elif asked == "simulation" and not shape:
        series.excuse("line")


def _show_runs(series: Series, parts: list[Part], shape: str, traits: dict[str, Any]) -> None:
    if shape:
        series.add("simulation", shape, parts)
        return
    shape = "band" if series["marker"] == "band" else "markers"
    series.add(
        "simulation",
        shape,
        series.rows_of(parts, quantiles=series["quantiles"]),
        quantiles=series["quantiles"],
        **traits,
    )
    first_runs = [Part([part.first_runs], part.references, part.given) for part in parts if part.first_runs]
    for run in range(_trajectories(series)):
        series.add("simulation", "run", series.rows_of(first_runs, run=run), **traits)


def has_theory(series: Series, case: Case) -> bool:
    cases = with_reference(series, case)
    try:
        for each in cases:
            each.experiment.check_theory()
    except InputError:
        return False
    return series.reference != "theory"


def span(series: Series, experiment: Experiment) -> tuple[float, float]:
    """The first and the last α."""
    if series["alpha"] is None:
        raise InputError("this key is required: it says how long to learn.", *series.path[:3], "alpha")
    asked, last = series["alpha"]
    first = max(asked or 0, experiment.first_alpha)
    if last <= first:
        raise series.refuse("alpha", f"{last:g} is not after the start, {first:g}.")
    return first, last


def theory_task(series: Series, case: Case, alpha: Floats | None) -> Task:
    """The curve at `alpha`, or without any the limit."""
    with located(*series.path):
        case.experiment.check_theory()
    experiment = for_theory(case.experiment)
    if alpha is not None:
        return optimized(series, Curve(experiment, alpha), [case])
    slow = {"log_length", "memory", *experiment.rule.definition.memories} & {*series.quantities.values()}
    return optimized(series, Limit(experiment, tuple(sorted(slow))), [case])


def optimized(series: Series, task: Task, cases: list[Case]) -> Task:
    """The task as it is, or with the best parameters: in the limit if that is shown, else at the last α."""
    if not any(case.bounds for case in cases):
        return task
    with located(*series.path):
        cases[0].experiment.check_theory()
    in_the_limit = series.values["show"] == "limit" or (series.along and series["stationary"])
    return Optimized(
        task, tuple(case.bounds for case in cases), None if in_the_limit else span(series, cases[0].experiment)[1]
    )


def for_theory(experiment: Experiment) -> Experiment:
    """The theory is the same for all inputs, so they share one result."""
    return experiment.model_copy(update={"inputs": "spherical"}) if experiment.inputs != "spherical" else experiment


def theory_part(series: Series, case: Case, alpha: Floats | None) -> Part:
    if series.reference == "theory":
        raise series.refuse("reference", "'theory' is a reference for simulations alone.")
    references: list[Task] = [Landscape(teacher_of(case.experiment))] if series.reference == "best" else []
    if isinstance(series.reference, dict):
        references = [theory_task(series, _reference(series, case), alpha)]
    return Part([theory_task(series, case, alpha)], references, case.place)


def simulation_part(series: Series, case: Case, alpha: Floats) -> Part:
    references: list[Task] = [Landscape(teacher_of(case.experiment))] if series.reference == "best" else []
    if series.reference == "theory":
        references = [theory_task(series, case, alpha)]
    cases = with_reference(series, case)
    size = case.size if "size" in series.chosen | case.place else series["size"]
    seconds = sum(_seconds_per_run(series, each, size, alpha) for each in cases)
    series.context.spend(series["runs"] * seconds, *series.path)
    has_spread = "z" not in series.axes
    quantiles, trajectories = has_spread and series["quantiles"], has_spread and _trajectories(series)
    if quantiles and series["runs"] * len(alpha) > limits.KEPT_VALUES:
        reason = f"`runs` times `points` is past the limit for quantiles, {limits.KEPT_VALUES:g}."
        raise series.refuse("quantiles", reason)
    drawn = {"error", *series.quantities.values()} & {*measurable(case.experiment)}
    kept = (*sorted(drawn), *[REFERENCE] * (len(cases) - 1))

    def batch(numbers: range, kept: tuple[str, ...]) -> Task:
        experiments = tuple(each.experiment for each in cases)
        kind = GuidedBatch if any(each.rule.rate == "optimal" for each in experiments) else Batch
        return optimized(series, kind(experiments, alpha, size, series.context.seed, numbers, kept), cases)

    batches = [batch(numbers, kept if quantiles else ()) for numbers in divided(series["runs"], seconds)]
    return Part(batches, references, case.place, batch(range(trajectories), kept) if trajectories else None)


def _seconds_per_run(series: Series, case: Case, size: int, alpha: Floats) -> float:
    """It refuses a run that cannot be simulated."""
    largest = {name: most for name, (_, most) in case.bounds.items()}
    with located(*series.path):
        case.experiment.check_simulation(size, float(alpha.max()))
        if largest:
            case.experiment.replace(**largest).check_simulation(size, float(alpha.max()))
    return seconds_per_run(case.experiment, size, alpha)


def _trajectories(series: Series) -> int:
    """The top level's `runs` replaces every figure's, and may leave fewer runs than one would draw."""
    if series["trajectories"] > series["runs"] and "runs" not in series.context.overrides:
        raise series.refuse("trajectories", f"there are only {series['runs']} runs.")
    return min(series["trajectories"], series["runs"])


def with_reference(series: Series, case: Case) -> list[Case]:
    return [case, _reference(series, case)] if isinstance(series.reference, dict) else [case]


def _reference(series: Series, case: Case) -> Case:
    other = series.case(case.place, reference=True)
    if other.experiment.first_alpha != case.experiment.first_alpha:
        raise series.refuse("reference", "it must start at the same α as its series.")
    return other
