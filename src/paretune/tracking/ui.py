"""The MLflow UI on a store."""

import http.client
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable

from paretune.core.errors import InputError, JobError
from paretune.external.child import end_process_tree
from paretune.tracking.location import QUIET_DEFAULTS, Location
from paretune.tracking.process import tracking_process

HOST = "127.0.0.1"


def answers(port: int) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=2)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == http.HTTPStatus.OK
    except OSError:
        return False
    finally:
        connection.close()


def serve(location: Location, port: int, announce: Callable[[str], object]) -> None:
    """Serve on loopback until interrupted. `announce` gets the address once it answers."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise InputError(
            f"port={port} cannot be used ({os.strerror(error.errno or 0)}). Choose another."
        ) from None
    experiment = tracking_process().call(location, "ui", "experiment_id")
    tracking_process().end()
    options = {"backend-store-uri": location.uri, "host": HOST, "port": port, "workers": 1}
    options |= {"artifacts-destination": location.store / "artifacts"}
    flags = [f"--{key}={value}" for key, value in (options | {"uvicorn-opts": "--log-level=warning"}).items()]
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", "mlflow", "server", *flags],
        env=QUIET_DEFAULTS
        | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PYTHONWARNINGS": "ignore"}
        | dict(os.environ),
    )
    try:
        while server.poll() is None and not answers(port):
            time.sleep(0.3)
        if server.poll() is None:
            announce(f"http://{HOST}:{port}/#/experiments/{experiment}/runs?workflowType=machine_learning")
        raise JobError(f"The MLflow server stopped with status {server.wait()}.")
    finally:
        end_process_tree(server.pid)
