"""The players of a tournament: their names, and those of their settings that a reader needs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.installation.package import conf
from paretune.io.paths import is_run_id
from paretune.io.secrets import redact
from paretune.jobs.job import Job
from paretune.optimisers.choice import is_saved, saved_default
from paretune.optimisers.external import External
from paretune.optimisers.optimiser import Optimiser
from paretune.report.methods import Entrant
from paretune.runs.optimiser_runs import Player
from paretune.tuning.spaces.expression import Expression
from paretune.workspace.plain import plain

# These say which code runs, and not how it searches.
_NO_PARAMETERS = {"algorithm", "function", "command", "switches", "sources", "parameters"}
_IN_LABEL = ("algorithm", "function")


def _saved_name(reference: Any) -> str:
    if is_run_id(str(reference)):
        return str(reference)[:8]
    path = Path(reference)
    if path.suffix in (".yaml", ".yml"):
        path = path.parent if path.stem == "best" and path.parent.name else path.with_suffix("")
    if path.name.isdigit():  # as are the jobs of a sweep
        return f"{path.parent.name}/{path.name}" if path.parent.name else f"job {path.name}"
    return path.name


def _player(given: Any, others: list[Any], job: Job) -> Player:
    changes = dict(given) if isinstance(given, Mapping) else {"optimiser": given}
    name, choice = changes.pop("name", None), changes.pop("optimiser", None) or changes.pop("kind", "default")
    if choice == "default":  # Beside tuned winners, it is the default that they were tuned against.
        winners = (other for other in others if is_saved(other))
        choice = (
            next((saved_default(job.resolver.fetch(winner, "best.yaml")) for winner in winners), None)
            or "moead"
        )
        name = name or (None if changes else "default")
    optimiser = job.resolver.optimiser({"kind": choice, **changes})
    usual = (is_saved(choice) and _saved_name(choice)) or optimiser.label()
    shown = [f"{setting}={value}" for setting, value in changes.items() if setting not in _IN_LABEL]
    return Player.of(str(name or " ".join([usual, *shown])), optimiser)


def players_of(given: list[Any], job: Job) -> list[Player]:
    """From the entries of the key `players`."""
    players = [_player(entry, given, job) for entry in given]
    counts = Counter(player.name for player in players)
    for at, (entry, player) in enumerate(zip(given, players, strict=True)):
        if counts[player.name] > 1 and is_saved(entry) and given.count(entry) == 1:
            players[at] = player._replace(name="/".join(Path(entry).parts[-3:]))
    name, count = Counter(player.name for player in players).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"Two players are named '{name}'. Give each its own, as in {{name: a, optimiser: moead}}."
        )
    return players


def _switched_off(optimiser: Optimiser) -> set[str]:
    """The keys of the parts that an evolutionary algorithm has not chosen."""
    from paretune.optimisers.evolution.evolutionary import Evolutionary, Generational

    if not isinstance(optimiser, Evolutionary):
        return set()
    values: dict[str, Any] = {"survival": "decomposition"} | dict(optimiser)
    if isinstance(optimiser, Generational):
        selection, survival = optimiser.parts()
        is_tournament = selection.selection == "feasibility"  # The space lacks that level.
        values |= {"selection": "tournament" if is_tournament else selection.selection}
        values |= {"survival": survival.survival}
    off = {"archive_size"} if optimiser.archive == "none" else set()
    off |= {"eliminate_duplicates"} if values["survival"] == "decomposition" else set()
    entries = conf("space", "moea")["parameters"]  # Each condition follows the keys that it reads.
    values = dict.fromkeys(entries) | values
    for name, entry in entries.items():
        if "condition" in entry and not Expression(entry["condition"]).value(values):
            off.add(name)
            values[name] = None
    return off


def _defaults(optimiser: Optimiser) -> dict[str, Any]:
    fields = type(optimiser).model_fields
    defaults = {name: field.get_default(call_default_factory=True) for name, field in fields.items()}
    if optimiser.kind == "moea":
        defaults["n_offsprings"] = optimiser.model_copy(update={"n_offsprings": None}).own_defaults()[
            "n_offsprings"
        ]
    if code := {"pymoo": "algorithm", "function": "function"}.get(optimiser.kind):
        defaults |= optimiser.checked({code: getattr(optimiser, code)}, "optimiser.").own_defaults()
    return defaults


def _population(optimiser: Optimiser, problems: Sequence[Problem]) -> Any:
    """None unless it is the same on all problems."""
    sizes = [dict(optimiser).get("population")]
    if population_on := getattr(optimiser, "population_on", None):
        sizes = list(map(population_on, {problem.objectives: problem for problem in problems}.values()))
    return sizes[0] if sizes.count(sizes[0]) == len(sizes) else None


def entrant(optimiser: Optimiser, problems: Sequence[Problem]) -> Entrant:
    """An optimiser as it ran on these problems, with the settings that act there and are not its defaults."""
    idle = optimiser.inert_on_all(problems) | _switched_off(optimiser)
    own = dict(optimiser)
    if isinstance(optimiser, External):
        own = {
            name: value for name, value in own.items() if name not in _NO_PARAMETERS
        } | optimiser.parameters
    own = {name: value for name, value in own.items() if name not in idle}
    population, algorithm, defaults = (
        _population(optimiser, problems),
        optimiser.label(),
        _defaults(optimiser),
    )
    if optimiser.kind == "pymoo":
        algorithm = algorithm.removeprefix("pymoo_")
        own |= {} if "pop_size" in own or population is None else {"population": population}
    changes = {
        name: plain(value)
        for name, value in own.items()
        if value is not None and plain(value) != plain(defaults.get(name))
    }
    return Entrant(optimiser.kind, algorithm, population, redact(changes))
