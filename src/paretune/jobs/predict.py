"""paretune predict: forests that predict final hypervolume from landscape features."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Annotated

import pandas as pd

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.job import Job
from paretune.jobs.study_input import StudyConfig, load_study
from paretune.landscapes.cases import cases_of
from paretune.landscapes.final_forests import packed_forests
from paretune.landscapes.prediction import (
    SCORES,
    FittedForest,
    Protocol,
    count_tasks,
    importances_table,
    models_table,
    score_cases,
)
from paretune.report.predict import predict_report
from paretune.runs.executors.executor import Shipment
from paretune.tracking.record import Record
from paretune.workspace.outcome import Outcome

_HEADLINES = ["unseen_r2", "r2_median", "paper_r2_median"]


@dataclass(kw_only=True)
class Prediction(Outcome):
    models: pd.DataFrame = field(repr=False)
    importances: pd.DataFrame = field(repr=False)
    skipped: pd.DataFrame = field(repr=False)


def _child_run(job: Job, model: FittedForest) -> Record:
    case = model.case
    parameters = {"surrogate": case.surrogate, "sample": case.sample, "pool": case.pool}
    child = job.output.child(case.label, parameters | {"features": " ".join(model.importances)}, role="model")
    child.log(model.scores | {f"importance.{name}": share for name, share in model.importances.items()})
    return child


def _log_forests(
    job: Job, models: list[FittedForest], children: list[Record], protocol: Protocol
) -> list[str]:
    with closing(job.executor.open(job.workers, Shipment())) as pool:
        return [
            job.tracker.use_mlflow(
                "paretune.tracking.models:log_forest", child, packed, list(model.importances)
            )
            for model, child, packed in zip(
                models, children, packed_forests(models, protocol, pool), strict=True
            )
        ]


@dataclass
class PredictConfig(StudyConfig):
    resamples: Annotated[
        int, key("random splits of the problems; the paper takes 1000", ge=2, le=100_000)
    ] = 100
    trees: Annotated[int, key("in each forest", gt=0, le=10_000)] = 500
    max_features: Annotated[int, key("the most features that a model keeps", gt=0)] = 5
    log_models: Annotated[bool, key("fit each final forest and log it as an MLflow model")] = True


@job_command(PredictConfig)
def predict(job: Job, config: PredictConfig) -> Prediction:
    """Predict final hypervolume from landscape features.

    A forest is fitted and scored for each surrogate, sample and pool of features.
    """
    cases, skipped = cases_of(load_study(job, config))
    protocol = Protocol(config.resamples, config.trees, config.max_features, job.config.seed)
    job.start(count_tasks(cases, protocol))
    models = score_cases(cases, protocol, job.runner)
    children = [_child_run(job, model) for model in models]
    table, importances = models_table(models), importances_table(models)
    to_log = models and config.log_models and not job.config.dry_run
    uris = _log_forests(job, models, children, protocol) if to_log else None
    table.insert(table.columns.get_loc("paper_r2_error") + 1, "model_uri", uris)
    report = predict_report(table, importances, skipped, config.resamples)
    for name, content in {"models": table, "importances": importances, "skipped": skipped}.items():
        job.output.table(name, content)
    job.output.report(lambda: report)
    job.output.log(table[SCORES].astype(float).median().to_dict())
    overview = (
        table.groupby("surrogate", sort=False)[_HEADLINES].median().reset_index() if models else skipped
    )
    return Prediction(
        finding=report.finding, overview=overview, models=table, importances=importances, skipped=skipped
    )
