"""The study that `analyse` and `predict` read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.io.paths import expanded
from paretune.jobs.config import File, JobConfig
from paretune.jobs.job import Job
from paretune.landscapes.study import FILES, Study, read_study, shipped_study


@dataclass
class StudyConfig(JobConfig):
    landscape: Annotated[
        File | None, key("the folder or run id of a landscape job; the shipped study by default")
    ] = None
    features: Annotated[
        str | Sequence[str], key("paper (28 features), all (every column) or a list of names")
    ] = "paper"


def load_study(job: Job, config: StudyConfig) -> Study:
    landscape, features = config.landscape, config.features
    if landscape is None:
        return shipped_study(features)
    if expanded(landscape).is_file():
        raise InputError(
            f"landscape={landscape} is a file. Name the folder that holds {' and '.join(FILES)}."
        )
    features_file, performance_file = (job.resolver.fetch(str(landscape), name) for name in FILES)
    return read_study(features_file, performance_file, features)
