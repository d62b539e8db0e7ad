"""paretune analyse: static against temporal samples, and true against surrogate landscapes."""

from dataclasses import dataclass, field
from typing import Annotated

import pandas as pd

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.job import Job
from paretune.jobs.study_input import StudyConfig, load_study
from paretune.landscapes.comparisons import compare, count_differences
from paretune.landscapes.maps import MapSettings, embedding_table, map_inputs
from paretune.report.analyse import analyse_report
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Analysis(Outcome):
    tests: pd.DataFrame = field(repr=False)
    differences: pd.DataFrame = field(repr=False)
    embedding: pd.DataFrame = field(repr=False)


@dataclass
class AnalyseConfig(StudyConfig):
    alpha: Annotated[float, key("the significance level, after Bonferroni's correction", gt=0, lt=1)] = 0.05
    perplexity: Annotated[float, key("of the maps; it is lowered for a small study", gt=1)] = 50
    movement_penalty: Annotated[
        float, key("how strongly dynamic t-SNE holds a point still between checkpoints", ge=0, le=1)
    ] = 0.001
    epochs: Annotated[int, key("steps of each map's descent; the paper takes 10000", gt=0, le=1_000_000)] = (
        2000
    )


@job_command(AnalyseConfig)
def analyse(job: Job, config: AnalyseConfig) -> Analysis:
    """Compare static with temporal samples, and true with surrogate landscapes."""
    study = load_study(job, config)
    maps = map_inputs(study)
    job.start(len(maps))
    embedding = embedding_table(
        maps,
        MapSettings(config.perplexity, config.movement_penalty, config.epochs, job.config.seed),
        job.runner,
    )
    tests = compare(study, config.alpha)
    differences = count_differences(tests)
    report = analyse_report(study, tests, embedding, config.alpha)
    for name, table in {"tests": tests, "differences": differences, "embedding": embedding}.items():
        job.output.table(name, table)
    job.output.report(lambda: report)
    tested = differences[differences["tested"] > 0]
    job.output.log(
        {f"always_different.{row.surrogate or 'static'}": row.always_different for row in tested.itertuples()}
    )
    return Analysis(
        finding=report.finding,
        overview=tested.drop(columns="checkpoints") if len(tested) else None,
        tests=tests,
        differences=differences,
        embedding=embedding,
    )
