"""Scoring each case under our protocol and the paper's, as tasks that can be stored and spread."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Array
from paretune.core.digests import derive_seed, digest
from paretune.installation.source import source_digest
from paretune.landscapes.cases import Case, base_functions
from paretune.landscapes.resampling import Split, random_split, score_splits
from paretune.runs.runner import Runner
from paretune.runs.task import Task

SCORES = [
    *("r2_mean", "r2_median", "r2_error", "unseen_r2"),
    *("paper_r2_mean", "paper_r2_median", "paper_r2_error"),
    *("baseline_r2", "unseen_baseline_r2"),
]
_SPLITS_PER_TASK = 50
_FEWEST_TO_TRAIN = 8


class Protocol(NamedTuple):
    resamples: int
    trees: int
    keep: int
    seed: int


class FittedForest(NamedTuple):
    case: Case
    importances: dict[str, float]  # of the chosen features, the most important first
    scores: dict[str, float]


class _Trial(NamedTuple):
    label: str
    table: pd.DataFrame
    target: pd.Series
    splits: list[Split]


def _run_trials(trials: list[_Trial], protocol: Protocol, runner: Runner) -> list[dict[str, Array]]:
    """Each trial's `score_splits`, put together from tasks of a few splits. No splits give no entries."""

    def tasks_of(trial: _Trial) -> list[Task]:
        table, target, tasks = trial.table.to_numpy(), trial.target.to_numpy(), []
        for first in range(0, len(trial.splits), _SPLITS_PER_TASK):
            arguments = (
                table,
                target,
                trial.splits[first : first + _SPLITS_PER_TASK],
                protocol.keep,
                protocol.trees,
            )
            key = digest("splits", source_digest(score_splits.__module__), arguments)
            tasks.append(
                Task(key, f"{trial.label}, from {first + 1}", score_splits, arguments, needs_process=False)
            )
        return tasks

    tasks = [tasks_of(trial) for trial in trials]
    results = iter(runner.require([task for group in tasks for task in group]))
    groups = [list(islice(results, len(group))) for group in tasks]
    return [
        {name: np.concatenate([part[name] for part in parts]) for name in (parts or [{}])[0]}
        for parts in groups
    ]


def _unseen_splits(case: Case, seed: int) -> list[Split]:
    """For each base function, a split that holds out every problem that contains it."""
    components = [base_functions(problem) for problem in case.table.index]
    splits = [
        Split(np.array([base in own for own in components]), derive_seed(seed, "unseen", base))
        for base in sorted(set().union(*components))
    ]
    return [split for split in splits if all(components) and (~split.held_out).sum() >= _FEWEST_TO_TRAIN]


def count_tasks(cases: list[Case], protocol: Protocol) -> int:
    unseen = sum(bool(_unseen_splits(case, protocol.seed)) for case in cases)
    return unseen + 2 * len(cases) * math.ceil(protocol.resamples / _SPLITS_PER_TASK)


def _summary(prefix: str, r2: Array) -> dict[str, float]:
    return {f"{prefix}_mean": r2.mean(), f"{prefix}_median": np.median(r2), f"{prefix}_error": r2.std(ddof=1)}


def _model(unseen_trial: _Trial, case: Case, chosen: list[str], *results: dict[str, Array]) -> FittedForest:
    ours, unseen, papers = results
    variance = case.target.var(ddof=0)
    scores = dict.fromkeys(SCORES, np.nan)
    scores |= _summary("r2", 1 - ours["errors"] / variance)
    scores |= _summary("paper_r2", np.maximum(0, 1 - papers["errors"] / variance))
    scores["baseline_r2"] = np.median(1 - ours["baseline_errors"] / variance)
    if unseen:
        sizes = [split.held_out.sum() for split in unseen_trial.splits]
        scores["unseen_r2"] = 1 - np.average(unseen["errors"], weights=sizes) / variance
        scores["unseen_baseline_r2"] = 1 - np.average(unseen["baseline_errors"], weights=sizes) / variance
    importances = pd.Series(np.median(papers["importances"], axis=0), chosen)
    return FittedForest(case, importances.sort_values(ascending=False, kind="stable").to_dict(), scores)


def score_cases(cases: list[Case], protocol: Protocol, runner: Runner) -> list[FittedForest]:
    """Ours eliminates features inside each split. The paper's pools those choices and reuses the splits."""
    seeds = [derive_seed(protocol.seed, "split", number) for number in range(protocol.resamples)]
    splits = {
        size: [random_split(size, seed) for seed in seeds] for size in {len(case.target) for case in cases}
    }
    ours = [
        _Trial(f"splits of {case.label}", case.table, case.target, splits[len(case.target)]) for case in cases
    ]
    unseen = [
        _Trial(
            f"base functions of {case.label}",
            case.table,
            case.target,
            _unseen_splits(case, protocol.seed),
        )
        for case in cases
    ]
    our_results = _run_trials(ours, protocol, runner)
    chosen = [
        list(
            case.table.columns[
                np.argsort(-result["importances"].mean(axis=0), kind="stable")[: protocol.keep]
            ]
        )
        for case, result in zip(cases, our_results, strict=True)
    ]
    papers = [
        trial._replace(label=f"the paper's {trial.label}", table=trial.table[names])
        for trial, names in zip(ours, chosen, strict=True)
    ]
    results = (our_results, _run_trials(unseen, protocol, runner), _run_trials(papers, protocol, runner))
    return [_model(*parts) for parts in zip(unseen, cases, chosen, *results, strict=True)]


def models_table(models: list[FittedForest]) -> pd.DataFrame:
    rows = [
        (
            *model.case[:3],
            " ".join(model.importances),
            *(model.scores[name] for name in SCORES),
            len(model.case.target),
            " ".join(model.case.dropped),
        )
        for model in models
    ]
    return pd.DataFrame(
        rows, columns=["surrogate", "sample", "pool", "features", *SCORES, "problems", "dropped"]
    )


def importances_table(models: list[FittedForest]) -> pd.DataFrame:
    rows = [(*model.case[:3], *entry) for model in models for entry in model.importances.items()]
    return pd.DataFrame(rows, columns=["surrogate", "sample", "pool", "feature", "importance"])
