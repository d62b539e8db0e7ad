"""Making and mending the MLflow database in a store."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

from paretune.installation.package import cache_folder
from paretune.tracking.location import Location, sqlite_uri

EXPERIMENT = "paretune"
_TAGS = {"mlflow.experimentKind": "custom_model_development"}  # The UI then opens on runs, not on traces.
_NOWHERE = "file:///artifacts-of-an-empty-store"
_PATH_COLUMNS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


def _write_empty(target: Path) -> None:
    # A database whose creation was interrupted never opens, so it gets its name only when it is whole.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".new-", ignore_cleanup_errors=True) as folder:
        draft = Path(folder, "draft.db")
        MlflowClient(sqlite_uri(draft)).create_experiment(EXPERIMENT, _NOWHERE, _TAGS)
        with closing(sqlite3.connect(draft)) as database:
            with database:
                query = "UPDATE experiments SET artifact_location = ? WHERE name != ?"
                database.execute(query, [f"{_NOWHERE}/default", EXPERIMENT])
            database.execute("VACUUM INTO ?", [str(draft.with_name("whole.db"))])
        draft.with_name("whole.db").replace(target)


def _create(location: Location) -> None:
    """MLflow takes seconds to make its tables, so new stores copy an empty one. Opening it sets its paths."""
    empty, draft = cache_folder() / f"mlflow-{version('mlflow')}.db", location.store / ".new.db"
    try:
        if not empty.exists():
            empty.parent.mkdir(parents=True, exist_ok=True)
            _write_empty(empty)
        shutil.copyfile(empty, draft)
    except OSError:  # The cache cannot be written.
        _write_empty(draft)
    with closing(sqlite3.connect(draft)) as database, database:
        now = time.time_ns() // 10**6
        database.execute("UPDATE experiments SET creation_time = ?, last_update_time = ?", [now, now])
    draft.replace(location.database)


def _follow_move(location: Location) -> None:
    """MLflow keeps absolute paths, which a moved or copied store has outgrown."""
    new = (location.store / "artifacts").as_uri()
    with closing(sqlite3.connect(location.database, timeout=60)) as database, database:
        query = "SELECT artifact_location FROM experiments WHERE name = ?"
        (old,) = database.execute(query, [EXPERIMENT]).fetchone() or [new]
        for table, column in _PATH_COLUMNS.items() if old != new else ():
            database.execute(
                f"UPDATE {table} SET {column} = :new || substr({column}, :length + 1) "
                f"WHERE substr({column}, 1, :length) = :old",
                {"new": new, "old": old, "length": len(old)},
            )


def open_client(location: Location) -> tuple[MlflowClient, str]:
    """A client, and the id of our experiment."""
    location.store.mkdir(parents=True, exist_ok=True)
    with FileLock(location.store / "mlflow.lock"):
        if not location.server:
            if not location.database.exists():
                _create(location)
            _follow_move(location)
        client = MlflowClient(location.uri)
        experiment = client.get_experiment_by_name(EXPERIMENT)
        if experiment is None:
            artifacts = None if location.server else (location.store / "artifacts").as_uri()
            try:
                return client, client.create_experiment(EXPERIMENT, artifacts, _TAGS)
            except Exception:  # A job with another store may have been quicker.
                if (experiment := client.get_experiment_by_name(EXPERIMENT)) is None:
                    raise
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        return client, experiment.experiment_id
