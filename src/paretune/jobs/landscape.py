"""paretune landscape: surrogate-assisted runs, with the features of what they see on the way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from paretune.base.digests import derive_seed
from paretune.io.tables import write_table
from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Count, Job
from paretune.jobs.machinery.landscape_setup import checked_checkpoints, checked_problem, players_of
from paretune.jobs.machinery.outcome import Outcome
from paretune.landscapes import observed_tables
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.features import MOST_POINTS
from paretune.landscapes.observation import Plan, Sampling, run_task, static_task
from paretune.landscapes.observed_tables import Observed
from paretune.problems.problem import RealProblem
from paretune.report.landscape import landscape_report
from paretune.report.switches import switches_section
from paretune.runs.optimiser_runs import Player, known_fronts
from paretune.runs.task import Failure, Task

_MEASURES = ["hypervolume", "distance"]


@dataclass(kw_only=True)
class Landscape(Outcome):
    features: pd.DataFrame = field(repr=False)
    performance: pd.DataFrame = field(repr=False)
    progress: pd.DataFrame = field(repr=False)
    fronts: pd.DataFrame = field(repr=False)
    switches: pd.DataFrame = field(repr=False)


def _observe(job: Job, wanted: Sequence[tuple[RealProblem, str, int, Task]]) -> list[Observed]:
    """By problem, with its static samples first."""
    outcomes = zip(wanted, job.runner.gather([task for *_, task in wanted]), strict=True)
    observed = [Observed(*keys[:3], result) for keys, result in outcomes if not isinstance(result, Failure)]
    places = {name: place for place, name in enumerate(dict.fromkeys(one.name for one, *_ in wanted))}
    return sorted(observed, key=lambda one: (places[one.problem.name], bool(one.surrogate)))


def _file_name(*parts: object) -> str:
    return "_".join(re.sub(r"[^\w.-]", "-", str(part)) for part in parts if part != "")


def _write_samples(job: Job, observed: Sequence[Observed]) -> None:
    for one in observed:
        for evaluations, landscape, sample in one.samples("sample"):
            (job.folder / "samples").mkdir(exist_ok=True)
            name = _file_name(*one.keys(), evaluations, landscape)
            job.table(f"samples/{name}", observed_tables.sample_table(sample))


def _log_children(job: Job, players: Sequence[Player], tables: Mapping[str, pd.DataFrame]) -> None:
    """One child for each problem and surrogate. Its metrics are medians over the runs."""
    settings = {player.name: player.optimiser.settings() for player in players}
    by_problem = {name: dict(list(table.groupby("problem"))) for name, table in tables.items()}
    for number, ((problem, surrogate), progress) in enumerate(
        tables["performance"].groupby(["problem", "surrogate"], sort=False)
    ):
        parameters = {"problem": problem, "surrogate": surrogate, "optimiser": settings[surrogate]}
        child = job.child(f"{surrogate} on {problem}", parameters, "landscape")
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


@command
def landscape(
    job: Job,
    problems: Any,
    surrogates: Any,
    evaluations: Count,
    checkpoints: list[Count] | Count | None,
    runs: Count,
    problem_options: dict[str, Any],
    optimiser: dict[str, Any],
    initial: Path | None,
    batch: Count | None,
    static: bool | None,
    static_points: Annotated[int, Field(gt=0, le=MOST_POINTS)],
    true_landscape: bool | None,
    scale: bool,
    keep_samples: bool,
) -> Landscape:
    """Run surrogate-assisted searches, and measure their true and surrogate landscapes at checkpoints."""
    players = players_of(surrogates, optimiser, initial, batch)
    given = job.problems(problems, problem_options, [player.optimiser for player in players])
    chosen = [checked_problem(one, players, evaluations, static_points) for one in given]
    sampling = Sampling(scale, keep_samples)
    plan = Plan(
        evaluations, checked_checkpoints(checkpoints, evaluations, chosen[0], players[0]), True, sampling
    )
    job.start(len(chosen) * len(players) * runs)

    def wanted(choice: bool | None, one: RealProblem) -> bool:
        return not one.costly if choice is None else choice

    # Run by run, so that a job that is stopped has covered every problem. Surrogates share their seeds.
    searches, samples = [], []
    for run, one in product(range(1, runs + 1), chosen):
        seed = derive_seed(job.seed, one.name, run)
        own = plan._replace(true_landscape=wanted(true_landscape, one))
        searches += [
            (one, player.name, run, run_task(one, player, own, seed, job.runner)) for player in players
        ]
        if wanted(static, one):
            samples.append((one, "", run, static_task(one, static_points, sampling, seed, job.runner)))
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
        job.table(name, table)
    _write_samples(job, observed)
    report = landscape_report(tables["features"], progress, players[0].optimiser.settings()["infill"])
    if len(tables["switches"]):
        report = replace(report, sections=[*report.sections, switches_section(tables["switches"], progress)])
    job.report(lambda: report)
    _log_children(job, players, tables)
    final = progress[progress["evaluations"] == evaluations].groupby(["surrogate", "problem"], sort=False)
    overview = final[_MEASURES].median().groupby("surrogate", sort=False).median()
    job.log({f"{measure}.{name}": value for (name, measure), value in overview.stack().items()})
    return Landscape(finding=report.finding, overview=overview.reset_index(), **tables)
