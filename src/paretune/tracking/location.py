"""Where runs are tracked."""

import os
from pathlib import Path
from typing import NamedTuple

from paretune.io.paths import expanded
from paretune.io.secrets import redact

QUIET_DEFAULTS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
}


class Location(NamedTuple):
    store: Path
    server: str | None

    @classmethod
    def of(cls, store: str | Path) -> "Location":
        return cls(expanded(store).resolve(), os.environ.get("MLFLOW_TRACKING_URI") or None)

    @property
    def database(self) -> Path:
        return self.store / "mlflow.db"

    @property
    def uri(self) -> str:
        return self.server or sqlite_uri(self.database)

    def __str__(self) -> str:
        return redact(self.server) if self.server else str(self.store)


def sqlite_uri(database: Path) -> str:
    return "sqlite:///" + database.as_posix().replace("%", "%25").replace("?", "%3F")
