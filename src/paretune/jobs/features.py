"""paretune features: the landscape features of one sample."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from paretune.base.errors import InputError
from paretune.io.samples import read_sample
from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.landscapes.features import check_sample, compute_features
from paretune.report.features import features_report


@dataclass(kw_only=True)
class Features(Outcome):
    features: pd.DataFrame = field(repr=False)


@command
def features(job: Job, sample: Path, scale: bool, objectives: list[str] | None) -> Features:
    """Compute the 49 landscape features of a table of points with two minimised objectives."""
    points, values, *_ = read_sample(job.input(sample), objectives)
    try:
        check_sample(points, values)
    except InputError as error:
        raise InputError(f"{sample}: {error}") from None
    job.start()
    found = compute_features(points, values, scale)
    table = pd.DataFrame([found])
    report = features_report(found, values, objectives or ["f1", "f2"])
    job.table("features", table)
    job.report(lambda: report)
    job.log(found)
    return Features(finding=report.finding, overview=table.melt(var_name="feature"), features=table)
