"""What a job gives out: the files in its folder, and the metrics and children of its MLflow run."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from paretune.io.tables import write_table
from paretune.tracking.record import Record
from paretune.tracking.tracker import Tracker
from paretune.workspace.plain import plain

if TYPE_CHECKING:
    from paretune.report.page import Report

log = logging.getLogger(__name__)


@dataclass
class Output:
    folder: Path
    tracker: Tracker
    sweep: str | None = None
    has_report: bool = True
    setup: Mapping[str, str] = field(default_factory=dict)  # what was run, for the page
    failures: Callable[[], str] = str  # a sentence on what has failed so far

    def table(self, name: str, table: pd.DataFrame) -> None:
        write_table(table, self.folder / f"{name}.csv")

    @contextmanager
    def extra(self, what: str) -> Iterator[None]:
        """Make something whose failure must not cost the job its results."""
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            log.warning("%s could not be made (%r). The other results are complete.", what, error)

    def report(self, make: Callable[[], "Report"]) -> None:
        if self.has_report:
            from paretune.report.page import write_report

            with self.extra("report.html"):
                report = make()
                finding = f"{report.finding} {self.failures()}".strip()
                write_report(replace(report, finding=finding), self.folder, self.setup)

    def log(self, metrics: Mapping[str, Any]) -> None:
        """Headline metrics of the job's own MLflow run."""
        self.tracker.parent.log(metrics)

    def child(self, name: str, parameters: Mapping[str, Any], role: str) -> Record:
        """A child run. Its `role`, such as 'player', is a tag to filter by."""
        return self.tracker.child(name, plain(parameters), {"role": role, "sweep": self.sweep})
