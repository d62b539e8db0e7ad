"""What `landscape` checks before it starts."""

from collections.abc import Sequence
from typing import Any, cast

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.landscapes.features import MOST_CELLS, MOST_POINTS
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.surrogate_rvea import SurrogateRvea
from paretune.runs.optimiser_runs import Player
from paretune.surrogates.choice import surrogate_of

MOST_CHECKPOINTS = 10_000


def players_of(surrogates: Any, settings: Any, initial: object, batch: int | None) -> list[Player]:
    """One player for each surrogate. A mapping may give it a `name`."""
    if settings["kind"] != "surrogate_rvea":
        raise InputError(f"landscape observes optimiser=surrogate_rvea, not {settings['kind']}.")
    shared = Optimiser.create(settings).having({"initial": initial and str(initial), "batch": batch})
    # A stored config.yaml names the default of its release.
    if shared.settings()["surrogate"] not in (SurrogateRvea().surrogate, "adaptive"):
        raise InputError(
            "landscape takes its surrogates from the key 'surrogates', not from optimiser.surrogate."
        )
    players: dict[str, Player] = {}
    listed = surrogates if isinstance(surrogates, list | tuple) else [surrogates]
    # Surrogates can be compared only under one infill. Where their own differ, it is the paper's.
    infills = {surrogate_of(given)[1].infill for given in listed}
    infill = shared.settings()["infill"] or (infills.pop() if len(infills) == 1 else "better_half")
    for given in listed:
        name = surrogate_of(given)[0]
        optimiser = shared.having({"surrogate": given, "infill": infill})
        if name in players:
            raise InputError(
                f"surrogates has '{name}' twice. Remove one, or give it as {{kind: ..., name: ...}}."
            )
        players[name] = Player.of(name, optimiser)
    if not players:
        raise InputError("surrogates needs at least one name, such as surrogates=[lr_knn].")
    return list(players.values())


def check_problem(problem: Problem, players: Sequence[Player], evaluations: int, static_points: int) -> None:
    for player in players:
        player.optimiser.check(problem, evaluations)
    if problem.objectives != 2:
        raise InputError(
            f"Features need exactly two objectives, but {problem.name} has {problem.objectives}."
        )
    variables, in_cycle = len(problem.variables), players[0].optimiser.settings()["surrogate_evaluations"]
    most = min(MOST_POINTS, MOST_CELLS // variables)
    for key, count in {"static_points": static_points, "optimiser.surrogate_evaluations": in_cycle}.items():
        if not variables < count <= most:
            raise InputError(
                f"Features of {problem.name} need {variables + 1} to {most} points, not {key}={count}."
            )


def checked_checkpoints(
    given: Sequence[int] | int | None, evaluations: int, problem: Problem, player: Player
) -> tuple[int, ...]:
    """A checkpoint needs a cycle, so it lies after the first sample and within the budget."""
    search = cast(SurrogateRvea, player.optimiser).new_search(problem, evaluations, seed=0)
    first = max(search.initial_size - search.archive.claims, 0) + 1
    if evaluations < first:
        raise InputError(f"evaluations={evaluations} ends within the first sample. Give {first} or more.")
    if given is None:
        given = [count for count in (evaluations // 4, evaluations // 2, evaluations) if count >= first]
    checkpoints = sorted({given} if isinstance(given, int) else set(given))
    if len(checkpoints) > MOST_CHECKPOINTS:
        raise InputError(f"checkpoints can have at most {MOST_CHECKPOINTS:,} entries.")
    for checkpoint in checkpoints:
        if not first <= checkpoint <= evaluations:
            where = "past the budget" if checkpoint > evaluations else "within the first sample"
            raise InputError(
                f"The checkpoint {checkpoint} is {where}. "
                f"Give checkpoints from {first} to evaluations={evaluations}."
            )
    return tuple(checkpoints)
