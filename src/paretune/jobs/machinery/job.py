"""A command at work: its inputs, its runner, its folder and its MLflow run."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd
from joblib import cpu_count
from pydantic import Field, PositiveFloat, PositiveInt

from paretune.base.errors import InputError
from paretune.base.redaction import redact, runnable
from paretune.base.settings import Settings
from paretune.io.paths import expanded, is_run_id
from paretune.io.tables import write_table
from paretune.jobs.machinery.account import Account
from paretune.jobs.machinery.config import current_sweep, plain
from paretune.jobs.machinery.folder import job_identity, new_folder
from paretune.jobs.machinery.inputs import Inputs
from paretune.jobs.machinery.outcome import Outcome
from paretune.jobs.machinery.user_files import UserFiles
from paretune.optimisers.choice import create_optimiser
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import Catalogue
from paretune.problems.problem import Problem
from paretune.runs.executors.executor import Executor, Pool
from paretune.runs.progress import Progress
from paretune.runs.rehearsal import Rehearsal
from paretune.runs.reuse import Reuse
from paretune.runs.runner import Runner
from paretune.runs.store import RunStore
from paretune.tracking.location import Location
from paretune.tracking.record import Record
from paretune.tracking.tracker import Tracker

if TYPE_CHECKING:
    from paretune.report.page import Report

_RUN_AGAIN = ("optimiser", "players", "problems", "test_problems", "problem_options")  # and may hold secrets
MAX_RUNS = 5_000_000
Count = Annotated[int, Field(gt=0, le=2**40)]
log = logging.getLogger(__name__)


class Common(Settings):
    """The keys of conf/common.yaml."""

    seed: Annotated[int, Field(ge=0)]
    workers: Annotated[PositiveInt, Field(le=4096)] | None
    out: Path | None
    name: Annotated[str, Field(coerce_numbers_to_str=True)] | None
    tags: dict[str, Any] | list[Any] | str
    store: Path
    executor: dict[str, Any]
    reuse: Reuse
    dry_run: bool
    time_limit: PositiveFloat | None


class Job:
    """A command checks its input, calls `start`, and only then works and writes."""

    runner: Runner
    folder: Path  # where its files go

    def __init__(self, command: str, config: Mapping[str, Any], common: Common, scratch: Path) -> None:
        self.command, self.common, self.seed = command, common, common.seed
        self.config: dict[str, Any] = dict(config)  # A command may put resolved values here before `start`.
        self.workers = common.workers or cpu_count()
        self.planned_runs = 0
        self.inputs = Inputs()
        self.executor = Executor.create(common.executor)
        sweep = current_sweep.get()
        self.sweep = sweep.name if sweep else None
        name = f"{common.name or command.replace('_', '-')} {sweep.varied if sweep else ''}".strip()
        self.tracker = Tracker(Location.of(common.store), name)
        self.tuned: list[str] = []  # the names of the parameters that are searched
        self._user_files = UserFiles()
        self._account: Account | None = None
        self.scratch = scratch  # a folder that goes when the job ends

    def input(self, path: str | Path) -> Path:
        """Note a file that the job reads, so that a copy is logged."""
        return self.inputs.add(path)

    def fetch(self, reference: str | Path, name: str) -> Path:
        """An input given as a file, or as the folder or run id of an earlier job that wrote `name`."""
        expected = Path(reference, name)
        if is_run_id(reference) and not Path(reference).exists():
            actual = self.scratch / expected
            self.tracker.download(str(reference), [name], actual.parent)
            if not actual.exists():
                raise InputError(f"The run {reference} has no {name}. Give the id of a job that wrote one.")
            self.tracker.parent.describe({}, {"input_run": reference})
            return self.inputs.add(expected, actual)
        given = self.input(reference)
        return self.input(expected) if given.is_dir() else given

    def optimiser(self, given: Any) -> Optimiser:
        """The job's optimiser, with all its settings in the logged config."""
        optimiser = create_optimiser(given, self.fetch)
        self.config["optimiser"] = optimiser.settings()
        return optimiser

    def problems(
        self, given: Any, options: Mapping[str, Any], optimisers: Sequence[Optimiser] = ()
    ) -> list[Problem]:
        """The problems that a user named, in the form that these optimisers take."""
        reads = bool(optimisers) and all(optimiser.reads_instances for optimiser in optimisers)
        only = reads and any(optimiser.takes_only_instances for optimiser in optimisers)
        problems = Catalogue(self.input, reads, only).resolve(given, options)
        for file in self._user_files.add(problems, optimisers):
            self.inputs.add_source(file)
        return problems

    def _new_runner(self, progress: Progress) -> Runner:
        kind = Rehearsal if self.common.dry_run else Runner
        store = RunStore(self.tracker.location.store)
        return kind(store, self._open_pool, self.workers, progress, self.common.reuse)

    def _open_pool(self) -> Pool:
        return self.executor.open(self.workers, self._user_files.shipment())

    def start(self, runs: int = 0) -> None:
        """Claim `out` and open the stores. `runs` is how many the job will ask for."""
        if runs > MAX_RUNS:
            raise InputError(f"This job needs {runs:,} runs, and the limit is {MAX_RUNS:,}. Split it up.")
        self.planned_runs = runs
        config = self._logged_config()
        self.folder = self._open_folder(config)
        self.runner = self._new_runner(Progress(self.command.replace("_", "-"), runs))
        self.runner.check_files = self._user_files.watch().check
        self._identity = job_identity(config)
        if self.common.reuse is not False:
            self.runner.job = self.runner.store.unfinished_job(self._identity)
        if not self.common.dry_run:
            self.runner.store.mark_job(self._identity, self.runner.job)
        if self.common.time_limit:
            self.runner.deadline = time.monotonic() + self.common.time_limit

    def _logged_config(self) -> dict[str, Any]:
        config = plain({"command": self.command} | self.config | {"executor": dict(self.executor)})
        described = redact({key: config[key] for key in ("name", "tags", "executor")})
        return (
            config
            | described
            | runnable({key: config[key] for key in _RUN_AGAIN if key in config}, self.tuned)
        )

    def _open_folder(self, config: dict[str, Any]) -> Path:
        if self.common.dry_run:
            (folder := self.scratch / "draft").mkdir()
            return folder
        self._account = Account(expanded(self.common.out or new_folder(self.command)), config, self.tracker)
        self._account.begin(self.inputs, self.sweep)
        return self._account.draft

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
        from paretune.report.page import write_report

        with self.extra("report.html"):
            write_report(make(), self.folder)

    def log(self, metrics: Mapping[str, Any]) -> None:
        """Headline metrics of the job's own MLflow run."""
        self.tracker.parent.log(metrics)

    def child(self, name: str, parameters: Mapping[str, Any], role: str) -> Record:
        """A child run. Its `role`, such as 'player', is a tag to filter by."""
        return self.tracker.child(name, plain(parameters), {"role": role, "sweep": self.sweep})

    def finish(self, outcome: Outcome) -> None:
        self.runner.close()
        if failures := len(self.runner.failures):
            log.warning("%d of the runs or evaluations failed; failures.csv says why.", failures)
        if self._account:
            self._account.close(outcome, self.runner)
        if self.runner.stopped_after is None:  # A search that ran out of time can go on.
            with closing(RunStore(self.tracker.location.store)) as store:
                store.mark_job(self._identity, None)

    def abort(self, error: BaseException) -> None:
        """Keep the finished runs of a job that failed or was interrupted, and mark its MLflow run."""
        if runner := getattr(self, "runner", None):
            runner.close()
        if self._account:
            self._account.abort(error, runner)
