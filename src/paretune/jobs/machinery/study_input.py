"""The study that `analyse` and `predict` read."""

from collections.abc import Sequence
from pathlib import Path

from paretune.base.errors import InputError
from paretune.io.paths import expanded
from paretune.jobs.machinery.job import Job
from paretune.landscapes.study import FILES, Study, read_study, shipped_study


def load_study(job: Job, landscape: Path | None, features: str | Sequence[str]) -> Study:
    if landscape is None:
        return shipped_study(features)
    if expanded(landscape).is_file():
        raise InputError(
            f"landscape={landscape} is a file. Name the folder that holds {' and '.join(FILES)}."
        )
    features_file, performance_file = (job.fetch(str(landscape), name) for name in FILES)
    return read_study(features_file, performance_file, features)
