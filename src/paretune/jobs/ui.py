"""The command `ui`."""

from pathlib import Path

from paretune.base.errors import InputError
from paretune.base.settings import conf
from paretune.tracking.location import Location
from paretune.tracking.ui import serve

_DEFAULTS = conf("", "ui")


def ui(store: str | Path = _DEFAULTS["store"], port: int = _DEFAULTS["port"]) -> None:
    """Serve the MLflow UI on the store, on loopback, until interrupted."""
    location = Location.of(store)
    if not isinstance(port, int) or not 0 < port < 65_536:
        raise InputError(f"port={port} must be a whole number from 1 to 65535.")
    if location.server and location.server.startswith("http"):
        raise InputError(f"MLFLOW_TRACKING_URI sends runs to {location}. Open that address, or unset it.")
    print(f"Starting the MLflow UI on {location} ...", flush=True)
    serve(location, port, lambda address: print(f"Open {address}\nPress Ctrl-C to stop.", flush=True))
