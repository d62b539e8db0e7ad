"""What commands return."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(kw_only=True)
class Outcome:
    """What every command returns. `overview` is the short table that the terminal shows."""

    finding: str
    overview: pd.DataFrame | None = field(default=None, repr=False)
    whole_overview: bool = field(default=False, repr=False)
    succeeded: bool = True
    out: Path | None = None
    run_id: str | None = None
    runs_executed: int = 0
    runs_reused: int = 0


@dataclass(kw_only=True)
class Estimate(Outcome):
    """What any command returns with `dry_run=True`."""

    runs: int
    runs_stored: int
    seconds: float | None
