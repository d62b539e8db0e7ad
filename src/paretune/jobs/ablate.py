"""The command `ablate`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import BeforeValidator, SkipValidation

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.io.mappings import write_json
from paretune.jobs.command import job_command
from paretune.jobs.config import Count, File, JobConfig, Problems, checked
from paretune.jobs.finished_tuning import FinishedTuning
from paretune.jobs.job import Job
from paretune.jobs.scoring import Indicators, Optimisers, Scoring, ScoringConfig, check_players
from paretune.jobs.tuning_subject import write_winner
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.contest import Contest
from paretune.report.ablate import ablate_report, ablation_finding, ablation_overview
from paretune.report.cells import counted, listed
from paretune.tuning.ablation.changes import Changes
from paretune.tuning.ablation.measurement import Measurement, measure
from paretune.tuning.ablation.walk import Walk, most_runs
from paretune.tuning.spaces.space import Configuration
from paretune.tuning.tuning import Target
from paretune.workspace.outcome import Outcome

log = logging.getLogger(__name__)
_TAKEN_OVER = ("problems", "runs", "evaluations", "problem_options", "indicators")


@dataclass(kw_only=True)
class Ablated(Outcome):
    """What `ablate` returns.

    Attributes:
        ablation: A row per step, as in ablation.csv.
        verdict: `fewer` if some of the changes are shown to give most of the gain, and `all` if it takes them
            all. Otherwise `unclear`, `no gain`, `worse`, or `default` for a winner that is the default.
        best: The active parameters of the configuration in best.yaml.
        optimiser: All its settings, ready for `solve` or `rank`.
    """

    ablation: pd.DataFrame = field(repr=False)
    verdict: str
    best: dict[str, Any]
    optimiser: dict[str, Any]


def _folder_of(given: Any) -> Any:
    return given.out if isinstance(given, Outcome) else given


@dataclass
class AblateConfig(JobConfig):
    tuned: Annotated[
        File | Outcome, BeforeValidator(_folder_of), key("the folder or run id of a job of tune")
    ]
    problems: Annotated[Problems | None, key("in place of the tuning's")] = None
    runs: Annotated[
        int | None, key("per configuration and problem; the tuning's by default", ge=2, le=10_000)
    ] = None
    keep: Annotated[
        float, key("the share of the gain that the simpler configuration aims at", gt=0.5, le=1)
    ] = 0.9
    evaluations: Annotated[Count | None, key("per run; the tuning's by default")] = None
    problem_options: Annotated[Mapping[str, Any] | None, key("the tuning's by default")] = None
    indicators: Annotated[Indicators | None, SkipValidation, key("the tuning's by default")] = None
    frame: Annotated[
        Mapping[str, Any] | File | None, key("as in tune; on the tuning's problems, its frames by default")
    ] = None
    optimiser: Annotated[
        Optimisers | None,
        SkipValidation,
        key("the tuning's; give again only code or keys that cannot be found"),
    ] = None


def _scoring_keys(tuning: FinishedTuning, config: AblateConfig) -> dict[str, Any]:
    """The tuning's, where this job gives no others."""
    keys = {name: tuning.key(name, getattr(config, name)) for name in _TAKEN_OVER}
    has_frames = config.frame is None and tuning.had(keys["problems"], keys["problem_options"])
    return keys | {"runs": max(keys["runs"], 2), "frame": tuning.reference if has_frames else config.frame}


def _rules(tuning: FinishedTuning, evaluations: int) -> dict[str, Any]:
    rules = {name: tuning.keys[name] for name in ("anytime", "archive", "front_size") if name in tuning.keys}
    counts = tuning.keys["checkpoints"] if rules.get("anytime") else False
    if isinstance(counts, list):
        counts = [count for count in counts if count <= evaluations]
    return rules | {"checkpoints": counts}


def _changes(
    tuning: FinishedTuning, given: Optimiser, problems: Sequence[Problem], evaluations: int
) -> tuple[Target, Changes]:
    space, default, winner = tuning.ends(given)
    switches = {p.name: p.switch for p in space.parameters if p.switch is not None}
    optimiser = given.declaring(switches).having(default)
    check_players([optimiser, optimiser.having(winner)], problems, evaluations)

    def accepts(configuration: Configuration) -> bool:
        try:
            optimiser.having(configuration).check(problems[0], evaluations)
        except InputError:
            return False
        return True

    usual = given.own_defaults() | space.defaults
    return Target(optimiser, space, evaluations), Changes(space, default, winner, usual, accepts)


def _write(job: Job, scoring: Scoring, target: Target, changes: Changes, found: Measurement) -> None:
    job.output.table("ablation", found.table)
    write_winner(target, found.simpler, changes.default, job.output.folder)
    job.output.log({"changes": len(found.table), "changes_kept": int(found.table.kept.sum())})
    job.tracker.parent.describe({"best": found.simpler}, {"verdict": found.verdict})
    if found.contest:
        job.output.table("indicators", found.contest.indicators())
        write_json(scoring.referee.frames(), job.output.folder / "frame.json", indent=None)
    for row in found.table.to_dict("records"):
        figures = {name: row[name] for name in ("win_share", "gain") if pd.notna(row[name])}
        job.tracker.parent.log(figures, row["step"])


@job_command(AblateConfig)
def ablate(job: Job, config: AblateConfig) -> Ablated:
    """Find which changes give a tuned winner its gain.

    It walks from the default to the winner one change at a time, and measures that path on new seeds.

    Examples:
        >>> from paretune import tune
        >>> poor, space = {"mutation": 0, "crossover": 0}, {"crossover": [0.8, 1.0]}
        >>> tuned = tune("zdt1", 2000, 4, optimiser=poor, space=space, tuner="random", budget=30)
        >>> ablate(tuned).ablation.parameter.tolist()
        ['crossover']
    """
    assert not isinstance(config.tuned, Outcome) and isinstance(config.optimiser, Mapping | None)
    tuning = FinishedTuning(job.resolver, config.tuned)
    keys = _scoring_keys(tuning, config)
    scored = checked(ScoringConfig, keys | _rules(tuning, keys["evaluations"]))
    try:
        given = tuning.optimiser(config.optimiser or {})
        problems = job.resolver.problems(scored.problems, scored.problem_options, [given])
        target, changes = _changes(tuning, given, problems, scored.evaluations)
        scoring = Scoring(job, scored, problems, optimisers=[target.optimiser])
    except InputError as error:
        if tuning.working_folder == Path.cwd():
            raise
        raise InputError(
            f"{error} The tuning found its files and modules from {tuning.working_folder}."
        ) from None
    count, changed = len(changes.names), tuning.changed_files()
    remark = f" Since the tuning, {listed(changed)} changed, and these runs use the new version." * bool(
        changed
    )
    most = most_runs(count, len(problems), scored.runs)
    log.info(
        "The winner has %s. Ablating takes at most %s runs.%s", counted(count, "change"), f"{most:,}", remark
    )
    job.config = replace(config, **keys)  # The log says what was run, so that an audit finds its own copies.
    referee = scoring.open(most, target.space.names, optimiser=given)

    def meet(entrants: dict[str, Configuration], runs: int, purpose: str) -> Contest:
        players = [target.player(name, parameters) for name, parameters in entrants.items()]
        seeds = config.seed, "ablation", purpose
        return referee.contest(players, problems, scored.evaluations, runs, *seeds, progress=False)

    if changes.winner == changes.default:
        found = Measurement.without_changes(changes.default)
    else:
        found = measure(changes, Walk(changes, meet, scored.runs).path(config.keep), meet, scored.runs)
    _write(job, scoring, target, changes, found)
    finding = ablation_finding(found.table, found.verdict, found.enough) + remark
    job.output.report(lambda: ablate_report(finding, found.table))
    return Ablated(
        finding=finding,
        overview=ablation_overview(found.table),
        ablation=found.table,
        verdict=found.verdict,
        best={name: value for name, value in found.simpler.items() if value is not None},
        optimiser=target.optimiser.having(found.simpler).settings(),
    )
