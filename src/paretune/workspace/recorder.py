"""A job's account of itself, in its folder and its MLflow run, from its start to whatever end it meets."""

import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.core.digests import file_digest
from paretune.core.errors import JobError
from paretune.io.mappings import write_json
from paretune.io.secrets import redact
from paretune.io.tables import write_table
from paretune.runs.runner import LedgerLine, Runner
from paretune.tracking.tracker import Tracker
from paretune.workspace import provenance
from paretune.workspace.failures import Failures, failures_of
from paretune.workspace.folder import DIGESTS, SUMMARY, OutFolder, digests_of
from paretune.workspace.inputs import Inputs
from paretune.workspace.outcome import Outcome

DIGESTS_TAG = "paretune.digests"


def write_ledger(runner: Runner, folder: Path) -> None:
    if runner.ledger:
        write_table(
            pd.DataFrame(sorted(runner.ledger.values()), columns=LedgerLine._fields), folder / "runs.csv"
        )
    if runner.failures:
        failures = sorted((label, redact(failure.message)) for label, failure in failures_of(runner))
        write_table(pd.DataFrame(failures, columns=["run", "error"]), folder / "failures.csv")


def _counts(runner: Runner) -> dict[str, int]:
    failures = Failures.of(runner)
    return {
        "runs_executed": runner.executed,
        "runs_reused": runner.reused,
        "runs_failed": failures.runs,
        "evaluations_failed": failures.evaluations,
    }


class Recorder:
    """Making one claims the folder."""

    def __init__(self, out: Path, config: dict[str, Any], tracker: Tracker) -> None:
        self._out, self._config, self._tracker = OutFolder(out, config), config, tracker
        self.draft = self._out.draft
        self._is_open = True

    def begin(self, inputs: Inputs, sweep: str | None) -> None:
        environment = provenance.environment()
        arguments = redact("\f".join(sys.orig_argv)).split("\f")  # A secret may follow its option.
        origin = {"format": provenance.FORMAT_VERSION, "command_line": arguments, "environment": environment}
        write_json(origin | inputs.copy_to(self.draft, self._config), self.draft / "provenance.json")
        if diff := provenance.git_diff(inputs.files):
            (self.draft / "git.diff").write_text(diff, encoding="utf-8")
        tags = self._config["tags"]
        if not isinstance(tags, dict):
            tags = dict.fromkeys([tags] if isinstance(tags, str) else tags, True)
        ours = {"command": self._config["command"], "sweep": sweep, "out": str(self._out.path)}
        ours["mlflow.source.git.commit"] = environment["git_commit"]
        self._tracker.parent.describe(self._config | dict.fromkeys(["tags", "out", "name"]), tags | ours)
        self._tracker.start()

    def close(self, outcome: Outcome, runner: Runner) -> None:
        """For a job that came to its end. This completes its outcome."""
        run = self._tracker.parent
        write_ledger(runner, self.draft)
        outcome.out, outcome.runs_executed, outcome.runs_reused = (
            self._out.path,
            runner.executed,
            runner.reused,
        )
        run.log(counts := _counts(runner))
        notes = {"finding": redact(outcome.finding), "stopped_after": runner.stopped_after}
        untracked = None
        try:
            outcome.run_id = self._tracker.run_id()
        except JobError as error:
            untracked = error
        write_json({"run_id": outcome.run_id} | counts | notes, self.draft / SUMMARY)
        write_json(digests_of(self.draft), self.draft / DIGESTS)
        run.describe(
            {}, {"mlflow.note.content": outcome.finding, DIGESTS_TAG: file_digest(self.draft / DIGESTS)}
        )
        untracked = untracked or self._finish_run("FINISHED" if outcome.succeeded else "FAILED")
        self._release(untracked, complete=True)
        if untracked:
            raise JobError(
                f"{untracked} The results are in {outcome.out}. Repeat the command to log them; "
                "its runs are stored."
            )

    def close_stopped(self, error: BaseException, finding: str, runner: Runner) -> str:
        """For a job that was stopped, and has written what it had. Returns a line on where that is."""
        run, has_failed = self._tracker.parent, isinstance(error, Exception)
        write_ledger(runner, self.draft)
        run.log(counts := _counts(runner))
        write_json({"stopped": True} | counts | {"finding": redact(finding)}, self.draft / SUMMARY)
        write_json(digests_of(self.draft), self.draft / DIGESTS)
        run.describe({}, {"mlflow.note.content": finding, "error": str(error) if has_failed else None})
        self._is_open = False
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            # The folder comes first, since SIGKILL may follow while MLflow is slow to answer.
            shutil.copytree(self.draft, scratch, dirs_exist_ok=True)
            is_published = self._out.publish(complete=False)
            if self._finish_run("FAILED" if has_failed else "KILLED", Path(scratch)):
                self._tracker.abandon()
        if is_published:
            return f"Files: {self._out.path}"
        return (
            f"{self._out.path} keeps its finished results. These are the artifacts of this job's MLflow run."
        )

    def abort(self, error: BaseException, runner: Runner | None) -> None:
        """For a job that failed or was interrupted."""
        if self._is_open and isinstance(error, Exception):
            with suppress(OSError):
                if runner:
                    write_ledger(runner, self.draft)
            self._tracker.parent.describe({}, {"error": str(error)})
            self._release(self._finish_run("FAILED"), complete=False)
        elif self._is_open:
            self._tracker.abandon()
            self._out.release()

    def _finish_run(self, status: str, files: Path | None = None) -> JobError | None:
        self._tracker.parent.attach(files or self.draft)
        try:
            self._tracker.finish(status)
        except JobError as error:
            return error
        return None

    def _release(self, untracked: JobError | None, *, complete: bool) -> None:
        self._is_open = False
        if untracked:
            self._tracker.abandon()
        self._out.publish(complete=complete)
