"""What the tracking process does. Importing this module imports MLflow."""

import importlib
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from paretune.core.errors import InputError
from paretune.tracking.liveness import dead_jobs
from paretune.tracking.local_store import open_client
from paretune.tracking.location import Location
from paretune.tracking.record import Record

_JOB_TAG = "paretune.job"


class Backend:
    """One job's connection. The first record that it is sent is the parent of the others."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._client, self._experiment = open_client(location)
        self._run_ids: dict[str, str] = {}
        for token in dead_jobs(location):
            query = f"tags.`{_JOB_TAG}` = '{token}' and attributes.status = 'RUNNING'"
            while orphans := self._client.search_runs([self._experiment], query):
                for run in orphans:
                    self._client.set_terminated(run.info.run_id, "KILLED")

    def _run_id(self, record: Record) -> str:
        if record.token not in self._run_ids:
            job = next(iter(self._run_ids), record.token)
            tags = {_JOB_TAG: job} | ({"mlflow.parentRunId": self._run_ids[job]} if self._run_ids else {})
            run = self._client.create_run(self._experiment, tags=tags | record.tags, run_name=record.name)
            self._run_ids[record.token] = run.info.run_id
        return self._run_ids[record.token]

    def send(self, records: Sequence[Record]) -> dict[str, str]:
        """Log what is new in each record, and return all run ids by token."""
        now = int(time.time() * 1000)
        for record in records:
            is_new = record.token not in self._run_ids
            run_id = self._run_id(record)
            metrics = [Metric(key, value, now, step) for key, value, step in record.metrics]
            parameters = [Param(*item) for item in record.parameters.items()]
            tags = [] if is_new else [RunTag(*item) for item in record.tags.items()]
            if metrics or parameters or tags:
                self._client.log_batch(run_id, metrics, parameters, tags)
            for path, folder in record.files:
                log = self._client.log_artifacts if path.is_dir() else self._client.log_artifact
                log(run_id, str(path), folder)
        return self._run_ids

    def experiment_id(self) -> str:
        return self._experiment

    def tag(self, run_id: str, key: str, value: str) -> None:
        self._client.set_tag(run_id, key, value)

    def finish(self, status: str) -> None:
        for run_id in self._run_ids.values():
            self._client.set_terminated(run_id, status)

    def use(self, reference: str, token: str, arguments: Sequence[Any]) -> Any:
        module, _, function = reference.partition(":")
        mlflow.set_tracking_uri(self._location.uri)
        mlflow.set_experiment(experiment_id=self._experiment)
        return getattr(importlib.import_module(module), function)(self._run_ids[token], *arguments)

    def download(self, run_id: str, names: Sequence[str], folder: Path) -> Mapping[str, str]:
        """Fetch those of the named artifacts that a run has, or all of them. Returns the run's tags."""
        try:
            run = self._client.get_run(run_id)
        except MlflowException as error:
            if not re.search("RESOURCE_DOES_NOT_EXIST|INVALID_PARAMETER", error.error_code):
                raise
            raise InputError(
                f"{self._location} has no run {run_id}. Check the id and the key 'store'."
            ) from None
        folder.mkdir(parents=True, exist_ok=True)
        mlflow.set_tracking_uri(self._location.uri)
        for artifact in self._client.list_artifacts(run_id):
            if not names or artifact.path in names:
                self._client.download_artifacts(run_id, artifact.path, str(folder))
        return run.data.tags
