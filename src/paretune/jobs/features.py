"""paretune features: the landscape features of one sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import pandas as pd

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.io.samples import read_sample
from paretune.jobs.command import job_command
from paretune.jobs.config import JobConfig, Table
from paretune.jobs.job import Job
from paretune.landscapes.features import check_sample, compute_features
from paretune.report.features import features_report
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Features(Outcome):
    features: pd.DataFrame = field(repr=False)


@dataclass
class FeaturesConfig(JobConfig):
    sample: Annotated[Table, key("a CSV or Parquet file with the columns x1, x2, ..., f1, f2")]
    scale: Annotated[bool, key("first map each variable to [0, 1] by its range")] = True
    objectives: Annotated[
        Sequence[str] | None, key("the two objectives' columns if not f1 and f2, such as [cost,mass]")
    ] = None


@job_command(FeaturesConfig)
def features(job: Job, config: FeaturesConfig) -> Features:
    """Compute the landscape features of one sample.

    Its two objectives are minimised. `compute_features` does the same for arrays, without a job.
    """
    points, values = read_sample(job.resolver.file(config.sample), config.objectives)
    try:
        check_sample(points, values)
    except InputError as error:
        raise InputError(f"{config.sample}: {error}") from None
    job.start()
    found = compute_features(points, values, config.scale)
    table = pd.DataFrame([found])
    report = features_report(found, values, list(config.objectives or ["f1", "f2"]))
    job.output.table("features", table)
    job.output.report(lambda: report)
    job.output.log(found)
    return Features(finding=report.finding, overview=table.melt(var_name="feature"), features=table)
