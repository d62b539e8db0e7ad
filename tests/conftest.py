import os
from pathlib import Path

import pytest

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.pop("MLFLOW_TRACKING_URI", None)

SYSTEMS = Path(os.environ.get("PARETUNE_DATA") or Path(__file__).resolve().parents[2] / "shared/ito/systems")


@pytest.fixture
def published_systems(monkeypatch):
    """The folder of the eight published systems, which may not be shipped."""
    if not SYSTEMS.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The published systems are absent. Set PARETUNE_DATA to their folder.")
    monkeypatch.setenv("PARETUNE_DATA", str(SYSTEMS))
    return SYSTEMS


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
