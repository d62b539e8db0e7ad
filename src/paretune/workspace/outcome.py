"""What commands return."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(kw_only=True)
class Outcome:
    """What every command returns. A dry run returns only these attributes.

    Attributes:
        finding: The answer, in a few sentences.
        overview: The short table that the terminal shows.
        succeeded: False for an audit that failed.
        out: The job's folder.
        run_id: Its MLflow run.
        runs_executed, runs_reused: The runs that it made, and those that it took from the store.
        runs, runs_stored, seconds: What a dry run expects.
        usable_workers: The most workers that it could keep busy.
        true_evaluations, true_evaluations_stored: The most evaluations of your own problems that it expects,
            and how many of those are free.
    """

    finding: str
    overview: pd.DataFrame | None = field(default=None, repr=False)
    whole_overview: bool = field(default=False, repr=False)
    succeeded: bool = True
    out: Path | None = None
    run_id: str | None = None
    runs_executed: int = 0
    runs_reused: int = 0
    runs: int | None = field(default=None, repr=False)
    runs_stored: int | None = field(default=None, repr=False)
    usable_workers: int | None = field(default=None, repr=False)
    true_evaluations: int | None = field(default=None, repr=False)
    true_evaluations_stored: int | None = field(default=None, repr=False)
    seconds: float | None = field(default=None, repr=False)
