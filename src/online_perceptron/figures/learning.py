"""What the kinds of series that show a learning student have in common."""

from collections.abc import Callable, Iterable

from online_perceptron.cache.guided import GuidedBatch
from online_perceptron.cache.landscape import Landscape, teacher_of
from online_perceptron.cache.simulation import Batch
from online_perceptron.cache.task import Task
from online_perceptron.cache.theory import Curve, IfPossible, Limit
from online_perceptron.engines import costs
from online_perceptron.engines.statistics import batches
from online_perceptron.errors import InputError, located
from online_perceptron.figures.series import Case, Series
from online_perceptron.figures.table import Part, Rows
from online_perceptron.model.experiment import Experiment
from online_perceptron.model.teacher import Floats


def show(
    series: Series, theory: Callable[[], list[Part]], simulation: Callable[[], list[Part]], **traits: object
) -> None:
    """Add the theory, the simulation or both, as `show` asks."""
    asked, first = series["show"], series.case(series.places()[0])
    series.refuse_unknown_quantities(first.experiment)
    if asked == "theory" or (asked == "both" and has_theory(series, first)):
        series.comparison = series.add("theory", "line", theory(), **traits)
    elif has_theory(series, first):
        hidden = [Part(_optional(part.tasks), _optional(part.references), part.given) for part in theory()]
        series.comparison = Rows(series.quantities, hidden)
    if asked != "theory":
        series.add("simulation", "band" if series["marker"] == "band" else "markers", simulation(), **traits)
    # `show` is a switch: the keys of what it turns off may stay.
    series.excuse(*{"theory": ("size", "runs", "marker", "filled"), "simulation": ("line",)}.get(asked, ()))


def _optional(tasks: Iterable[Task]) -> list[Task]:
    return [IfPossible(task) for task in tasks]


def has_theory(series: Series, case: Case) -> bool:
    experiments = experiments_of(series, case)
    try:
        for experiment in experiments:
            experiment.check_theory()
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


def theory_task(series: Series, experiment: Experiment, alpha: Floats | None) -> Task:
    """The curve at `alpha`, or without any the limit."""
    with located(*series.path):
        experiment.check_theory()
    experiment = for_theory(experiment)
    if alpha is not None:
        return Curve(experiment, alpha)
    slow = {"log_length", "memory", *experiment.rule.definition.memories} & {*series.quantities.values()}
    return Limit(experiment, tuple(sorted(slow)))


def for_theory(experiment: Experiment) -> Experiment:
    """The theory is the same for all inputs, so they share one result."""
    return experiment.model_copy(update={"inputs": "spherical"}) if experiment.inputs != "spherical" else experiment


def theory_part(series: Series, case: Case, alpha: Floats | None) -> Part:
    if series.reference == "theory":
        raise series.refuse("reference", "'theory' is a reference for simulations alone.")
    references: list[Task] = [Landscape(teacher_of(case.experiment))] if series.reference == "best" else []
    if isinstance(series.reference, dict):
        references = [theory_task(series, _reference(series, case).experiment, alpha)]
    return Part([theory_task(series, case.experiment, alpha)], references, case.place)


def simulation_part(series: Series, case: Case, alpha: Floats) -> Part:
    references: list[Task] = [Landscape(teacher_of(case.experiment))] if series.reference == "best" else []
    if series.reference == "theory":
        references = [theory_task(series, case.experiment, alpha)]
    elif isinstance(series.reference, dict):
        references = _batches(series, _reference(series, case), alpha)
    return Part(_batches(series, case, alpha), references, case.place)


def experiments_of(series: Series, case: Case) -> list[Experiment]:
    """The case's own, and that of its reference."""
    return [case.experiment, *([_reference(series, case).experiment] if isinstance(series.reference, dict) else [])]


def _reference(series: Series, case: Case) -> Case:
    other = series.case(case.place, reference=True)
    if other.experiment.first_alpha != case.experiment.first_alpha:
        raise series.refuse("reference", "it must start at the same α as its series.")
    return other


def _batches(series: Series, case: Case, alpha: Floats) -> list[Task]:
    experiment, last = case.experiment, float(alpha.max())
    size = case.size if "size" in series.chosen | case.place else series["size"]
    with located(*series.path):
        experiment.check_simulation(size, last)
    series.context.spend(series["runs"] * costs.seconds_per_run(experiment, size, last), *series.path)
    kind = GuidedBatch if experiment.rule.rate == "optimal" else Batch
    return [kind(experiment, alpha, size, series.context.seed, runs, ("error",)) for runs in batches(series["runs"])]
