"""paretune analyse: static against temporal samples, and true against surrogate landscapes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.jobs.machinery.study_input import load_study
from paretune.landscapes.comparisons import compare, count_differences
from paretune.landscapes.maps import MapSettings, embedding_table, map_inputs
from paretune.report.analyse import analyse_report


@dataclass(kw_only=True)
class Analysis(Outcome):
    tests: pd.DataFrame = field(repr=False)
    differences: pd.DataFrame = field(repr=False)
    embedding: pd.DataFrame = field(repr=False)


@command
def analyse(
    job: Job,
    landscape: Path | None,
    features: str | list[str],
    alpha: Annotated[float, Field(gt=0, lt=1)],
    perplexity: Annotated[float, Field(gt=1)],
    movement_penalty: Annotated[float, Field(ge=0, le=1)],
    epochs: Annotated[int, Field(gt=0, le=1_000_000)],
) -> Analysis:
    """Test and map the features of a landscape study."""
    study = load_study(job, landscape, features)
    maps = map_inputs(study)
    job.start(len(maps))
    embedding = embedding_table(maps, MapSettings(perplexity, movement_penalty, epochs, job.seed), job.runner)
    tests = compare(study, alpha)
    differences = count_differences(tests)
    report = analyse_report(study, tests, embedding, alpha)
    for name, table in {"tests": tests, "differences": differences, "embedding": embedding}.items():
        job.table(name, table)
    job.report(lambda: report)
    tested = differences[differences["tested"] > 0]
    job.log(
        {f"always_different.{row.surrogate or 'static'}": row.always_different for row in tested.itertuples()}
    )
    return Analysis(
        finding=report.finding,
        overview=tested.drop(columns="checkpoints") if len(tested) else None,
        tests=tests,
        differences=differences,
        embedding=embedding,
    )
