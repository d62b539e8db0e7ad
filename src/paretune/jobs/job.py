"""The life of a job: it is resolved, started, and then finished or aborted."""

import logging
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from joblib import cpu_count

from paretune.core.errors import InputError
from paretune.io.paths import expanded
from paretune.io.secrets import redact, runnable
from paretune.jobs.config import JobConfig
from paretune.jobs.resolver import Resolver
from paretune.jobs.stopping import cause_of, exit_on_sigterm
from paretune.jobs.what_was_run import what_was_run
from paretune.runs.dry_run import DryRunner
from paretune.runs.executors.executor import Executor, Pool
from paretune.runs.progress import Progress
from paretune.runs.reuse import StaleError
from paretune.runs.runner import Runner
from paretune.runs.store import RunStore
from paretune.tracking.location import Location
from paretune.tracking.tracker import Tracker
from paretune.workspace.failures import Failures
from paretune.workspace.folder import job_identity, new_folder
from paretune.workspace.outcome import Outcome
from paretune.workspace.output import Output
from paretune.workspace.plain import plain
from paretune.workspace.recorder import Recorder

_RUN_AGAIN = ("optimiser", "players", "problems", "test_problems", "problem_options")  # and may hold secrets
MAX_RUNS = 5_000_000
log = logging.getLogger(__name__)


class Sweep(NamedTuple):
    name: str
    varied: str  # the settings that set this job apart


current_sweep: ContextVar[Sweep | None] = ContextVar("current_sweep", default=None)


class Job:
    """A command checks its input with `resolver` and calls `start`. Then it has `runner` and `output`."""

    runner: Runner
    output: Output

    def __init__(self, command: str, config: JobConfig, scratch: Path) -> None:
        self.command, self.config = command, config
        self.scratch = scratch  # a folder that goes when the job ends
        self.workers = config.workers or cpu_count()
        self.planned_runs = 0
        self.runs_at_once: list[int] = []  # at even steps through a search; other jobs ask for all at once
        self.executor = Executor.create(config.executor)
        self._sweep = sweep = current_sweep.get()
        name = f"{config.name or command.replace('_', '-')} {sweep.varied if sweep else ''}".strip()
        self.tracker = Tracker(Location.of(config.store), name)
        self.resolver = Resolver(self.tracker, scratch)
        self._recorder: Recorder | None = None
        self._stopped = ""  # the finding of a job that was stopped, and wrote what it had

    def start(self, runs: int = 0, tuned: Sequence[str] = (), **resolved: Any) -> None:
        """Claim `out` and open the stores.

        Args:
            runs: How many the job will ask for.
            tuned: The names of the parameters that are searched, which are no secrets.
            **resolved: What keys came to stand for, to be logged in place of their values.
        """
        if runs > MAX_RUNS:
            raise InputError(f"This job needs {runs:,} runs, and the limit is {MAX_RUNS:,}. Split it up.")
        self.planned_runs = runs
        logged = plain({"command": self.command} | vars(self.config) | resolved | {"executor": self.executor})
        del logged["experiment"]  # Its keys are there.
        logged |= redact({key: logged[key] for key in ("name", "tags", "executor")})
        logged |= runnable({key: logged[key] for key in _RUN_AGAIN if key in logged}, tuned)
        self._identity = job_identity(logged)
        self.output = self._open_output(logged)
        self.runner = self._new_runner(progress := Progress(self.command.replace("_", "-"), runs))
        counter = self.runner.true_evaluations
        counter.planned_runs, counter.is_dry = runs, self.config.dry_run
        progress.aside = counter.progress
        files = list(self.resolver.inputs.files)
        self.output.setup = what_was_run(self.config, logged, self.resolver.problem_sets, files)
        self.output.failures = lambda: Failures.of(self.runner).sentence()

    def _open_output(self, logged: dict[str, Any]) -> Output:
        if self.config.dry_run:
            (folder := self.scratch / "draft").mkdir()
            return Output(folder, self.tracker)
        sweep = self._sweep.name if self._sweep else None
        self._recorder = Recorder(expanded(self.config.out or new_folder(self.command)), logged, self.tracker)
        self._recorder.begin(self.resolver.inputs, sweep)
        return Output(self._recorder.draft, self.tracker, sweep)

    def _new_runner(self, progress: Progress) -> Runner:
        config, store = self.config, RunStore(self.tracker.location.store)
        mark = store.unfinished_job(self._identity) if config.reuse is not False else uuid.uuid4().hex
        if not config.dry_run:
            store.mark_job(self._identity, mark)
        check_files, kind = self.resolver.user_files.watch().check, DryRunner if config.dry_run else Runner
        return kind(
            store, self._open_pool, self.workers, progress, config.reuse, mark, check_files, config.time_limit
        )

    def _open_pool(self) -> Pool:
        return self.executor.open(self.workers, self.resolver.user_files.shipment())

    @contextmanager
    def if_stopped(self, write: Callable[[str], str]) -> Iterator[None]:
        """If the job is stopped in here, it still leaves what `write` puts into its output.

        That gets the cause, such as "at its time_limit", and returns the finding, or "" if it wrote nothing.
        """
        try:
            with exit_on_sigterm():
                yield
        except BaseException as error:
            if self._recorder and not isinstance(error, StaleError):
                self.runner.close()
                try:
                    self._stopped = write(cause_of(error))
                except Exception as failure:  # It must not hide why the job was stopped.
                    log.warning("The results so far could not be written (%r). The store has them.", failure)
            raise

    def finish(self, outcome: Outcome) -> None:
        self.runner.close()
        if failures := self.output.failures():
            log.warning("%s", failures)
        if self._recorder:
            self._recorder.close(outcome, self.runner)
        if self.runner.stopped_after is None:  # A search that ran out of time can go on.
            with closing(RunStore(self.tracker.location.store)) as store:
                store.mark_job(self._identity, None)

    def abort(self, error: BaseException) -> None:
        """Keep the finished runs of a job that failed or was interrupted, and mark its MLflow run."""
        if runner := getattr(self, "runner", None):
            runner.close()
        if self._recorder and self._stopped:
            log.warning(
                "%s\n%s", self._stopped, self._recorder.close_stopped(error, self._stopped, self.runner)
            )
        elif self._recorder:
            self._recorder.abort(error, runner)
