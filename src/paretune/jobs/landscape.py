"""paretune landscape: surrogate-assisted runs, with the features of what they see on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any

import pandas as pd

from paretune.core.digests import derive_seed
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.io.paths import file_name
from paretune.io.tables import write_table
from paretune.jobs.command import job_command
from paretune.jobs.config import Count, JobConfig, Problems, Table
from paretune.jobs.job import Job
from paretune.jobs.landscape_setup import check_problem, checked_checkpoints, players_of
from paretune.landscapes import observed_tables
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.features import MOST_POINTS
from paretune.landscapes.observation import Plan, Sampling, static_task
from paretune.landscapes.observed_tables import Observed
from paretune.report.landscape import landscape_report
from paretune.runs.optimiser_runs import Player, Run, known_fronts, run_task
from paretune.runs.task import Failure, Task
from paretune.workspace.outcome import Outcome

_MEASURES = ["hypervolume", "distance"]


@dataclass(kw_only=True)
class Landscape(Outcome):
    features: pd.DataFrame = field(repr=False)
    performance: pd.DataFrame = field(repr=False)
    progress: pd.DataFrame = field(repr=False)
    fronts: pd.DataFrame = field(repr=False)
    switches: pd.DataFrame = field(repr=False)


def _observe(job: Job, wanted: Sequence[tuple[Problem, str, int, Task]]) -> list[Observed]:
    """By problem, with its static samples first."""
    job.runner.true_evaluations.count(tasks := [task for *_, task in wanted])
    outcomes = zip(wanted, job.runner.gather(tasks), strict=True)
    observed = [Observed(*keys[:3], result) for keys, result in outcomes if not isinstance(result, Failure)]
    places = {name: place for place, name in enumerate(dict.fromkeys(one.name for one, *_ in wanted))}
    return sorted(observed, key=lambda one: (places[one.problem.name], bool(one.surrogate)))


def _write_samples(job: Job, observed: Sequence[Observed]) -> None:
    for one in observed:
        for evaluations, landscape, sample in one.samples("sample"):
            name = "_".join(file_name(part) for part in (*one.keys(), evaluations, landscape) if part != "")
            job.output.table(f"samples/{name}", observed_tables.sample_table(sample))


def _log_children(job: Job, players: Sequence[Player], tables: Mapping[str, pd.DataFrame]) -> None:
    """One child for each problem and surrogate. Its metrics are medians over the runs."""
    settings = {player.name: player.optimiser.settings() for player in players}
    by_problem = {name: dict(list(table.groupby("problem"))) for name, table in tables.items()}
    for number, ((problem, surrogate), progress) in enumerate(
        tables["performance"].groupby(["problem", "surrogate"], sort=False)
    ):
        parameters = {"problem": problem, "surrogate": surrogate, "optimiser": settings[surrogate]}
        child = job.output.child(f"{surrogate} on {problem}", parameters, "landscape")
        features = by_problem["features"].get(problem, tables["features"][:0])
        features = features[features["surrogate"].isin([surrogate, ""])]
        for evaluations, row in progress.groupby("evaluations")[_MEASURES].median().iterrows():
            child.log(row.to_dict(), evaluations)
        medians = features.groupby(["landscape", "evaluations"])[list(FEATURES)].median()
        for (landscape, evaluations), row in medians.iterrows():
            child.log(row.add_prefix(f"{landscape}.").to_dict(), evaluations)
        folder = job.scratch / f"child-{number}"
        folder.mkdir()
        write_table(features, folder / "features.csv")
        write_table(progress, folder / "performance.csv")
        child.attach(folder)


@dataclass
class LandscapeConfig(JobConfig):
    problems: Annotated[Problems, key("with two objectives, and without permutations")] = (
        "bbob-biobj-1",
        "bbob-biobj-20",
        "bbob-biobj-41",
    )
    surrogates: Annotated[Any, key("or module:regressor or module:Class")] = ("knn", "lr_knn", "no_structure")
    evaluations: Annotated[Count, key("true evaluations in each run")] = 1024
    checkpoints: Annotated[
        Sequence[Count] | Count | None,
        key("evaluation counts at which to take samples; a quarter, half and all of them by default"),
    ] = None
    runs: Annotated[Count, key("for each problem and surrogate")] = 1
    problem_options: Annotated[
        Mapping[str, Any], key("for all of them, such as dimension, instance, lower, upper or maximise")
    ] = field(default_factory=dict)
    optimiser: Annotated[str | Mapping[str, Any], key("only surrogate_rvea can be observed")] = (
        "surrogate_rvea"
    )
    initial: Annotated[
        Table | None, key("a file of evaluations already made; short for optimiser.initial")
    ] = None
    batch: Annotated[Count | None, key("points evaluated at once; short for optimiser.batch")] = None
    static: Annotated[
        bool | None, key("take a static sample; by default, unless the problem is your own")
    ] = None
    static_points: Annotated[int, key("its size", gt=0, le=MOST_POINTS)] = 2000
    true_landscape: Annotated[
        bool | None,
        key("truly evaluate each checkpoint's sample; by default, unless the problem is your own"),
    ] = None
    scale: Annotated[bool, key("map variables to [0, 1] by their bounds before computing features")] = True
    keep_samples: Annotated[bool, key("write each sample to samples/")] = False


@job_command(LandscapeConfig)
def landscape(job: Job, config: LandscapeConfig) -> Landscape:
    """Surrogate-assisted runs, with the features of their true and surrogate landscapes."""
    evaluations, players = (
        config.evaluations,
        players_of(config.surrogates, config.optimiser, config.initial, config.batch),
    )
    chosen = job.resolver.problems(
        config.problems, config.problem_options, [player.optimiser for player in players]
    )
    for one in chosen:
        check_problem(one, players, evaluations, config.static_points)
    sampling = Sampling(config.scale, config.keep_samples)
    plan = Plan(
        evaluations,
        checked_checkpoints(config.checkpoints, evaluations, chosen[0], players[0]),
        True,
        sampling,
    )
    job.start(len(chosen) * len(players) * config.runs)

    def wanted(choice: bool | None, one: Problem) -> bool:
        return not one.costly if choice is None else choice

    # Run by run, so that a job that is stopped has covered every problem. Surrogates share their seeds.
    searches, samples = [], []
    for run, one in product(range(1, config.runs + 1), chosen):
        seed = derive_seed(config.seed, one.name, run)
        own = plan._replace(true_landscape=wanted(config.true_landscape, one))
        searches += [
            (one, player.name, run, run_task(Run(player, one, evaluations, seed, own), job.runner))
            for player in players
        ]
        if wanted(config.static, one):
            samples.append((one, "", run, static_task(one, config.static_points, sampling, seed, job.runner)))
    observed = _observe(job, searches + samples)
    searched = [one for one in observed if one.surrogate]

    fronts = zip(chosen, known_fronts(chosen, job.runner), strict=True)
    corners = {one.name: observed_tables.corners_of(one, known, searched) for one, known in fronts}
    progress = observed_tables.progress_table(searched, plan.marks(), corners)
    at_checkpoints = progress["evaluations"].isin([*plan.checkpoints, evaluations])
    tables = {
        "features": observed_tables.features_table(observed),
        "performance": progress[at_checkpoints].reset_index(drop=True),
        "progress": progress,
        "fronts": observed_tables.fronts_of(searched),
        "switches": observed_tables.switches_table(searched),
    }
    for name, table in (tables | {"corners": observed_tables.corners_table(chosen, corners)}).items():
        job.output.table(name, table)
    _write_samples(job, observed)
    infill = players[0].optimiser.settings()["infill"]
    report = landscape_report(tables["features"], progress, infill, tables["switches"])
    job.output.report(lambda: report)
    _log_children(job, players, tables)
    final = progress[progress["evaluations"] == evaluations].groupby(["surrogate", "problem"], sort=False)
    overview = final[_MEASURES].median().groupby("surrogate", sort=False).median()
    job.output.log({f"{measure}.{name}": value for (name, measure), value in overview.stack().items()})
    return Landscape(finding=report.finding, overview=overview.reset_index(), **tables)
