"""The command `ui`."""

from dataclasses import dataclass
from typing import Annotated

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.jobs.command import command
from paretune.jobs.config import Config, File, JobConfig
from paretune.tracking.location import Location
from paretune.tracking.ui import serve


@dataclass
class UiConfig(Config):
    store: Annotated[File, key("the folder of the store")] = JobConfig.store
    port: Annotated[int, key("on 127.0.0.1", ge=1, le=65_535)] = 5000


@command(UiConfig)
def ui(config: UiConfig) -> None:
    """Open the MLflow UI on the store, on loopback.

    It is served until it is interrupted.
    """
    location, port = Location.of(config.store), config.port
    if location.server and location.server.startswith("http"):
        raise InputError(f"MLFLOW_TRACKING_URI sends runs to {location}. Open that address, or unset it.")
    print(f"Starting the MLflow UI on {location} ...", flush=True)
    serve(location, port, lambda address: print(f"Open {address}\nPress Ctrl-C to stop.", flush=True))
