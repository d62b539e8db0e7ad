"""paretune predict: forests that predict final hypervolume from landscape features."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field, PositiveInt

from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.jobs.machinery.study_input import load_study
from paretune.landscapes.cases import cases_of
from paretune.landscapes.final_forests import packed_forests
from paretune.landscapes.prediction import (
    SCORES,
    Model,
    Protocol,
    count_tasks,
    importances_table,
    models_table,
    score_cases,
)
from paretune.report.predict import predict_report
from paretune.runs.executors.executor import Shipment
from paretune.tracking.record import Record

_HEADLINES = ["unseen_r2", "r2_median", "paper_r2_median"]


@dataclass(kw_only=True)
class Prediction(Outcome):
    models: pd.DataFrame = field(repr=False)
    importances: pd.DataFrame = field(repr=False)
    skipped: pd.DataFrame = field(repr=False)


def _child_run(job: Job, model: Model) -> Record:
    case = model.case
    parameters = {"surrogate": case.surrogate, "sample": case.sample, "pool": case.pool}
    child = job.child(case.label, parameters | {"features": " ".join(model.importances)}, role="model")
    child.log(model.scores | {f"importance.{name}": share for name, share in model.importances.items()})
    return child


def _log_forests(job: Job, models: list[Model], children: list[Record], protocol: Protocol) -> list[str]:
    with closing(job.executor.open(job.workers, Shipment())) as pool:
        return [
            job.tracker.use_mlflow(
                "paretune.tracking.models:log_forest", child, packed, list(model.importances)
            )
            for model, child, packed in zip(
                models, children, packed_forests(models, protocol, pool), strict=True
            )
        ]


@command
def predict(
    job: Job,
    landscape: Path | None,
    features: str | list[str],
    resamples: Annotated[int, Field(ge=2, le=100_000)],
    trees: Annotated[int, Field(gt=0, le=10_000)],
    max_features: PositiveInt,
    log_models: bool,
) -> Prediction:
    """Fit and score a forest for each surrogate, sample and pool of features."""
    cases, skipped = cases_of(load_study(job, landscape, features))
    protocol = Protocol(resamples, trees, max_features, job.seed)
    job.start(count_tasks(cases, protocol))
    models = score_cases(cases, protocol, job.runner)
    children = [_child_run(job, model) for model in models]
    table, importances = models_table(models), importances_table(models)
    to_log = models and log_models and not job.common.dry_run
    uris = _log_forests(job, models, children, protocol) if to_log else None
    table.insert(table.columns.get_loc("paper_r2_error") + 1, "model_uri", uris)
    report = predict_report(table, importances, skipped, resamples)
    for name, content in {"models": table, "importances": importances, "skipped": skipped}.items():
        job.table(name, content)
    job.report(lambda: report)
    job.log(table[SCORES].astype(float).median().to_dict())
    overview = (
        table.groupby("surrogate", sort=False)[_HEADLINES].median().reset_index() if models else skipped
    )
    return Prediction(
        finding=report.finding, overview=overview, models=table, importances=importances, skipped=skipped
    )
