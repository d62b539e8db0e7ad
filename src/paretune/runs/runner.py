"""Gets tasks' results: from the store where it has them, or else from a pool."""

import hashlib
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from paretune.core.errors import JobError
from paretune.runs.ahead import Ahead
from paretune.runs.executors.executor import Pool
from paretune.runs.executors.local import LocalPool
from paretune.runs.progress import Progress
from paretune.runs.reuse import Reuse, StaleError, agree
from paretune.runs.store import Entry, RunStore, pack, serialise
from paretune.runs.task import FAILED, REMARK, Failure, Finished, Result, Task, without_remarks
from paretune.runs.true_evaluations import TrueEvaluations

if TYPE_CHECKING:
    from paretune.runs.saved_evaluations import SavedEvaluations

log = logging.getLogger(__name__)
_SECONDS_BETWEEN_SAVES = 1
_FAILURES_BEFORE_STOP = 40  # in a job that has had no success


class OutOfTimeError(JobError):
    """The job's time limit is reached."""


class LedgerLine(NamedTuple):
    run: str
    key: str
    digest: str


class Runner:
    """One job's way to its results. Tasks that ask for tasks use it from several threads."""

    def __init__(
        self,
        store: RunStore,
        open_pool: Callable[[], Pool],
        workers: int,
        progress: Progress,
        reuse: Reuse,
        job: str = "",
        check_files: Callable[[], None] = lambda: None,
        seconds: float | None = None,
    ) -> None:
        """`job` marks stored results as this job's. `check_files` raises JobError once none may be stored."""
        self.store, self.workers, self.reuse = store, workers, reuse
        self._job, self._check_files = job, check_files
        self.series: dict[str, str] = {}  # where each costly problem's evaluations are kept, by its identity
        self.saving: list[
            SavedEvaluations
        ] = []  # of the runs that store each evaluation, as they were planned
        self.has_evaluated = False  # whether one of those evaluations has succeeded
        self.true_evaluations = TrueEvaluations(lambda task: bool(self._look_up(task)), reuse != "unchecked")
        self._checked: set[str | None] = {None}  # users' code whose stored runs have passed their check
        self._has_passed_over = False
        self.ledger: dict[str, LedgerLine] = {}
        self._seen: set[str] = set()  # keys whose stored result this job has made or accepted
        self.failures: dict[str, tuple[str, Failure]] = {}
        self.asked = self.executed = self.reused = 0
        self._deadline = seconds and time.monotonic() + seconds
        self._runs_after_deadline: Callable[[], int] = lambda: 0
        self.stopped_after: int | None = None  # runs asked for when time ran out
        self._open_pool, self._progress = open_pool, progress
        self._pools: dict[bool, Pool] = {}
        self._unsaved: list[Entry] = []
        self._ahead = Ahead()
        self._warm_since = self._saved = time.monotonic()
        self._done = self._succeeded = 0
        self._turn = threading.RLock()
        self._closed = False
        self._error: JobError | None = None

    def start(self, tasks: Sequence[Task]) -> None:
        """Begin tasks that `gather` will be asked for later, so that no worker waits for a slow one."""
        for task in tasks:
            if task not in self._ahead and task.key not in self.failures and self._look_up(task) is None:
                self._ahead.add(task, self._submit(task))

    def gather(self, tasks: Sequence[Task]) -> list[Result | Failure]:
        """The outcome of each task, in the order given."""
        distinct: dict[str, Task] = {}
        for task in tasks:
            distinct.setdefault(task.key, task)
        outcomes = {
            key: None if task in self._ahead else self._recall(task) for key, task in distinct.items()
        }
        missing = [task for key, task in distinct.items() if outcomes[key] is None]
        runs = sum(task.is_run for task in tasks)
        self._done += runs - sum(task.is_run for task in missing)
        if missing:
            outcomes |= self._execute(missing)
        self.asked += runs
        if runs and self.failures and not self._succeeded:
            raise self._every_run_failed()
        return [outcomes[task.key] for task in tasks]  # type: ignore[misc]

    def require(self, tasks: Sequence[Task]) -> list[Result]:
        """The result of each task, where the job cannot go on without any of them."""
        outcomes = self.gather(tasks)
        for task, outcome in zip(tasks, outcomes, strict=True):
            if isinstance(outcome, Failure):
                raise JobError(f"'{task.label}' failed.\n{outcome.message}")
        return outcomes  # type: ignore[return-value]

    @contextmanager
    def leaving_time_for(self, runs: Callable[[], int]) -> Iterator[None]:
        """In here, time runs out early enough for so many more runs. Afterwards there is no limit."""
        self._runs_after_deadline = runs
        yield
        self._deadline = None

    def note_failure(self, label: str, message: str, evaluations: int = 0) -> None:
        """Add to failures.csv what was not a task's own failure."""
        self.failures[label] = label, Failure(message, evaluations)

    def _look_up(self, task: Task) -> Result | None:
        if (
            task.key in self._seen
            or (self.reuse is None and not task.user_code)
            or self.reuse
            or task.kept_as
        ):
            return self.store.get(task.key)  # An evaluation's key says which series it is of.
        result = self.store.get(task.key, self._job)
        is_worth_saying = self.reuse is None and not (self._has_passed_over or task.asks_for_tasks)
        if result is None and is_worth_saying and self.store.get(task.key):
            self._has_passed_over = True
            log.info(
                "Another job's runs of your code are stored, and are made again. reuse=true would take them."
            )
        return result

    def _check(self, task: Task, stored: Result) -> None:
        """Before building on stored runs of a user's code, see that it still gives one of them."""
        if task.user_code not in self._checked and task.repeats and self.reuse != "unchecked":
            log.info("Repeating the stored run '%s' as a check.", task.label)
            if not agree(stored, repeated := self.repeat(task)):
                raise StaleError(f"run '{task.label}'", repeated)
            self._checked.add(task.user_code)

    def repeat(self, task: Task) -> Result | Failure:
        """Do a task once more, without storing or counting it."""
        outcome = self._submit(task).result().outcome
        if self._error:
            raise self._error
        return outcome

    @contextmanager
    def ending_the_job(self) -> Iterator[None]:
        """A JobError in here ends the job, even if a task's thread meets it."""
        if self._error:
            raise self._error
        try:
            yield
        except JobError as error:
            self._error = error
            raise

    def _recall(self, task: Task) -> Result | Failure | None:
        if task.key in self.failures:
            return self.failures[task.key][1]
        result = self._look_up(task)
        if result is not None and task.key not in self._seen:
            self._check(task, result)
            with self._turn:
                self.reused += task.is_run
                self._enter(task, result)
        if result is not None and task.receiver:
            task.receiver(result)
        return result

    def _enter(self, task: Task, result: Result) -> bytes:
        serialised = digested = serialise(result)
        if len(essence := without_remarks(result)) < len(result):
            digested = serialise(essence)
        if FAILED in result:
            self.note_failure(task.label, result[REMARK].item(), result[FAILED].item())
        self._succeeded += task.is_run
        self._seen.add(task.key)
        if not task.kept_as:  # A stored run does not ask for its evaluations again, so they cannot be listed.
            digest = hashlib.sha256(digested).hexdigest()[:16]
            self.ledger[task.key] = LedgerLine(task.label, task.key, digest)
        return serialised

    def _submit(self, task: Task) -> "Future[Finished]":
        with self._turn:
            if self._closed:
                raise JobError("The job has stopped.")
            if task.asks_for_tasks not in self._pools:
                pool = LocalPool(self.workers) if task.asks_for_tasks else self._open_pool()
                self._pools[task.asks_for_tasks] = pool
        return self._pools[task.asks_for_tasks].submit(
            replace(task, receiver=None) if task.receiver else task
        )

    def _execute(self, tasks: list[Task]) -> dict[str, Result | Failure]:
        finished: queue.SimpleQueue[tuple[Task, Future]] = queue.SimpleQueue()
        outcomes: dict[str, Result | Failure] = {}
        futures = []
        try:
            for asked in tasks:
                task, future = (
                    self._ahead.take(asked) if asked in self._ahead else (asked, self._submit(asked))
                )
                futures.append(future)
                future.add_done_callback(partial(lambda *done: finished.put(done), task))
            while len(outcomes) < len(tasks):
                self._check_time(tasks[0])
                with suppress(queue.Empty):
                    task, future = finished.get(timeout=0.25)
                    outcomes[task.key] = self._accept(task, future.result().outcome)
                self._progress.show(self._done, self.executed)
                if time.monotonic() - self._saved > _SECONDS_BETWEEN_SAVES:
                    self._save()
        finally:
            for future in futures:
                future.cancel()
            self._save()
        return outcomes

    def _accept(self, task: Task, outcome: Result | Failure) -> Result | Failure:
        with self._turn:
            if self._closed or self._error:
                raise self._error or JobError("The job has stopped.")
            self.executed += task.is_run
            self._done += task.is_run
            if self.executed <= self.workers:  # A worker's first run also pays for its start.
                self._warm_since = time.monotonic()
            if isinstance(outcome, Failure):
                self.failures[task.key] = task.label, Failure(outcome.message, int(bool(task.kept_as)))
            else:
                serialised = self._enter(task, outcome)
                self._unsaved.append(Entry(task.key, task.kept_as, pack(serialised), self._job))
                if task.kept_as:
                    self._save()
            if task.receiver:
                task.receiver(outcome)
            # Before its first run ends, a job on a costly problem has only evaluations to show.
            has_success = self._succeeded or self.has_evaluated or not isinstance(outcome, Failure)
            if len(self.failures) >= _FAILURES_BEFORE_STOP and not has_success:
                raise self._every_run_failed()
        return outcome

    def _save(self) -> None:
        with self._turn:
            for task, result in self._ahead.new_results():
                self._unsaved.append(Entry(task.key, task.kept_as, pack(serialise(result)), self._job))
            if self._unsaved:
                with self.ending_the_job():
                    self._check_files()
                    self.store.put(self._unsaved)
            self._unsaved, self._saved = [], time.monotonic()

    def _every_run_failed(self) -> JobError:
        noted = list(self.failures.values())
        label, failure = min(noted, key=lambda one: self.has_evaluated and one[1].evaluations > 0)
        return JobError(f"Every run failed. The first was '{label}':\n{failure.message}")

    def _check_time(self, task: Task) -> None:
        now = time.monotonic()
        timed = self.executed - self.workers
        pace = (now - self._warm_since) / timed if timed >= self.workers else 0
        if self._deadline and task.is_run and now + pace * self._runs_after_deadline() > self._deadline:
            self.stopped_after = self.asked
            self._save()
            self._ahead.cancel()
            raise OutOfTimeError("The job reached its time_limit. Repeat the command to go on from here.")

    def close(self) -> None:
        with self._turn:
            self._closed = True
        self._progress.close()
        for pool in self._pools.values():
            pool.close()
        with suppress(JobError):
            self._save()
        self.store.close()
