"""Making and mending the MLflow database in a store."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

from paretune.tracking.location import Location, sqlite_uri

EXPERIMENT = "paretune"
_TAGS = {"mlflow.experimentKind": "custom_model_development"}  # The UI then opens on runs, not on traces.
_PATH_COLUMNS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


def _create(location: Location) -> None:
    # A database whose creation was interrupted never opens, so it gets its name only when it is whole.
    with tempfile.TemporaryDirectory(
        dir=location.store, prefix=".new-", ignore_cleanup_errors=True
    ) as folder:
        draft = Path(folder, "draft.db")
        client = MlflowClient(sqlite_uri(draft))
        client.create_experiment(EXPERIMENT, (location.store / "artifacts").as_uri(), _TAGS)
        with closing(sqlite3.connect(draft)) as database:
            with database:
                query = "UPDATE experiments SET artifact_location = ? WHERE name != ?"
                database.execute(query, [(location.store / "artifacts").as_uri() + "/default", EXPERIMENT])
            database.execute("VACUUM INTO ?", [str(draft.with_name("whole.db"))])
        draft.with_name("whole.db").replace(location.database)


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
