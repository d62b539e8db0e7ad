"""A job's MLflow run and its children. Logging never waits: a thread sends what is new."""

import logging
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from paretune.core.errors import JobError
from paretune.io.secrets import redact
from paretune.tracking.liveness import LivenessLock
from paretune.tracking.location import Location
from paretune.tracking.process import tracking_process
from paretune.tracking.record import Record

_SECONDS_BETWEEN_SENDS = 5
_SECONDS_TO_MARK_KILLED = 1.2


def _news(record: Record, sent: Record) -> Record:
    return replace(
        record,
        parameters={
            key: value for key, value in dict(record.parameters).items() if key not in sent.parameters
        },
        tags={key: value for key, value in dict(record.tags).items() if sent.tags.get(key) != value},
        metrics=record.metrics[len(sent.metrics) :],
        files=record.files[len(sent.files) :],
    )


class Tracker:
    def __init__(self, location: Location, name: str) -> None:
        self.location, self.parent = location, Record(redact(name))
        self._records, self._started = [self.parent], False
        self._sent: dict[str, Record] = {}
        self._run_ids: dict[str, str] = {}
        self._liveness_lock = LivenessLock(location, self.parent.token)
        self._turn, self._stop = threading.Lock(), threading.Event()

    def _call(self, method: str, *arguments: Any) -> Any:
        return tracking_process().call(self.location, self.parent.token, method, *arguments)

    def start(self) -> None:
        if not tracking_process().is_alive():
            tracking_process().end()
        self._liveness_lock.take()
        self._started = True
        threading.Thread(target=self._keep_sending, daemon=True).start()

    def _keep_sending(self) -> None:
        warned = False
        while not self._stop.is_set():
            try:
                self.send()
            except JobError as error:
                if not (warned or self._stop.is_set()):
                    logging.getLogger(__name__).warning("%s The job goes on, and will try again.", error)
                warned = True
            self._stop.wait(_SECONDS_BETWEEN_SENDS)

    def child(
        self, name: str, parameters: Mapping[str, Any], tags: Mapping[str, Any] | None = None
    ) -> Record:
        record = Record(redact(name))
        record.describe(parameters, tags)
        self._records.append(record)
        return record

    def send(self) -> None:
        with self._turn:
            news = [_news(record, self._sent.get(record.token, Record(""))) for record in list(self._records)]
            news = [
                n for n in news if n.token not in self._sent or n.parameters or n.tags or n.metrics or n.files
            ]
            if news:
                self._run_ids = self._call("send", news)
            for new in news:
                sent = self._sent.setdefault(new.token, Record(""))
                sent.parameters |= new.parameters
                sent.tags |= new.tags
                sent.metrics += new.metrics
                sent.files += new.files

    def run_id(self) -> str:
        """The parent's id. This waits for MLflow."""
        if self.parent.token not in self._run_ids:
            self.send()
        return self._run_ids[self.parent.token]

    def use_mlflow(self, function: str, record: Record, *arguments: Any) -> Any:
        """Call `module:function(run_id, *arguments)` in the tracking process, with the tracking URI set.

        A dry run or an audit's repeat, which is not tracked, gets None.
        """
        if not self._started:
            return None
        self.send()
        return self._call("use", function, record.token, arguments)

    def download(self, run_id: str, names: Sequence[str], folder: Path) -> Mapping[str, str]:
        return self._call("download", run_id, names, folder)

    def tag_other_run(self, run_id: str, key: str, value: str) -> None:
        self._call("tag", run_id, key, value)

    def finish(self, status: str) -> None:
        self._stop.set()
        self.send()
        self._call("finish", status)
        self._liveness_lock.release(settled=True)

    def abandon(self) -> None:
        """Mark the runs KILLED if that is quick. Otherwise leave it to the next job."""
        self._stop.set()
        marked, process = threading.Event(), tracking_process()

        def mark() -> None:
            with suppress(JobError):
                self._call("finish", "KILLED")
                marked.set()

        marking = threading.Thread(target=mark, daemon=True)
        marking.start()
        marking.join(_SECONDS_TO_MARK_KILLED)
        if not marked.is_set():
            process.end()
        self._liveness_lock.release(settled=marked.is_set())
